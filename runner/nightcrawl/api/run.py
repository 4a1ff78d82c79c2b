"""`run` and `resume`, in one line: read the job, check, begin the run, work on it, deliver it."""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from nightcrawl.api import deliver
from nightcrawl.api.account import service_for
from nightcrawl.api.history import check_history
from nightcrawl.api.store import Store, open_existing, open_store
from nightcrawl.errors import UsageError
from nightcrawl.job import Job, JobText, Rules, Search, load_job
from nightcrawl.money import format_money, to_units
from nightcrawl.output.changes.news import Diff
from nightcrawl.output.delivery import Delivered, output_paths
from nightcrawl.output.files import check_writable
from nightcrawl.output.hints import resume_line
from nightcrawl.output.notify import Notifier
from nightcrawl.output.printable import printable
from nightcrawl.output.status import Status
from nightcrawl.plan import needs_cap, start_warnings
from nightcrawl.providers import Hit
from nightcrawl.providers.search import check_search
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.interrupts import Interrupts
from nightcrawl.scheduler.policy.budget import SharedCap
from nightcrawl.scheduler.tick import Ending
from nightcrawl.scheduler.work import start
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.intake import Intake
from nightcrawl.scheduler.work.limits import Flags, deadline_of
from nightcrawl.scheduler.work.local_search import search_locally
from nightcrawl.scheduler.work.start import Begun, Decision, StartMode
from nightcrawl.scheduler.worker import OtherWork, Worker
from nightcrawl.settings import Settings, Where, load_settings
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.text.urls import load_suffix_list
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.errors import AwayError
from nightcrawl_db.queue import tallies
from nightcrawl_db.runs import Run


@dataclass
class RunObserver:
    """Whoever started the run. This one only logs; the command line's prints, asks and shows progress."""

    interrupts: Interrupts = field(default_factory=Interrupts)
    is_attended: bool = False  # a person can answer `agrees`

    def say(self, notice: str) -> None:
        logging.getLogger("nightcrawl").info(printable(hide_passwords(notice)))

    def warn(self, warning: str) -> None:
        logging.getLogger("nightcrawl").warning(printable(hide_passwords(warning)))

    def agrees(self, question: str) -> bool:
        return True

    def observing(self, store: Store, run: Run, mode: StartMode) -> AbstractContextManager[object]:
        """Holds from the first call until the outputs are written."""
        return nullcontext()


@dataclass(frozen=True)
class Ended:
    run: Run
    status: Status
    ending: Ending  # this process's own: others may still be working on the run
    delivered: Delivered = field(default_factory=Delivered)
    changes: Diff | None = None


class _DeclinedError(UsageError):
    """The user was asked and said no, so nobody needs a notification."""


def run_job(source: Path | JobText | Mapping[str, object], where: Where, flags: Flags, observer: RunObserver) -> Ended:
    name, begun = source.stem if isinstance(source, Path) else "A job", None
    try:
        settings = load_settings(where)
        job = load_job(source, settings.currency, check_search, allow_files=flags.allow_files)
        name = job.name
        settings.require(job.providers)
        for warning in job.warnings:
            observer.warn(warning)
        with open_store(settings) as store, store.machine.new_worker() as worker_id:
            begun, heartbeat, intake = _begin(store, where, job, flags, worker_id, observer)
            del job  # a large sheet is freed once it is stored
            return _work(store, where, flags, begun, heartbeat, intake, observer)
    except Exception as error:
        if not (begun or where.sandbox or flags.first or not flags.allow_files or isinstance(error, _DeclinedError)):
            deliver.tell_failure(where, name, error, observer.warn)
        raise


def resume_run(typed: str, where: Where, flags: Flags, observer: RunObserver, *, retry_failed: bool) -> Ended:
    with open_existing(where) as store, store.machine.new_worker() as worker_id:
        with store.reading(typed) as (tx, run):
            rules = RunConfig.of(run).rules
            used = [channel for channel in tallies.by_channel(tx, run.id) if channel.lane != Lane.CHAT or rules.answer]
            store.settings.require(frozenset(used))
            intake = None if run.intake_at is None else _intake(tx, _job_of(run, store.settings), run)
        _check_outputs(store, rules, run)
        _wait_no_longer_than(store, flags.deadline or rules.deadline, rules)
        heartbeat = Heartbeat(worker_id, run.id, store.machine, store.settings.rates())

        def take_up(tx: Transaction) -> Begun:
            begun = start.resume(tx, store.machine, run.id, flags, retry_failed=retry_failed)
            if begun.mode is not StartMode.NOTHING:
                heartbeat.announce(tx)
            return begun

        return _work(store, where, flags, store.database.write(take_up), heartbeat, intake, observer)


def _begin(
    store: Store, where: Where, job: Job, flags: Flags, worker_id: str, observer: RunObserver
) -> tuple[Begun, Heartbeat, Intake | None]:
    """All that is slow, or asks the user, comes before the write lock. Under it the decision is made again."""
    settings = store.settings
    with store.database.reading() as tx:
        check_history(tx, job, settings.currency, allow_files=flags.allow_files)
        expected = start.decide(tx, store.machine, job, flags)
    if expected.mode is StartMode.START or (expected.mode is StartMode.NOTHING and observer.is_attended):
        for warning in start_warnings(job, settings, flags):
            observer.warn(warning)
        _check_outputs(store, job.rules, None, job.name, trial=flags.first is not None)
        _pass_over(expected, store, where, observer)
        flags = replace(flags, new=flags.new or (expected.mode is StartMode.NOTHING and observer.is_attended))
    else:
        _check_outputs(store, job.rules, expected.run)
    goes_on = expected.run if expected.mode is not StartMode.START and not flags.new else None
    with store.database.reading() as tx:
        intake = _intake(tx, job, goes_on) if flags.first is None else Intake(tx, job, None)
    prices = settings.prices(job.rules.answer.model if job.rules.answer else None)
    must_be_capped = goes_on.needs_cap if goes_on else needs_cap(job, settings, flags)
    _wait_no_longer_than(store, flags.deadline or job.rules.deadline, job.rules)

    def begin(tx: Transaction) -> tuple[Begun, Heartbeat, Intake | None]:
        if not store.check_service(tx):
            runs.dedicate(tx, sandbox=settings.sandbox)
        check_history(tx, job, settings.currency, allow_files=flags.allow_files)
        begun = start.begin(tx, store.machine, intake, flags, settings.currency, prices, needs_cap=must_be_capped)
        heartbeat = Heartbeat(worker_id, begun.run.id, store.machine, settings.rates())
        if begun.mode is not StartMode.NOTHING:
            heartbeat.announce(tx)
        return begun, heartbeat, None if begun.run.intake_at is None else intake

    return store.database.write(begin)


def _work(
    store: Store,
    where: Where,
    flags: Flags,
    begun: Begun,
    heartbeat: Heartbeat,
    intake: Intake | None,
    observer: RunObserver,
) -> Ended:
    run, database = begun.run, store.database
    if begun.notice:
        observer.say(begun.notice)
    if begun.mode is StartMode.NOTHING:
        return _ended(store, run, Ending(run.reason, run.detail))
    notifier = Notifier.of(store.settings) if flags.allow_files and not run.trial else Notifier()
    for warning in notifier.check():
        observer.warn(warning)
    # Loaded at the first reply, it would stall the loop, and that shows as 429s a second later.
    load_suffix_list()
    with deliver.breakdown_told(notifier, where, run, observer.warn), observer.observing(store, run, begun.mode):
        with service_for(store.settings) as calling:
            other_work, caps = _other_work(store, run, intake), _shared_caps(calling, flags, run)
            worker = Worker(database, heartbeat, calling, observer.interrupts, observer.say, other_work, caps)
            ending, is_mine = asyncio.run(worker.work())
        ended = _ended(store, run, ending)
        if is_mine:
            with heartbeat.beating(database):
                delivered, news = deliver.deliver(database, notifier, where, ended.run, ended.status, observer.warn)
            ended = replace(ended, delivered=delivered, changes=news)
        has_delivered = is_mine and not (ended.delivered.failures and start.must_deliver_again(ended.run))
        database.write(partial(heartbeat.leave, has_delivered=has_delivered), through=AwayError)
    return ended


def _ended(store: Store, run: Run, ending: Ending) -> Ended:
    with store.database.reading() as tx:
        run = runs.get(tx, run.id)
        return Ended(run, store.status(tx, run), ending)


def _other_work(store: Store, run: Run, intake: Intake | None) -> OtherWork:
    """Most jobs search no library and ask no model, so those are imported when they are due."""
    database, answer = store.database, RunConfig.of(run).rules.answer

    def store_more() -> None:
        if intake:
            intake.store_more(database, run.id)

    def find(search: Search, row: int | None) -> list[Hit]:
        from nightcrawl.cells.library import search_run

        return search_run(database, run.id, search, row, lambda url: search.filter.passes(url, None, None))

    def converse(begin_more: bool) -> None:
        from nightcrawl.cells import loop

        if answer:
            loop.converse(database, run.id, answer, begin_more)

    return OtherWork(store_more, partial(search_locally, database, run.id, find), converse)


def _shared_caps(settings: Settings, flags: Flags, run: Run) -> tuple[SharedCap, ...]:
    caps = (flags.shared_cap,) if flags.shared_cap else ()
    if settings.daily_cost is None:
        return caps
    if run.currency != settings.currency:
        raise UsageError(
            f"NIGHTCRAWL_DAILY_COST is in {settings.currency}, but {run.name} is priced in {run.currency}."
        )
    amount = format_money(settings.daily_cost, settings.currency)
    message = f"All runs together have reached NIGHTCRAWL_DAILY_COST, {amount}. Raise it, or go on after 00:00 UTC."
    return (*caps, SharedCap(None, to_units(settings.daily_cost), message))


def _intake(tx: Transaction, job: Job, run: Run | None) -> Intake:
    """For the run that goes on or, without one, for the job's next."""
    if run and run.intake_at is None:
        return Intake(tx, job, None)
    return Intake(tx, job, runs.latest_non_trial(tx, job.name, before=run.number if run else None))


def _job_of(run: Run, settings: Settings) -> Job:
    job = load_job(Path(run.path), settings.currency, check_search) if Path(run.path).is_file() else None
    if job is None or job.fingerprint != run.fingerprint:
        raise UsageError(
            f"{run.name} stopped before all of its queries and URLs were stored, and its job file is gone or has "
            "changed. Give `run` the same job again, and it goes on."
        )
    return job


def _wait_no_longer_than(store: Store, deadline: str | None, rules: Rules) -> None:
    now = datetime.now(UTC)
    # A deadline that is past is no fault here: a run that goes on may have been given another.
    with suppress(UsageError):
        if instant := deadline_of(deadline, rules, now):
            store.database.give_up_at = time.monotonic() + (instant - now).total_seconds()


def _pass_over(decision: Decision, store: Store, where: Where, observer: RunObserver) -> None:
    if decision.run and decision.why_not:
        with store.database.reading() as tx:
            command = resume_line(where, decision.run, store.status(tx, decision.run))
        observer.say(f"{decision.run.name} is not continued because {decision.why_not}. To finish it:\n  {command}")
        if not observer.agrees("Start a new run, and pay for its work again?"):
            raise _DeclinedError("No run was started.")


def _check_outputs(store: Store, rules: Rules, run: Run | None, job: str = "", *, trial: bool = False) -> None:
    """Before any money is spent. Without a `run`, for the job's next."""
    if run:
        job, number, started, trial = run.job, run.number, run.started_at, run.trial
    else:
        with store.database.reading() as tx:
            number, started = runs.next_number(tx, job), tx.now
    began = datetime.fromtimestamp(started, UTC)
    for path in output_paths(rules, job, number, began, sandbox=store.settings.sandbox, trial=trial):
        check_writable(path)
