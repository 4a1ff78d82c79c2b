"""A person's decisions, laid over a run's cells. The cells themselves stay as the run made them."""

import json
import re
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from nightcrawl.cells.checks.value import canonical, is_same
from nightcrawl.cells.model.prompt import describe
from nightcrawl.cells.row_keys import RowKeys
from nightcrawl.cells.values import value_type_of
from nightcrawl.job import ValueKind, ValueType
from nightcrawl.job.faults import shown
from nightcrawl.text.storable import storable
from nightcrawl_db.content import corrections
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.corrections import Correction
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus
from nightcrawl_db.read import cell_history
from nightcrawl_db.runs import Run

_LONGEST_VALUE = 32_767


@dataclass(frozen=True)
class Decision:
    """A correction, for one cell of one run."""

    correction: Correction
    wanted: ValueType
    found: str | None  # the run's own value

    @property
    def status(self) -> CellStatus:
        theirs, seen = self.correction.value, self.correction.seen_value
        if self.found is not None and not (self._is_found(theirs) or self._is_found(seen)):
            return CellStatus.RECHECK
        return CellStatus.ACCEPTED if theirs == seen else CellStatus.CORRECTED

    def over(self, cell: Cell) -> Cell:
        """A quote stays only if it supports the person's value, or is what they should look at again."""
        made, status = self.correction, self.status
        if status is CellStatus.RECHECK or (self.found and self._is_found(made.value)):
            quote, url = cell.quote, cell.url
        else:
            quote, url = (made.seen_quote, made.seen_url) if status is CellStatus.ACCEPTED else (None, None)
        return replace(cell, status=status, value=made.value, quote=quote, url=url, answer=None, reason=None)

    def _is_found(self, value: str | None) -> bool:
        if not (value and self.found and _has_type(value, self.wanted)):
            return False
        return is_same(value, self.found, self.wanted, self.correction.wording)


def decisions_of(
    tx: Transaction, run: Run, query_id: int | None = None, *, later_too: bool = False
) -> dict[int, Decision]:
    """By query, for all or for one. With `later_too`, also those that were made for a later run."""
    made = [each for each in corrections.of_job(tx, run.job) if later_too or each.first_run <= run.number]
    keys = RowKeys(tx, run)
    by_place, decisions = {place_of(each, keys): each for each in made}, {}
    for cell in cell_history.answered(tx, run.id, query_id) if made else ():
        correction, wanted = by_place.get(place(cell.row_key, cell.label, cell.wording)), value_type_of(cell.value_type)
        if correction and (correction.value is None or _has_type(correction.value, wanted)):
            decisions[cell.query_id] = Decision(correction, wanted, cell.value)
    return decisions


def laid_over(cell: Cell, decisions: Mapping[int, Decision]) -> Cell:
    return decisions[cell.query_id].over(cell) if cell.query_id in decisions else cell


def place(row_key: str | None, label: str, wording: str) -> Hashable:
    """An id that the job did not give moves when a query is inserted, so the query's words stand in for it."""
    return row_key, (wording,) if label.isdigit() else label


def place_of(correction: Correction, keys: RowKeys) -> Hashable:
    return place(keys.now(correction.row_key, json.loads(correction.row_cells)), correction.label, correction.wording)


def value_typed(text: str, wanted: ValueType) -> str | None:
    """What a person typed, as it is stored. None if it is blank. Raises `ValueError` if it does not have the type."""
    if not (text := storable(text).strip()):
        return None
    if len(text) > _LONGEST_VALUE:
        raise ValueError(f"a value has at most {_LONGEST_VALUE:,} characters")
    # Only semicolons part what a person types. An item may have a "、" in it.
    if (value := canonical(re.split("[;；\n]", text) if wanted.kind is ValueKind.LIST else text, wanted)) is None:
        expected = "items with semicolons between them" if wanted.kind is ValueKind.LIST else describe(wanted)
        raise ValueError(f"{shown(text)} is not {expected.partition(' alone')[0]}")
    return value


def is_a_list(value: str) -> bool:
    """A correction outlasts its query, and so the type that says how to read its value."""
    with suppress(ValueError):
        return value.startswith('["') and isinstance(json.loads(value), list)
    return False


def _has_type(value: str, wanted: ValueType) -> bool:
    """The job may have given the query another type since."""
    return is_a_list(value) == (wanted.kind is ValueKind.LIST) and (
        is_a_list(value) or canonical(value, wanted) == value
    )
