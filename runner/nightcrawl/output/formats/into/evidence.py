"""What the tab `evidence` holds. It also tells, of a copy that comes back, what we wrote and what we did not."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from nightcrawl.job.faults import SheetError
from nightcrawl.job.format.keys import RowsKeys
from nightcrawl.job.layout import KEY_SEPARATOR
from nightcrawl.job.sheets.files import is_workbook, read_file
from nightcrawl.job.values.text import column_key
from nightcrawl.output.words import Words

if TYPE_CHECKING:
    from nightcrawl.output.formats.into.tab import Content

MARK = "Nightcrawl evidence"
"""In A1, which tells our tab from one of the user's own. B1 names the tab that was filled."""


class Outcome(StrEnum):
    """What became of a cell of the user's."""

    FILLED = auto()
    EMPTY = auto()  # and nothing was found
    SAME = auto()
    DIFFERS = auto()
    KEPT = auto()  # and nothing was found
    MERGED = auto()
    NO_ROW = auto()


class Entry(NamedTuple):
    row: str  # its key
    column: str
    cell: str | None
    value: "Content"
    typed: str | None
    outcome: Outcome
    status: str
    quote: str | None
    url: str | None


@dataclass(frozen=True)
class Evidence:
    name: str
    filled_tab: str
    filled: frozenset[tuple[str, str]]  # each cell's row key and column, by `column_key`

    def was_filled(self, key: Sequence[str], column: str) -> bool:
        return (column_key(KEY_SEPARATOR.join(key)), column) in self.filled


def tab_names() -> Iterator[str]:
    return chain(["evidence"], map("evidence {}".format, count(2)))


def read_evidence(file: BinaryIO, path: Path) -> Evidence | None:
    """None unless the file is a filled copy."""
    words = {Words(in_chinese)(f"outcome.{Outcome.FILLED}") for in_chinese in (False, True)}
    with suppress(SheetError, IndexError):
        for name in tab_names() if is_workbook(file, path) else ():
            keys = RowsKeys(sheet=name, hidden_rows="keep")
            header, records = read_file(file, path, keys, {column_key(MARK)}, lambda _: None)
            if header and header.complete:
                at = Entry._fields.index("outcome")
                filled = {(column_key(cells[0]), column_key(cells[1])) for _, cells in records if cells[at] in words}
                return Evidence(header.tab, header.cells[1], frozenset(filled))
    return None
