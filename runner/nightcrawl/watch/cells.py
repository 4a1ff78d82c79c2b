"""The cells whose value or passage has changed, and those that became gaps."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from nightcrawl.cells.checks.value import is_same
from nightcrawl.cells.corrections import decisions_of, place
from nightcrawl.cells.row_keys import RowKeys
from nightcrawl.cells.values import typed, value_type_of
from nightcrawl.job.stored import layout_of
from nightcrawl.text.changes import is_substantive
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.watch.news import ChangedValue, Value
from nightcrawl.watch.pages import Baseline
from nightcrawl_db.content import rows
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus, Gap
from nightcrawl_db.read import cell_history
from nightcrawl_db.read.cell_history import Answered
from nightcrawl_db.runs import Run

_NO_GAPS = {*CellStatus, Gap.NOT_NEEDED} - {CellStatus.UNCONFIRMED, CellStatus.NOT_STATED}
_KEYS: tuple[Callable[[Answered], Hashable], ...] = (
    lambda cell: (cell.label, cell.wording),
    lambda cell: place(cell.row_key, cell.label, cell.wording),
    lambda cell: cell.wording,
)


@dataclass
class ChangedCells:
    values: list[ChangedValue] = field(default_factory=list)
    gaps: list[ChangedValue] = field(default_factory=list)
    passages: list[ChangedValue] = field(default_factory=list)


@dataclass
class _Past:
    """What earlier runs say of one cell."""

    cell: Answered
    last: tuple[Answered, Run] | None = None  # from the last run that settled it
    last_valued: tuple[Answered, Run] | None = None


def changed_cells(baseline: Baseline, run: Run) -> ChangedCells:
    """A value is compared with the cell's last value, so a night's gap hides no change."""
    changed, decisions = ChangedCells(), decisions_of(baseline.tx, run)
    pasts = [_Past(cell) for cell in cell_history.answered(baseline.tx, run.id) if cell.status != Gap.PENDING]
    _look_back(baseline, run, pasts)
    for past in pasts:
        decision = decisions.get(past.cell.query_id)
        if past.last is None or (decision and decision.status is not CellStatus.RECHECK):
            continue
        cell, (was, older) = past.cell, past.last_valued or past.last
        if cell.status not in _NO_GAPS:
            found = changed.gaps if was.status in _NO_GAPS else None
        elif cell.value is not None:
            found = changed.values if was.status not in _NO_GAPS or _has_another_value(cell, was) else None
        else:
            found = changed.passages if _has_another_passage(cell, was, baseline) else None
        if found is not None:
            sides = (each.quote if found is changed.passages else _typed(each.value, each) for each in (was, cell))
            item = _changed(baseline.tx, run, cell, older, *sides)
            if isinstance(item.before, list) and isinstance(item.after, list):
                item = replace(item, added=_only_in(cell, was), removed=_only_in(was, cell))
            if decision:
                item = replace(item, is_recheck=True, correction=_typed(decision.correction.value, cell))
            found.append(item)
    if heard := baseline.partly_told:
        listed = {(value.row, value.query_id) for value in changed.values}
        changed.values += (it for it in changed_cells(heard, run).values if (it.row, it.query_id) not in listed)
    return changed


def _look_back(baseline: Baseline, run: Run, pasts: Sequence[_Past]) -> None:
    for older in baseline.runs():
        if not pasts:
            return
        if older.archived:
            continue
        unsettled, row_keys = [], {past.cell.row_key for past in pasts}
        earlier = [cell for cell in _keyed_like(baseline.tx, older, run) if cell.row_key in row_keys]
        for past, was in zip(pasts, _matches([past.cell for past in pasts], earlier), strict=True):
            if was and was.status != Gap.PENDING:
                past.last = past.last or (was, older)
                past.last_valued = (was, older) if was.value is not None else None
                if past.cell.value is not None and was.status not in _NO_GAPS:
                    unsettled.append(past)
            elif was or older.intake_at is not None:
                unsettled.append(past)
        pasts = unsettled


def _keyed_like(tx: Transaction, older: Run, run: Run) -> list[Answered]:
    """The older run's cells. A key that is not given moves to other columns when its cells cease to differ."""
    cells, old, new = cell_history.answered(tx, older.id), layout_of(older), layout_of(run)
    if [new.columns[at] for at in new.key] == [old.columns[at] for at in old.key]:
        return cells
    now = RowKeys(tx, run).now
    keys = {
        number: now(old.key_of(values), dict(zip(old.columns, values, strict=False)))
        for number, values in rows.of_run(tx, older.id)
    }
    return [cell._replace(row_key=keys.get(cell.row or 0)) for cell in cells]


def _matches(cells: list[Answered], earlier: list[Answered]) -> list[Answered | None]:
    found: list[Answered | None] = [None] * len(cells)
    for key in _KEYS:
        if all(found):
            break
        ours, theirs = ([(each.row_key, _kind(each), key(each)) for each in some] for some in (cells, earlier))
        by_key, counts = dict(zip(theirs, earlier, strict=True)), Counter(theirs) | Counter(ours)
        # Rows with one key are the same row, but two queries with the same words may differ in their sites.
        known = (by_key.get(each) if key is _KEYS[0] or counts[each] == 1 else None for each in ours)
        found = [first or second for first, second in zip(found, known, strict=True)]
    return found


def _has_another_value(cell: Answered, was: Answered) -> bool:
    """From the same quote, a model may give "Delaware" one night and "the State of Delaware" the next."""
    if cell.value is None or was.value is None or _words(was).keys() == _words(cell).keys():
        return False
    return cell.quote != was.quote or not is_same(was.value, cell.value, value_type_of(cell.value_type), cell.wording)


def _has_another_passage(cell: Answered, was: Answered, baseline: Baseline) -> bool:
    if cell.stage or was.stage or cell.quote == was.quote or was.value is not None or was.status == CellStatus.PRUNED:
        return False
    return not (cell.quote and was.quote) or is_substantive(was.quote, cell.quote, baseline.ignores)


def _kind(cell: Answered) -> str:
    return value_type_of(cell.value_type).kind


def _words(cell: Answered) -> dict[str, str]:
    """Its value or its items, by their plain form. A model writes the same words with another capital or full stop."""
    value = _typed(cell.value, cell)
    items = value if isinstance(value, list) else [cell.value or ""]
    return {re.sub(r"[\s.。]+$", "", " ".join(item.casefold().split())): item for item in items}


def _only_in(cell: Answered, other: Answered) -> list[str]:
    others = _words(other)
    return [item for plain, item in _words(cell).items() if plain not in others]


def _typed(stored: str | None, cell: Answered) -> Value | None:
    value = typed(stored, value_type_of(cell.value_type))
    return stored if isinstance(value, date) else value


def _changed(
    tx: Transaction, run: Run, cell: Answered, older: Run, before: Value | None, after: Value | None
) -> ChangedValue:
    name, url = row_name(tx, run, cell.row), cell.url and hide_passwords(cell.url)
    return ChangedValue(
        cell.row,
        name,
        cell.label,
        cell.wording,
        before,
        after,
        older.name,
        url,
        quote=cell.quote if cell.value else None,
    )


def row_name(tx: Transaction, run: Run, row: int | None) -> str | None:
    return next(map(layout_of(run).name_of, rows.numbered(tx, run.id, [row]).values()), None) or None
