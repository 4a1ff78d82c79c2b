"""A page as sentences, in passages and under headings. It is worked out once for all the questions put to it."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import TypeVar

from nightcrawl.text.lines import Line, LineKind, read_lines
from nightcrawl.text.markdown import TABLE, without_targets
from nightcrawl.text.sentences import cut, sentence_spans
from nightcrawl.text.terms import stemmed_each

_LONGEST_SENTENCE = 700
_USUAL_PASSAGE = 900
_LARGE_PAGE = 150_000
_CORE_LETTERS = 5
_NOT_TEXT = (LineKind.HEADING, LineKind.MENU)
_UNDIVIDED = (*_NOT_TEXT, *TABLE)
_UNDER_HEADINGS, _IN_AN_ITEM = 10, 1000  # depths

Span = tuple[int, int]
_Key = TypeVar("_Key", bound=Hashable)
_Read = TypeVar("_Read")


@dataclass(eq=False)
class Listing:
    """Lines of one kind, side by side: a table, a list, paragraphs, or the headings of one level under another."""

    kind: LineKind
    depth: int
    lines: list[int] = field(default_factory=list)


class Outline:
    """Sentences are known by their places in these lists. A heading, a table's row or a menu's line is one too."""

    def __init__(self, text: str, longest: int, *, link_targets_too: bool = False) -> None:
        self.text = text
        self.lines = read_lines(text)
        by_line = [_sentences(text, line, longest) for line in self.lines]
        self.spans = [span for spans in by_line for span in spans]
        self.line_of = [number for number, spans in enumerate(by_line) for _ in spans]
        self._firsts = [0, *accumulate(map(len, by_line))]
        self.kinds = [self.lines[number].kind for number in self.line_of]
        self.is_text = [kind not in _NOT_TEXT for kind in self.kinds]
        self.passages = self._passages()
        self.passage_of = [number for number, passage in enumerate(self.passages) for _ in passage]
        sentences = [text[start:end] for start, end in self.spans]
        self.stems = stemmed_each(
            sentences if link_targets_too or "](" not in text else map(without_targets, sentences)
        )
        self._all_stems = "".join(self.stems)
        self._stem_ends = list(accumulate(map(len, self.stems)))
        self._having: dict[str, list[int]] = {}

    def holders(self, wordings: Iterable[str]) -> set[int]:
        """The sentences that hold any of the wordings."""
        stems = self.stems
        return {at for wording in wordings for at in self._that_have(_core(wording)) if wording in stems[at]}

    def _that_have(self, core: str) -> list[int]:
        if (found := self._having.get(core)) is None:
            found, place = [], self._all_stems.find(core)
            while 0 <= place < len(self._all_stems):
                found.append(at := bisect_right(self._stem_ends, place))
                place = self._all_stems.find(core, self._stem_ends[at])
            self._having[core] = found
        return found

    def quote(self, sentences: range) -> str:
        return self.text[self.spans[sentences[0]][0] : self.spans[sentences[-1]][1]]

    def sentences_in(self, line: int) -> range:
        return range(self._firsts[line], self._firsts[line + 1])

    def extent(self, line: int) -> range:
        """A line's sentences with those under it: a heading's section, or what is nested in a list item."""
        return range(self._firsts[line], self._firsts[self._nesting[1].get(line, line + 1)])

    @property
    def listing_of(self) -> list[Listing]:
        return self._nesting[0]

    def header_of(self, at: int) -> range:
        """The header of the table in which a sentence stands, if any."""
        if self.listing_of[self.line_of[at]].kind is LineKind.TABLE_ROW:
            first = self.listing_of[self.line_of[at]].lines[0]
            if self.lines[first].kind is LineKind.TABLE_HEADER:
                return self.sentences_in(first)
        return range(0)

    @cached_property
    def sections(self) -> dict[int, range]:
        """For each heading, the sentences under it."""
        sections, above = dict[int, range](), list[tuple[int, int]]()
        for at in [at for at, is_text in enumerate(self.is_text) if not is_text]:
            if (line := self.lines[self.line_of[at]]).kind is LineKind.HEADING and self.spans[at][0] == line.start:
                while above and above[-1][0] >= line.level:
                    heading = above.pop()[1]
                    sections[heading] = range(heading + 1, at)
                above.append((line.level, at))
        return sections | {heading: range(heading + 1, len(self.spans)) for _, heading in above}

    @cached_property
    def _nesting(self) -> tuple[list[Listing], dict[int, int]]:
        """Each line's listing, and for each heading or list item the first line that is not under it."""
        listing_of, ends = list[Listing](), dict[int, int]()
        parents = [(-1, -1)]  # depth and line
        last_under: dict[int, Listing] = {}
        for number, line in enumerate(self.lines):
            depth = _depth(line)
            while parents[-1][0] >= depth:
                ends[parents.pop()[1]] = number
            kind = LineKind.TABLE_ROW if line.kind in TABLE or line.source[0] == "|" else line.kind
            listing = last_under.get(parents[-1][1])
            if not listing or listing.kind is not kind or listing.depth != depth or line.kind is LineKind.TABLE_HEADER:
                listing = last_under[parents[-1][1]] = Listing(kind, depth)
            listing.lines.append(number)
            listing_of.append(listing)
            if kind in (LineKind.HEADING, LineKind.LIST_ITEM):
                parents.append((depth, number))
        return listing_of, ends | {number: len(self.lines) for _, number in parents}

    def _passages(self) -> list[range]:
        """A paragraph is one passage, or several if it is long."""
        firsts: list[int] = []
        last_kind, limit = None, 0
        paragraphs = {line.start for line in self.lines if line.starts_paragraph}
        for at, (start, _) in enumerate(self.spans):
            kind = self.is_text[at] or self.kinds[at]
            if kind is not last_kind or start > limit or start in paragraphs:
                firsts.append(at)
                last_kind, limit = kind, start + _USUAL_PASSAGE
        return list(map(range, firsts, [*firsts[1:], len(self.spans)]))


@lru_cache(maxsize=4096)
def _core(wording: str) -> str:
    """A word, its near forms and its phrases mostly share this part, so the page is searched once for them all."""
    return max(wording.split(" "), key=len)[:_CORE_LETTERS]


def _sentences(text: str, line: Line, longest: int) -> list[Span]:
    whole = [(line.start, line.end)] if line.kind in _UNDIVIDED else sentence_spans(text, line.start, line.end)
    if line.end - line.start <= longest:
        return whole
    spans = []
    for start, end in whole:
        while start < end:
            stop = end if end - start <= longest else cut(text, start, longest)
            piece = text[start:stop]
            if words := piece.strip():
                start += piece.index(words[0])
                spans.append((start, start + len(words)))
            start = stop
    return spans


def _depth(line: Line) -> int:
    if line.kind is LineKind.HEADING:
        return line.level
    if line.kind is LineKind.LIST_ITEM:
        return _UNDER_HEADINGS + line.level
    return _IN_AN_ITEM if line.kind is LineKind.PROSE and line.level else _UNDER_HEADINGS


def remembered(read: Callable[[str, _Key], _Read]) -> Callable[[str, _Key], _Read]:
    """Keep what was read of the last few pages, and of fewer large ones."""
    small, large = lru_cache(maxsize=48)(read), lru_cache(maxsize=2)(read)
    return lambda text, key: (small if len(text) <= _LARGE_PAGE else large)(text, key)


def outline_of(text: str, longest: int) -> Outline:
    """No sentence of it is over `longest` characters."""
    return _outline(text, min(longest, _LONGEST_SENTENCE))


_outline = remembered(Outline)
