"""Searches and pages that another run has read lately."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.queue.tasks import Copy
from nightcrawl_db.schema import spelt_out, tasks, texts


class Window(NamedTuple):
    """What is fresh enough."""

    since: float
    first_run_id: int  # bounds the search of the index, however long the history
    doubtful_too: bool


class Earlier(NamedTuple):
    task_id: int
    copy: Copy


_PRUNED = select(texts.c.body.is_(None)).where(texts.c.id == tasks.c.text_id).scalar_subquery()
_FRESH = select(
    tasks.c.key,
    tasks.c.id,
    tasks.c.title,
    tasks.c.text_id,
    tasks.c.source,
    tasks.c.fetched_at,
    tasks.c.doubtful,
    _PRUNED.label("pruned"),
).where(
    tasks.c.key.in_(AMONG),
    tasks.c.run_id >= bindparam("first_run_id"),
    spelt_out(tasks.c.state, TaskState.RECEIVED),
    tasks.c.fetched_at >= bindparam("since"),
)
_TARGETS = select(tasks.c.id, tasks.c.target, tasks.c.domain).where(tasks.c.id.in_(AMONG))


def freshest(tx: Transaction, keys: Collection[bytes], window: Window) -> dict[bytes, Earlier]:
    rows = tx.among(_FRESH, keys, first_run_id=window.first_run_id, since=window.since)
    return {
        row.key: Earlier(row.id, Copy(row.title, row.text_id, Lane(row.source), row.fetched_at, True, row.doubtful))
        for row in sorted(rows, key=lambda row: row.fetched_at)
        if not row.pruned and (window.doubtful_too or not row.doubtful)
    }


def addresses(tx: Transaction, page_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The URL and domain of pages of any run."""
    return {page_id: (url, domain) for page_id, url, domain in tx.among(_TARGETS, page_ids)}
