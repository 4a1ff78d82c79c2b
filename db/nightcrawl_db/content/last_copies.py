"""The copies of pages that a job's next run will be compared with, and that its latest runs do not hold."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, select

from nightcrawl_db import runs, schema
from nightcrawl_db.content import texts
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.queue.tasks import key_of
from nightcrawl_db.schema import results, tasks


class Copy(NamedTuple):
    task_id: int
    text_id: int | None
    links_id: int | None


_WAS_READ = tasks.c.state.in_([TaskState.RECEIVED.value, TaskState.SITEMAP.value])
_OF_RUN = select(schema.runs.c.job, runs.is_baseline(schema.runs)).where(schema.runs.c.id == tasks.c.run_id)
_JOB, _IS_TOLD = (_OF_RUN.with_only_columns(column).scalar_subquery() for column in _OF_RUN.selected_columns)
_COPIES = select(tasks.c.key, tasks.c.run_id, _IS_TOLD, *tasks.c["id", "text_id", "links_id"]).where(
    tasks.c.key.in_(AMONG), _WAS_READ, bindparam("job") == _JOB
)
_QUERIES = select(schema.queries.c.id).where(schema.queries.c.run_id == bindparam("run_id"))
_KEY_IF_UNREAD = select(tasks.c.key).where(tasks.c.id == results.c.page_id, ~_WAS_READ).scalar_subquery()
_UNREAD = select(_KEY_IF_UNREAD).where(results.c.query_id.in_(AMONG), ~results.c.filtered, _KEY_IF_UNREAD.is_not(None))
_READ = select(tasks.c.key).where(tasks.c.key.in_(AMONG), tasks.c.run_id == bindparam("run_id"), _WAS_READ)
_JOBS = select(schema.runs.c.job).distinct()


def of_unread_pages(tx: Transaction) -> list[Copy]:
    """Of the pages that a job lists and could not read lately, and of those that only such pages lead to."""
    found: list[Copy] = []
    for (job,) in tx.rows(_JOBS):
        for run in {runs.latest_non_trial(tx, job), runs.last_told(tx, job)}:
            found += _behind(tx, run) if run else ()
    return found


def _behind(tx: Transaction, run: runs.Run) -> Iterator[Copy]:
    query_ids = [query_id for (query_id,) in tx.stream(_QUERIES, run_id=run.id)]
    keys = {key for (key,) in tx.among(_UNREAD, query_ids)}
    seen = keys.copy()
    while keys:
        copies = _last_told(tx, run.job, keys)
        yield from copies
        links = texts.bodies(tx, [copy.links_id for copy in copies if copy.links_id]).values()
        keys = {key_of(Lane.FETCH, line.partition("\t")[0]) for listed in links for line in listed.split("\n")} - seen
        seen |= keys
        keys -= {key for (key,) in tx.among(_READ, keys, run_id=run.id)}


def _last_told(tx: Transaction, job: str, keys: Collection[bytes]) -> list[Copy]:
    """And each page's last copy, where that one was not told."""
    last = {
        (key, is_told): Copy(*copy) for key, _, is_told, *copy in sorted(map(tuple, tx.among(_COPIES, keys, job=job)))
    }
    return [copy for (key, is_told), copy in last.items() if is_told or copy > last.get((key, True), (0,))]
