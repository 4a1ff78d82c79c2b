"""Which file a job's runs came from, and what they asked for."""

from sqlalchemy import func, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.runs import Run
from nightcrawl_db.schema import queries, results, runs, tasks

_PAGES = select(results.c.page_id).where(results.c.query_id.in_(AMONG))
_ADDRESSES = select(tasks.c.target).where(tasks.c.id.in_(AMONG))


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
