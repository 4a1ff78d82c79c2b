"""Which file a job's runs came from, and what they asked for."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import func, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.runs import Run
from nightcrawl_db.schema import IS_LISTED, crawls, queries, results, runs, tasks

_PAGES = select(results.c.page_id).where(results.c.query_id.in_(AMONG))
_ADDRESSES = select(tasks.c.target).where(tasks.c.id.in_(AMONG))


class Asked(NamedTuple):
    row: int | None
    label: str
    invalid: str | None
    text: str | None
    question: str | None
    pages: int
    filter: str | None
    value_type: str | None
    search: str | None
    search_key: bytes | None  # of its request, if it takes a call
    url: str | None


def latest_with_a_file(tx: Transaction, job: str) -> Run | None:
    row = tx.row(select(runs).where(runs.c.job == job, runs.c.path != "").order_by(runs.c.number.desc()).limit(1))
    return Run.of(row) if row else None


def first_subjects(tx: Transaction, run_id: int, most: int) -> set[str]:
    """The texts of the run's first queries, and the addresses of its first URLs and starts of crawls."""
    first = select(queries.c.id, queries.c.text, func.coalesce(queries.c.depth, 0).label("depth"))
    rows = tx.rows(first.where(queries.c.run_id == run_id).order_by(queries.c.id).limit(most))
    pages = tx.among(_PAGES, [row.id for row in rows if row.text is None and not row.depth])
    addresses = tx.among(_ADDRESSES, [page_id for (page_id,) in pages])
    return {row.text for row in rows if row.text is not None} | {address for (address,) in addresses}


def asked(tx: Transaction, run_id: int) -> Iterator[Asked]:
    """The run's queries and URLs."""
    search_key = select(tasks.c.key).where(tasks.c.id == queries.c.search_id, tasks.c.request.is_not(None))
    page_id = select(results.c.page_id).where(results.c.query_id == queries.c.id, IS_LISTED).correlate(queries)
    url = select(tasks.c.target).where(tasks.c.id == page_id.limit(1).scalar_subquery())
    statement = select(*queries.c[Asked._fields[:-2]], search_key.scalar_subquery(), url.scalar_subquery())
    return (Asked(*row) for row in tx.stream(statement.where(queries.c.run_id == run_id, queries.c.crawl_id.is_(None))))


def crawls_asked(tx: Transaction, run_id: int) -> dict[tuple[int | None, str], tuple[str, str]]:
    """The bounds and the address of each, by its row and label."""
    found = tx.rows(select(*crawls.c["row", "label", "bounds", "address"]).where(crawls.c.run_id == run_id))
    return {(row, label): (bounds, address) for row, label, bounds, address in found}
