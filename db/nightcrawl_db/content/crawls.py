"""A run's crawls. Each page that a crawl has taken is a row of `queries`, with that page as its one result."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, true, union_all

from nightcrawl_db.content import findings
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.schema import IS_LISTED, cells, crawls, queries, results, tasks

ENTRY_SEPARATOR = ", "
"""Between the entries of `find` in one column. No entry holds a comma."""


@dataclass
class StoredCrawl:
    id: int
    run_id: int
    label: str
    row: int | None
    start: str
    bounds: str
    turn: int
    pages: int = 1
    sitemaps: str = "[]"
    sitemaps_taken: int = 0
    is_cut_short: bool = False
    address: str = ""
    followed: int = 0
    is_cut_by_depth: bool = False
    is_cut_by_folder: bool = False
    not_found: str | None = None


class CrawledPage(NamedTuple):
    query_id: int
    crawl_id: int
    key: bytes  # of the address that it is known by: where it landed, if it redirects
    depth: int | None  # None for a page whose links are not followed
    found_on: str | None
    task_id: int


_PAGES = select(*queries.c["id", "crawl_id", "page_key", "depth", "found_on"], results.c.page_id).join(
    results, results.c.query_id == queries.c.id
)
_BY_TASK = _PAGES.where(results.c.page_id.in_(AMONG), queries.c.crawl_id.is_not(None))
_BY_KEY = _PAGES.where(queries.c.page_key.in_(AMONG), queries.c.crawl_id == bindparam("crawl"))
# Scalar subqueries, since PostgreSQL would plan a join of these tables on stale statistics.
_TASK_ID = select(results.c.page_id).where(results.c.query_id == queries.c.id).limit(1).scalar_subquery()
_AFTER = (
    select(*queries.c["id", "crawl_id", "page_key", "depth", "found_on"], _TASK_ID)
    .where(queries.c.crawl_id == bindparam("crawl"), queries.c.id > bindparam("after"))
    .order_by(queries.c.id)
    .limit(bindparam("most"))
)
_next = _AFTER.with_only_columns(queries.c.id).subquery()
_STATE = select(tasks.c.state).where(
    tasks.c.id == select(results.c.page_id).where(results.c.query_id == _next.c.id).correlate(_next).scalar_subquery()
)
# The page that was taken last is the likeliest to be open.
_OPEN = select(_next.c.id).where(_STATE.scalar_subquery().in_(sorted(OPEN))).order_by(_next.c.id.desc()).limit(1)
_CELLS = select(cells.c.query_id).where(cells.c.run_id == bindparam("run_id")).limit(bindparam("most"))
_TEXTS = select(queries.c.id, queries.c.text, queries.c.question).where(queries.c.id.in_(AMONG))
# The sum keeps a planner from walking all the run's queries, in place of the few with these keys.
_IN_RUN = queries.c.run_id + 0 == bindparam("run_id")
_LINKED = _PAGES.where(queries.c.page_key.in_(AMONG), _IN_RUN, queries.c.found_on.is_not(None))
# A start is a crawl's first page, or one of the job's `urls`. Its `page_key` is that of where it landed.
_IS_START = (IS_LISTED, queries.c.found_on.is_(None))
_STARTS = select(results.c.page_id, queries.c.id).join(results, results.c.query_id == queries.c.id).where(*_IS_START)
_STARTS_BY_TASK = _STARTS.where(results.c.page_id.in_(AMONG))
_ROWS_NAMING = (
    _STARTS.with_only_columns(tasks.c.key, queries.c.row)
    .join(tasks, tasks.c.id == results.c.page_id)
    .where(tasks.c.key.in_(AMONG), tasks.c.run_id == bindparam("run_id"), tasks.c.final_url != tasks.c.target)
)
_ROWS_LANDING = select(queries.c.page_key, queries.c.row).where(
    queries.c.page_key.in_(AMONG), queries.c.run_id == bindparam("run_id"), queries.c.found_on.is_(None)
)
_ROWS_STARTING = union_all(_ROWS_NAMING, _ROWS_LANDING)
_BY_ID = select(crawls).where(crawls.c.id.in_(AMONG))
_MOVING: tuple[str, ...] = ("id", "start", "pages", "sitemaps", "sitemaps_taken", "followed", "not_found")
_MOVING += ("is_cut_short", "is_cut_by_depth", "is_cut_by_folder")


def new_id(tx: Transaction) -> int:
    return tx.new_id(crawls)


def add(tx: Transaction, new: Sequence[StoredCrawl]) -> None:
    tx.insert(crawls, [vars(crawl) for crawl in new])


def by_id(tx: Transaction, crawl_ids: Collection[int]) -> list[StoredCrawl]:
    return [StoredCrawl(*row) for row in tx.among(_BY_ID, crawl_ids)]


def save(tx: Transaction, changed: Sequence[StoredCrawl]) -> None:
    tx.update(crawls, [{name: vars(crawl)[name] for name in _MOVING} for crawl in changed])


def pages_reading(tx: Transaction, task_ids: Collection[int]) -> list[CrawledPage]:
    """In the order in which they were found."""
    return sorted(CrawledPage(*row) for row in tx.among(_BY_TASK, task_ids))


def pages_known(tx: Transaction, crawl_id: int, keys: Collection[bytes]) -> dict[bytes, CrawledPage]:
    return {row.page_key: CrawledPage(*row) for row in tx.among(_BY_KEY, keys, crawl=crawl_id)}


def pages_after(tx: Transaction, crawl_id: int, query_id: int, most: int = 2**31) -> list[CrawledPage]:
    """In the order in which they were taken."""
    return [CrawledPage(*row) for row in tx.rows(_AFTER, crawl=crawl_id, after=query_id, most=most)]


def is_reading(tx: Transaction, crawl: StoredCrawl, most: int) -> bool:
    """Whether any is still open, of the next `most` pages whose links are to be followed. Save the tasks first."""
    return tx.value(_OPEN, crawl=crawl.id, after=crawl.followed, most=most) is not None


def queries_for(tx: Transaction, crawl: StoredCrawl, most: int) -> list[str]:
    """The words of the first queries that may see the crawl's pages."""
    rows = [true()] if crawl.row is None else [cells.c.row == crawl.row, cells.c.row.is_(None)]
    listed = (_CELLS.where(row).order_by(cells.c.row, cells.c.query_id) for row in rows)
    ids = [query_id for each in listed for (query_id,) in tx.rows(each, run_id=crawl.run_id, most=most)]
    return [f"{text} {question or ''}" for _, text, question in sorted(tx.among(_TEXTS, ids))]


def set_found_as(tx: Transaction, entries: Mapping[int, Sequence[str]]) -> None:
    """`entries` is by query."""
    tx.update(queries, [{"id": key, "found_as": ENTRY_SEPARATOR.join(own)} for key, own in entries.items()])


def linked_pages(tx: Transaction, run_id: int, keys: Collection[bytes]) -> list[CrawledPage]:
    """The pages with these keys that a link has led any of the run's crawls to."""
    return [CrawledPage(*row) for row in tx.among(_LINKED, keys, run_id=run_id)]


def land_starts(tx: Transaction, landed: Mapping[int, bytes]) -> set[int]:
    """`landed` is by task. Gives those of the tasks that are starts."""
    starts = tx.among(_STARTS_BY_TASK, landed)
    tx.update(queries, [{"id": query_id, "page_key": landed[task_id]} for task_id, query_id in starts])
    return {task_id for task_id, _ in starts}


def rows_starting_at(tx: Transaction, run_id: int, keys: Collection[bytes]) -> dict[bytes, list[int]]:
    rows = defaultdict(list)
    for key, row in tx.among(_ROWS_STARTING, keys, run_id=run_id):
        if row is not None:
            rows[key].append(row)
    return rows


def change_pages(tx: Transaction, pages: Sequence[CrawledPage]) -> None:
    tx.update(queries, [{"id": page.query_id, "page_key": page.key, "depth": page.depth} for page in pages])


def drop_page(tx: Transaction, run_id: int, page: CrawledPage) -> None:
    tx.run(delete(results).where(results.c.query_id == page.query_id))
    findings.uncover(tx, run_id, [page.query_id])
    tx.run(delete(queries).where(queries.c.id == page.query_id))
