"""A row of the sheet in its parts, and what a reader is told of its run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nightcrawl.cells.values import CellValue
from nightcrawl.output.words import Words


class SheetCell(NamedTuple):
    value: CellValue
    status: str
    quote: str | None
    url: str | None


@dataclass(frozen=True)
class Captions:
    """Whoever is handed a workbook has neither the job nor the manual."""

    words: Words
    title: str
    subtitle: str
    facts: Sequence[tuple[str, str]]
    names: dict[int, str]  # the columns that name a row: their places and headers
    questions: Sequence[str]


def split_row(row: Sequence[Any], queries: int) -> tuple[Sequence[str], list[SheetCell]]:
    """The input's cells, and the cell of each query."""
    first = len(row) - 4 * queries
    return row[:first], [SheetCell(*row[at : at + 4]) for at in range(first, len(row), 4)]
