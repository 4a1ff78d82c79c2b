"""A run's readable pages, and the copies of them that earlier runs hold.

Other tables are reached through scalar subqueries, which both engines answer by one probe of an index, so nothing
here slows down as runs pile up.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.enums import Gap, Lane, TaskState
from nightcrawl_db.queue import tallies
from nightcrawl_db.runs import Run, is_baseline
from nightcrawl_db.schema import HAS_TEXT, crawls, hits, queries, results, runs, spelt_out, tasks, texts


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
    reader_version: int
    etag: str | None
    body_sha256: bytes | None


class Failure(NamedTuple):
    """A page that a run tried and could not read."""

    page_id: int
    url: str
    final_url: str | None
    reason: str


class Try(NamedTuple):
    http_status: int | None
    reason: str | None


class Finder(NamedTuple):
    """A query that listed a page. One without text is among the job's `urls`, or is a page of a crawl."""

    label: str
    row: int | None
    text: str | None
    question: str | None
    crawl_id: int | None
    found_on: str | None
    by_model: bool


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
    *tasks.c["reader_version", "etag", "body_sha256"],
).where(_IS_RECEIVED)
# A page that `find` read only for its links is not watched.
_IS_WATCHED = (
    select(queries.c.found_as).where(queries.c.id == results.c.query_id).scalar_subquery().is_distinct_from("")
)
_READER = select(results.c.query_id).where(results.c.page_id == tasks.c.id, ~results.c.filtered, _IS_WATCHED).limit(1)
_OF_RUN = _READINGS.where(tasks.c.run_id == bindparam("run_id"), HAS_TEXT, _READER.scalar_subquery().is_not(None))
_BY_ID = _READINGS.where(tasks.c.id.in_(AMONG))

_other = tasks.alias("other")
_COUNTS = (runs.c.job == bindparam("job")) & (is_baseline(runs) | (runs.c.id == bindparam("run_id")))
_IS_BASELINE = select(_COUNTS).where(runs.c.id == _other.c.run_id)
_COPY = select(_other.c.id).where(_other.c.key == tasks.c.key, spelt_out(_other.c.state, TaskState.RECEIVED))
_COPY_IN_RUN = _COPY.where(_other.c.run_id == bindparam("run_id"))
_LAST = (
    select(_other.c.id)
    .where(_other.c.key == tasks.c.key, _other.c.run_id <= bindparam("run_id"), _IS_BASELINE.scalar_subquery())
    .order_by(_other.c.run_id.desc())
    .limit(1)
)
_LAST_COPY = _LAST.where(spelt_out(_other.c.state, TaskState.RECEIVED))
_LAST_LIKE_COPY = _LAST_COPY.where(_other.c.source == tasks.c.source, _other.c.run_id >= bindparam("first_run_id"))
_LAST_TRY = _LAST.where(_other.c.state.in_([TaskState.RECEIVED.value, TaskState.UNAVAILABLE.value]))
_COPIES_IN_RUN = select(tasks.c.id, _COPY_IN_RUN.scalar_subquery()).where(tasks.c.id.in_(AMONG))
_LAST_COPIES = select(tasks.c.id, _LAST_COPY.scalar_subquery()).where(tasks.c.id.in_(AMONG))
_LAST_LIKE_COPIES = select(tasks.c.id, _LAST_LIKE_COPY.scalar_subquery()).where(tasks.c.id.in_(AMONG))
_LAST_TRIES = select(tasks.c.id, _LAST_TRY.scalar_subquery()).where(tasks.c.id.in_(AMONG))
_WORDS_HASH = select(texts.c.words_hash).where(texts.c.id == _other.c.text_id).scalar_subquery()
_SAME_TEXT = _LAST_COPY.with_only_columns(_other.c.run_id).where(bindparam("words_hash") == _WORDS_HASH)
_RUN_WITH_SAME_TEXT = select(_SAME_TEXT.scalar_subquery()).where(tasks.c.id == bindparam("page_id"))
_LISTED = select(_other.c.id).where(
    _other.c.key == tasks.c.key, _other.c.run_id == bindparam("by_run_id"), _other.c.state != TaskState.BARRED
)
_UNLISTED = _OF_RUN.where(_LISTED.scalar_subquery().is_(None))
_UNLISTED_AMONG = select(tasks.c.id).where(tasks.c.id.in_(AMONG), _LISTED.scalar_subquery().is_(None))
_THEN = tasks.alias("earlier")
_BY_OTHER_READERS = (
    select(tasks.c.id, *_THEN.c[*Try._fields], *tasks.c[*Try._fields])
    .join_from(tasks, _THEN, _THEN.c.id == _LAST_TRY.correlate(tasks).scalar_subquery())
    .where(tasks.c.id.in_(AMONG), _THEN.c.reader_version != tasks.c.reader_version)
    .where(_THEN.c.provider == tasks.c.provider)
)
_QUERY_IDS = select(queries.c.id).where(queries.c.run_id == bindparam("run_id")).limit(1)
_HAS_FAILED = select((tasks.c.run_id == bindparam("run_id")) & spelt_out(tasks.c.state, TaskState.UNAVAILABLE)).where(
    tasks.c.id == results.c.page_id
)
# No index lists a run's failures, but its results lie together, between its first query and its last.
_FAILED_IDS = select(results.c.page_id).where(
    results.c.query_id >= _QUERY_IDS.order_by(queries.c.id).scalar_subquery(),
    results.c.query_id <= _QUERY_IDS.order_by(queries.c.id.desc()).scalar_subquery(),
    ~results.c.filtered,
    _HAS_FAILED.scalar_subquery(),
)
_FAILURES = select(tasks.c.id, tasks.c.target, tasks.c.final_url, tasks.c.reason).where(tasks.c.id.in_(AMONG))
_LISTINGS = select(results.c.page_id, results.c.query_id, results.c.by_model).where(
    results.c.page_id.in_(AMONG), ~results.c.filtered
)
_FINDERS = select(queries.c.id, *(queries.c[name] for name in Finder._fields[:-1])).where(queries.c.id.in_(AMONG))
_CUT_CRAWLS = select(crawls.c.label, crawls.c.row).where(crawls.c.run_id == bindparam("run_id"), crawls.c.is_cut_short)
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
    return _read(tx, tx.among(_COPIES_IN_RUN, page_ids, run_id=run.id))


def last_copies(tx: Transaction, previous: Run, page_ids: Collection[int]) -> dict[int, Reading]:
    """For each page, the job's last readable copy, from `previous` or a told run before it."""
    # Most pages were read last time, and finding those takes one probe whatever plan the engine prefers.
    found = copies_in(tx, previous, page_ids)
    rest = [page_id for page_id in page_ids if page_id not in found]
    return found | _read(tx, tx.among(_LAST_COPIES, rest, run_id=previous.id, job=previous.job))


def last_like_copies(tx: Transaction, previous: Run, first: Run, page_ids: Collection[int]) -> dict[int, Reading]:
    """For each page, the last copy that was read in the same way, from `previous` back to `first`."""
    return _read(tx, tx.among(_LAST_LIKE_COPIES, page_ids, run_id=previous.id, job=previous.job, first_run_id=first.id))


def last_tries(tx: Transaction, previous: Run, page_ids: Collection[int]) -> dict[int, Reading | None]:
    """For the pages that `previous` or a told run before it has tried, the last try's copy. None if it failed."""
    tries = [row for row in tx.among(_LAST_TRIES, page_ids, run_id=previous.id, job=previous.job) if row[1]]
    return dict.fromkeys(page_id for page_id, _ in tries) | _read(tx, tries)


def run_with_same_text(tx: Transaction, previous: Run, reading: Reading) -> int | None:
    """The last told run, `previous` or one before it, in which the page had these words."""
    given = {"page_id": reading.page_id, "words_hash": reading.words_hash}
    found: int | None = tx.value(_RUN_WITH_SAME_TEXT, run_id=previous.id, job=previous.job, **given)
    return found


def failures(tx: Transaction, run: Run) -> list[Failure]:
    if not tallies.read(tx, run.id)[Lane.FETCH].unavailable:
        return []
    page_ids = {page_id for (page_id,) in tx.stream(_FAILED_IDS, run_id=run.id)}
    return [Failure(*row) for row in tx.among(_FAILURES, page_ids)]


def tries_by_other_readers(tx: Transaction, previous: Run, page_ids: Collection[int]) -> dict[int, tuple[Try, Try]]:
    """For the pages that another version of their reader tried last, that try and their own."""
    rows = tx.among(_BY_OTHER_READERS, page_ids, run_id=previous.id, job=previous.job)
    return {row[0]: (Try(*row[1:3]), Try(*row[3:])) for row in rows}


def unlisted(tx: Transaction, run_id: int, by_run_id: int) -> list[Reading]:
    """The run's readable pages of which the other run knows nothing."""
    return [Reading(*row) for row in tx.stream(_UNLISTED, run_id=run_id, by_run_id=by_run_id)]


def unlisted_among(tx: Transaction, page_ids: Collection[int], by_run_id: int) -> list[int]:
    return [page_id for (page_id,) in tx.among(_UNLISTED_AMONG, page_ids, by_run_id=by_run_id)]


def finders(tx: Transaction, page_ids: Collection[int]) -> dict[int, list[Finder]]:
    """The queries that list each page, in job order."""
    listings = sorted(map(tuple, tx.among(_LISTINGS, page_ids)))
    listed_by = {query_id: rest for query_id, *rest in tx.among(_FINDERS, {listing[1] for listing in listings})}
    found: dict[int, list[Finder]] = {page_id: [] for page_id in page_ids}
    for page_id, query_id, by_model in listings:
        found[page_id].append(Finder._make([*listed_by[query_id], by_model]))
    return found


def crawls_cut_short(tx: Transaction, run_id: int) -> set[tuple[str, int | None]]:
    """The label and row of each."""
    return {(label, row) for label, row in tx.rows(_CUT_CRAWLS, run_id=run_id)}


def searches_completed(tx: Transaction, run_id: int, among: Collection[str | None]) -> dict[str | None, bool]:
    """For those of these queries that the run has, whether the service answered every search for them."""
    completed: dict[str | None, bool] = {}
    for text, is_complete in tx.stream(_SEARCHES, run_id=run_id):
        if text in among:
            completed[text] = completed.get(text, True) and bool(is_complete)
    return completed


def _read(tx: Transaction, copy_ids: Sequence[AnyRow]) -> dict[int, Reading]:
    copies = readings_of(tx, [copy_id for _, copy_id in copy_ids if copy_id])
    return {page_id: copies[copy_id] for page_id, copy_id in copy_ids if copy_id in copies}
