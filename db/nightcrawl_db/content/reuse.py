"""Searches and pages that another run has read."""

from collections.abc import Collection, Container
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, or_, select

from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.enums import Source, TaskState
from nightcrawl_db.queue.tasks import COPIED, Copy
from nightcrawl_db.schema import HAS_TEXT, spelt_out, tasks, texts


class Window(NamedTuple):
    """What is fresh enough."""

    since: float
    first_run_id: int  # bounds the search of the index, however long the history
    doubtful_too: bool


class Earlier(NamedTuple):
    task_id: int
    copy: Copy


class Listed(NamedTuple):
    url: str
    domain: str
    source: str | None


_IS_WHOLE = [~exists().where(texts.c.id == kept, texts.c.body.is_(None)) for kept in tasks.c["text_id", "links_id"]]
# Links that were stored without their words, and so without a first line of `#`, count as none.
_HAS_WORDS = (texts.c.id == tasks.c.links_id, func.substr(texts.c.body, 1, 1) == "#")
_LINKS_ID = select(texts.c.id).where(*_HAS_WORDS).scalar_subquery()
_COPIED = [_LINKS_ID if name == "links_id" else tasks.c[name] for name in COPIED]
_COPIES = select(*tasks.c["key", "id", "state"], *_COPIED).where(*_IS_WHOLE)
_FRESH = _COPIES.where(
    tasks.c.key.in_(AMONG),
    tasks.c.run_id >= bindparam("first_run_id"),
    or_(spelt_out(tasks.c.state, TaskState.RECEIVED), tasks.c.text_id.is_not(None)),
    tasks.c.fetched_at >= bindparam("since"),
    ~tasks.c.is_private,
)
_mine, _other = tasks.alias("mine"), tasks.alias("other")
_LAST_READ = (
    select(_other.c.id)
    .where(_other.c.key == _mine.c.key, _other.c.text_id.is_not(None))
    .order_by(_other.c.run_id.desc())
    .limit(1)
)
_VALIDATED = _COPIES.where(
    tasks.c.id.in_(select(_LAST_READ.scalar_subquery()).select_from(_mine).where(_mine.c.id.in_(AMONG))),
    or_(*(each.is_not(None) for each in tasks.c["etag", "last_modified", "body_sha256"])),
)
_KNOWN = select(tasks.c.key).where(tasks.c.key.in_(AMONG), tasks.c.run_id >= bindparam("first_run_id"))
_LISTED = select(tasks.c.id, tasks.c.target, tasks.c.domain, tasks.c.source).where(tasks.c.id.in_(AMONG))
_VERSION = select(func.max(tasks.c.reader_version)).where(tasks.c.text_id == bindparam("text_id"), HAS_TEXT)


def freshest(
    tx: Transaction, keys: Collection[bytes], window: Window, trusted: Container[bytes] = ()
) -> dict[bytes, Earlier]:
    """For a `trusted` page, a text that the content check turned down is good too."""
    rows = tx.among(_FRESH, keys, first_run_id=window.first_run_id, since=window.since)
    return {
        row.key: Earlier(row.id, replace(_copy(row), reused=True))
        for row in sorted(rows, key=lambda row: row.fetched_at)
        if row.key in trusted or (row.state == TaskState.RECEIVED and (window.doubtful_too or not row.doubtful))
    }


def known(tx: Transaction, keys: Collection[bytes], first_run_id: int) -> set[bytes]:
    """Those that this run, or a later one, has a task for."""
    return {key for (key,) in tx.among(_KNOWN, keys, first_run_id=first_run_id)}


def with_validators(tx: Transaction, task_ids: Collection[int]) -> dict[bytes, Copy]:
    """By key, the latest copy of each of these pages, if its site or its hash can tell whether it is still the page."""
    return {row.key: _copy(row) for row in tx.among(_VALIDATED, task_ids)}


def reader_version(tx: Transaction, text_id: int) -> int | None:
    """The latest version of a reader that has made this text."""
    found: int | None = tx.value(_VERSION, text_id=text_id)
    return found


def listed(tx: Transaction, page_ids: Collection[int]) -> dict[int, Listed]:
    """Pages of any run."""
    return {page_id: Listed(*facts) for page_id, *facts in tx.among(_LISTED, page_ids)}


def _copy(row: AnyRow) -> Copy:
    _, _, _, title, text_id, source, *facts = row
    return Copy(title, text_id, Source(source), *facts)
