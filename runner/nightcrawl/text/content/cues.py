"""Find what a piece of a page says about the kind of page it is on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from nightcrawl.text.content.prose import size_of
from nightcrawl.text.content.wording import Kind, Wording
from nightcrawl.text.content.wording.chinese import CHINESE, SIMPLIFY
from nightcrawl.text.content.wording.english import ENGLISH

# A notice comes early in its sentence, and this bounds the work on text that has no sentence breaks.
_REACH = 400
_LONGEST_LABEL = 80
_RAMBLING = 180  # in a longer sentence, a pointer and a symptom may have nothing to do with each other
_CONTINUATION = re.compile(r"\n {12}")
_WIDE = r"[^\W\x00-\xff]"  # in effect a Chinese character; their own range takes milliseconds to compile
_HAN = re.compile(_WIDE)
_ENTRY = re.compile(f"[A-Z][a-z]+|{_WIDE}+")
_FOLD = {**SIMPLIFY, ord("’"): "'", ord("您"): "你"}
_TRIM = " .!?:…()[]-–—|,。！？：，~～"
_EXCLAMATION = re.compile(r"(?:oops|whoops|sorry|uh[ -]oh|error|抱歉|对不起)\W{1,4}(?=\w)")
_API_MESSAGE = re.compile(r'\{.{0,80}"(?:msg|message)":|<.{0,120}<message>')
_STRING = re.compile(r"""\w\(["']|= ["']""")  # in code, where words of trouble are ordinary
_OPEN_QUOTE = re.compile(r"""(?:^|[a-z,:=] |[(=，：]|[^\W\x00-\xff])(?:["`“‘「『][^"`”」』]*|'[^']*)$""")


class Strength(Enum):
    NOTICE = auto()
    LABEL = auto()
    LOOSE = auto()  # a symptom, in a sentence that apologises or points at the visit
    HINT = auto()
    TRACE = auto()  # a symptom alone
    EXCUSE = auto()  # an apology or a word of advice alone


@dataclass(frozen=True, slots=True)
class Cue:
    kind: Kind
    strength: Strength
    quote: str
    excused: bool = False

    @property
    def is_firm(self) -> bool:
        return self.strength in (Strength.NOTICE, Strength.LABEL, Strength.LOOSE)


class Remark(Enum):
    """What a piece is when it gives no cue but is not ordinary content either."""

    ASIDE = auto()
    EXCUSE = auto()
    MENTION = auto()  # quotes or explains a notice
    MENU = auto()
    SIDEBAR = auto()  # heads a list of other pages


class _Patterns:
    """One language's wording, each part compiled on first use: most pages never need any."""

    notices: re.Pattern[str]
    labels: re.Pattern[str]
    hints: re.Pattern[str]
    symptoms: re.Pattern[str]
    pointers: re.Pattern[str]
    gates: re.Pattern[str]
    read_on: re.Pattern[str]
    withheld: re.Pattern[str]
    login_names: re.Pattern[str]
    appeals: re.Pattern[str]
    shop_talk: re.Pattern[str]
    bot_talk: re.Pattern[str]
    announcements: re.Pattern[str]
    excuses: re.Pattern[str]
    asides: re.Pattern[str]
    discussion: re.Pattern[str]
    guides: re.Pattern[str]
    widgets: re.Pattern[str]
    menu: re.Pattern[str]
    sidebars: re.Pattern[str]

    def __init__(self, wording: Wording, start: str) -> None:
        self._wording = wording
        self._start = start
        self.gate_words = _spellings(wording.gate_words)
        self.bot_words = _spellings(wording.bot_words)

    def __getattr__(self, name: str) -> re.Pattern[str]:
        part: str | Mapping[Kind, str] = getattr(self._wording, name)
        if not isinstance(part, str):
            # The group that names the kind comes last, so that `re` can skip an alternative by its first character.
            part = "\n".join(f"(?:{_alternatives(block)})(?P<{kind.name}>)" for kind, block in part.items())
        pattern = re.compile(f"{self._start}(?:{_alternatives(part)})")
        setattr(self, name, pattern)
        return pattern


def _alternatives(block: str) -> str:
    return "|".join(line.strip() for line in _CONTINUATION.sub("", block).strip().splitlines())


def _spellings(block: str) -> list[str]:
    """Each word in both Chinese scripts, since folding a whole page to one script is slow."""
    words = _alternatives(block)
    traditional = words.translate({ord(simple): chr(code) for code, simple in SIMPLIFY.items()})
    return list(dict.fromkeys(f"{words}|{traditional}".split("|")))


_ENGLISH = _Patterns(ENGLISH, start="(?<![a-z])")
_CHINESE = _Patterns(CHINESE, start="")


def _folded(text: str) -> tuple[str, tuple[_Patterns, ...]]:
    lower = text[:_REACH].lower()
    if lower.isascii():
        return lower, (_ENGLISH,)
    return lower.translate(_FOLD), ((_CHINESE, _ENGLISH) if _HAN.search(lower) else (_ENGLISH,))


def read_cue(text: str, *, names_page: bool = False) -> Cue | Remark | None:
    """Classify one sentence or line; `names_page` if it is a title or a heading. None is ordinary content."""
    folded, languages = _folded(text)
    if len(folded) <= _LONGEST_LABEL:
        for patterns in languages:
            if label := _read_label(text, folded.strip(_TRIM), patterns, names_page):
                return label
    for read in (_read_notice, _read_loosely):
        for patterns in languages:
            if reading := read(text, folded, patterns):
                return reading
    return None


def _read_label(text: str, bare: str, patterns: _Patterns, names_page: bool) -> Cue | Remark | None:
    # Nearly every page says "Sign in", so it means a wall only as the page's name.
    if names_page and patterns.login_names.fullmatch(bare):
        return Cue(Kind.LOGIN, Strength.LOOSE, text)
    if patterns.menu.fullmatch(bare):
        return Remark.MENU
    if patterns.sidebars.fullmatch(bare):
        return Remark.SIDEBAR
    exclamation = _EXCLAMATION.match(bare)
    found = patterns.labels.fullmatch(bare) or (exclamation and patterns.labels.fullmatch(bare, exclamation.end()))
    return _cue(found, Strength.LABEL, text) if found else None


def _read_notice(text: str, folded: str, patterns: _Patterns) -> Cue | Remark | None:
    found = (patterns.read_on.search(folded) and _find_gate(folded, patterns)) or patterns.notices.search(folded)
    return _in_context(found, Strength.NOTICE, text, patterns) if found else None


def _read_loosely(text: str, folded: str, patterns: _Patterns) -> Cue | Remark | None:
    """Read a sentence by its vocabulary, for the wordings that no notice covers."""
    if patterns.withheld.search(folded) and (gate := _find_gate(folded, patterns)):
        return _in_context(gate, Strength.LOOSE, text, patterns)
    if hint := patterns.hints.search(folded):
        return _cue(hint, Strength.HINT, text)
    if _STRING.search(folded):
        return None
    excuse = patterns.excuses.search(folded)
    if not excuse and patterns.asides.search(folded):
        return Remark.ASIDE
    symptom = patterns.symptoms.search(folded)
    # An excuse may hold the only symptom itself: "if the error persists".
    if not symptom or (excuse and symptom.start() in range(*excuse.span())):
        return Remark.EXCUSE if excuse else None
    pointed = size_of(text) < _RAMBLING and (patterns.pointers.search(folded) or _API_MESSAGE.match(folded))
    if excuse or pointed:
        return _in_context(symptom, Strength.LOOSE, text, patterns)
    trace = _in_context(symptom, Strength.TRACE, text, patterns)
    return trace if isinstance(trace, Cue) else None


def _find_gate(folded: str, patterns: _Patterns) -> re.Match[str] | None:
    """A word for paying, else one for joining: "log in or subscribe" is a paywall."""
    return min(patterns.gates.finditer(folded), key=lambda found: Kind[str(found.lastgroup)].value, default=None)


def _in_context(found: re.Match[str], strength: Strength, text: str, patterns: _Patterns) -> Cue | Remark:
    """A cue, unless its sentence quotes it, explains it or applies it to a part of the page."""
    folded = found.string
    if patterns.widgets.search(folded) and found.lastgroup != Kind.SUBSCRIBE.name:
        return Remark.ASIDE
    before = folded[: found.start()]
    rest = f"{before} {folded[found.end() :]}"
    if (_OPEN_QUOTE.search(before) and not _API_MESSAGE.match(folded)) or explains(rest):
        return Remark.MENTION
    return _cue(found, strength, text, excused=bool(patterns.excuses.search(rest)))


def may_hold_gate(text: str) -> bool:
    """A much cheaper test than `read_cue`, for text so far into a page that only a teaser's end still matters."""
    lower = text.lower()
    if any(word in lower for word in _ENGLISH.gate_words):
        return True
    if lower.isascii():
        return False
    return any(word in lower for word in _CHINESE.gate_words)


def may_name_bots(title: str, text: str) -> bool:
    """A much cheaper test than `read_cue`, for whether a page may open with a bot check."""
    opening = f"{title} {text[:_REACH]}".lower()
    words = _ENGLISH.bot_words if opening.isascii() else _ENGLISH.bot_words + _CHINESE.bot_words
    return any(word in opening for word in words)


def count_menu_entries(text: str) -> int:
    """How many well-known entries a line holds, in case it is a menu flattened into one line."""
    folded = (_folded(entry) for entry in _ENTRY.findall(text[:_REACH]))
    return sum(any(patterns.menu.fullmatch(entry) for patterns in languages) for entry, languages in folded)


def is_impersonal(text: str) -> bool:
    """Whether the sentence neither turns to its reader nor points at the visit in progress."""
    folded, languages = _folded(text)
    return not any(patterns.appeals.search(folded) or patterns.excuses.search(folded) for patterns in languages)


def talks_shop(text: str) -> bool:
    """Whether the sentence addresses the visitor or speaks of the visit."""
    folded, languages = _folded(text)
    return any(patterns.shop_talk.search(folded) for patterns in languages)


def talks_of_bots(text: str) -> bool:
    folded, languages = _folded(text)
    return any(patterns.bot_talk.search(folded) for patterns in languages)


def is_announcement(text: str) -> bool:
    """Whether the sentence is a site's word to all its visitors."""
    folded, languages = _folded(text)
    return any(patterns.announcements.search(folded) for patterns in languages)


def explains(text: str) -> bool:
    """Whether the sentence reads as documentation: it defines, diagnoses or instructs."""
    folded, languages = _folded(text)
    return any(patterns.discussion.search(folded) for patterns in languages)


def asks(title: str) -> bool:
    """Whether the title is that of a question or a guide."""
    folded, languages = _folded(title)
    return any(patterns.guides.search(folded) for patterns in languages)


def _cue(found: re.Match[str], strength: Strength, text: str, *, excused: bool = False) -> Cue:
    quote = text if found.end() <= _LONGEST_LABEL else text[found.start() :]
    return Cue(Kind[str(found.lastgroup)], strength, quote[:_LONGEST_LABEL].strip(), excused)
