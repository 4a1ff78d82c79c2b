"""Which cells of a returned sheet a person has edited. What any run wrote there is no edit."""

import json
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from nightcrawl.cells.values import CellValue, typed
from nightcrawl.errors import UsageError
from nightcrawl.job.stored import layout_of
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.output.returned import Returned, loose_key
from nightcrawl.output.tables.archived import from_archive
from nightcrawl.output.tables.sheet import read_sheet
from nightcrawl.output.tables.table import Role
from nightcrawl_db import runs
from nightcrawl_db.content import corrections
from nightcrawl_db.content.corrections import Correction
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import DECIDED
from nightcrawl_db.runs import Run


class Written(NamedTuple):
    """What one run has in a cell."""

    run: Run
    row: tuple[str, ...]
    value: CellValue
    quote: str | None
    url: str | None


@dataclass
class Edits:
    made: list[tuple[Returned, Written]] = field(default_factory=list)  # each with what the person saw
    strangers: list[str] = field(default_factory=list)  # the places of filled cells in rows that no run had
    outdated: list[str] = field(default_factory=list)  # of ended corrections: the file is old, or was edited back


def find_edits(tx: Transaction, run: Run, returned: Sequence[Returned], first: int = 1) -> Edits:
    """Of a file that one of the job's runs wrote, from number `first` up to `run`."""
    edits, written = Edits(), defaultdict[int, list[Written]](list)
    open_cells = dict(enumerate(returned))
    for number in range(run.number, first - 1, -1):
        if open_cells and (older := runs.named(tx, run.job, number)):
            for at, was in _written_in(tx, older, open_cells):
                written[at].append(was)
                cell = open_cells[at]
                if _is_the_inputs(cell, was) or (cell.shows(was.value) and _may_be_from(cell, was)):
                    del open_cells[at]
    layout, decided = layout_of(run), defaultdict[Hashable, list[Correction]](list)
    since = writer.started_at if (writer := runs.named(tx, run.job, first)) else 0
    for each in corrections.of_job(tx, run.job, ended_too=True):
        if each.ended_at and each.ended_at < since:
            continue  # it cannot be in the file, so a person has gone back to it
        row = json.loads(each.row_cells)
        decided[loose_key([row.get(layout.columns[at], "") for at in layout.key]), each.label].append(each)
    for at, cell in open_cells.items():
        shown = [each for each in decided[cell.key(layout), cell.query.id] if _shows(cell, each.value)]
        if cell.status in (None, *DECIDED) and shown:
            edits.outdated += [cell.place] if all(each.ended_at for each in shown) else []
            continue
        # Its quote tells which run it is from, unless the person has changed that too.
        seen = [was for was in written[at] if cell.has_quote(was.quote)] or written[at]
        if not seen:
            edits.strangers += [cell.place] if cell.text.strip() else []
        elif cell.status in DECIDED or not any(cell.shows(was.value) for was in seen):
            edits.made.append((cell, seen[0]))
    return edits


def _written_in(tx: Transaction, run: Run, cells: dict[int, Returned]) -> list[tuple[int, Written]]:
    """The run's own for each of those cells that its sheet has."""
    layout = layout_of(run)
    try:
        sheet = from_archive(tx, run, "sheet") if run.archived else read_sheet(tx, run, {})
    except UsageError:
        return []
    columns, rows = sheet or ([], iter(()))
    inputs = sum(column.role is Role.INPUT for column in columns)
    places = {column.name: at for at, column in enumerate(columns) if column.role is Role.VALUE}
    by_key = defaultdict[Hashable, list[int]](list)
    for at, cell in cells.items():
        if cell.query.id in places:
            by_key[cell.key(layout)].append(at)
    found: dict[int, Written] = {}
    for row in rows:
        own = cast(tuple[str, ...], row[:inputs])
        for at in by_key.get(loose_key([own[place] for place in layout.key]), ()):
            # Of two rows that differ only as 007 does from 7, the one with the very key.
            if at not in found or all(cells[at].row.get(column_key(layout.columns[n])) == own[n] for n in layout.key):
                first = places[cells[at].query.id]
                value, _, quote, url = row[first : first + 4]
                found[at] = Written(run, own, cast(CellValue, value), cast(str | None, quote), cast(str | None, url))
    return list(found.items())


def _may_be_from(cell: Returned, was: Written) -> bool:
    return cell.status not in DECIDED and (cell.quote is None or cell.has_quote(was.quote))


def _is_the_inputs(cell: Returned, was: Written) -> bool:
    """A copy of the user's own workbook keeps what they had typed there."""
    own = dict(zip(map(column_key, layout_of(was.run).columns), was.row, strict=False))
    typed_before = own.get(column_key(cell.query.column or ""))
    return bool(typed_before) and cell.status is None and one_line(cell.text) == one_line(typed_before or "")


def _shows(cell: Returned, value: str | None) -> bool:
    """A value from before the query had this type cannot be it."""
    with suppress(ValueError, TypeError):
        return cell.shows(typed(value, cell.query.value_type))
    return False
