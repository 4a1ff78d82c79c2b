"""Moves a run's cells on. It makes no call, so a crash here costs nothing, and any process may take any step."""

from collections.abc import Callable
from functools import cached_property

from nightcrawl.cells.gather import gather
from nightcrawl.cells.model.identity import Model, identify
from nightcrawl.cells.row_pages import Sheet
from nightcrawl.job.stored import rules_of
from nightcrawl.settings import Settings
from nightcrawl_db import runs
from nightcrawl_db.content import cells
from nightcrawl_db.engine.database import Database
from nightcrawl_db.runs import Run

_AT_A_TIME = 64


class Filler:
    def __init__(self, database: Database, run: Run, settings: Settings) -> None:
        self._database, self._run, self._settings = database, run, settings
        self._sheet = Sheet(database, run)

    def gather_pages(self) -> None:
        with self._database.reading() as tx:
            due = cells.due_for_pages(tx, self._run.id, _AT_A_TIME)
        gather(self._database, self._sheet, due)

    def ask_model(self, *, begin_more: bool) -> None:
        # Most jobs ask no model.
        from nightcrawl.cells.answers.loop import converse

        with self._database.reading() as tx:
            rules = rules_of(runs.get(tx, self._run.id)).answer  # another process may have edited them
        if rules:
            converse(self._database, self._sheet, Model(rules, *self._identity), begin_more=begin_more)

    @cached_property
    def _identity(self) -> tuple[str, str | None]:
        return identify(self._settings, rules_of(self._run).answer)

    def fill_the_rest(self, is_hurried: Callable[[], bool] = lambda: False, *, waiting_too: bool = True) -> None:
        """Of a run that has stopped: give every cell what it can have without a call."""
        with self._database.reading() as tx:
            rest = cells.lacking_pages(tx, self._run.id, waiting_too=waiting_too)
        for start in range(0, len(rest), _AT_A_TIME):
            if not is_hurried():
                gather(self._database, self._sheet, rest[start : start + _AT_A_TIME], is_last=True)
