"""How a run's end reaches its user: the outputs and the message."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from nightcrawl.api.store import Store
from nightcrawl.errors import NightcrawlError
from nightcrawl.output.delivery import Delivered, write_outputs
from nightcrawl.output.hints import command_line, resume_line
from nightcrawl.output.status import Status
from nightcrawl.settings import Settings, Where, read_variables
from nightcrawl.text.passwords import hide_passwords
from nightcrawl_db import runs
from nightcrawl_db.engine import disk
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.errors import AwayError, StoreError
from nightcrawl_db.runs import Run

# The code for messages and for comparing runs is slow to load, and many runs need neither.
if TYPE_CHECKING:
    from nightcrawl.output.notify import Notifier
    from nightcrawl.watch.news import Diff

Warn = Callable[[str], None]


def checked_notifier(settings: Settings, warn: Warn) -> "Notifier | None":
    if not settings.notify.strip():
        return None
    from nightcrawl.output.notify import Notifier

    notifier = Notifier.of(settings)
    for warning in notifier.check():
        warn(warning)
    return notifier


def deliver(
    store: Store, notifier: "Notifier | None", where: Where, run: Run, status: Status, warn: Warn
) -> tuple[Delivered, "Diff | None"]:
    database = store.database
    with database.reading() as tx:
        before = runs.last_told(tx, run.job, before=run.number)
    store.fill(before)
    if status.state is RunState.FINISHED:
        database.write(partial(_record, run=run, under_mark=status.under_min_coverage), through=AwayError)
    delivered = write_outputs(database, run, status, where)
    news, is_told, is_partly_told = None, True, run.partly_told
    if notifier or run.number > 1:
        from nightcrawl.watch.diff import first_news, read_news

        with database.reading() as tx:
            news = read_news(tx, run)
            to_tell = news or first_news(tx, run)
    if notifier:
        sent = notifier.ending(run, status, to_tell, delivered, resume_line(where, run, status))
        for warning in sent.warnings:
            warn(warning)
        is_told = not (sent.warnings and to_tell.counts.has_news)
        is_partly_told |= sent.services > 0
    database.write(partial(_record, run=run, told=is_told, partly_told=is_partly_told), through=AwayError)
    if database.file:
        disk.keep_reserve(database.file)
    return delivered, news


def _record(tx: Transaction, run: Run, **facts: bool) -> None:
    """Unless the run has been resumed meanwhile, and so may have more to deliver."""
    if runs.get(tx, run.id).state is not RunState.RUNNING:
        runs.change(tx, run.id, **facts)


@contextmanager
def breakdown_told(notifier: "Notifier | None", where: Where, run: Run, warn: Warn) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if notifier:
            for warning in notifier.breakdown(run.name, _cause(error), command_line(where, "resume", run.name)):
                warn(warning)
        raise


def tell_failure(where: Where, job: str, error: Exception, warn: Warn) -> None:
    """Of a job that could not start. The settings themselves may be what is wrong, so few of them are read."""
    from nightcrawl.output.notify import Notifier

    try:
        variables = read_variables(where.env_file)
    except NightcrawlError:
        variables = read_variables(None)
    for warning in Notifier.of_variables(variables).failure(job, _cause(error)):
        warn(warning)


def _cause(error: Exception) -> str:
    """Only our own messages are known to hold no key."""
    is_ours = isinstance(error, NightcrawlError | StoreError)
    return hide_passwords(str(error)) if is_ours else f"Nightcrawl failed with {type(error).__name__}."
