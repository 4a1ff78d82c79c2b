"""A run's crawls. Each page that a crawl has taken is a row of `queries`, with that page as its one result."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, union_all

from nightcrawl_db.content import findings
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.schema import IS_LISTED, crawls, queries, results, tasks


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
_OF_ROW = _PAGES.where(IS_LISTED, queries.c.run_id == bindparam("run_id"), queries.c.row == bindparam("row"))
_OF_CRAWL = _OF_ROW.where(queries.c.crawl_id == bindparam("crawl"))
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
_MOVING = ("id", "start", "pages", "sitemaps", "sitemaps_taken", "is_cut_short")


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


def pages_of(tx: Transaction, crawl: StoredCrawl) -> list[CrawledPage]:
    """Of a crawl that belongs to a row."""
    return sorted(CrawledPage(*row) for row in tx.rows(_OF_CRAWL, run_id=crawl.run_id, row=crawl.row, crawl=crawl.id))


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
