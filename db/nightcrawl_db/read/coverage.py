"""How much of its work a run has covered, and whether that is enough."""

from collections import Counter

from sqlalchemy import bindparam, exists, func, select

from nightcrawl_db import runs
from nightcrawl_db.content.cells import has_failed
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.read import standing
from nightcrawl_db.runs import Run
from nightcrawl_db.schema import IS_LISTED, cells, crawls, queries, results, tasks

_FEWEST_COMPARED = 5

_IN_RUN = queries.c.run_id == bindparam("run_id")
_OF_CELL = queries.c.id == cells.c.query_id
_IS_COVERED = queries.c.covered & ~func.coalesce(has_failed(), False)
_QUERIES = select(cells.c.row_key, cells.c.label, queries.c.text, _IS_COVERED).where(_OF_CELL, _IN_RUN)
_later = tasks.alias("later")
_KEY = select(tasks.c.key).where(tasks.c.id == results.c.page_id).correlate(results).scalar_subquery()
_IS_STILL_LISTED = exists().where(_later.c.key == _KEY, _later.c.run_id == bindparam("later_id")).correlate(results)
_URLS_STILL_LISTED = select(func.count()).where(
    _IN_RUN,
    IS_LISTED,
    queries.c.covered,
    queries.c.crawl_id.is_(None),
    exists().where(results.c.query_id == queries.c.id, _IS_STILL_LISTED.is_(True)).is_(True),
)
_CRAWLS = select(*crawls.c["id", "address", "bounds", "pages"]).where(crawls.c.run_id == bindparam("run_id"))
_CRAWLED = select(queries.c.crawl_id, func.count()).where(_IN_RUN, queries.c.covered).group_by(queries.c.crawl_id)


def queries_covered(tx: Transaction, run: Run) -> int:
    """Without the questions on which the model failed."""
    return run.queries_covered - standing.failed_answers(tx, run).with_a_page


def covered(tx: Transaction, run: Run) -> int:
    """Its queries if it has any, and else its pages."""
    return queries_covered(tx, run) if run.queries else run.direct_urls_covered


def is_under_mark(tx: Transaction, run: Run, min_coverage: float | None) -> bool:
    """Whether it finished under `min_coverage` or, without that, under half of the job's last good run."""
    if run.state is not RunState.FINISHED:
        return False
    if min_coverage is not None:
        total = run.queries or run.direct_urls
        return total > 0 and covered(tx, run) / total < min_coverage
    if run.under_mark is not None:
        return run.under_mark
    good = None if run.trial else runs.last_good(tx, run.job, before=run.number)
    return good is not None and _is_under_half(tx, run, good)


def _is_under_half(tx: Transaction, run: Run, good: Run) -> bool:
    """By their queries or, if those are too few to tell, by their pages. The totals alone clear most runs."""
    measures = (
        (queries_covered(tx, run), queries_covered(tx, good), _queries_still_asked),
        (run.direct_urls_covered, good.direct_urls_covered, _pages_still_listed),
    )
    for now, then, still_in_the_job in measures:
        if 2 * now < then:
            then = still_in_the_job(tx, good, run)
        if then >= _FEWEST_COMPARED:
            return 2 * now < then
    return False


def _queries_still_asked(tx: Transaction, good: Run, run: Run) -> int:
    def named(of: Run, *, only_covered: bool) -> Counter[tuple[str | None, str]]:
        # An id that the job did not give moves when a query is inserted, so the query's words stand in for it.
        return Counter(
            (row_key, text if label.isdigit() else label)
            for row_key, label, text, is_covered in tx.stream(_QUERIES, run_id=of.id)
            if is_covered or not only_covered
        )

    return (named(good, only_covered=True) & named(run, only_covered=False)).total()


def _pages_still_listed(tx: Transaction, good: Run, run: Run) -> int:
    """A crawl's pages count for as long as the job has that crawl, since one that fails lists none of them."""
    read = dict(row for each in (good, run) for row in map(tuple, tx.rows(_CRAWLED, run_id=each.id)))
    later = {crawl.address: crawl for crawl in tx.rows(_CRAWLS, run_id=run.id)}
    count: int = tx.value(_URLS_STILL_LISTED, run_id=good.id, later_id=run.id)
    for was in tx.rows(_CRAWLS, run_id=good.id):
        if now := later.get(was.address):
            may_be_narrowed = now.bounds != was.bounds and now.id in read
            count += min(read.get(was.id, 0), now.pages if may_be_narrowed else was.pages)
    return count
