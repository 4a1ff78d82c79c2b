"""`run` and `resume`, from the settings to the notification."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from nightcrawl.api.account import service_for
from nightcrawl.api.store import Store, open_existing, open_store
from nightcrawl.errors import NightcrawlError, UsageError
from nightcrawl.evidence.urls import load_suffix_list
from nightcrawl.job import Job, Rules, load_job
from nightcrawl.output.changes.diff import Changes, count_changes
from nightcrawl.output.delivery import Delivered, output_paths, write_outputs
from nightcrawl.output.files import check_writable
from nightcrawl.output.hints import command_line, resume_line
from nightcrawl.output.notify import messages
from nightcrawl.output.printable import printable
from nightcrawl.output.status import Status
from nightcrawl.plan import make_plan
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.interrupts import Interrupts
from nightcrawl.scheduler.tick import Ending
from nightcrawl.scheduler.work import start
from nightcrawl.scheduler.work.follow_up import RunConfig
from nightcrawl.scheduler.work.start import Decision, Flags, StartMode
from nightcrawl.scheduler.worker import Worker
from nightcrawl.settings import Where, load_settings, read_variables
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.errors import AwayError, StoreError
from nightcrawl_db.queue.workers import HEARTBEAT
from nightcrawl_db.runs import Run

_SLOW_TO_STORE = 50_000


@dataclass
class RunObserver:
    """Whoever started the run. This one only logs; the command line's prints, asks and shows progress."""

    interrupts: Interrupts = field(default_factory=Interrupts)

    def say(self, notice: str) -> None:
        logging.getLogger("nightcrawl").info(printable(notice))

    def warn(self, warning: str) -> None:
        logging.getLogger("nightcrawl").warning(printable(warning))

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
    changes: Changes | None = None


class _DeclinedError(UsageError):
    """The user was asked and said no, so nobody needs a notification."""


def run_job(path: Path, where: Where, flags: Flags, observer: RunObserver) -> Ended:
    name, run = path.stem, None
    try:
        settings = load_settings(where)
        job = load_job(path, settings.currency)
        name = job.name
        settings.require_key()
        for warning in filter(None, (*job.warnings, settings.price_warning)):
            observer.warn(warning)
        with open_store(settings) as store, store.machine.new_worker() as worker_id:
            run, mode = _begin(store, where, job, flags, worker_id, observer)
            del job  # a large sheet is in the database now
            return _work(store, where, run, mode, worker_id, observer)
    except Exception as error:
        if not (run or where.sandbox or flags.first or isinstance(error, _DeclinedError)):
            for warning in messages.notify_failure(_notify_urls(where), name, _cause(error)):
                observer.warn(warning)
        raise


def resume_run(typed: str, where: Where, flags: Flags, observer: RunObserver, *, retry_failed: bool) -> Ended:
    with open_existing(where) as store, store.machine.new_worker() as worker_id:
        with store.reading(typed) as (tx, found):
            store.settings.require_key()
        _check_outputs(store, RunConfig.of(found).rules, found)

        def take_up(tx: Transaction) -> tuple[Run, StartMode | None, int]:
            run = runs.get(tx, found.id)
            retried = start.retry_failed(tx, run) if retry_failed else 0
            is_staffed = bool(store.machine.alive(tx, run.id))
            if run.state is RunState.FINISHED and (run.delivered or is_staffed) and not retried:
                return run, None, 0
            mode = StartMode.JOIN if is_staffed and run.state is RunState.RUNNING else StartMode.CONTINUE
            run = start.take_up(tx, start.for_resuming(tx, run, flags), mode)
            _heartbeat(store, run, worker_id).announce(tx, RunConfig.of(run).rules.fetch)
            return run, mode, retried

        run, mode, retried = store.database.write(take_up)
        if retry_failed:
            observer.say(f"Work that had run out of retries and gets a fresh first try: {retried:,}.")
        if mode:
            return _work(store, where, run, mode, worker_id, observer)
        observer.say(f"{run.name} is already finished, so there is nothing to resume.")
        with store.database.reading() as tx:
            return Ended(run, store.status(tx, run), Ending(None))


def _begin(
    store: Store, where: Where, job: Job, flags: Flags, worker_id: str, observer: RunObserver
) -> tuple[Run, StartMode]:
    settings, plan = store.settings, cache(lambda: make_plan(job, store.settings, flags))
    prices = settings.prices(job.rules.answer.model if job.rules.answer else None)
    # All that is slow, or asks the user, comes before the write lock. Under it the decision is made again.
    with store.database.reading() as tx:
        expected = start.decide(tx, store.machine, job, flags)
    if expected.mode is StartMode.START or expected.run is None:
        for warning in plan().warnings:
            observer.warn(warning)
        _check_outputs(store, job.rules, None, job.name, trial=flags.first is not None)
        _pass_over(expected, store, where, observer)
        if (size := plan().queries + plan().direct_urls) >= _SLOW_TO_STORE:
            observer.say(f"Storing {size:,} queries and URLs. The first call follows when that is done.")
    else:
        _check_outputs(store, job.rules, expected.run)
    if expected.run and job.name == job.path.stem and expected.run.path != str(job.path):
        observer.warn(
            f"{job.name} was last run from {expected.run.path}. If that is another job, give this one a `name`."
        )

    def begin(tx: Transaction) -> tuple[Run, StartMode]:
        if not store.check_service(tx):
            runs.dedicate(tx, sandbox=settings.sandbox)
        decision = start.decide(tx, store.machine, job, flags)
        if decision.mode is StartMode.START or decision.run is None:
            run = start.start(tx, job, flags, settings.currency, prices, needs_cap=plan().needs_cap)
        else:
            run = start.take_up(tx, decision.run, decision.mode)
        _heartbeat(store, run, worker_id).announce(tx, job.rules.fetch)
        return run, decision.mode

    return store.database.write(begin)


def _pass_over(decision: Decision, store: Store, where: Where, observer: RunObserver) -> None:
    if decision.run and decision.why_not:
        with store.database.reading() as tx:
            command = resume_line(where, decision.run, store.status(tx, decision.run))
        passed_over = f"{decision.run.name} is unfinished, and is not continued because {decision.why_not}."
        observer.say(f"{passed_over} To finish it:\n  {command}")
        if not observer.agrees("Start a new run, and pay for its work afresh?"):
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


def _heartbeat(store: Store, run: Run, worker_id: str) -> Heartbeat:
    return Heartbeat(worker_id, run.id, store.machine, store.settings.search_qps, store.settings.fetch_qps)


def _work(store: Store, where: Where, run: Run, mode: StartMode, worker_id: str, observer: RunObserver) -> Ended:
    heartbeat, rules = _heartbeat(store, run, worker_id), RunConfig.of(run).rules
    urls = "" if store.settings.sandbox or run.trial else store.settings.notify
    for warning in messages.check_urls(urls):
        observer.warn(warning)
    # Loaded at the first reply, it would stall the loop, and that shows as 429s a second later.
    load_suffix_list()
    with _breakdown_told(urls, where, run, observer), observer.observing(store, run, mode):
        with service_for(store.settings) as calling:
            converse = _converser(store, run, rules)
            worker = Worker(store.database, heartbeat, calling, observer.interrupts, observer.say, converse)
            ending, is_mine = asyncio.run(worker.work())
        with store.database.reading() as tx:
            run = runs.get(tx, run.id)
            ended = Ended(run, store.status(tx, run), ending)
        if is_mine:
            with _heart_beating(store, heartbeat, rules):
                ended = _deliver(store, urls, where, ended, observer)
        store.database.write(partial(heartbeat.leave, has_delivered=is_mine), through=AwayError)
    return ended


def _converser(store: Store, run: Run, rules: Rules) -> Callable[[bool], None] | None:
    if rules.answer is None:
        return None
    from nightcrawl.answers.loop import converse

    return partial(converse, store.database, run.id, rules.answer)


def _deliver(store: Store, urls: str, where: Where, ended: Ended, observer: RunObserver) -> Ended:
    run, status = ended.run, ended.status
    delivered = write_outputs(store.database, run, status)
    with store.database.reading() as tx:
        changes = None if run.trial else count_changes(tx, run)
    for warning in messages.notify_ending(urls, status, changes, delivered, resume_line(where, run, status)):
        observer.warn(warning)
    return replace(ended, delivered=delivered, changes=changes)


@contextmanager
def _heart_beating(store: Store, heartbeat: Heartbeat, rules: Rules) -> Iterator[None]:
    """Large outputs take minutes, and another process would take them for abandoned."""
    is_over = threading.Event()

    def beat() -> None:
        while not is_over.wait(HEARTBEAT):
            with suppress(StoreError), store.database.writing() as tx:
                heartbeat.announce(tx, rules.fetch)

    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield
    finally:
        is_over.set()
        heart.join()


@contextmanager
def _breakdown_told(urls: str, where: Where, run: Run, observer: RunObserver) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        for warning in messages.notify_breakdown(
            urls, run.name, _cause(error), command_line(where, "resume", run.name)
        ):
            observer.warn(warning)
        raise


def _notify_urls(where: Where) -> str:
    """The settings themselves may be what is wrong, so only the one that is needed is read."""
    try:
        variables = read_variables(where.env_file)
    except NightcrawlError:
        variables = read_variables(None)
    return variables.get("NIGHTCRAWL_NOTIFY", "")


def _cause(error: Exception) -> str:
    """Only our own messages are known to hold no secret."""
    is_ours = isinstance(error, NightcrawlError | StoreError)
    return str(error) if is_ours else f"Nightcrawl failed with {type(error).__name__}."
