"""A page as sentences, in passages and under headings. It is worked out once for all the questions put to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from nightcrawl.text.lines import Line, LineKind, read_lines
from nightcrawl.text.markdown import TABLE, without_targets
from nightcrawl.text.sentences import cut, sentence_spans
from nightcrawl.text.terms import stemmed_each

_LONGEST_SENTENCE = 700
_USUAL_PASSAGE = 900
_LARGE_PAGE = 150_000
_NOT_TEXT = (LineKind.HEADING, LineKind.MENU)
_UNDIVIDED = (*_NOT_TEXT, *TABLE)
_UNDER_HEADINGS, _IN_AN_ITEM = 10, 1000  # depths

Span = tuple[int, int]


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
        self.spans: list[Span] = []
        self.line_of: list[int] = []
        self._firsts: list[int] = []
        for number, line in enumerate(self.lines):
            self._firsts.append(len(self.spans))
            self.spans += self._sentences(line, longest)
            self.line_of += [number] * (len(self.spans) - self._firsts[-1])
        self._firsts.append(len(self.spans))
        self.kinds = [self.lines[number].kind for number in self.line_of]
        self.is_text = [kind not in _NOT_TEXT for kind in self.kinds]
        self.passages = self._passages()
        self.passage_of = [number for number, passage in enumerate(self.passages) for _ in passage]
        sentences: Iterable[str] = (text[start:end] for start, end in self.spans)
        self.stems = stemmed_each(sentences if link_targets_too else map(without_targets, sentences))
        self._all_stems = "".join(self.stems)

    def holders(self, wordings: Iterable[str]) -> set[int]:
        """The sentences that hold any of the wordings."""
        present = [wording for wording in wordings if wording in self._all_stems]
        return {at for wording in present for at, stems in enumerate(self.stems) if wording in stems}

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
        headings = [number for number, line in enumerate(self.lines) if line.kind is LineKind.HEADING]
        return {self._firsts[line]: self.extent(line)[1:] for line in headings}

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

    def _sentences(self, line: Line, longest: int) -> Iterator[Span]:
        text, whole = self.text, (line.start, line.end)
        for start, end in [whole] if line.kind in _UNDIVIDED else sentence_spans(text, *whole):
            while start < end:
                stop = end if end - start <= longest else cut(text, start, longest)
                piece = text[start:stop]
                if words := piece.strip():
                    start += piece.index(words[0])
                    yield start, start + len(words)
                start = stop

    def _passages(self) -> list[range]:
        """A paragraph is one passage, or several if it is long."""
        firsts: list[int] = []
        last_kind, limit = None, 0
        for at, (start, _) in enumerate(self.spans):
            line = self.lines[self.line_of[at]]
            kind = LineKind.PROSE if self.is_text[at] else line.kind
            if kind is not last_kind or start > limit or (line.starts_paragraph and start == line.start):
                firsts.append(at)
                last_kind, limit = kind, start + _USUAL_PASSAGE
        return list(map(range, firsts, [*firsts[1:], len(self.spans)]))


def _depth(line: Line) -> int:
    if line.kind is LineKind.HEADING:
        return line.level
    if line.kind is LineKind.LIST_ITEM:
        return _UNDER_HEADINGS + line.level
    return _IN_AN_ITEM if line.kind is LineKind.PROSE and line.level else _UNDER_HEADINGS


def outline_of(text: str, longest: int) -> Outline:
    """No sentence of it is over `longest` characters."""
    longest = min(longest, _LONGEST_SENTENCE)
    return (_kept if len(text) <= _LARGE_PAGE else _kept_large)(text, longest)


_kept = lru_cache(maxsize=48)(Outline)
_kept_large = lru_cache(maxsize=2)(Outline)
