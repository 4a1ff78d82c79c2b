"""A run's crawls. Each page that a crawl has taken is a row of `queries`, with that page as its one result."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.schema import crawls, queries, results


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


def change_pages(tx: Transaction, pages: Sequence[CrawledPage]) -> None:
    tx.update(queries, [{"id": page.query_id, "page_key": page.key, "depth": page.depth} for page in pages])


def drop_page(tx: Transaction, page: CrawledPage) -> None:
    tx.run(delete(results).where(results.c.query_id == page.query_id))
    tx.run(delete(queries).where(queries.c.id == page.query_id))
