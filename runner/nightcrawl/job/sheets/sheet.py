"""The rows of a job, whatever they were read from.

They are copied into memory, packed, so that a sheet saved again while the job starts changes nothing.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, filterfalse, islice, pairwise, repeat
from typing import TypeAlias

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults, SheetError, closest, shown
from nightcrawl.job.sheets.totals import is_total, may_hold_total
from nightcrawl.job.values.packed import PackedList
from nightcrawl.job.values.text import BLANKS, column_key, one_line

Record: TypeAlias = tuple[int, Sequence[str]]
"""A line's number and its cells."""
_Row: TypeAlias = tuple[int, tuple[str, ...]]
_ALWAYS_BLANKS = repeat(BLANKS)
_OUTER_BLANK = re.compile(f"\0(?:[{BLANKS}]|(?<=[{BLANKS}]\0))")
_BATCH = 500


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
    _places: tuple[int, ...] = ()
    _width: int = 0
    _records: PackedList[_Row] = field(default_factory=PackedList)
    links: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """By line and column key: the links that take the place of their cells' text in an address."""

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[tuple[int, tuple[str, ...], tuple[str, ...]]]:
        return self.from_row(0)

    def from_row(self, start: int) -> Iterator[tuple[int, tuple[str, ...], tuple[str, ...]]]:
        """Each row's line, its cells by `columns`, and any cells that it has past the header's end."""
        places, width = self._places, self._width
        whole = len(places) == width
        for line, cells in self._records.from_place(start):
            if whole and len(cells) == width:
                yield line, cells, ()
            else:
                yield line, tuple(cells[n] if n < len(cells) else "" for n in places), cells[width:]


def gather(
    name: str, header: Header, records: Iterator[Record], most_rows: int, faults: Faults, totals: str | None
) -> Sheet:
    """The sheet under a header, without blank rows and stray spaces. `totals` is the key `total_rows`."""
    names = [one_line(cell) for cell in header.cells]
    unused = {place for place, column in enumerate(names) if not column}
    too_wide = SheetError(f"the sheet passes the limit of {limits.COLUMNS:,} columns. Remove some.", header.line)
    if len(names) - len(unused) > limits.COLUMNS:
        raise too_wide
    width = len(names) - len(unused)
    heading = _trimmed(header.cells) if width > 1 else None

    def tidied(batch: list[Record]) -> Iterator[_Row]:
        for line, untrimmed in batch:
            if (cells := _trimmed(untrimmed)) == heading:
                faults.warn(line, "this row repeats the header, and is skipped. Remove it.", sheet=name)
            elif cells:
                if unused:
                    unused.difference_update(place for place, cell in enumerate(cells) if cell)
                yield line, cells

    def batches() -> Iterator[tuple[list[_Row], str]]:
        """With their text. Most need no change, which is several times quicker to see for a whole batch."""
        while batch := list(islice(records, _BATCH)):
            lines, untrimmed = zip(*batch, strict=True)
            rows = list(map(tuple, untrimmed))
            text = "\0".join(["", *chain.from_iterable(rows), ""])
            is_regular = not unused and {*map(len, rows)} == {width} and all(map(any, rows)) and heading not in rows
            is_tidy = is_regular and not _OUTER_BLANK.search(text)
            if kept := list(zip(lines, rows, strict=True) if is_tidy else tidied(batch)):
                yield kept, text

    packed: PackedList[_Row] = PackedList()
    if header.complete:
        kept = chain.from_iterable(_without_totals(batches(), width, totals))
        packed.extend(islice(kept, max(0, most_rows)))
        if extra := next(kept, None):
            cause = f"with this row the job passes the limit of {limits.QUERIES:,} queries and URLs"
            raise SheetError(f"{cause}. Split the sheet over several jobs.", extra[0])
    places = tuple(place for place in range(len(names)) if place not in unused)
    if len(places) > limits.COLUMNS:
        raise too_wide
    if header.complete:
        _check_names(names, header.line, name, faults)
    return Sheet(name, tuple(names[place] or _stand_in(place, names) for place in places), places, len(names), packed)


def _without_totals(batches: Iterable[tuple[list[_Row], str]], width: int, choice: str | None) -> Iterator[list[_Row]]:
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
