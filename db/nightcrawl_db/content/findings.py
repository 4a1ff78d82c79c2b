"""Queries, what their searches found, and which of those pages each query has chosen."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import NamedTuple

from sqlalchemy import bindparam, delete, exists, func, select, update

from nightcrawl_db.content.cells import reopen_gaps
from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.enums import Gap, TaskState
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.schema import cells, hits, queries, results, runs, tasks


@dataclass(eq=False)
class StoredQuery:
    id: int
    run_id: int
    label: str
    row: int | None
    turn: int
    invalid: str | None = None
    text: str | None = None  # None for a direct URL or a crawled page
    question: str | None = None
    search_id: int | None = None
    pages: int = 1
    filter: str | None = None
    covered: bool = False
    search: str | None = None
    value_type: str | None = None
    crawl_id: int | None = None
    page_key: bytes | None = None
    depth: int | None = None
    found_on: str | None = None


@dataclass(frozen=True)
class StoredHit:
    id: int
    search_id: int
    page_id: int
    score: float | None
    authority: int | None
    published: date | None
    title: str | None
    site_name: str | None
    snippet: str | None
    summary: str | None


@dataclass
class Result:
    query_id: int
    rank: int
    page_id: int
    hit_id: int | None = None
    filtered: bool = False
    chosen: bool = False
    alternative: bool = False
    by_model: bool = False


class Reach(NamedTuple):
    """How far a run got with one query."""

    text: str | None  # None for a direct URL
    question: str | None
    target: str | None  # what was searched for, with its operators, or the direct URL
    turn: int
    reached: bool


QUERIES = select(*(queries.c[field.name] for field in fields(StoredQuery)))
HITS = select(*(hits.c[field.name] for field in fields(StoredHit)))
RESULTS = select(*(results.c[field.name] for field in fields(Result)))
_QUERIES_BY_ID = QUERIES.where(queries.c.id.in_(AMONG))
_QUERIES_BY_SEARCH = QUERIES.where(queries.c.search_id.in_(AMONG))
_HITS = HITS.where(hits.c.search_id.in_(AMONG))
_RESULTS = RESULTS.where(results.c.query_id.in_(AMONG))
_LISTING = select(results.c.query_id).where(results.c.page_id.in_(AMONG))
_CHOOSING = _LISTING.where(results.c.chosen)
_READING = _LISTING.where(~results.c.filtered)
_KINDS = select(queries.c.id, queries.c.text.is_(None)).where(queries.c.id.in_(AMONG))
_UNCOVERED = _KINDS.where(~queries.c.covered)
_COVER = update(queries).where(queries.c.id.in_(AMONG))
_COUNT_COVERED = (
    update(runs)
    .where(runs.c.id == bindparam("run_id"))
    .values(
        queries_covered=runs.c.queries_covered + bindparam("searched"),
        direct_urls_covered=runs.c.direct_urls_covered + bindparam("direct"),
    )
)


def new_query_id(tx: Transaction) -> int:
    return tx.new_id(queries)


def new_query_ids(tx: Transaction, count: int) -> range:
    return tx.new_ids(queries, count)


def new_hit_id(tx: Transaction) -> int:
    return tx.new_unlocked_id(hits)


def add_queries(tx: Transaction, new: Sequence[StoredQuery]) -> None:
    tx.insert(queries, [vars(query) for query in new])


def add_urls(tx: Transaction, run_id: int, urls: Sequence[tuple[int, str, int | None, int]], page_ids: range) -> None:
    """Direct URLs, each with its one result. Each is a query's id, label, row and turn."""
    listed = [{"id": query_id, "label": label, "row": row, "turn": turn} for query_id, label, row, turn in urls]
    tx.insert(queries, listed, run_id=run_id, pages=1, covered=False)
    pages = [{"query_id": url[0], "page_id": page_id} for url, page_id in zip(urls, page_ids, strict=True)]
    tx.insert(results, pages, rank=1, filtered=False, chosen=True, alternative=False, by_model=False)


def add_hits(tx: Transaction, new: Sequence[StoredHit]) -> None:
    tx.insert(hits, [vars(hit) for hit in new])


def add_results(tx: Transaction, new: Sequence[Result]) -> None:
    tx.insert(results, [vars(result) for result in new])


def forget_results(tx: Transaction, query_ids: Collection[int], search_ids: Collection[int]) -> None:
    """Of searches that are made again."""
    tx.among(delete(results).where(results.c.query_id.in_(AMONG)), query_ids)
    tx.among(delete(hits).where(hits.c.search_id.in_(AMONG)), search_ids)


def set_searches(tx: Transaction, searched: Sequence[StoredQuery]) -> None:
    tx.update(queries, [{"id": query.id, "search_id": query.search_id} for query in searched])


def mark_chosen(tx: Transaction, chosen: Sequence[Result]) -> None:
    tx.update(results, [vars(result) for result in chosen])


def queries_by_id(tx: Transaction, query_ids: Collection[int]) -> list[StoredQuery]:
    return [StoredQuery(*row) for row in tx.among(_QUERIES_BY_ID, query_ids)]


def queries_sharing(tx: Transaction, search_ids: Collection[int]) -> list[StoredQuery]:
    return [StoredQuery(*row) for row in tx.among(_QUERIES_BY_SEARCH, search_ids)]


def queries_choosing(tx: Transaction, page_ids: Collection[int]) -> set[int]:
    return {query_id for (query_id,) in tx.among(_CHOOSING, page_ids)}


def queries_reading(tx: Transaction, page_ids: Collection[int]) -> set[int]:
    """The queries for which these pages count as evidence."""
    return {query_id for (query_id,) in tx.among(_READING, page_ids)}


def hits_of(tx: Transaction, search_ids: Collection[int]) -> dict[int, list[StoredHit]]:
    """Each search's hits, in the service's order."""
    found: dict[int, list[StoredHit]] = {search_id: [] for search_id in search_ids}
    for hit in sorted((StoredHit(*row) for row in tx.among(_HITS, found)), key=lambda hit: hit.id):
        found[hit.search_id].append(hit)
    return found


def results_of(tx: Transaction, query_ids: Collection[int]) -> dict[int, list[Result]]:
    """Each query's results, by rank."""
    found: dict[int, list[Result]] = {query_id: [] for query_id in query_ids}
    for result in sorted((Result(*row) for row in tx.among(_RESULTS, found)), key=lambda result: result.rank):
        found[result.query_id].append(result)
    return found


def cover(tx: Transaction, run_id: int, query_ids: Collection[int]) -> None:
    newly = tx.among(_UNCOVERED, query_ids)
    _set_covered(tx, run_id, newly, 1)
    reopen_gaps(tx, [query_id for query_id, is_direct in newly if not is_direct])


def uncover(tx: Transaction, run_id: int, query_ids: Collection[int]) -> None:
    """Take back the coverage of those that no longer have a page that was read."""
    is_read = select(tasks.c.state).where(tasks.c.id == results.c.page_id).scalar_subquery() == TaskState.RECEIVED
    has_page = exists().where(results.c.query_id == queries.c.id, ~results.c.filtered, is_read)
    _set_covered(tx, run_id, tx.among(_KINDS.where(queries.c.covered, queries.c.pages > 0, ~has_page), query_ids), -1)


def _set_covered(tx: Transaction, run_id: int, kinds: Sequence[AnyRow], sign: int) -> None:
    if kinds:
        tx.among(_COVER, [query_id for query_id, _ in kinds], covered=sign > 0)
        direct = sum(is_direct for _, is_direct in kinds)
        tx.run(_COUNT_COVERED, run_id=run_id, searched=sign * (len(kinds) - direct), direct=sign * direct)


def reach(tx: Transaction, run_id: int) -> Iterator[Reach]:
    """A query was reached when it is covered or has nothing left to try, and its cell is not pending."""
    pages = select(tasks.c.target).join(results, results.c.page_id == tasks.c.id)
    pages = pages.where(results.c.query_id == queries.c.id)
    is_open = tasks.c.state.in_(sorted(OPEN))
    reading = exists(pages.where(results.c.chosen, is_open))
    searched = select(tasks.c.target).where(tasks.c.id == queries.c.search_id)
    searching = exists(searched.where(is_open))
    is_pending = exists().where(cells.c.query_id == queries.c.id, cells.c.status == Gap.PENDING)
    statement = select(
        queries.c.text,
        queries.c.question,
        func.coalesce(searched.scalar_subquery(), pages.where(results.c.rank == 1).scalar_subquery()),
        queries.c.turn,
        (queries.c.covered | ~(reading | searching)) & ~is_pending,
    )
    return (Reach(*row) for row in tx.stream(statement.where(queries.c.run_id == run_id)))
