"""The rows of a job, whatever they were read from.

They are copied into memory, packed, so that a sheet saved again while the job starts changes nothing.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import chain, count, filterfalse, islice, pairwise, repeat
from operator import add, itemgetter, sub
from typing import Self, TypeAlias

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults, SheetError, closest, shown
from nightcrawl.job.sheets.totals import is_total, may_hold_total
from nightcrawl.job.values.packed import PackedList
from nightcrawl.job.values.text import BLANKS, column_key, one_line

Record: TypeAlias = tuple[int, Sequence[str]]
"""A line's number and its cells."""
_Batch: TypeAlias = list[tuple[int, tuple[str, ...]]]
_ALWAYS_BLANKS = repeat(BLANKS)
_OUTER_BLANK = re.compile(f"\0(?:[{BLANKS}]|(?<=[{BLANKS}]\0))")
_ROWS_IN_A_BATCH = 500


class Linked(str):
    """A workbook's cell that shows this text and holds a link."""

    link: str


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    cells: Sequence[str]
    complete: bool
    """Whether it holds every column that the templates name. If not, it is the likeliest row, for the message."""
    fit: int
    tab: str = ""
    texts: Set[str] = frozenset()
    """The keys of the columns in which even digits were typed as text. A CSV file cannot say."""

    @property
    def rank(self) -> tuple[int, ...]:
        """The best header sorts first."""
        if self.complete:
            return (0, self.line, -len(self.cells))
        return (1, -self.fit, -sum(map(bool, self.cells)), self.line)


def find_header(records: Iterable[Record], wanted: Set[str]) -> Header | None:
    """The first of these rows that holds every wanted column, or else the one that comes nearest."""
    rows = [(line, cells, {column_key(cell[:200]) for cell in cells}) for line, cells in records if any(cells)]
    for line, cells, keys in rows:
        if wanted <= keys:
            return Header(line, cells, True, len(wanted))
    guesses = (
        Header(line, cells, False, sum(key in keys or bool(closest(key, keys)) for key in sorted(wanted)[:20]))
        for line, cells, keys in rows[:10]
    )
    return min(guesses, key=lambda guess: guess.rank, default=None)


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    """The file's name, for messages."""
    columns: tuple[str, ...] = ()
    cells: tuple[PackedList[str], ...] = ()
    """By column, so that one can be gone through without unpacking the others."""
    offsets: PackedList[int] = field(default_factory=PackedList)
    """Each row's line less its place, which seldom changes and so packs to almost nothing."""
    surplus: PackedList[tuple[str, ...]] = field(default_factory=PackedList)
    """The cells that each row has past the header's end."""
    links: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """By line and column key: the links that take the place of their cells' text in an address."""
    texts: tuple[int, ...] = ()
    """The places of `Header.texts`."""

    def __len__(self) -> int:
        return len(self.offsets)

    @property
    def listed(self) -> str:
        """The columns, for a message."""
        return ", ".join(column[:40] for column in self.columns[:20]) + (", ..." if len(self.columns) > 20 else "")

    def lines(self, start: int = 0) -> Iterator[int]:
        return map(add, self.offsets.from_place(start), count(start))

    def from_row(self, start: int) -> Iterator[tuple[int, tuple[str, ...], tuple[str, ...]]]:
        """Each row's line, cells and surplus."""
        rows = zip(*(column.from_place(start) for column in self.cells), strict=True)
        return zip(self.lines(start), rows, self.surplus.from_place(start), strict=True)

    def first(self, rows: int) -> Self:
        cells = tuple(column.first(rows) for column in self.cells)
        return replace(self, cells=cells, offsets=self.offsets.first(rows), surplus=self.surplus.first(rows))

    def as_texts(self) -> Iterator[str]:
        """All that bears on the work, which its lines do not."""
        yield repr(list(map(column_key, self.columns)))
        yield from (column.digest() for column in self.cells)
        yield self.surplus.digest()
        if self.links:
            yield from (repr(self.links.get(line)) for line in self.lines())


def make_sheet(
    name: str, header: Header, records: Iterator[Record], most_rows: int, faults: Faults, totals: str | None
) -> Sheet:
    """The sheet under a header, without blank rows and stray spaces. `totals` is the key `total_rows`."""
    names = [one_line(cell) for cell in header.cells]
    used = {place for place, column in enumerate(names) if column}
    too_wide = SheetError(f"the sheet passes the limit of {limits.COLUMNS:,} columns. Remove some.", header.line)
    if (width := len(used)) > limits.COLUMNS:
        raise too_wide
    heading = _trimmed(header.cells) if width > 1 else None

    def tidied(batch: list[Record]) -> Iterator[tuple[int, tuple[str, ...]]]:
        some_fit = any(len(cells) == len(names) for _, cells in batch)
        for line, untrimmed in batch:
            if (cells := _trimmed(untrimmed)) == heading:
                faults.warn(line, "this row repeats the header, and is skipped. Remove it.", sheet=name)
            elif cells:
                if some_fit and len(untrimmed) > len(names) >= len(cells):
                    advice = "Put quotes around a cell that holds the delimiter."
                    faults.warn(line, f"this row has more cells than the header. {advice}", sheet=name)
                if len(used) < len(names):
                    used.update(place for place, cell in enumerate(cells[: len(names)]) if cell)
                yield line, cells

    def batches() -> Iterator[tuple[_Batch, str]]:
        """With their text. Most need no change, which is several times quicker to see for a whole batch."""
        while batch := list(islice(records, _ROWS_IN_A_BATCH)):
            lines, untrimmed = zip(*batch, strict=True)
            rows = list(map(tuple, untrimmed))
            text = "\0".join(["", *chain.from_iterable(rows), ""])
            is_regular = {len(names), *map(len, rows)} == {width} and all(map(any, rows)) and heading not in rows
            is_tidy = is_regular and not _OUTER_BLANK.search(text)
            if kept := list(zip(lines, rows, strict=True) if is_tidy else tidied(batch)):
                yield kept, text

    sheet, columns = Sheet(name), {place: PackedList[str]() for place in used}
    for batch in filter(None, _without_totals(batches(), width, totals)) if header.complete else ():
        lines, rows = zip(*batch, strict=True)
        if extra := lines[max(0, most_rows - len(sheet)) :]:
            cause = f"with this row the job passes the limit of {limits.QUERIES:,} queries and URLs"
            raise SheetError(f"{cause}. Split the sheet over several jobs.", extra[0])
        if len(used) > limits.COLUMNS:
            raise too_wide
        columns |= {place: PackedList(repeat("", len(sheet))) for place in used.difference(columns)}
        shortest = min(map(len, rows))
        for place, column in columns.items():
            padded = (cells[place] if place < len(cells) else "" for cells in rows)
            column.extend(map(itemgetter(place), rows) if place < shortest else padded)
        sheet.surplus.extend(map(itemgetter(slice(len(names), None)), rows))
        sheet.offsets.extend(map(sub, lines, count(len(sheet))))
    if header.complete:
        _check_names(names, header.line, name, faults)
    places = sorted(columns)
    headers = tuple(names[place] or _stand_in(place, names) for place in places)
    texts = tuple(place for place, column in enumerate(headers) if column_key(column) in header.texts)
    return replace(sheet, columns=headers, cells=tuple(columns[place] for place in places), texts=texts)


def _without_totals(batches: Iterable[tuple[_Batch, str]], width: int, choice: str | None) -> Iterator[_Batch]:
    for number, ((rows, text), (later, _)) in enumerate(pairwise(chain(batches, [([], "")]))):
        # A sheet's only row sums up nothing.
        if choice == "keep" or not may_hold_total(text) or not (number or later or rows[1:]):
            yield rows
            continue
        totals = [row for row in rows if is_total(row[1], is_last=row is rows[-1] and not later, width=width)]
        if totals and not choice:
            line, cells = totals[0]
            cause = f"this row starts with {shown(next(filter(None, cells)))}, so it may only sum up the others"
            fix = "To leave such rows out, write rows: {file: ..., total_rows: skip}. To use them, total_rows: keep."
            raise SheetError(f"{cause}. {fix}", line)
        yield list(filterfalse(totals.__contains__, rows))


def _trimmed(cells: Sequence[str]) -> tuple[str, ...]:
    trimmed = tuple(map(str.strip, cells, _ALWAYS_BLANKS))
    end = len(trimmed)
    while end and not trimmed[end - 1]:
        end -= 1
    return trimmed[:end]


def _check_names(names: Sequence[str], line: int, sheet: str, faults: Faults) -> None:
    places: dict[str, int] = {}
    for place, name in enumerate(names, 1):
        if name and (first := places.setdefault(column_key(name), place)) != place:
            cause = f"two columns, numbers {first} and {place}, are both named {shown(name)}"
            faults.add(line, f"{cause}. Rename or remove one.", sheet=sheet)


def _stand_in(place: int, names: Sequence[str]) -> str:
    """A name for a column that has cells but no header."""
    name, taken = f"column_{place + 1}", set(map(column_key, names))
    while name in taken:
        name += "_"
    return name
