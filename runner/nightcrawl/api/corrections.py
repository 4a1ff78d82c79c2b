"""`correct`: a person's word on one cell, or on those that they have edited in a sheet."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from math import inf
from pathlib import Path

from nightcrawl.api.store import Store
from nightcrawl.cells.corrections import decisions_of, place, place_of, value_typed
from nightcrawl.cells.row_keys import RowKeys
from nightcrawl.cells.values import stored, value_type_of
from nightcrawl.errors import UsageError
from nightcrawl.job.faults import closest, shown
from nightcrawl.job.stored import layout_of
from nightcrawl.job.values.text import column_key
from nightcrawl.output.delivery import edited_outputs
from nightcrawl.output.edits import Written, find_edits
from nightcrawl.output.returned import Returned, read_returned
from nightcrawl.output.wording import counted
from nightcrawl.text.storable import storable
from nightcrawl_db import runs
from nightcrawl_db.content import corrections, rows
from nightcrawl_db.content.corrections import Correction
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap
from nightcrawl_db.errors import AwayError
from nightcrawl_db.read import cell_history
from nightcrawl_db.read.cell_history import Wordings
from nightcrawl_db.runs import Run

_MOST_NAMED = 5
_LONGEST_NOTE = 10_000


@dataclass
class Taken:
    """What came of a returned sheet."""

    made: list[Correction] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    strangers: list[str] = field(default_factory=list)  # the places of values in rows that no run had
    outdated: list[str] = field(default_factory=list)  # the places of values that an ended correction had


def decide(tx: Transaction, run: Run, query_id: int, value: str | None, note: str | None = None) -> None:
    """Give one cell the `value` that a person typed. A blank one empties the cell, and None accepts the run's own."""
    if len(note or "") > _LONGEST_NOTE:
        raise UsageError(f"A note has at most {_LONGEST_NOTE:,} characters.")
    (cell,) = cell_history.answered(tx, run.id, query_id)
    if value is None and cell.status == Gap.PENDING:
        raise UsageError("The run has not reached this cell, so there is nothing to accept. Give a value.")
    try:
        theirs = cell.value if value is None else value_typed(value, value_type_of(cell.value_type))
    except ValueError as error:
        raise UsageError(f"The value {error}.") from None
    row = rows.numbered(tx, run.id, [cell.row]).get(cell.row or 0, ())
    made = _correction(tx, run, row, cell.label, cell.wording)
    made = made._replace(seen_value=cell.value, seen_quote=cell.quote, seen_url=cell.url)
    _store(tx, run, [made._replace(value=theirs, note=storable(note or "").strip() or None)])


def clear(tx: Transaction, run: Run, query_id: int) -> bool:
    """Says whether the cell had a correction."""
    corrections.end(tx, ended := [each.id for each in in_force(tx, run, query_id)])
    return bool(ended)


def in_force(tx: Transaction, run: Run, query_id: int) -> list[Correction]:
    (cell,) = cell_history.answered(tx, run.id, query_id)
    own, keys = place(cell.row_key, cell.label, cell.wording), RowKeys(tx, run)
    asked = (
        each for each in corrections.of_job(tx, run.job) if each.label == cell.label or each.wording == cell.wording
    )
    return [each for each in asked if place_of(each, keys) == own]


def correct_cell(
    store: Store, typed: str, row: str | None, label: str, value: str | None, note: str | None, *, is_cleared: bool
) -> str:
    """Gives a sentence on what was done."""
    with store.reading_cells(typed) as (tx, run):
        left = [each for each in _without_cell(tx, run) if _is_named(each.row_key, row) and each.label == label]
        has_own = any(
            _is_named(cell.row_key, row) and cell.label == label and in_force(tx, run, cell.query_id)
            for cell in (cell_history.answered(tx, run.id) if left else ())
        )
        query_id = None if is_cleared and left and not has_own else _find_cell(tx, run, row, label)
    named = f"{row}, {label}" if row else label
    if query_id is None:
        store.database.write(lambda tx: corrections.end(tx, [each.id for each in left]))
    elif not is_cleared:
        store.database.write(lambda tx: decide(tx, run, query_id, value, note))
        return f"{named} is {'accepted' if value is None else 'corrected'}, in {run.name} and every later run."
    elif not store.database.write(lambda tx: clear(tx, run, query_id)):
        return f"{named} has no correction."
    return f"The correction of {named} is cleared."


def correct_from(store: Store, typed: str, path: Path) -> Taken:
    """If any edited value does not have its type, nothing is taken."""
    with store.reading_cells(typed) as (tx, run):
        taken = _edited_in(tx, run, path)
    if taken.faults:
        raise UsageError("\n".join([*_first_few(taken.faults), "Nothing was taken. Fix these cells, and try again."]))
    store.database.write(lambda tx: _store(tx, run, taken.made))
    return taken


def take_edits(store: Store, run: Run) -> list[str]:
    """Before a run's outputs are written: make corrections of what people have edited in them. Gives what to say."""
    said, made = list[str](), list[Correction]()
    with store.database.reading() as tx:
        # Of two edits to one cell, the later one holds.
        for path, written_by in sorted(edited_outputs(tx, run), key=lambda output: output[0].stat().st_mtime):
            try:
                taken = _edited_in(tx, run, path, written_by, path.stat().st_mtime)
            except (UsageError, OSError) as error:
                said.append(f"{path} was edited, but no corrections could be taken from it. {error}")
                continue
            made += taken.made
            said += [f"{path} was edited: {counted(len(taken.made), 'correction')} taken from it."] * bool(taken.made)
            said += [f"Not taken as a correction: {fault}" for fault in _first_few(taken.faults)]
    if made:
        store.database.write(lambda tx: _store(tx, run, made), through=AwayError)
    with store.database.reading() as tx:
        if not run.trial and run.intake_at is None and (left := _without_cell(tx, run)):
            names = "; ".join(_first_few([", ".join(filter(None, (each.row_key, each.label))) for each in left]))
            kept = counted(len(left), "correction is", "corrections are")
            said.append(f"{kept} kept for a row or a question that has left the sheet or changed: {names}.")
    return said


def _edited_in(tx: Transaction, run: Run, path: Path, first: int = 1, saved_at: float = inf) -> Taken:
    """A cell on which a person has decided since the file was `saved_at` stays as it is."""
    keys, edits = RowKeys(tx, run), find_edits(tx, run, list(read_returned(path, layout_of(run))), first)
    taken = Taken(strangers=edits.strangers, outdated=edits.outdated)
    known = corrections.of_job(tx, run.job, ended_too=True)
    later = {place_of(each, keys) for each in known if (each.ended_at or each.made_at) > saved_at}
    values = {place_of(each, keys): each.value for each in known if each.ended_at is None}
    wordings = cache(partial(cell_history.wordings, tx))
    by_place: dict[object, tuple[Returned, Correction]] = {}
    for cell, seen in edits.made:
        try:
            made = _from_sheet(tx, run, cell, seen, wordings)
        except UsageError as error:
            taken.faults.append(str(error))
            continue
        other, first_made = by_place.setdefault(own := place_of(made, keys), (cell, made))
        if first_made.value != made.value:
            taken.faults.append(f"{cell.place}: this row has the key of {other.place}, and another value.")
        elif other is cell and own not in later and values.get(own, ...) != made.value:
            taken.made.append(made)
    return taken


def _from_sheet(
    tx: Transaction, run: Run, cell: Returned, seen: Written, wordings: Callable[[int], Wordings]
) -> Correction:
    key = layout_of(seen.run).key_of(seen.row) if seen.row else None
    wording = cell.query.question or cell.query.query
    if cell.query.id.isdigit():
        wording = wordings(seen.run.id).get((key, cell.query.id)) or wording
    made = _correction(tx, seen.run, seen.row, cell.query.id, wording)._replace(first_run=_first_run(tx, run))
    return made._replace(value=cell.value(), seen_value=stored(seen.value), seen_quote=seen.quote, seen_url=seen.url)


def _correction(tx: Transaction, run: Run, row: Sequence[str], label: str, wording: str) -> Correction:
    layout = layout_of(run)
    key, cells = layout.key_of(row) if row else None, dict(zip(layout.columns, row, strict=False))
    named = (key, json.dumps(cells, ensure_ascii=False), label, wording)
    return Correction(0, run.job, _first_run(tx, run), *named, tx.now, *[None] * 6)


def _first_run(tx: Transaction, run: Run) -> int:
    """What is decided in a trial holds for the real run before it too."""
    real = runs.latest_non_trial(tx, run.job, before=run.number) if run.trial else None
    return (real or run).number


def _store(tx: Transaction, run: Run, made: Sequence[Correction]) -> None:
    """Each takes the place of its cell's earlier one, in earlier runs too."""
    keys = RowKeys(tx, run)
    by_place, ended = {place_of(each, keys): each for each in made}, []
    for earlier in corrections.of_job(tx, run.job):
        if new := by_place.get(own := place_of(earlier, keys)):
            by_place[own] = new._replace(first_run=min(new.first_run, earlier.first_run))
            ended.append(earlier.id)
    corrections.end(tx, ended)
    corrections.add(tx, list(by_place.values()))


def _without_cell(tx: Transaction, run: Run) -> list[Correction]:
    used = {decision.correction.id for decision in decisions_of(tx, run, later_too=True).values()}
    return [each for each in corrections.of_job(tx, run.job) if each.id not in used]


def _find_cell(tx: Transaction, run: Run, row: str | None, label: str) -> int:
    if run.archived:
        raise UsageError(f"{run.name} was pruned, so it has no cells to correct. Name the job's latest run.")
    every, layout = cell_history.answered(tx, run.id), layout_of(run)
    if not (asked := [cell for cell in every if cell.label == label]):
        ids = ", ".join(_first_few(list(dict.fromkeys(cell.label for cell in every)))) or "none"
        raise UsageError(f"{run.name} has no query with the id {shown(label)}. It has: {ids}.")
    if asked[0].row is None:
        return asked[0].query_id
    key = " / ".join(layout.columns[at] for at in layout.key)
    if row is None:
        raise UsageError(f"Name the row with --row, by its {key}.")
    names = {number: layout.name_of(values) for number, values in rows.of_run(tx, run.id)}
    for is_it in (
        lambda cell: cell.row_key == row,
        lambda cell: _is_named(cell.row_key, row),
        lambda cell: _is_named(names[cell.row], row),
    ):
        if len(keys := list(dict.fromkeys(cell.row_key or "" for cell in filter(is_it, asked)))) > 1:
            raise UsageError(f"{shown(row)} names several rows. Give its {key}: {'; '.join(_first_few(keys))}.")
        if keys:
            return next(filter(is_it, asked)).query_id
    near = closest(row, [cell.row_key or "" for cell in asked[:10_000]])
    raise UsageError(f"{run.name} has no row whose {key} is {shown(row)}." + f" Did you mean {near}?" * bool(near))


def _is_named(name: str | None, typed: str | None) -> bool:
    return column_key(name or "") == column_key(typed or "")


def _first_few(texts: Sequence[str]) -> Iterator[str]:
    yield from texts[:_MOST_NAMED]
    if more := len(texts[_MOST_NAMED:]):
        yield f"and {more:,} more"
