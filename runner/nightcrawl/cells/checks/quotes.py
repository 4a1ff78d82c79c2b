"""The quote check. It proves that these words are on that page, and not that they entail the claim."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from nightcrawl.cells.checks.boundaries import PARAGRAPH, is_whole
from nightcrawl.text.folding import normalize
from nightcrawl.text.markdown import INVISIBLE, LINK
from nightcrawl.text.scripts import UNSPACED
from nightcrawl.text.terms import is_cjk, query_terms
from nightcrawl.text.whole_sentences import sentences_in
from nightcrawl_db.enums import Reason

LONGEST_QUOTE = 4000
_FEWEST_LETTERS = 10
_FEWEST_WORDS = 3
_MOST_PLACES = 200

_LINK_OR_IMAGE = re.compile(f"!?{LINK.pattern}")
# Markdown's marks, which a reader does not see. Between figures a mark keeps them apart.
_UNSEEN = re.compile(
    r"""\\(?=[!-/:-@\[-`{-~]) | ^(?:>(?:[ ]|$))++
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
_NO_LETTER = re.compile(r"[\W_]+")
_OPENING_MARK = re.compile(r"\s*(?:(?:[-*+>]|#{1,6}) +)?")
_GAP = re.compile(r"\s{2,}|[^\S \n]")
_ENDS_A_SENTENCE = frozenset(".!?:;|")
_LETTER = rf"[^\W{UNSPACED}]"
# A space counts where two words or two numbers would be one without it. In Chinese a line may break anywhere.
_NEEDLESS_SPACE = re.compile(
    rf"""[ \n](?!(?<={_LETTER}.){_LETTER} | (?<=[{UNSPACED}][ ])[{UNSPACED}]
        | (?<=[0-9][.,:].)[0-9] | (?<=[0-9].)[.,][0-9] | (?<![0-9]..)(?<![0-9]...)(?<=[-.].)[0-9])""",
    re.VERBOSE | re.DOTALL,
)


class Quoted(NamedTuple):
    """The whole sentences or table rows in which a quote stands, as the page has them."""

    start: int
    text: str


def find_quote(quote: str, page: str) -> Quoted | Reason:
    """Where a reader would find it on the page, or why it supports nothing. Of several places, the closest fit."""
    # A line break in the quote may stand for a paragraph's end, and the other way round.
    sought = sorted({_Text(form).tight for form in (quote, quote.replace("\n", "\n\n"), " ".join(quote.split()))})
    if not _letters(sought[0]):
        return Reason.TRIVIAL_QUOTE
    fault = Reason.ABSENT_QUOTE
    for text in _readings(page):
        places = [place for words in sought for place in text.places(words)]
        if whole := [text.sentences_at(*place) for place in places if is_whole(text.spaced, *place)]:
            return min(whole, key=lambda quoted: len(quoted.text))
        if places:
            fault = Reason.CUT_QUOTE
        elif fault is Reason.ABSENT_QUOTE and "".join(sought[0].split()) in "".join(text.tight.split()):
            fault = Reason.JOINED_QUOTE
    return fault


def as_read(text: str) -> str:
    """The words that a reader sees."""
    return _Text(_without_links(text)).spaced


class _Text:
    """`spaced` has plain punctuation and single spaces. `tight` is the same, with only the spaces that count."""

    def __init__(self, text: str) -> None:
        seen = _DASHES.sub("—", _UNSEEN.sub("", _HEADING.sub("\\1\n", _spelt_out(text))))
        self.spaced = _GAP.sub(_one_space, seen).strip()
        pieces = _NEEDLESS_SPACE.split(self.spaced)
        self.tight = "".join(pieces).translate(_ALIKE)
        self._ends = list(accumulate(map(len, pieces)))

    def places(self, tight: str) -> Iterator[tuple[int, int]]:
        """Where these words start and end in `spaced`."""
        at = -1
        for _ in range(_MOST_PLACES):
            if (at := self.tight.find(tight, at + 1)) < 0:
                return
            yield self._in_spaced(at), self._in_spaced(at + len(tight) - 1) + 1

    def _in_spaced(self, in_tight: int) -> int:
        return in_tight + bisect_right(self._ends, in_tight)


class _Page(_Text):
    def __init__(self, page: str, reading: str) -> None:
        super().__init__(reading)
        self._page, self._reading = page, reading

    def sentences_at(self, start: int, end: int) -> Quoted:
        """The page and `spaced` have the same letters, so a count of those leads from one to the other."""
        spans, before = sentences_in(self._page).spans, _letters(self.spaced[:start])
        first, last = (
            spans[min(bisect_right(self._letters_by_sentence, letter), len(spans) - 1)]
            for letter in (before, before + _letters(self.spaced[start:end]) - 1)
        )
        opening = _OPENING_MARK.match(self._page, first[0]) if first == last else None
        start = opening.end() if opening else first[0]
        return Quoted(start, self._page[start : last[1]].strip())

    @cached_property
    def _letters_by_sentence(self) -> list[int]:
        """How many the page has up to the end of each."""
        ends = pairwise([0, *(end for _, end in sentences_in(self._page).spans)])
        return list(accumulate(_letters(_spelt_out(self._reading[start:end])) for start, end in ends))


@lru_cache(maxsize=8)
def _readings(page: str) -> tuple[_Page, ...]:
    """A quote may keep the page's link targets or leave them out."""
    return tuple(_Page(page, reading) for reading in dict.fromkeys([page, _without_links(page)]))


def _without_links(text: str) -> str:
    """Of the same length, since what is left out gives way to characters with no width."""

    def label(link: re.Match[str]) -> str:
        start, end = link.span()
        # A footnote's 1 must not make 301 of 30.
        before = "\n" if text[max(start - 1, 0) : start].isalnum() else ""
        after = "\n" if text[end : end + 1].isalnum() or text[end : end + 1] == "[" else ""
        return (before + link[1] + after).ljust(end - start, "\u200b")

    return _LINK_OR_IMAGE.sub(label, text)


def _spelt_out(text: str) -> str:
    return text if text.isascii() else normalize("NFC", INVISIBLE.sub("", text)).translate(_SPELT_OUT)


def _letters(text: str) -> int:
    return len(_NO_LETTER.sub("", text))


def _one_space(gap: re.Match[str]) -> str:
    breaks = gap[0].count("\n")
    before = gap.string[max(gap.start() - 3, 0) : gap.start()].rstrip("\"')]")
    if breaks > 1 and before[-1:] not in _ENDS_A_SENTENCE:
        return PARAGRAPH
    return "\n" if breaks else " "


def is_trivial(quote: str) -> bool:
    """A Chinese character counts as two letters, and as half a word."""
    quote = _without_links(quote)
    characters = sum(map(is_cjk, quote))
    rest = "".join(char if char.isalnum() and not is_cjk(char) else " " for char in quote).split()
    letters, words = sum(map(len, rest)) + 2 * characters, len(rest) + characters / 2
    has_substance = characters or query_terms(" ".join(rest).lower())
    return letters < _FEWEST_LETTERS or words < _FEWEST_WORDS or not has_substance
