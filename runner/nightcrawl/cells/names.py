"""Which rows a page names, and where. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from nightcrawl.job import Layout
from nightcrawl.text import data
from nightcrawl.text.folding import fold
from nightcrawl.text.lines import Line, LineKind, read_lines
from nightcrawl.text.passages.query import is_rare
from nightcrawl.text.passages.select import OMISSION
from nightcrawl.text.scripts import UNSPACED
from nightcrawl.text.sentences import sentence_spans
from nightcrawl.text.terms import is_cjk

_Span = tuple[int, int]

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_ADDRESS = re.compile(r"(?i)(?:https?://(?:www\.)?(\S+?)|(?:www\.)?((?:[a-z\d-]+\.)+[a-z]{2,}))([/?#]\S*)?")
_COMPANIES = data.Patterns("companies", "(?i){}")
_PROPER = re.compile(r"\b[A-Z][A-Za-z]{2,}\b")
_REMARK = re.compile("[(（][^()（）]*[)）]")
_OPENING_LINES = 3
_START_OF_A_LINE = 40  # characters
_LONGEST_NAME = 24  # words or Chinese characters
_FEWEST_MENTIONS = 3  # of the row that a page is about, for each mention of the next


class Names:
    """A row goes by its name, its key and its addresses.

    Rows that have one name share what a page says under that name. Each also has a name of its own, for its key.
    """

    def __init__(self, layout: Layout, rows: Iterable[Sequence[str]]) -> None:
        """A row's cells may be followed by the addresses at which its crawls start."""
        self._layout, self._capitalised = layout, set[tuple[str, ...]]()
        rows = list(rows)
        self._counts = Counter(fold(layout.name_of(cells)) for cells in rows)
        exact, short = dict[tuple[str, ...], str | None](), dict[tuple[str, ...], str | None]()
        for cells in rows:
            own, *_ = names = self.of_row(cells)
            if not _ADDRESS.fullmatch(name := layout.name_of(cells)):
                self._add(exact, name, names[-1])
                self._add(short, _COMPANIES.around.sub("", name), names[-1])
            for spelling in _other_spellings(layout, cells):
                self._add(exact, spelling, own)
        self._owners = {words: name for words, name in (short | exact).items() if words and name}
        lengths = defaultdict[str, set[int]](set)
        for words in self._owners:
            lengths[words[0]].add(len(words))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def of_row(self, cells: Sequence[str]) -> tuple[str, ...]:
        """Its own name and then, if other rows have the same, the one that they share."""
        name, key = fold(self._layout.name_of(cells)), fold(self._layout.key_of(cells))
        return (f"{name}\n{key}", name) if self._counts[name] > 1 and key != name else (name,)

    def _add(self, owners: dict[tuple[str, ...], str | None], spelling: str, name: str) -> None:
        """A spelling of several rows stands for the name that they share, if they do."""
        words = _words(spelling)
        other, shared = owners.get(words, name), _shared(name)
        owners[words] = name if other == name else shared if other and _shared(other) == shared else None
        if spelling.isalpha() and spelling[0].isupper():
            self._capitalised.add(words)

    def in_title(self, url: str, title: str | None) -> set[str]:
        """The rows that a page's address or title names."""
        return {*self._mentions(unquote(url).upper()), *self._mentions(title or "")}

    def divide(self, url: str, title: str | None, text: str) -> dict[str, str]:
        """Each named row's part of the page. That is all of it, if the page is about no one else."""
        lines = [line for line in read_lines(text) if line.kind is not LineKind.MENU]
        mentions, counts = self._mentions_by_line(lines)
        titled = self.in_title(url, title)
        about, opening = titled or _foremost(counts), {name for each in mentions[:_OPENING_LINES] for name in each}
        if about and not titled and _is_a_strangers(title or "", text, counts.most_common(1)[0], opening):
            about = set()
        if len(named := titled.union(*mentions)) < 2 and named == about:
            return dict.fromkeys(named, text)
        spans = defaultdict[str, list[_Span]](list)
        for name, span in self._owned(text, zip(lines, map(set, mentions), strict=True), about):
            spans[name].append(span)
        return {name: _joined(text, own) for name, own in spans.items()}

    def _mentions_by_line(self, lines: Sequence[Line]) -> tuple[list[list[str]], Counter[str]]:
        """Also counts them, but not the entries of a table or a list: a page that lists a row is not about it.

        If Widget has an entry of its own, it does not also get that of "Widget Pro", or that of another row.
        """
        mentions = [list(self._mentions(line.source)) for line in lines]
        labels = {at: label for at, line in enumerate(lines) if mentions[at] and (label := _label(line))}
        entries = {at: self._row_called(label) for at, label in labels.items() if any(self._mentions(label))}
        listed = defaultdict[tuple[LineKind, int], set[str | None]](set)
        for at, name in entries.items():
            listed[lines[at].kind, lines[at].level] |= {name} - {None}
        for at, name in entries.items():
            # Headings are a list only if several are rows' names. Otherwise "Aster pricing" may follow "Aster".
            if len(others := listed[lines[at].kind, lines[at].level]) > 1 or lines[at].kind is not LineKind.HEADING:
                mentions[at] = [each for each in mentions[at] if each == name or each not in others]
        counted = (at for at, line in enumerate(lines) if at not in entries or line.kind is LineKind.HEADING)
        return mentions, Counter(name for at in counted for name in mentions[at])

    def _row_called(self, label: str) -> str | None:
        spellings = (label, _COMPANIES.around.sub("", label))
        return next(filter(None, (self._owners.get(_words(each)) for each in spellings)), None)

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
            if line.kind is LineKind.PROSE and not owners and not self._opens(line, named):
                for start, end in sentence_spans(text, *span):
                    named = set(self._mentions(text[start:end]))
                    yield from ((name, each) for name in named for each in [*heading, (start, end)])
            else:
                # A row that another's prose mentions in passing is not what that prose is about.
                owners = owners if owners and line.kind is LineKind.PROSE else owners | (named or columns)
                yield from ((name, each) for name in owners for each in [*heading, *header, span])

    def _opens(self, line: Line, named: set[str]) -> bool:
        """Whether a paragraph names one row at most, and begins with it."""
        return not named or (len(named) == 1 and any(self._mentions(line.source[:_START_OF_A_LINE])))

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


def part_for(names: Sequence[str], parts: Mapping[str, str]) -> str:
    """A row's part of a page. What is under a shared name is not its own, if the page tells those rows apart."""
    if len(names) > 1 and names[0] not in parts and any(_shared(name) == names[1] != name for name in parts):
        return ""
    return next((parts[name] for name in names if name in parts), "")


def _words(spelling: str) -> tuple[str, ...]:
    return tuple(map(fold, _WORD.findall(spelling)))[:_LONGEST_NAME]


def _label(line: Line) -> str | None:
    """A heading, the first words of a table's line or those before an item's colon, without a remark in brackets."""
    if line.kind in (LineKind.HEADING, LineKind.TABLE_ROW):
        parts = line.text.split("|")
    else:
        parts = re.split("[:：]", line.text)[:-1] if line.kind is LineKind.LIST_ITEM else []
    return next((_REMARK.sub("", part).strip() for part in parts if any(map(str.isalpha, part))), None)


def _shared(name: str) -> str:
    return name.partition("\n")[0]


def _is_a_strangers(title: str, text: str, foremost: tuple[str, int], opening: set[str]) -> bool:
    """Whether a page whose title names no row is about someone else, and mentions this row only in passing."""
    name, count = foremost
    if is_cjk(name):  # there are no capitals to show a name in the title
        return bool(title) and name not in opening and count < _FEWEST_MENTIONS
    proper = [word for word in _PROPER.findall(title) if is_rare(word.lower()) and word.lower() not in text]
    return any(count < max(text.count(word), _FEWEST_MENTIONS) for word in proper)


def _other_spellings(layout: Layout, cells: Sequence[str]) -> Iterator[str]:
    # A key that is a bare number would be found on any page.
    if len(layout.key) == 1 and any(map(str.isalpha, key := layout.key_of(cells))) and not _ADDRESS.fullmatch(key):
        yield key
    for cell in cells:
        if address := _ADDRESS.fullmatch(cell.strip()):
            yield (host := address[1] or address[2])
            yield host + unquote(address[3] or "")


def _foremost(counts: Counter[str]) -> set[str]:
    (first, most), (_, next_most), *_ = *counts.most_common(2), ("", 0), ("", 0)
    return {first} if most and most >= _FEWEST_MENTIONS * next_most else set()


def _joined(text: str, spans: list[_Span]) -> str:
    pieces: list[_Span] = []
    for start, end in sorted(set(spans)):
        if pieces and not text[pieces[-1][1] : start][:200].strip():
            start = pieces.pop()[0]
        pieces.append((start, end))
    return OMISSION.join(text[start:end].rstrip() for start, end in pieces)
