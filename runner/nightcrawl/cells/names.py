"""Which rows a page names, and where. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from nightcrawl.job import Layout
from nightcrawl.text.folding import fold
from nightcrawl.text.lines import Line, LineKind, read_lines
from nightcrawl.text.passages.select import OMISSION
from nightcrawl.text.scripts import UNSPACED
from nightcrawl.text.sentences import sentence_spans

_Span = tuple[int, int]

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_ADDRESS = re.compile(r"(?i)(?:https?://(?:www\.)?(\S+?)|(?:www\.)?((?:[a-z\d-]+\.)+[a-z]{2,}))([/?#]\S*)?")
_LONGEST_NAME = 24  # words or Chinese characters
_FEWEST_MENTIONS = 3  # of the row that a page is about, for each mention of the next


class Names:
    """A row goes by its name, its key and its addresses. Rows that have one name are one here."""

    def __init__(self, layout: Layout, rows: Iterable[Sequence[str]]) -> None:
        owners: dict[tuple[str, ...], str | None] = {}
        self._capitalised: set[tuple[str, ...]] = set()
        for cells in rows:
            name = fold(layout.name_of(cells))
            for spelling in _spellings(layout, cells):
                words = tuple(map(fold, _WORD.findall(spelling)))[:_LONGEST_NAME]
                owners[words] = name if owners.get(words, name) == name else None
                if spelling.isalpha() and spelling[0].isupper():
                    self._capitalised.add(words)
        self._owners = {words: name for words, name in owners.items() if words and name}
        lengths = defaultdict[str, set[int]](set)
        for words in self._owners:
            lengths[words[0]].add(len(words))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def in_title(self, url: str, title: str | None) -> set[str]:
        """The rows that a page's address or title names."""
        return {*self._mentions(unquote(url).upper()), *self._mentions(title or "")}

    def divide(self, url: str, title: str | None, text: str) -> dict[str, str]:
        """Each named row's part of the page. That is all of it, if the page names no other row."""
        lines = [line for line in read_lines(text) if line.kind is not LineKind.MENU]
        mentions = [list(self._mentions(line.source)) for line in lines]
        titled, counts = self.in_title(url, title), Counter(name for each in mentions for name in each)
        if len(named := titled | counts.keys()) < 2:
            return dict.fromkeys(named, text)
        spans = defaultdict[str, list[_Span]](list)
        for name, span in self._owned(text, zip(lines, map(set, mentions), strict=True), titled or _foremost(counts)):
            spans[name].append(span)
        return {name: _joined(text, own) for name, own in spans.items()}

    def _owned(self, text: str, lines: Iterable[tuple[Line, set[str]]], about: set[str]) -> Iterator[tuple[str, _Span]]:
        """A line is the row's that its heading names. Under any other heading, it is the row's that it names itself."""
        sections: list[tuple[int, set[str], list[_Span]]] = [(0, about, [])]
        header: list[_Span] = []
        columns: set[str] = set()
        for line, named in lines:
            span = (line.start, line.end)
            if line.kind is LineKind.HEADING:
                while sections[-1][0] >= line.level:
                    sections.pop()
                sections.append((line.level, named or sections[-1][1], [span]))
            if line.kind is not LineKind.TABLE_ROW:
                header, columns = ([span], named) if line.kind is LineKind.TABLE_HEADER else ([], set())
            _, subjects, heading = sections[-1]
            owners = subjects if len(subjects) == 1 else set()
            if line.kind is LineKind.PROSE and len(named) > 1 and not owners:
                for start, end in sentence_spans(text, *span):
                    named = set(self._mentions(text[start:end]))
                    yield from ((name, each) for name in named for each in [*heading, (start, end)])
            else:
                # A row that another's prose mentions in passing is not what that prose is about.
                owners = owners if owners and line.kind is LineKind.PROSE else owners | (named or columns)
                yield from ((name, each) for name in owners for each in [*heading, *header, span])

    def _mentions(self, text: str) -> Iterator[str]:
        """Where one name is the start of another, the longer counts. The word "box" does not name Box."""
        written = _WORD.findall(text)
        words, at = list(map(fold, written)), 0
        while at < len(words):
            found = (tuple(words[at : at + length]) for length in self._lengths.get(words[at], ()))
            name = next((each for each in found if each in self._owners), ())
            if name and not (name in self._capitalised and written[at].islower()):
                yield self._owners[name]
            at += len(name) or 1


def _spellings(layout: Layout, cells: Sequence[str]) -> Iterator[str]:
    if not _ADDRESS.fullmatch(name := layout.name_of(cells)):
        yield name
    # A key that is a bare number would be found on any page.
    if len(layout.key) == 1 and any(map(str.isalpha, key := layout.key_of(cells))) and not _ADDRESS.fullmatch(key):
        yield key
    for cell in cells:
        if address := _ADDRESS.fullmatch(cell.strip()):
            yield (host := address[1] or address[2])
            yield host + unquote(address[3] or "")


def _foremost(counts: Counter[str]) -> set[str]:
    (first, most), (_, next_most) = counts.most_common(2)
    return {first} if most >= _FEWEST_MENTIONS * next_most else set()


def _joined(text: str, spans: list[_Span]) -> str:
    pieces: list[_Span] = []
    for start, end in sorted(set(spans)):
        if pieces and not text[pieces[-1][1] : start][:200].strip():
            start = pieces.pop()[0]
        pieces.append((start, end))
    return OMISSION.join(text[start:end].rstrip() for start, end in pieces)
