"""How a run stands. All but the counts of cells come from running totals, so a large run takes no longer."""

import json
from collections import Counter
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from nightcrawl_db.content.cells import has_failed
from nightcrawl_db.content.rows import last_number
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run
from nightcrawl_db.schema import cells, crawls, queries, tallies


class Totals(NamedTuple):
    """Of one provider's calls of one kind."""

    lane: str
    provider: str
    calls: int
    billed: int
    free: int
    retries: int
    billed_cost: int
    unknown_cost: int
    tasks: int = 0
    open: int = 0
    received: int = 0
    unavailable: int = 0


class CrawlTotals(NamedTuple):
    crawls: int
    cut_short: int
    pages: int


class Failed(NamedTuple):
    """The questions that got no answer because the model or its server failed, and why the first did."""

    questions: int = 0
    reason: str | None = None
    detail: str | None = None
    with_a_page: int = 0  # of those questions


_TOTALS = select(*tallies.c[Totals._fields]).where(tallies.c.run_id == bindparam("run_id")).order_by(tallies.c.provider)
_CRAWLS = select(
    func.count(), func.count().filter(crawls.c.is_cut_short), func.coalesce(func.sum(crawls.c.pages), 0)
).where(crawls.c.run_id == bindparam("run_id"))
_IN_RUN = cells.c.run_id == bindparam("run_id")
_HAS_ROW = cells.c.row.is_not(None)
_STATUSES = select(_HAS_ROW, cells.c.status, func.count()).where(_IN_RUN).group_by(_HAS_ROW, cells.c.status)
_HAS_PAGE = select(queries.c.covered).where(queries.c.id == cells.c.query_id).scalar_subquery()
_FAILED = select(func.count(), func.count().filter(_HAS_PAGE), func.min(cells.c.query_id)).where(_IN_RUN, has_failed())
_FAILURE = select(cells.c.reason, cells.c.detail).where(cells.c.query_id == bindparam("query_id"))


def totals(tx: Transaction, run: Run) -> list[Totals]:
    return [Totals(*row) for row in tx.rows(_TOTALS, run_id=run.id)]


def crawled(tx: Transaction, run: Run) -> CrawlTotals:
    if run.archived:
        return CrawlTotals(*json.loads(run.archived)["crawls"])
    return CrawlTotals(*tx.rows(_CRAWLS, run_id=run.id)[0])


def statuses(tx: Transaction, run: Run) -> Counter[str]:
    """Of the sheet's cells. There are none for a run with neither rows nor a model."""
    if run.archived:
        return Counter(json.loads(run.archived)["statuses"])
    rows = last_number(tx, run.id)
    groups = tx.rows(_STATUSES, run_id=run.id) if rows or json.loads(run.rules).get("answer") else []
    # The cells of no row are in the sheet only when no other is, and then they stand in every row.
    of_rows = Counter({status: count for has_row, status, count in groups if has_row})
    return of_rows or Counter({status: count * (rows or 1) for _, status, count in groups})


def failed_answers(tx: Transaction, run: Run) -> Failed:
    if run.archived:
        return Failed(*json.loads(run.archived)["failed_answers"])
    if not json.loads(run.rules).get("answer"):
        return Failed()
    ((count, with_a_page, first),) = tx.rows(_FAILED, run_id=run.id)
    return Failed._make((count, *tx.rows(_FAILURE, query_id=first)[0], with_a_page)) if count else Failed()
