"""A run's readable pages, and the copies of them that earlier runs hold.

Other tables are reached through scalar subqueries, which both engines answer by one probe of an index, so nothing
here slows down as runs pile up.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Gap, TaskState
from nightcrawl_db.runs import Run
from nightcrawl_db.schema import HAS_TEXT, hits, queries, results, runs, spelt_out, tasks, texts


class Reading(NamedTuple):
    """One run's readable copy of a page."""

    key: bytes
    page_id: int
    run_id: int
    url: str
    title: str | None
    text_id: int
    source: str
    fetched_at: float
    sha256: bytes
    words_hash: bytes


_IS_RECEIVED = spelt_out(tasks.c.state, TaskState.RECEIVED)
_HIT_TITLE = (
    select(select(hits.c.title).where(hits.c.id == results.c.hit_id).scalar_subquery())
    .where(results.c.page_id == tasks.c.id, results.c.hit_id.is_not(None))
    .limit(1)
    .scalar_subquery()
)
_READINGS = select(
    tasks.c.key,
    tasks.c.id,
    tasks.c.run_id,
    tasks.c.target,
    func.coalesce(func.nullif(tasks.c.title, ""), _HIT_TITLE),
    tasks.c.text_id,
    tasks.c.source,
    tasks.c.fetched_at,
    *(
        select(texts.c[name]).where(texts.c.id == tasks.c.text_id).scalar_subquery()
        for name in ("sha256", "words_hash")
    ),
).where(_IS_RECEIVED)
_READER = select(results.c.query_id).where(results.c.page_id == tasks.c.id, ~results.c.filtered).limit(1)
_OF_RUN = _READINGS.where(tasks.c.run_id == bindparam("run_id"), HAS_TEXT, _READER.scalar_subquery().is_not(None))
_BY_ID = _READINGS.where(tasks.c.id.in_(AMONG))

_other = tasks.alias("other")
_IS_BASELINE = select((runs.c.job == bindparam("job")) & ~runs.c.trial).where(runs.c.id == _other.c.run_id)
_COPY = select(_other.c.id).where(_other.c.key == tasks.c.key, spelt_out(_other.c.state, TaskState.RECEIVED))
_COPY_IN_RUN = _COPY.where(_other.c.run_id == bindparam("run_id"))
_LAST_COPY = (
    _COPY.where(_other.c.run_id < bindparam("run_id"), _IS_BASELINE.scalar_subquery())
    .order_by(_other.c.run_id.desc())
    .limit(1)
)
_COPIES_IN_RUN = select(tasks.c.id, _COPY_IN_RUN.scalar_subquery()).where(tasks.c.id.in_(AMONG))
_LAST_COPIES = select(tasks.c.id, _LAST_COPY.scalar_subquery()).where(tasks.c.id.in_(AMONG))
_LISTED = select(_other.c.id).where(
    _other.c.key == tasks.c.key, _other.c.run_id == bindparam("by_run_id"), _other.c.state != TaskState.BARRED
)
_UNLISTED = _OF_RUN.where(_LISTED.scalar_subquery().is_(None))
_FINDERS = select(
    results.c.page_id, select(queries.c.text).where(queries.c.id == results.c.query_id).scalar_subquery()
).where(results.c.page_id.in_(AMONG), ~results.c.filtered, ~results.c.by_model)
_IS_COMPLETE = select(_IS_RECEIVED | spelt_out(tasks.c.reason, Gap.NO_RESULTS)).where(tasks.c.id == queries.c.search_id)
_SEARCHES = select(queries.c.text, _IS_COMPLETE.scalar_subquery()).where(
    queries.c.run_id == bindparam("run_id"), queries.c.text.is_not(None)
)


def readings(tx: Transaction, run_id: int) -> Iterator[Reading]:
    """Every page that is readable under one of the run's queries."""
    return (Reading(*row) for row in tx.stream(_OF_RUN, run_id=run_id))


def readings_of(tx: Transaction, page_ids: Collection[int]) -> dict[int, Reading]:
    return {row[1]: Reading(*row) for row in tx.among(_BY_ID, page_ids)}


def copies_in(tx: Transaction, run: Run, page_ids: Collection[int]) -> dict[int, Reading]:
    """For pages of any run, this run's readable copy."""
    copy_ids = {page_id: copy_id for page_id, copy_id in tx.among(_COPIES_IN_RUN, page_ids, run_id=run.id) if copy_id}
    return _read(tx, copy_ids)


def last_copies(tx: Transaction, previous: Run, page_ids: Collection[int]) -> dict[int, Reading]:
    """For each page, the job's last readable copy, from `previous` or a run before it that was no trial."""
    # Most pages were read last time, and finding those takes one probe whatever plan the engine prefers.
    found = copies_in(tx, previous, page_ids)
    rest = [page_id for page_id in page_ids if page_id not in found]
    rows = tx.among(_LAST_COPIES, rest, run_id=previous.id, job=previous.job)
    return found | _read(tx, {page_id: copy_id for page_id, copy_id in rows if copy_id})


def unlisted(tx: Transaction, run_id: int, by_run_id: int) -> list[Reading]:
    """The run's readable pages of which the other run knows nothing."""
    return [Reading(*row) for row in tx.stream(_UNLISTED, run_id=run_id, by_run_id=by_run_id)]


def finders(tx: Transaction, page_ids: Collection[int]) -> dict[int, set[str | None]]:
    """The queries whose own searches listed each page. None stands for the job's `urls`."""
    found: dict[int, set[str | None]] = {page_id: set() for page_id in page_ids}
    for page_id, text in tx.among(_FINDERS, page_ids):
        found[page_id].add(text)
    return found


def searches_completed(tx: Transaction, run_id: int, among: Collection[str | None]) -> dict[str | None, bool]:
    """For those of these queries that the run has, whether the service answered every search for them."""
    completed: dict[str | None, bool] = {}
    for text, is_complete in tx.stream(_SEARCHES, run_id=run_id):
        if text in among:
            completed[text] = completed.get(text, True) and bool(is_complete)
    return completed


def _read(tx: Transaction, copy_ids: dict[int, int]) -> dict[int, Reading]:
    copies = readings_of(tx, list(copy_ids.values()))
    return {page_id: copies[copy_id] for page_id, copy_id in copy_ids.items()}
