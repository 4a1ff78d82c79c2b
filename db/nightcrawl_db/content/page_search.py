"""The stored pages that a search may find, best first.

No statement joins the large tables. Pages are searched while they are being stored, when PostgreSQL's statistics
are at their stalest, and a join planned on those can scan one table for each row of the other. `IS TRUE` and
`IS FALSE` keep the planner from making such a join out of an `EXISTS`.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, select, true

from nightcrawl_db.content import page_index
from nightcrawl_db.content.reuse import Window
from nightcrawl_db.content.text_scores import Scores, Sought
from nightcrawl_db.engine.fulltext import Index
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.schema import HAS_TEXT, IS_LISTED, hits, queries, results, runs, spelt_out, tasks, texts

FEW_PAGES = 1000
_CANDIDATES = 300
_TEXTS_AT_ONCE = 50

_ENDED = (TaskState.RECEIVED, TaskState.UNAVAILABLE, TaskState.BARRED)
_IS_PAGE = and_(spelt_out(tasks.c.lane, Lane.FETCH), spelt_out(tasks.c.state, TaskState.RECEIVED))
_IS_KEPT = exists().where(texts.c.id == tasks.c.text_id, texts.c.body.is_not(None)).is_(True)
# The sum keeps a planner from walking the run's pages for every text, in place of the text's few pages.
_run_id = tasks.c.run_id + 0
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


class Everything:
    """Every stored readable page. The other scopes narrow it."""

    def has_run(self, run_id: ColumnElement[int]) -> ColumnElement[bool]:
        return true()

    def has_task(self) -> ColumnElement[bool]:
        return _IS_PAGE

    def few_texts(self, tx: Transaction) -> set[int] | None:
        """The ids of its texts, if they are so few that it is quicker to start from them than from the words."""
        return None

    def has_text(self, text_id: ColumnElement[int]) -> ColumnElement[bool]:
        return exists().where(tasks.c.text_id == text_id, self.has_task()).is_(True)


class Public(Everything):
    """Without the pages that were read with the user's own headers."""

    def has_task(self) -> ColumnElement[bool]:
        return and_(_IS_PAGE, ~tasks.c.is_private)


@dataclass(frozen=True)
class Scope(Everything):
    """A run's readable pages, and those of other runs within the window."""

    run_id: int
    window: Window | None

    def has_run(self, run_id: ColumnElement[int]) -> ColumnElement[bool]:
        return run_id >= min(self.window.first_run_id, self.run_id) if self.window else run_id == self.run_id

    def has_task(self) -> ColumnElement[bool]:
        is_own = _run_id == self.run_id
        if self.window is None:
            return and_(_IS_PAGE, is_own)
        own = tasks.alias("own")
        is_fresh = and_(
            self.window.first_run_id <= _run_id,
            tasks.c.fetched_at >= self.window.since,
            ~tasks.c.is_private,
            true() if self.window.doubtful_too else ~tasks.c.doubtful,
            # What the run itself got for a page stands, a refusal too.
            exists().where(own.c.key == tasks.c.key, own.c.run_id == self.run_id, own.c.state.in_(_ENDED)).is_(False),
        )
        return and_(_IS_PAGE, is_fresh | is_own)

    def few_texts(self, tx: Transaction) -> set[int] | None:
        listed = select(tasks.c.text_id).where(HAS_TEXT, self.has_run(tasks.c.run_id), self.has_task())
        rows = tx.rows(listed.order_by(*page_index.BY_RUN).limit(FEW_PAGES + 1))
        return {text_id for (text_id,) in rows} if len(rows) <= FEW_PAGES else None


@dataclass(frozen=True)
class Listed(Everything):
    """The readable pages of a run's `urls` and `crawl`. A row sees its own, and those of no row."""

    run_id: int
    row: int | None

    def has_run(self, run_id: ColumnElement[int]) -> ColumnElement[bool]:
        return run_id == self.run_id

    def has_task(self) -> ColumnElement[bool]:
        is_seen = true() if self.row is None else func.coalesce(queries.c.row, self.row) == self.row
        # A scalar subquery, since PostgreSQL would make a hash of all the listed pages for an EXISTS.
        lists_it = select(and_(IS_LISTED, is_seen)).where(queries.c.id == results.c.query_id).scalar_subquery()
        is_listed = exists().where(results.c.page_id == tasks.c.id, lists_it).is_(True)
        return and_(_IS_PAGE, _run_id == self.run_id, is_listed)


@dataclass(frozen=True)
class Few(Everything):
    """At most `FEW_PAGES` readable pages of one run."""

    run_id: int
    text_ids: Mapping[int, int]  # by page

    def has_run(self, run_id: ColumnElement[int]) -> ColumnElement[bool]:
        return run_id == self.run_id

    def has_task(self) -> ColumnElement[bool]:
        return (tasks.c.id + 0).in_(list(self.text_ids))

    def few_texts(self, tx: Transaction) -> set[int] | None:
        return set(self.text_ids.values())


class StoredPage(NamedTuple):
    id: int
    url: str
    title: str | None
    text_id: int
    fetched_at: float
    run: str
    score: float


class PageSearch:
    def __init__(self, tx: Transaction, sought: Sought, scope: Everything) -> None:
        self._tx, self._scope = tx, scope
        index = Index(tx)
        self.scores = Scores(index, sought, scope.few_texts(tx))
        self._seen: set[bytes] = set()

    def best(self, allows: Callable[[str], bool]) -> Iterator[StoredPage]:
        """The pages whose URL the caller `allows`, best first, each in its newest copy that matches."""
        most, are_all = _CANDIDATES, False
        while not are_all:
            candidates, are_all = self.scores.candidates(self._scope.has_text, most)
            for score, task_id in self._ranked(candidates, allows):
                ((url, title, text_id, fetched_at, job, number),) = self._tx.rows(_FOUND, task_id=task_id)
                yield StoredPage(task_id, url, title, text_id, fetched_at, f"{job}@{number}", score)
            most *= 8

    def _ranked(self, candidates: Collection[int], allows: Callable[[str], bool]) -> Iterator[tuple[float, int]]:
        """A few texts at a time, since only the top is read."""
        scores = self.scores.of(candidates)
        ranked = sorted(scores, key=lambda text_id: (scores[text_id], text_id), reverse=True)
        waiting: list[tuple[float, int]] = []
        for start in range(0, len(ranked), _TEXTS_AT_ONCE):
            stop = start + _TEXTS_AT_ONCE
            for score, task_id in self._newest_copies(ranked[start:stop], allows):
                heappush(waiting, (-score, task_id))
            # A page's newest copy may score less than the one that led to it.
            least = scores[ranked[stop]] if stop < len(ranked) else 0
            while waiting and -waiting[0][0] >= least:
                score, task_id = heappop(waiting)
                yield -score, task_id

    def _newest_copies(self, text_ids: Collection[int], allows: Callable[[str], bool]) -> Iterator[tuple[float, int]]:
        in_scope = self._scope.has_task()
        holders = select(tasks.c.key, tasks.c.target).where(tasks.c.text_id.in_(AMONG), in_scope)
        keys = {key for key, url in self._tx.among(holders, text_ids) if key not in self._seen and allows(url)}
        self._seen |= keys
        copies = select(tasks.c.fetched_at, tasks.c.id, tasks.c.key, tasks.c.text_id).where(
            tasks.c.key.in_(AMONG), in_scope, _IS_KEPT
        )
        oldest_first = sorted(self._tx.among(copies, keys))
        scores = self.scores.of({copy.text_id for copy in oldest_first})
        newest = {copy.key: copy for copy in oldest_first if copy.text_id in scores}
        return ((scores[copy.text_id], copy.id) for copy in newest.values())
