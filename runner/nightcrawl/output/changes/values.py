"""The cells of the sheet whose value has changed, and those that became gaps."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from nightcrawl.job import Rules, ValueKind, ValueType
from nightcrawl.output.changes.change import Baseline
from nightcrawl.output.changes.news import ChangedValue, Value
from nightcrawl.output.changes.rows import Rows
from nightcrawl_db.enums import RunState, Verdict
from nightcrawl_db.read import cell_history
from nightcrawl_db.read.cell_history import Answered
from nightcrawl_db.runs import Run

_T = TypeVar("_T")
_Key = Callable[[Answered, Rows], Hashable]
# Row numbers move when a row is inserted. So a cell is known by its whole row, or else by the row's name.
_KEYS: tuple[_Key, ...] = (
    lambda cell, rows: (cell.label, cell.question or cell.text, _kind(cell), rows.cells(cell.row)),
    lambda cell, rows: (cell.label, cell.question or cell.text, _kind(cell), rows.name(cell.row)),
    lambda cell, rows: (cell.question or cell.text, _kind(cell), rows.name(cell.row)),
)


@dataclass
class _Past:
    """What earlier runs say of one cell."""

    cell: Answered
    last: tuple[Answered, Run] | None = None  # from the last run that settled it
    last_valued: tuple[Answered, Run] | None = None


def changed_cells(baseline: Baseline, run: Run, rows: Rows) -> tuple[list[ChangedValue], list[ChangedValue]]:
    """The values and the gaps. A value is compared with the cell's last value, so a night's gap hides no change."""
    has_model = Rules.model_validate_json(run.rules).answer is not None
    if baseline.older is None or not (has_model or run.queries_covered < run.queries):
        return [], []
    cells = cell_history.answered(baseline.tx, run.id)
    pasts = [_Past(cell) for cell in cells if _is_settled(cell, run) and (cell.value is not None or _is_gap(cell))]
    _look_back(baseline, pasts, rows)
    values, gaps = [], []
    for past in pasts:
        if past.last is None:
            continue
        cell, (was, older) = past.cell, past.last_valued or past.last
        if cell.value is None:
            if not _is_gap(was):
                gaps.append(_changed(cell, was, older, rows))
        elif _is_gap(was) or (was.value is not None and _plain(was.value) != _plain(cell.value)):
            values.append(_changed(cell, was, older, rows))
    return values, gaps


def _look_back(baseline: Baseline, pasts: Sequence[_Past], rows: Rows) -> None:
    for older in baseline.runs:
        if not pasts:
            return
        earlier, older_rows = list(cell_history.answered(baseline.tx, older.id)), Rows(baseline.tx, older)
        unsettled = []
        for past, was in zip(pasts, _matches([past.cell for past in pasts], rows, earlier, older_rows), strict=True):
            if was and _is_settled(was, older):
                past.last = past.last or (was, older)
                past.last_valued = (was, older) if was.value is not None else None
                if past.cell.value is not None and _is_gap(was):
                    unsettled.append(past)
            elif was or older.intake_at is not None:
                unsettled.append(past)
        pasts = unsettled


def _matches(cells: list[Answered], rows: Rows, earlier: list[Answered], older_rows: Rows) -> list[Answered | None]:
    found: list[Answered | None] = [None] * len(cells)
    for key in _KEYS:
        if all(found):
            break
        # Rows that are the same in every column are matched in order; a name must be one row's alone.
        alike = _grouped((key(was, older_rows), was) for was in earlier)
        for same, places in _grouped((key(cell, rows), at) for at, cell in enumerate(cells)).items():
            candidates = alike.get(same, [])
            if key is _KEYS[0] or len(candidates) == len(places) == 1:
                for at, was in zip(places, candidates, strict=False):
                    found[at] = found[at] or was
    return found


def _grouped(pairs: Iterable[tuple[Hashable, _T]]) -> dict[Hashable, list[_T]]:
    groups: dict[Hashable, list[_T]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def _is_settled(cell: Answered, run: Run) -> bool:
    return cell.covered or cell.verdict is not None or run.state is RunState.FINISHED


def _is_gap(cell: Answered) -> bool:
    return not cell.covered or cell.verdict == Verdict.UNCONFIRMED


def _kind(cell: Answered) -> ValueKind:
    return ValueType.from_json(cell.value_type).kind if cell.value_type else ValueKind.TEXT


def _plain(value: str) -> str:
    """A model writes the same short answer with another capital or full stop."""
    return re.sub(r"[\s.。]+$", "", " ".join(value.casefold().split()))


def _typed(cell: Answered) -> Value | None:
    if cell.value is not None and _kind(cell) is ValueKind.NUMBER:
        return int(cell.value) if cell.value.lstrip("-").isdigit() else float(cell.value)
    return cell.value == "true" if cell.value is not None and _kind(cell) is ValueKind.BOOLEAN else cell.value


def _changed(cell: Answered, was: Answered, older: Run, rows: Rows) -> ChangedValue:
    name, question = rows.name(cell.row), cell.question or cell.text
    return ChangedValue(cell.row, name, cell.label, question, _typed(was), _typed(cell), older.name, cell.url)
