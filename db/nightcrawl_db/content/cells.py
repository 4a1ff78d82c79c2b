"""The cells: what each holds, and which of them can go on."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

from sqlalchemy import ColumnElement, bindparam, case, delete, func, or_, select, update

from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.enums import FAILURES, CellStatus, Gap, Reason, Stage
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.schema import IS_UNSETTLED, cells, claims, model_servers, queries, results, spelt_out, tasks


class Passage(NamedTuple):
    url: str
    text: str
    is_excerpt: bool = True  # the best of its page, and a match for the query


@dataclass(frozen=True, slots=True)
class Cell:
    query_id: int
    run_id: int
    row: int | None
    row_key: str | None
    label: str
    status: CellStatus | Gap = Gap.PENDING
    value: str | None = None  # as text: 30, 1500.5, true, 2026-03-03, ["a", "b"]
    quote: str | None = None
    url: str | None = None
    passages: tuple[Passage, ...] = ()
    answer: str | None = None
    second_value: str | None = None  # what its quotes gave when they were read again
    reason: Reason | None = None
    detail: str | None = None
    reused_from: int | None = None
    subject: bytes | None = None
    basis: str | None = None
    stage: Stage | None = Stage.PAGES
    version: int = 0
    waiting_on: int | None = None
    steps: int = 0  # every turn, also those that do not count against `max_steps`
    turn_id: int | None = None
    state: str | None = None

    @property
    def is_gap(self) -> bool:
        return isinstance(self.status, Gap)

    @classmethod
    def of(cls, row: AnyRow) -> Self:
        stored = row._asdict()
        stored["status"] = _STATUSES[row.status]
        stored["passages"] = tuple(Passage(*each) for each in json.loads(row.passages))
        stored["reason"] = row.reason and Reason(row.reason)
        stored["stage"] = row.stage and Stage(row.stage)
        return cls(**stored)


_STATUSES = {status.value: status for status in (*CellStatus, *Gap)}
_NAMES = [field.name for field in fields(Cell)]
_SELECT = select(*cells.c[tuple(_NAMES)])
_BY_ID = _SELECT.where(cells.c.query_id.in_(AMONG))
_IN_RUN = cells.c.run_id == bindparam("of_run")
_VERSIONS = select(cells.c.query_id, cells.c.version).where(cells.c.query_id.in_(AMONG))
_EARLIER = (
    _SELECT.where(cells.c.subject == bindparam("of_subject"), cells.c.run_id < bindparam("of_run"))
    .order_by(cells.c.run_id.desc(), func.coalesce(cells.c.row_key, "") != bindparam("of_key"))
    .limit(1)
)

_UNSETTLED = select(cells.c.query_id).where(_IN_RUN, IS_UNSETTLED)
_ANY_UNSETTLED = _UNSETTLED.limit(1)
_DUE = _UNSETTLED.where(cells.c.waiting_on.is_(None)).limit(bindparam("most"))
_NEEDS_PAGES = spelt_out(cells.c.stage, Stage.PAGES)
_DUE_FOR_PAGES = _DUE.where(_NEEDS_PAGES)
_DUE_FOR_MODEL = _DUE.where(spelt_out(cells.c.stage, Stage.MODEL))
_DUE_BEGUN = _DUE_FOR_MODEL.where(cells.c.turn_id > 0)
_TRYING = select(model_servers.c.trying_query_id).where(model_servers.c.run_id == bindparam("of_run"))

_PAGE_STATE = select(tasks.c.state).where(tasks.c.id == results.c.page_id).scalar_subquery()
_LAST_OPEN_PAGE = (
    select(results.c.page_id)
    .where(results.c.query_id == cells.c.query_id, results.c.chosen)
    .where(or_(*(spelt_out(_PAGE_STATE, state) for state in sorted(OPEN))))
    .order_by(results.c.rank.desc())
    .limit(1)
)
_WAKE = (
    update(cells)
    .where(_IN_RUN, IS_UNSETTLED, cells.c.waiting_on.in_(AMONG))
    .values(waiting_on=_LAST_OPEN_PAGE.scalar_subquery())
)

_REOPEN = update(cells).values(
    version=cells.c.version + 1,
    stage=Stage.PAGES,
    status=case((spelt_out(cells.c.status, CellStatus.PASSAGE), cells.c.status), else_=Gap.PENDING.value),
    waiting_on=None,
    turn_id=None,
    state=None,
)
_IS_AT_REST = cells.c.stage.is_distinct_from(Stage.MODEL.value) | cells.c.turn_id.is_(None) | cells.c.value.is_not(None)
_REOPEN_GAPS = _REOPEN.where(cells.c.query_id.in_(AMONG), ~IS_UNSETTLED, cells.c.quote.is_(None))
_NO_ANSWER = dict.fromkeys(
    ("value", "quote", "url", "answer", "second_value", "reason", "detail", "reused_from", "subject", "basis")
)
_IN_ROW = select(func.count()).where(_IN_RUN, cells.c.row == bindparam("of_row"))


def add(tx: Transaction, new: Sequence[Cell]) -> None:
    tx.insert(cells, [_stored(cell) for cell in new])


def save(tx: Transaction, changed: Sequence[Cell]) -> None:
    tx.update(cells, [_stored(cell) | {"version": cell.version + 1} for cell in changed])


def _stored(cell: Cell) -> dict[str, object]:
    return {name: getattr(cell, name) for name in _NAMES} | {"passages": json.dumps(cell.passages, ensure_ascii=False)}


def by_id(tx: Transaction, query_ids: Collection[int]) -> dict[int, Cell]:
    return {row.query_id: Cell.of(row) for row in tx.among(_BY_ID, query_ids)}


def of_rows(tx: Transaction, run_id: int, rows: Collection[int]) -> list[Cell]:
    """Only as far as the sheet shows them. Their passages would take most of an export's time."""
    shown = select(*cells.c["query_id", "row", "row_key", "label", "status", "value", "quote", "url"])
    shown = shown.where(_IN_RUN, cells.c.row.in_(AMONG))
    return [
        Cell(query_id, run_id, row, key, label, _STATUSES[status], value, quote, url)
        for query_id, row, key, label, status, value, quote, url in tx.among(shown, rows, of_run=run_id)
    ]


def count_in_row(tx: Transaction, run_id: int, row: int) -> int:
    return int(tx.value(_IN_ROW, of_run=run_id, of_row=row))


def count_asked(tx: Transaction, run_id: int) -> int:
    """Those for which the run has called the model."""
    return int(tx.value(select(func.count()).where(_IN_RUN, cells.c.steps > 0), of_run=run_id))


def of_no_row(tx: Transaction, run_id: int) -> list[Cell]:
    return [Cell.of(row) for row in tx.rows(_SELECT.where(_IN_RUN, cells.c.row.is_(None)), of_run=run_id)]


def query_ids(tx: Transaction, run_id: int) -> list[int]:
    """In job order."""
    return sorted(query_id for (query_id,) in tx.stream(select(cells.c.query_id).where(_IN_RUN), of_run=run_id))


def earlier(tx: Transaction, run_id: int, subject: bytes, row_key: str | None) -> Cell | None:
    """The same question in the latest earlier run in which it came to an end. Of several, the row's own."""
    row = tx.row(_EARLIER, of_subject=subject, of_run=run_id, of_key=row_key or "")
    return Cell.of(row) if row else None


def current(tx: Transaction, read: Collection[Cell]) -> set[int]:
    """The queries of those that no other process has moved on since they were read."""
    versions = {row.query_id: row.version for row in tx.among(_VERSIONS, [cell.query_id for cell in read])}
    return {cell.query_id for cell in read if versions.get(cell.query_id) == cell.version}


def any_unsettled(tx: Transaction, run_id: int) -> bool:
    return tx.value(_ANY_UNSETTLED, of_run=run_id) is not None


def lacking_pages(tx: Transaction, run_id: int, rows: Collection[int | None] | None = None) -> list[int]:
    """Those that wait for nothing. With `rows`, those whose query has a page, or that are of one of those rows."""
    lacking = _UNSETTLED.where(_NEEDS_PAGES)
    if rows is None:
        return sorted(query_id for (query_id,) in tx.rows(lacking.where(cells.c.waiting_on.is_(None)), of_run=run_id))
    of_query = [
        select(each).where(queries.c.id == cells.c.query_id).scalar_subquery()
        for each in queries.c["covered", "search_id"]
    ]
    return sorted(
        query_id
        for query_id, row, waiting_on, is_covered, search_id in tx.rows(
            lacking.add_columns(*cells.c["row", "waiting_on"], *of_query), of_run=run_id
        )
        if is_covered or (not waiting_on if search_id else row in rows or None in rows or (row is None and rows))
    )


def due_for_pages(tx: Transaction, run_id: int, most: int) -> list[int]:
    return [query_id for (query_id,) in tx.rows(_DUE_FOR_PAGES, of_run=run_id, most=most)]


def due_for_model(tx: Transaction, run_id: int, most: int, *, begin_more: bool) -> list[int]:
    """Those that the model has begun or, failing those, perhaps others."""
    rows = tx.rows(_DUE_BEGUN, of_run=run_id, most=most)
    if begin_more and not rows and tx.value(_TRYING, of_run=run_id) is None:
        rows = tx.rows(_DUE_FOR_MODEL, of_run=run_id, most=most)
    return [query_id for (query_id,) in rows]


def wake(tx: Transaction, run_id: int, ended_task_ids: Collection[int]) -> None:
    """The cells that waited for these go on, unless their queries have chosen pages that are still to come."""
    tx.among(_WAKE, ended_task_ids, of_run=run_id)


def reopen_gaps(tx: Transaction, query_ids: Collection[int]) -> None:
    """For queries that have got their first page after their cells had settled without one."""
    tx.among(_REOPEN_GAPS, query_ids)


def reopen_without_value(tx: Transaction, run_id: int, task_ids: Collection[int]) -> None:
    """Work out again the cells to which these searches or pages may matter. What the model was paid for stays."""
    listing = select(results.c.query_id).where(results.c.page_id.in_(AMONG))
    finders = select(queries.c.id, queries.c.row, queries.c.text.is_(None))
    found = tx.among(finders.where(queries.c.id.in_(listing)), task_ids)
    found += tx.among(finders.where(queries.c.search_id.in_(AMONG)), task_ids)
    rows = {row for _, row, is_listed in found if is_listed}
    empty = select(cells.c.query_id).where(cells.c.run_id == run_id, cells.c.value.is_(None), _IS_AT_REST)
    if None in rows:
        affected = list(tx.rows(empty))
    else:
        affected = tx.among(empty.where(cells.c.query_id.in_(AMONG)), [query_id for query_id, *_ in found])
        affected += tx.among(empty.where(cells.c.row.in_(AMONG)), rows)
        affected += tx.rows(empty.where(cells.c.row.is_(None))) if rows else []
    _reopen(tx, {query_id for (query_id,) in affected})


def restart(tx: Transaction, query_ids: Collection[int]) -> None:
    """Work these cells out afresh. One that the model is still at is checked as it ends."""
    at_rest = select(cells.c.query_id).where(cells.c.query_id.in_(AMONG), _IS_AT_REST)
    ids = [query_id for (query_id,) in tx.among(at_rest, query_ids)]
    tx.among(update(cells).where(cells.c.query_id.in_(AMONG)).values(**_NO_ANSWER, status=Gap.PENDING), ids)
    tx.among(delete(claims).where(claims.c.query_id.in_(AMONG)), ids)
    _reopen(tx, ids)


def _reopen(tx: Transaction, query_ids: Collection[int]) -> None:
    """`steps` stays, so that no turn's key is used twice. A search that took no call is made again."""
    tx.among(_REOPEN.where(cells.c.query_id.in_(AMONG)), query_ids)
    provider = select(tasks.c.provider).where(tasks.c.id == queries.c.search_id).scalar_subquery()
    tx.among(update(queries).where(queries.c.id.in_(AMONG), provider == "library").values(search_id=None), query_ids)


def await_turns(tx: Transaction, turn_ids: Collection[int]) -> None:
    """Take up again the conversations that ended because one of these turns failed."""
    failed = update(cells).where(cells.c.turn_id.in_(AMONG))
    tx.among(failed.values(stage=Stage.MODEL, waiting_on=cells.c.turn_id, version=cells.c.version + 1), turn_ids)
    tx.among(failed.where(cells.c.value.is_(None)).values(status=Gap.PENDING, reason=None, detail=None), turn_ids)


def has_failed() -> ColumnElement[bool]:
    return cells.c.reason.in_([reason.value for reason in FAILURES]) & (cells.c.status != Gap.PENDING)


def retry_failed(tx: Transaction, run_id: int) -> int:
    """Ask afresh every question in which the model failed, and count them."""
    failed = tx.rows(select(cells.c.query_id).where(cells.c.run_id == run_id, has_failed()))
    if failed:
        restart(tx, [query_id for (query_id,) in failed])
        tx.run(delete(model_servers).where(model_servers.c.run_id == run_id))  # the user may have changed it
    return len(failed)
