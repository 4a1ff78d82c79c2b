"""What a run's crawls have found, and what they have left out."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from nightcrawl_db.content.crawls import ENTRY_SEPARATOR
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import crawls, queries, results


class FoundPage(NamedTuple):
    row: int | None
    label: str
    entry: str
    page_id: int


_IN_RUN = crawls.c.run_id == bindparam("run_id")
_CUT = select(*(func.count().filter(cut) for cut in crawls.c["is_cut_by_depth", "is_cut_by_folder"])).where(_IN_RUN)
_NOT_FOUND = select(*crawls.c["row", "address", "not_found"]).where(_IN_RUN, crawls.c.not_found.is_not(None))
_PAGE_ID = select(results.c.page_id).where(results.c.query_id == queries.c.id).limit(1).scalar_subquery()
_FOUND = select(*queries.c["row", "label", "found_as"], _PAGE_ID).where(
    queries.c.run_id == bindparam("run_id"), queries.c.found_as != ""
)


def cut(tx: Transaction, run_id: int) -> tuple[int, int]:
    """How many crawls have left pages out for their depth, and for their start's folder."""
    ((by_depth, by_folder),) = tx.rows(_CUT, run_id=run_id)
    return by_depth, by_folder


def not_found(tx: Transaction, run_id: int) -> Iterator[tuple[str, int | None, str]]:
    """Each entry of `find` that has no page, with its crawl's row and start, in job order."""
    for row, start, entries in tx.stream(_NOT_FOUND.order_by(crawls.c.id), run_id=run_id):
        yield from ((entry, row, start) for entry in entries.split(ENTRY_SEPARATOR))


def found(tx: Transaction, run_id: int) -> Iterator[FoundPage]:
    for row, label, entries, page_id in tx.stream(_FOUND, run_id=run_id):
        yield from (FoundPage(row, label, entry, page_id) for entry in entries.split(ENTRY_SEPARATOR))
