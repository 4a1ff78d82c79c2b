"""`score`: how often each status is right, by people's values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nightcrawl.cells.checks.value import is_same
from nightcrawl.cells.corrections import decisions_of, value_typed
from nightcrawl.cells.values import value_type_of
from nightcrawl.errors import UsageError
from nightcrawl.job.stored import layout_of
from nightcrawl.job.values.text import column_key
from nightcrawl.output.returned import loose_key, read_returned
from nightcrawl.output.wording import archived
from nightcrawl_db.content import rows
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import cell_history
from nightcrawl_db.read.cell_history import Answered
from nightcrawl_db.runs import Run

_NO_VALUE = ("not stated", "not_stated", "未提及")


@dataclass(frozen=True)
class Marks:
    right: int
    wrong: int


@dataclass(frozen=True)
class Score:
    """The fields are those of `score --json`."""

    run: str
    by_status: dict[str, Marks]
    by_query: dict[str, Marks]
    skipped: int  # people's values that do not have their query's type, or whose row the run lacks


def score(tx: Transaction, run: Run, path: Path | None) -> Score:
    if run.archived:
        raise UsageError(archived(run.name))
    cells = cell_history.answered(tx, run.id)
    known, skipped = dict[Answered, str | None](), 0
    for cell, text in _in_file(tx, run, cells, path) if path else _in_columns(tx, run, cells):
        if not (cell and text.strip()):
            skipped += bool(text.strip())
            continue
        try:
            known[cell] = None if column_key(text) in _NO_VALUE else value_typed(text, value_type_of(cell.value_type))
        except ValueError:
            skipped += 1
    decisions = {} if path else decisions_of(tx, run, later_too=True)
    known |= {cell: decisions[cell.query_id].correction.value for cell in cells if cell.query_id in decisions}
    marked = [(cell, _is_right(cell, value)) for cell, value in known.items()]
    by_status = _marks((cell.status, is_right) for cell, is_right in marked)
    return Score(run.name, by_status, _marks((cell.label, is_right) for cell, is_right in marked), skipped)


def _in_file(tx: Transaction, run: Run, cells: list[Answered], path: Path) -> Iterator[tuple[Answered | None, str]]:
    layout = layout_of(run)
    keys = {number: tuple(values[at] for at in layout.key) for number, values in rows.of_run(tx, run.id)}
    exact = {(keys.get(cell.row or 0, ()), cell.label): cell for cell in cells}
    loose = {(loose_key(key), label): cell for (key, label), cell in exact.items()}
    for each in read_returned(path, layout):
        key = tuple(each.row.get(column_key(layout.columns[at]), "") for at in layout.key)
        yield exact.get((key, each.query.id)) or loose.get((each.key(layout), each.query.id)), each.text


def _in_columns(tx: Transaction, run: Run, cells: list[Answered]) -> Iterator[tuple[Answered | None, str]]:
    layout = layout_of(run)
    columns = {column_key(column): at for at, column in enumerate(layout.columns)}
    places = {query.id: columns[key] for query in layout.queries if (key := column_key(query.column or "")) in columns}
    values = dict(rows.of_run(tx, run.id)) if places else {}
    return ((cell, values[cell.row][places[cell.label]]) for cell in cells if cell.row and cell.label in places)


def _is_right(cell: Answered, value: str | None) -> bool:
    if cell.value is None or value is None:
        return cell.value == value
    return is_same(cell.value, value, value_type_of(cell.value_type), cell.wording)


def _marks(marked: Iterable[tuple[str, bool]]) -> dict[str, Marks]:
    counts = defaultdict[str, Counter[bool]](Counter)
    for name, is_right in marked:
        counts[name][is_right] += 1
    return {name: Marks(count[True], count[False]) for name, count in sorted(counts.items())}
