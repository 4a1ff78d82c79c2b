"""Finds what a piece of a page says about the kind of page that it is on, by the wordings in data/notices_*.toml."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from nightcrawl.text import data
from nightcrawl.text.content.pieces import PATTERNS
from nightcrawl.text.folding import simplified
from nightcrawl.text.menus import is_menu_entry
from nightcrawl.text.months import MONTH
from nightcrawl.text.scripts import HAN, size_of

_ENGLISH = data.Patterns("notices_english", "(?<![a-z]){}", MONTH=MONTH)
_CHINESE = data.Patterns("notices_chinese")

# A notice comes early in its sentence, and this bounds the work on text that has no sentence breaks.
_REACH = 400
_LONGEST_LABEL = 80
_SHORTEST_NOTICE = 14
_RAMBLING = 180  # in a longer sentence, a pointer and a symptom may have nothing to do with each other
_HAN = re.compile(f"[{HAN}]")
_ENTRY = re.compile(r"[A-Z][a-z]+|[^\W\x00-\xff]+")
_TRIM = " .!?:…()[]-–—|,。！？：，~～"
_STRING = re.compile(r"""\w\(["']|= ["']""")  # in code, where words of trouble are ordinary
_OPEN_QUOTE = re.compile(r"""(?:^|[a-z,:=] |[(=，：]|[^\W\x00-\xff])(?:["`“‘「『][^"`”」』]*|'[^']*)$""")


class WallKind(Enum):
    """Where a page shows several, the earliest here names it."""

    CHALLENGE = auto()
    MISSING = auto()
    SUBSCRIBE = auto()
    REGISTER = auto()  # a teaser, then a demand to log in
    LOGIN = auto()
    ERROR = auto()
    PLACEHOLDER = auto()  # parked domains, servers' default pages, age gates and other interstitials
    APP = auto()  # the content is to be read in an app
    CONSENT = auto()
    SHELL = auto()


INCIDENTAL = (WallKind.CONSENT, WallKind.SHELL)
"""Any page may also ask for consent or for JavaScript."""


class Strength(Enum):
    NOTICE = auto()
    LABEL = auto()
    LOOSE = auto()  # a symptom, in a sentence that apologises or points at the visit
    HINT = auto()
    TRACE = auto()  # a symptom alone
    EXCUSE = auto()  # an apology or a word of advice alone


class Cue(NamedTuple):
    kind: WallKind
    strength: Strength
    quote: str
    excused: bool = False

    @property
    def is_exact(self) -> bool:
        return self.strength in (Strength.NOTICE, Strength.LABEL)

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


@cache
def _one_spelling() -> dict[int, str]:
    same = {ord("’"): "'", ord("您"): "你", ord("帐"): "账", ord("帳"): "账"}
    return simplified() | same


def _folded(text: str) -> tuple[str, tuple[data.Patterns, ...]]:
    lower = text[:_REACH].lower()
    if lower.isascii() or not _HAN.search(lower):
        return lower.replace("’", "'"), (_ENGLISH,)
    return lower.translate(_one_spelling()), (_CHINESE, _ENGLISH)


def says(group: str, text: str) -> bool:
    """Whether a sentence has a wording of this group."""
    folded, languages = _folded(text)
    return any(getattr(patterns, group).search(folded) for patterns in languages)


def may_say(words: str, text: str) -> bool:
    """A much cheaper test than `read_cue`: whether the text holds one of a group of plain words."""
    lower = text.lower()
    if any(map(lower.__contains__, data.table("notices_english")[words])):
        return True
    if lower.isascii() or not _HAN.search(lower):
        return False
    return any(map(lower.translate(_one_spelling()).__contains__, data.table("notices_chinese")[words]))


def read_cue(text: str, *, names_page: bool = False) -> Cue | Remark | None:
    """Classify one sentence or line; `names_page` if it is a title or a heading. None is ordinary content."""
    folded, languages = _folded(text)
    if len(folded) <= _LONGEST_LABEL:
        for patterns in languages:
            if label := _read_label(text, folded.strip(_TRIM), patterns, names_page):
                return label
    # Most pieces are entries of a menu, and too short for a notice.
    is_terse = folded.isascii() and len(folded) < _SHORTEST_NOTICE and folded[:1].isalpha()
    for read in (_read_loosely,) if is_terse else (_read_notice, _read_loosely):
        for patterns in languages:
            if reading := read(text, folded, patterns):
                return reading
    return None


def _read_label(text: str, bare: str, patterns: data.Patterns, names_page: bool) -> Cue | Remark | None:
    # Nearly every page says "Sign in", so it means a wall only as the page's name.
    if names_page and patterns.login_names.fullmatch(bare):
        return Cue(WallKind.LOGIN, Strength.LOOSE, text)
    if is_menu_entry(bare) or patterns.buttons.fullmatch(bare):
        return Remark.MENU
    if patterns.sidebars.fullmatch(bare):
        return Remark.SIDEBAR
    exclamation = PATTERNS.exclamation.match(bare)
    found = patterns.labels.fullmatch(bare) or (exclamation and patterns.labels.fullmatch(bare, exclamation.end()))
    return _cue(found, Strength.LABEL, text) if found else None


def _read_notice(text: str, folded: str, patterns: data.Patterns) -> Cue | Remark | None:
    found = (patterns.read_on.search(folded) and _find_gate(folded, patterns)) or patterns.notices.search(folded)
    return _in_context(found, Strength.NOTICE, text, patterns) if found else None


def _read_loosely(text: str, folded: str, patterns: data.Patterns) -> Cue | Remark | None:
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
    pointed = size_of(text) < _RAMBLING and (patterns.pointers.search(folded) or PATTERNS.api_message.match(folded))
    if excuse or pointed:
        return _in_context(symptom, Strength.LOOSE, text, patterns)
    trace = _in_context(symptom, Strength.TRACE, text, patterns)
    return trace if isinstance(trace, Cue) else None


def _find_gate(folded: str, patterns: data.Patterns) -> re.Match[str] | None:
    """A word for paying, else one for joining: "log in or subscribe" is a paywall."""
    return min(patterns.gates.finditer(folded), key=lambda found: WallKind[str(found.lastgroup)].value, default=None)


def _in_context(found: re.Match[str], strength: Strength, text: str, patterns: data.Patterns) -> Cue | Remark:
    """A cue, unless its sentence quotes it, explains it or applies it to a part of the page."""
    folded = found.string
    if patterns.widgets.search(folded) and found.lastgroup != WallKind.SUBSCRIBE.name:
        return Remark.ASIDE
    before = folded[: found.start()]
    rest = f"{before} {folded[found.end() :]}"
    if (_OPEN_QUOTE.search(before) and not PATTERNS.api_message.match(folded)) or says("discussion", rest):
        return Remark.MENTION
    return _cue(found, strength, text, excused=bool(patterns.excuses.search(rest)))


def count_menu_entries(text: str) -> int:
    """How many well-known entries a line holds, in case it is a menu flattened into one line."""
    return sum(map(is_menu_entry, _ENTRY.findall(text[:_REACH])))


def is_impersonal(text: str) -> bool:
    """Whether the sentence neither turns to its reader nor points at the visit in progress."""
    return not (says("appeals", text) or says("excuses", text))


def _cue(found: re.Match[str], strength: Strength, text: str, *, excused: bool = False) -> Cue:
    quote = text if found.end() <= _LONGEST_LABEL else text[found.start() :]
    return Cue(WallKind[str(found.lastgroup)], strength, quote[:_LONGEST_LABEL].strip(), excused)
