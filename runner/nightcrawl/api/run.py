"""`run` and `resume`, up to the moment when there is a run to work on."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from nightcrawl.api import deliver
from nightcrawl.api.history import check_history
from nightcrawl.api.observer import RunObserver
from nightcrawl.api.store import Store, open_existing, open_store
from nightcrawl.api.work import Ended, work_on
from nightcrawl.errors import UsageError
from nightcrawl.job import Job, JobText, Rules, load_job
from nightcrawl.job.rules import is_folder
from nightcrawl.job.stored import rules_of
from nightcrawl.output.delivery import output_paths
from nightcrawl.output.files import check_writable
from nightcrawl.output.hints import resume_line
from nightcrawl.plan import needs_cap, start_warnings
from nightcrawl.providers.direct.browser.program import require_browser
from nightcrawl.providers.search import check_search
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.work import start
from nightcrawl.scheduler.work.intake import Intake
from nightcrawl.scheduler.work.limits import Flags, deadline_of
from nightcrawl.scheduler.work.same_work import same_work
from nightcrawl.scheduler.work.start import Begun, Decision, StartMode
from nightcrawl.settings import Where, load_settings
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue import tallies
from nightcrawl_db.runs import Run


class _DeclinedError(UsageError):
    """The user was asked and said no, so nobody needs a notification."""


def run_job(source: Path | JobText | Mapping[str, object], where: Where, flags: Flags, observer: RunObserver) -> Ended:
    name, begun = source.stem if isinstance(source, Path) else "A job", None
    try:
        settings = load_settings(where)
        job = load_job(source, settings.currency, check_search, allow_files=flags.allow_files)
        name, job = job.name, job.trial(flags.first) if flags.first else job
        settings.require(job.providers)
        require_browser(job.rules.fetch, settings)
        for warning in job.warnings:
            observer.warn(warning)
        with open_store(settings) as store, store.machine.new_worker() as worker_id:
            while begun is None:
                begun, intake = _begin(store, where, job, flags, worker_id, observer)
            del job  # a large sheet is freed once it is stored
            return work_on(store, where, flags, begun, worker_id, intake, observer)
    except Exception as error:
        if not (begun or where.sandbox or flags.first or not flags.allow_files or isinstance(error, _DeclinedError)):
            deliver.tell_failure(where, name, error, observer.warn)
        raise


def resume_run(typed: str, where: Where, flags: Flags, observer: RunObserver, *, retry_failed: bool) -> Ended:
    with open_existing(where) as store, store.machine.new_worker() as worker_id:
        with store.reading(typed) as (tx, run):
            rules = rules_of(run)
            used = [channel for channel in tallies.by_channel(tx, run.id) if channel.lane != Lane.CHAT or rules.answer]
            store.settings.require(frozenset(used))
            require_browser(rules.fetch, store.settings)
            intake = None if run.intake_at is None else _intake(tx, _job_of(tx, run, store), run)
        _check_outputs(store, run)
        _wait_no_longer_than(store, flags, rules)

        def take_up(tx: Transaction) -> Begun:
            begun = start.resume(tx, store.machine, run.id, flags, retry_failed=retry_failed)
            _announce(tx, store, begun, worker_id)
            return begun

        return work_on(store, where, flags, store.database.write(take_up), worker_id, intake, observer)


def _begin(
    store: Store, where: Where, job: Job, flags: Flags, worker_id: str, observer: RunObserver
) -> tuple[Begun | None, Intake | None]:
    """All that is slow, or asks the user, comes before the write lock. None if another process was first."""
    settings = store.settings
    with store.database.reading() as tx:
        check_history(tx, job, settings.currency, allow_files=flags.allow_files)
        decision = start.decide(tx, store.machine, job, flags)
        if decision.mode is StartMode.NOTHING and observer.is_attended:
            decision = replace(decision, mode=StartMode.START)
        run, number, now = decision.run_to_take_up, runs.next_number(tx, job.name), tx.now
        intake = Intake(tx, job, None) if flags.first else _intake(tx, job, run)
    if run is None:
        for warning in start_warnings(job, settings, flags):
            observer.warn(warning)
        prices = settings.prices(job.rules.answer.model if job.rules.answer else None)
        run = start.new_run(job, flags, settings.currency, prices, needs_cap=needs_cap(job, settings))
        _check_outputs(store, replace(run, number=number, started_at=now))
        _pass_over(decision, store, where, observer)
    else:
        _check_outputs(store, run)
    _wait_no_longer_than(store, flags, job.rules)

    def begin(tx: Transaction, run: Run) -> Begun | None:
        if not store.check_service(tx):
            runs.dedicate(tx, sandbox=settings.sandbox)
        if begun := start.begin(tx, store.machine, decision, run, intake, flags):
            _announce(tx, store, begun, worker_id)
        return begun

    begun = store.database.write(partial(begin, run=run))
    return begun, intake if begun and begun.run.intake_at is not None else None


def _announce(tx: Transaction, store: Store, begun: Begun, worker_id: str) -> None:
    """In the transaction that takes the run up, so that no other process finds it without a worker."""
    if begun.mode is not StartMode.NOTHING:
        Heartbeat(worker_id, begun.run.id, store.machine, store.settings.rates()).announce(tx)


def _intake(tx: Transaction, job: Job, run: Run | None) -> Intake:
    """For the run that goes on or, without one, for the job's next."""
    if run and run.intake_at is None:
        return Intake(tx, job, None)
    return Intake(tx, job, runs.latest_non_trial(tx, job.name, before=run.number if run else None))


def _job_of(tx: Transaction, run: Run, store: Store) -> Job:
    job = load_job(Path(run.path), store.settings.currency, check_search) if Path(run.path).is_file() else None
    same = job and same_work(tx, job, run)
    if not (job and same) or same.changed_rows:
        raise UsageError(
            f"{run.name} stopped before all of its queries and URLs were stored, and its job file is gone or has "
            "changed. Give `run` the same job again, and it goes on."
        )
    return job


def _wait_no_longer_than(store: Store, flags: Flags, rules: Rules) -> None:
    now = datetime.now(UTC)
    # A deadline that is past is no fault here: a run that goes on may have been given another.
    with suppress(UsageError):
        if instant := deadline_of(flags.deadline or rules.deadline, rules, now):
            store.database.give_up_at = time.monotonic() + (instant - now).total_seconds()


def _pass_over(decision: Decision, store: Store, where: Where, observer: RunObserver) -> None:
    if decision.run and decision.why_not:
        with store.database.reading() as tx:
            command = resume_line(where, decision.run, store.status(tx, decision.run))
        observer.say(f"{decision.run.name} is not continued because {decision.why_not}. To finish it:\n  {command}")
        if not observer.agrees("Start a new run, and pay for its work again?"):
            raise _DeclinedError("No run was started.")


def _check_outputs(store: Store, run: Run) -> None:
    """Before any money is spent."""
    for output, path in zip(rules_of(run).outputs, output_paths(run, sandbox=store.settings.sandbox), strict=True):
        check_writable(path / "page.md" if is_folder(path, output.table) else path)
