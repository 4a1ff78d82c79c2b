"""Queues the searches and pages that a run needs, unless another run has read them lately enough."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.hits import RunHits
from nightcrawl.scheduler.work.pages import Pages
from nightcrawl_db import runs
from nightcrawl_db.content import reuse
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import Task, Want
from nightcrawl_db.runs import Run


class Wants:
    def __init__(
        self, tx: Transaction, run: Run, store: TaskStore, pages: Pages, hits: RunHits, late_turn: float
    ) -> None:
        self._tx, self._run_id, self._rules = tx, run.id, RunConfig.of(run).rules
        self._store, self._pages, self._hits, self._late_turn = store, pages, hits, late_turn

    def add(self, wants: Sequence[Want]) -> None:
        self._reuse([want.task for want in wants])
        for task, tier, turn in wants:
            # A cap pays for first pages before any search, which would keep a longer-waiting query from its turn.
            gives_way = task.lane is Lane.FETCH and turn >= self._late_turn
            self._store.want(task, max(tier, int(gives_way)), turn)

    @cached_property
    def window(self) -> reuse.Window | None:
        """Which other runs' work is fresh enough to take."""
        if not self._rules.reuse:
            return None
        since = self._tx.now - self._rules.reuse
        # A run notes that it is active only every few seconds, so it may have read something a little later.
        first_run_id = runs.first_active_since(self._tx, since - 60) or self._run_id
        return reuse.Window(since, first_run_id, doubtful_too=not self._rules.fetch.check_content)

    def _reuse(self, wanted: Iterable[Task]) -> None:
        if self.window is None:
            return
        new = {task.key: task for task in wanted if task.state is TaskState.LEAD}
        rules = self._rules.fetch
        pages = {key: task.url for key, task in new.items() if task.lane is Lane.FETCH}
        trusted = {key for key, url in pages.items() if not rules.check_content or rules.trusts(url)}
        searches = {}
        for key, (earlier_id, copy) in reuse.freshest(self._tx, new, self.window, trusted).items():
            if key in pages:
                self._pages.take_earlier(new[key], copy)
            else:
                self._store.receive(new[key], copy)
                searches[earlier_id] = new[key]
        if searches:
            self._reuse(self._hits.copy(searches))
