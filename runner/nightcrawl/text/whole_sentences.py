"""A page as whole sentences and table rows, and the lines above one that a reader needs to understand it."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache

from nightcrawl.text.lines import read_lines
from nightcrawl.text.markdown import TABLE, Line, LineKind, marked_lines
from nightcrawl.text.scripts import size_of
from nightcrawl.text.sentences import STOPS, cut, sentence_spans

_LONGEST_SENTENCE = 3000  # a longer one is a text without full stops
_SHORTEST_WRAPPED = 40
_MOST_HEADINGS = 3
_LONGEST_ABOVE = 1000


class Sentences:
    def __init__(self, text: str) -> None:
        self._text = text
        self.spans = [piece for span in _spans(text) for piece in _pieces(text, *span)]

    def end_before(self, start: int, longest: int) -> int:
        """Where to end a part of the page: after a sentence, unless a single one is too long."""
        if len(self._text) - start <= longest:
            return len(self._text)
        whole = bisect_right(self.spans, start + longest, key=lambda span: span[1])
        end = self.spans[whole - 1][1] if whole else 0
        return end if end > start else cut(self._text, start, longest)

    def above(self, offset: int) -> list[str]:
        """The headings over a place, the line that leads into its list or table, and the table's header."""
        lines = self._lines
        if not lines:
            return []
        first = own = min(bisect_right(lines, offset, key=lambda line: line.end), len(lines) - 1)
        while first and _is_same_listing(lines[first - 1], lines[first]):
            first -= 1
        found = [lines[first]] if lines[own].kind in TABLE and first < own else []
        if first and lines[first - 1].kind is not LineKind.HEADING and lines[first - 1].text.endswith((":", "：")):
            found.append(lines[first - 1])
        level, headings = lines[own].level if lines[own].kind is LineKind.HEADING else None, list[Line]()
        for line in reversed(lines[:first]):
            if line.kind is LineKind.HEADING and (level is None or line.level < level):
                headings.append(line)
                level = line.level
        return [self._end_of(line) for line in reversed(found + headings[:_MOST_HEADINGS])]

    @cached_property
    def _lines(self) -> list[Line]:
        return read_lines(self._text)

    def _end_of(self, line: Line) -> str:
        start = line.start if line.kind in TABLE else sentence_spans(self._text, line.start, line.end)[-1][0]
        return self._text[line.start if line.kind is LineKind.HEADING else start : line.end][:_LONGEST_ABOVE]


sentences_in = lru_cache(maxsize=8)(Sentences)


def _is_same_listing(above: Line, line: Line) -> bool:
    if line.kind is LineKind.TABLE_ROW:
        return above.kind in TABLE
    return line.kind is above.kind is LineKind.LIST_ITEM


def _spans(text: str) -> Iterator[tuple[int, int]]:
    blocks: list[list[Line]] = []
    for line in marked_lines(text):
        if blocks and _goes_on(blocks[-1][-1], line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    for block in blocks:
        start, end = block[0].start, block[-1].end
        yield from [(start, end)] if block[0].kind in (*TABLE, LineKind.HEADING) else sentence_spans(text, start, end)


def _goes_on(above: Line, line: Line) -> bool:
    """A PDF breaks a sentence at the end of each line, and at the end of a page."""
    if above.kind not in (LineKind.PROSE, LineKind.LIST_ITEM) or line.kind is not LineKind.PROSE:
        return False
    is_wrapped = not line.starts_paragraph and size_of(above.source) >= _SHORTEST_WRAPPED
    return above.source[-1] not in STOPS and (is_wrapped or line.source[0].islower())


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > _LONGEST_SENTENCE:
        yield start, (start := cut(text, start, _LONGEST_SENTENCE))
    yield start, end
