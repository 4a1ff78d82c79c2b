"""`review`: a run's page, and a person's decisions on its cells, each of which can be undone."""

import threading
import time
from collections import defaultdict
from enum import StrEnum

from nightcrawl.api.corrections import clear, decide, in_force
from nightcrawl.api.store import Store, database_errors
from nightcrawl.errors import UsageError
from nightcrawl.output.findings import finding_of
from nightcrawl.output.report.contents import gather
from nightcrawl.output.report.review import OpenCell, ReviewPage
from nightcrawl.output.words import Words
from nightcrawl.settings import Where
from nightcrawl_db.content import cells, corrections, findings
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.corrections import Correction
from nightcrawl_db.content.findings import StoredQuery
from nightcrawl_db.engine.transaction import Transaction

PATIENCE = 10.0
"""Seconds for which a save waits for a locked SQLite file, while a person waits for the save."""


class Action(StrEnum):
    ACCEPT = "accept"
    CORRECT = "correct"
    CLEAR = "clear"
    UNDO = "undo"


class Review:
    """Safe to share between threads."""

    def __init__(self, store: Store, typed: str, where: Where) -> None:
        self._store, self._where = store, where
        self._page: ReviewPage | None = None
        with store.reading(typed) as (_, run):
            self.run, self._words = run, Words.of(run)
        if run.archived:
            raise UsageError(f"{run.name} was pruned, so it has no cells to review. Name the job's latest run.")
        self._lock = threading.Lock()
        # By query: the corrections in force before and after each decision.
        self._history = defaultdict[int, list[tuple[list[Correction], list[Correction]]]](list)

    def page(self) -> bytes:
        with database_errors(), self._store.reading_cells(self.run.name) as (tx, run):
            self._page = page = ReviewPage(gather(tx, run, self._store.status(tx, run), self._where))
        return page.html()

    def cell(self, query_id: int) -> OpenCell:
        with database_errors(), self._store.database.reading() as tx:
            page, query, _ = self._find(tx, query_id)
            return page.open(finding_of(tx, self.run, query))

    def act(self, query_id: int, action: Action, seen: str | None, value: str, note: str) -> OpenCell:
        """`seen` is the run's value as the person saw it. A run at work may have changed it since."""

        def write(tx: Transaction) -> tuple[list[Correction], list[Correction]]:
            if self._find(tx, query_id)[2].value != seen:
                raise UsageError(self._words("review.changed"))
            before = in_force(tx, self.run, query_id)
            if action is Action.CLEAR:
                clear(tx, self.run, query_id)
            else:
                decide(tx, self.run, query_id, None if action is Action.ACCEPT else value, note)
            return before, in_force(tx, self.run, query_id)

        database = self._store.database
        with self._lock, database_errors():
            database.give_up_at = time.monotonic() + PATIENCE
            if action is Action.UNDO:
                database.write(lambda tx: self._undo(tx, query_id))
                self._history[query_id].pop()
            else:
                self._history[query_id].append(database.write(write))
        return self.cell(query_id)

    def _undo(self, tx: Transaction, query_id: int) -> None:
        """The earlier correction comes back as it was, with the value that was seen then."""
        self._find(tx, query_id)
        history, now = self._history[query_id], in_force(tx, self.run, query_id)
        if not history or [each.made_at for each in now] != [each.made_at for each in history[-1][1]]:
            raise UsageError(self._words("review.not_ours"))
        corrections.end(tx, [each.id for each in now])
        corrections.add(tx, history[-1][0])

    def _find(self, tx: Transaction, query_id: int) -> tuple[ReviewPage, StoredQuery, Cell]:
        if not (self._page and query_id in self._page and (cell := cells.by_id(tx, [query_id]).get(query_id))):
            raise UsageError(self._words("review.gone"))
        return self._page, findings.queries_by_id(tx, [query_id])[0], cell
