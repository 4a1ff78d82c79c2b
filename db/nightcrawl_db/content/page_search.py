"""The stored pages that a search may find: which of them the index lacks, and which fit best.

No statement joins the large tables. Pages are searched while they are being stored, when PostgreSQL's statistics
are at their stalest, and a join planned on those can scan one table for each row of the other. `IS TRUE` and
`IS FALSE` keep the planner from making such a join out of an `EXISTS`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, select, true

from nightcrawl_db.content.reuse import Window
from nightcrawl_db.engine import fulltext
from nightcrawl_db.engine.fulltext import Sought
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.schema import HAS_TEXT, hits, indexed_texts, queries, results, runs, spelt_out, tasks, texts


@dataclass(frozen=True)
class Scope:
    """A run's readable pages, and those of other runs within the window."""

    run_id: int
    window: Window | None
    listed_only: bool = False  # only the pages of its `urls` and `crawl`
    row: int | None = None  # and of those, only this row's and those of no row


class Found(NamedTuple):
    url: str
    title: str | None
    text_id: int
    fetched_at: float
    run: str


_TEXTS_AT_ONCE = 50
_ENDED = (TaskState.RECEIVED, TaskState.UNAVAILABLE, TaskState.BARRED)
_IS_PAGE = and_(spelt_out(tasks.c.lane, Lane.FETCH), spelt_out(tasks.c.state, TaskState.RECEIVED))
_IS_KEPT = exists().where(texts.c.id == tasks.c.text_id, texts.c.body.is_not(None)).is_(True)
_FIRST_HIT = select(func.min(results.c.hit_id)).where(results.c.page_id == tasks.c.id).correlate(tasks)
_HIT_TITLE = select(hits.c.title).where(hits.c.id == _FIRST_HIT.scalar_subquery()).scalar_subquery()
_FOUND = (
    select(
        tasks.c.target,
        func.coalesce(func.nullif(tasks.c.title, ""), _HIT_TITLE),
        tasks.c.text_id,
        tasks.c.fetched_at,
        runs.c.job,
        runs.c.number,
    )
    .join(runs, runs.c.id == tasks.c.run_id)
    .where(tasks.c.id == bindparam("task_id"))
)


def newest_text(tx: Transaction) -> int:
    return tx.value(select(func.max(texts.c.id))) or 0


def unindexed(tx: Transaction, scope: Scope | None, up_to: int) -> list[int]:
    """The ids of the texts in scope that the index lacks."""
    if scope is None:
        lacking = select(texts.c.id).where(
            _is_unindexed(texts.c.id), texts.c.body.is_not(None), _has_page_in(None, texts.c.id)
        )
    else:
        run_id, window = tasks.c.run_id, scope.window
        in_reach = run_id >= min(window.first_run_id, scope.run_id) if window else run_id == scope.run_id
        lacking = select(tasks.c.text_id).where(
            HAS_TEXT, in_reach, _is_unindexed(tasks.c.text_id), _is_in(scope), _IS_KEPT
        )
    return sorted({text_id for (text_id,) in tx.rows(lacking) if text_id <= up_to})


def best(tx: Transaction, sought: Sought, scope: Scope | None, allows: Callable[[str], bool]) -> Iterator[Found]:
    """The pages whose URL the caller `allows`, best first, each in its newest copy that has what is sought."""
    scores = fulltext.score(tx, sought, partial(_has_page_in, scope))
    for task_id in _ranked_pages(tx, scores, scope, allows):
        ((url, title, text_id, fetched_at, job, number),) = tx.rows(_FOUND, task_id=task_id)
        yield Found(url, title, text_id, fetched_at, f"{job}@{number}")


def _ranked_pages(
    tx: Transaction, scores: Mapping[int, float], scope: Scope | None, allows: Callable[[str], bool]
) -> Iterator[int]:
    """A few texts at a time, since a common word is in nearly every copy of every page, and only the top is read."""
    ranked = sorted(scores, key=lambda text_id: (scores[text_id], text_id), reverse=True)
    holders = select(tasks.c.key, tasks.c.target).where(tasks.c.text_id.in_(AMONG), _is_in(scope))
    copies = select(tasks.c.fetched_at, tasks.c.id, tasks.c.key, tasks.c.text_id).where(
        tasks.c.key.in_(AMONG), _is_in(scope), _IS_KEPT
    )
    for start in range(0, len(ranked), _TEXTS_AT_ONCE):
        places = {text_id: place for place, text_id in enumerate(ranked[start : start + _TEXTS_AT_ONCE])}
        keys = {key for key, url in tx.among(holders, places) if allows(url)}
        newest = {copy.key: copy for copy in sorted(tx.among(copies, keys)) if copy.text_id in scores}
        pages = sorted((places[copy.text_id], copy.id) for copy in newest.values() if copy.text_id in places)
        yield from (task_id for _, task_id in pages)


def _is_unindexed(text_id: ColumnElement[int]) -> ColumnElement[bool]:
    return exists().where(indexed_texts.c.text_id == text_id).is_(False)


def _has_page_in(scope: Scope | None, text_id: ColumnElement[int]) -> ColumnElement[bool]:
    return exists().where(tasks.c.text_id == text_id, _is_in(scope)).is_(True)


def _is_in(scope: Scope | None) -> ColumnElement[bool]:
    if scope is None:
        return _IS_PAGE
    # The sum keeps SQLite from walking the run's pages for every text, in place of the text's few pages.
    run_id = tasks.c.run_id + 0
    if scope.listed_only:
        is_seen = true() if scope.row is None else func.coalesce(queries.c.row, scope.row) == scope.row
        lists = exists().where(queries.c.id == results.c.query_id, queries.c.text.is_(None), is_seen).is_(True)
        return and_(_IS_PAGE, run_id == scope.run_id, exists().where(results.c.page_id == tasks.c.id, lists).is_(True))
    if scope.window is None:
        return and_(_IS_PAGE, run_id == scope.run_id)
    own = tasks.alias("own")
    is_fresh = and_(
        run_id >= scope.window.first_run_id,
        tasks.c.fetched_at >= scope.window.since,
        true() if scope.window.doubtful_too else ~tasks.c.doubtful,
        # What the run itself got for a page stands, a refusal too.
        exists().where(own.c.key == tasks.c.key, own.c.run_id == scope.run_id, own.c.state.in_(_ENDED)).is_(False),
    )
    return and_(_IS_PAGE, (run_id == scope.run_id) | is_fresh)
