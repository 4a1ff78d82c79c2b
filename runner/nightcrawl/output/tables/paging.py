"""A table in small pieces, for a reader with little room."""

import json
from dataclasses import dataclass

from nightcrawl.errors import UsageError
from nightcrawl.output.formats.cells import CUT_MARK
from nightcrawl.output.formats.text import spelt
from nightcrawl.output.tables.definitions import open_table
from nightcrawl.output.tables.table import Role, Value
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run

JsonRow = dict[str, str | int | float | bool | None]

_PAGE_TEXTS = ("content", "rejected_text")
_LONGEST_TEXT, _SHORTEST_CUT = 2_048, 16


@dataclass(frozen=True, slots=True)
class RowsPage:
    rows: list[JsonRow]
    next_offset: int | None  # None at the end


def page_of_rows(tx: Transaction, run: Run, table: str, offset: int, most_bytes: int) -> RowsPage:
    """The rows from `offset` on that fit in `most_bytes` of JSON, without whole page texts. Long text is cut."""
    if offset < 0:
        raise UsageError("offset must be 0 or more.")
    source = open_table(tx, run, table, skip=offset)
    kept = [
        (place, column.name)
        for place, column in enumerate(source.columns)
        if column.name not in _PAGE_TEXTS or isinstance(column.role, Role)
    ]
    rows: list[JsonRow] = []
    room = most_bytes
    for values in source.rows:
        row = _fitted({name: values[place] for place, name in kept}, most_bytes)
        room -= _size(row)
        if room < 0:
            return RowsPage(rows, offset + len(rows))
        rows.append(row)
    return RowsPage(rows, None)


def _fitted(values: dict[str, Value], most_bytes: int) -> JsonRow:
    longest = _LONGEST_TEXT
    while _size(row := {name: _plain(value, longest) for name, value in values.items()}) > most_bytes:
        if (longest := longest // 2) < _SHORTEST_CUT:
            raise UsageError("One row of this table is too large for a reply. Read the table `queries` instead.")
    return row


def _plain(value: Value, longest: int) -> str | int | float | bool | None:
    if value is None or isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else spelt(value)
    return text if len(text) <= longest else text[:longest] + CUT_MARK


def _size(row: JsonRow) -> int:
    return len(json.dumps(row)) + len(", ")
