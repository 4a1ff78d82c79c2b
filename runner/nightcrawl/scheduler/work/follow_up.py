"""The work that follows from other work: a search gives results, results choose pages, a gap calls for a stand-in.

All of it happens in the transaction that stores the reply, so a crash can never come between the two.
"""

import logging
from collections.abc import Iterable
from math import inf

from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.crawl import Crawler
from nightcrawl.scheduler.work.hits import RunHits
from nightcrawl.scheduler.work.pages import Pages
from nightcrawl.scheduler.work.results import Results
from nightcrawl.scheduler.work.wants import Wants
from nightcrawl.text.urls import parse_url
from nightcrawl_db import runs
from nightcrawl_db.content import cells, findings
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import Task
from nightcrawl_db.runs import Run

_log = logging.getLogger(__name__)


class RunWork:
    """One run's work, within one transaction. End with `close`."""

    def __init__(self, tx: Transaction, run: Run, late_turn: float = inf) -> None:
        self.tx, self.run = tx, run
        self.config = RunConfig.of(run)
        self.rules = self.config.rules
        self.store = TaskStore(tx, run.id)
        self.pages = Pages(tx, self.store, self.config)
        self.hits = RunHits(tx, self.store, self.config)
        self.wants = Wants(tx, run, self.store, self.pages, self.hits, late_turn)
        self.results = Results(tx, self.store, self.config, self.pages, self.hits, self.wants)
        self._crawler = Crawler(tx, run, self.store, self.wants, self.results)
        self._listed: set[int] = set()

    def lock(self) -> None:
        """Wait for the other ticks, which may have ended the run meanwhile."""
        self.store.lock()
        if self.tx.is_shared:
            self.run = runs.get(self.tx, self.run.id)

    def follow_searches(self) -> None:
        """The part of `follow_up` that needs no lock but those of the tasks that it reads."""
        found = _ids(self.store.ended, Lane.SEARCH, TaskState.RECEIVED) - self._listed
        self._listed |= found
        self.results.list_for(findings.queries_sharing(self.tx, found))

    def follow_up(self) -> None:
        """Draw the consequences of every task that has ended, and save."""
        ended_ids: list[int] = []
        while self.store.ended:
            self.follow_searches()
            ended, self.store.ended = self.store.ended, []
            for task in ended:
                if task.reason:
                    _log.info("%s: Giving up: %s. %s", task.target, task.reason, task.detail or "")
                if task.redirects:
                    self.store.set_domain(task, parse_url(task.target).domain)
            if self.rules.crawls:
                self._crawler.follow([task for task in ended if task.lane is Lane.FETCH])
            self.results.replace_gaps(_ids(ended, Lane.FETCH, TaskState.UNAVAILABLE))
            self.results.note_read(_ids(ended, Lane.FETCH, TaskState.RECEIVED))
            ended_ids += [task.id for task in ended]
        self.hits.save()
        if self.run.queries:
            cells.wake(self.tx, self.run.id, ended_ids)

    def close(self) -> None:
        self.follow_up()
        findings.cover(self.tx, self.run.id, self.results.covered)
        self.store.close()


def _ids(tasks: Iterable[Task], lane: Lane, state: TaskState) -> set[int]:
    return {task.id for task in tasks if task.lane is lane and task.state is state}
