"""The quote check. It proves that these words are on that page, and not that they entail the claim."""

import re
from bisect import bisect_right
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate

from nightcrawl.cells.checks.boundaries import PARAGRAPH, is_whole
from nightcrawl.text.folding import normalize
from nightcrawl.text.markdown import INVISIBLE, LINK
from nightcrawl.text.scripts import UNSPACED
from nightcrawl.text.terms import is_cjk, query_terms

LONGEST_QUOTE = 4000
_FEWEST_LETTERS = 10
_FEWEST_WORDS = 3
_MOST_PLACES = 200

_LINK_OR_IMAGE = re.compile(f"!?{LINK.pattern}")
# What a reader does not see: Markdown's marks, and characters with no width. Between figures a mark keeps them apart.
_UNSEEN = re.compile(
    rf"""{INVISIBLE.pattern} | \\(?=[!-/:-@\[-`{{-~]) | ^(?:>(?:[ ]|$))++
    | (?<![0-9*`])[*`]++ | (?<![*`])[*`]++(?![0-9]) | (?<!\w)_++ | (?<!_)_++(?!\w)""",
    re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(r"^#{1,6} (.*)", re.MULTILINE)
_SPELT_OUT = {ord("！") + n: chr(ord("!") + n) for n in range(94)} | str.maketrans(
    {
        "，": ", ",
        "、": ", ",
        "。": ". ",
        "：": ": ",
        "…": "...",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
    }
    | dict.fromkeys("‘’‚‛ʼ′´", "'")
    | dict.fromkeys("“”„‟″«»「」『』", '"')
    | dict.fromkeys("‐‑‒−", "-")
    | {"‹": "<", "›": ">", "―": "—"}
)
_DASHES = re.compile("[-—]{2,}")
# Folded last, since a dash ends a word and a hyphen does not.
_ALIKE = str.maketrans('–—"\n', "--' ")
_GAP = re.compile(r"\s{2,}|[^\S \n]")
_ENDS_A_SENTENCE = frozenset(".!?:;|")
_LETTER = rf"[^\W{UNSPACED}]"
# A space counts where two words or two numbers would be one without it. In Chinese a line may break anywhere.
_NEEDLESS_SPACE = re.compile(
    rf"""[ \n](?!(?<={_LETTER}.){_LETTER} | (?<=[{UNSPACED}][ ])[{UNSPACED}]
        | (?<=[0-9][.,:].)[0-9] | (?<=[0-9].)[.,][0-9] | (?<![0-9]..)(?<![0-9]...)(?<=[-.].)[0-9])""",
    re.VERBOSE | re.DOTALL,
)


class QuoteFault(Enum):
    TRIVIAL = auto()
    TOO_LONG = auto()
    ABSENT = auto()
    CUT = auto()  # it begins or ends inside a word or number, or just after a "not"
    JOINED = auto()  # it leaves out a space or a paragraph's end


def quote_fault(quote: str, page: str) -> QuoteFault | None:
    """Why the quote supports nothing, or None if a reader would find it on the page."""
    if len(quote) > LONGEST_QUOTE:
        return QuoteFault.TOO_LONG
    if _is_trivial(_without_links(quote)):
        return QuoteFault.TRIVIAL
    # A line break in the quote may stand for a paragraph's end, and the other way round.
    sought = {_Text(form).tight for form in (quote, quote.replace("\n", "\n\n"), " ".join(quote.split()))}
    fault = QuoteFault.ABSENT
    for text in _readings(page):
        for words in sought:
            at = text.tight.find(words)
            for _ in range(_MOST_PLACES):
                if at < 0:
                    break
                if is_whole(text.spaced, text.place(at), text.place(at + len(words) - 1) + 1):
                    return None
                fault, at = QuoteFault.CUT, text.tight.find(words, at + 1)
        if fault is QuoteFault.ABSENT and "".join(min(sought).split()) in "".join(text.tight.split()):
            fault = QuoteFault.JOINED
    return fault


def as_read(text: str) -> str:
    """The words that a reader sees."""
    return _Text(_without_links(text)).spaced


class _Text:
    """`spaced` has plain punctuation and single spaces. `tight` is the same, with only the spaces that count."""

    def __init__(self, text: str) -> None:
        plain = _HEADING.sub("\\1\n", normalize("NFC", text).translate(_SPELT_OUT))
        seen = _DASHES.sub("—", _UNSEEN.sub("", plain))
        self.spaced = _GAP.sub(_one_space, seen).strip()
        pieces = _NEEDLESS_SPACE.split(self.spaced)
        self.tight = "".join(pieces).translate(_ALIKE)
        self._ends = list(accumulate(map(len, pieces)))

    def place(self, in_tight: int) -> int:
        return in_tight + bisect_right(self._ends, in_tight)


@lru_cache(maxsize=4)
def _readings(page: str) -> tuple[_Text, ...]:
    """A quote may keep the page's link targets or leave them out."""
    return tuple(map(_Text, dict.fromkeys([page, _without_links(page)])))


def _without_links(text: str) -> str:
    def label(link: re.Match[str]) -> str:
        start, end = link.span()
        # A footnote's 1 must not make 301 of 30.
        before = "\n" if text[max(start - 1, 0) : start].isalnum() else ""
        return before + link[1] + ("\n" if text[end : end + 1].isalnum() or text[end : end + 1] == "[" else "")

    return _LINK_OR_IMAGE.sub(label, text)


def _one_space(gap: re.Match[str]) -> str:
    breaks = gap[0].count("\n")
    before = gap.string[max(gap.start() - 3, 0) : gap.start()].rstrip("\"')]")
    if breaks > 1 and before[-1:] not in _ENDS_A_SENTENCE:
        return PARAGRAPH
    return "\n" if breaks else " "


def _is_trivial(quote: str) -> bool:
    """A Chinese character counts as two letters, and as half a word."""
    characters = sum(map(is_cjk, quote))
    rest = "".join(char if char.isalnum() and not is_cjk(char) else " " for char in quote).split()
    letters, words = sum(map(len, rest)) + 2 * characters, len(rest) + characters / 2
    has_substance = characters or query_terms(" ".join(rest).lower())
    return letters < _FEWEST_LETTERS or words < _FEWEST_WORDS or not has_substance
