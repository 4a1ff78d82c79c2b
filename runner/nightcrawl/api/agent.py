"""What an agent may do: run jobs that name no file, under one cap that none of them can raise."""

import hashlib
import json
import threading
import uuid
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from decimal import Decimal

from nightcrawl.api.observer import RunObserver
from nightcrawl.api.planning import plan_job
from nightcrawl.api.run import run_job
from nightcrawl.api.store import Store, open_store
from nightcrawl.catalog import DEFAULT_MODEL
from nightcrawl.errors import UsageError
from nightcrawl.job import load_job
from nightcrawl.money import format_money, to_units
from nightcrawl.plan import Plan
from nightcrawl.scheduler.policy.budget import SharedCap
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.scheduler.work.start import StartMode
from nightcrawl.settings import Where, load_settings
from nightcrawl_db.enums import RunState
from nightcrawl_db.runs import Run

_MOST_RUNS_AT_ONCE = 8
_SECONDS_FOR_REPLIES = 10.0


@dataclass
class AgentRun(RunObserver):
    """A run on a thread of its own. A job with a fault fails both futures."""

    name: Future[str] = field(default_factory=Future)
    end: Future[None] = field(default_factory=Future)

    def observing(self, store: Store, run: Run, mode: StartMode) -> AbstractContextManager[object]:
        self.name.set_result(run.name)
        return nullcontext()


class AgentSession:
    """One life of a server. Safe to share between threads."""

    def __init__(self, where: Where, max_cost: tuple[Decimal, str | None], models: Collection[str] = ()) -> None:
        amount, currency = max_cost
        self.where, self._models = where, {DEFAULT_MODEL, *models}
        # A fault in the settings or the database is for the user, who reads the server's log.
        with self.opened() as store:
            priced_in = store.settings.currency
        if currency not in (None, priced_in):
            raise UsageError(f"--max-cost is in {currency}, but costs are counted in {priced_in}. Use {priced_in}.")
        self.cap = format_money(amount, priced_in)
        spent = f"The MCP server's cap of {self.cap} is used up. The user can start it again, or raise its --max-cost."
        cap = SharedCap(f"mcp {uuid.uuid4().hex}", to_units(amount), spent)
        self._flags = Flags(shared_cap=cap, allow_files=False)
        self._runs: dict[str, AgentRun] = {}
        self._lock = threading.Lock()

    @contextmanager
    def opened(self) -> Iterator[Store]:
        """With new connections each time, so that one which was dropped while idle does no harm."""
        with open_store(load_settings(self.where)) as store:
            yield replace(store, allow_files=False)

    def plan(self, job: Mapping[str, object]) -> Plan:
        self._check_model(_named(job))
        return plan_job(_named(job), self.where, allow_files=False).plan

    def start(self, job: Mapping[str, object]) -> AgentRun:
        """A job that is still running here is not started again."""
        digest = _digest(job)
        if (earlier := self._runs.get(digest)) and self._is_ending(earlier):
            wait([earlier.end])
        with self._lock:
            self._runs = {key: run for key, run in self._runs.items() if not run.end.done()}
            if digest not in self._runs:
                if len(self._runs) >= _MOST_RUNS_AT_ONCE:
                    raise UsageError(f"{len(self._runs)} runs are in progress. Wait for one to end, or stop one.")
                self._runs[digest] = run = AgentRun()
                threading.Thread(target=self._work, args=(_named(job), run), name="nightcrawl", daemon=True).start()
            return self._runs[digest]

    def close(self) -> None:
        """Stop every run, as Ctrl-C does, and then as a second Ctrl-C does."""
        with self._lock:
            runs = list(self._runs.values())
        for _ in range(2):
            for run in runs:
                run.interrupts.add()
            wait([run.end for run in runs], _SECONDS_FOR_REPLIES)

    def _is_ending(self, run: AgentRun) -> bool:
        """Its status says that it is over, while its thread still fills its cells."""
        if run.end.done() or not run.name.done():
            return False
        with self.opened() as store, store.reading(run.name.result()) as (_, stored):
            return stored.state is not RunState.RUNNING

    def _check_model(self, job: Mapping[str, object]) -> None:
        """Prices that the user has set are booked for any model, so a dearer one would spend more than the cap says."""
        settings = load_settings(self.where)
        if settings.sandbox or not settings.has_own_model_prices:
            return
        answer = load_job(job, settings.currency, allow_files=False).rules.answer
        if answer and answer.model not in self._models:
            raise UsageError(
                f"The price of the model {answer.model} is not known. Set answer.model to "
                f"{' or '.join(sorted(self._models))}, or ask the user to start the server with --model {answer.model}."
            )

    def _work(self, job: Mapping[str, object], run: AgentRun) -> None:
        try:
            self._check_model(job)
            ended = run_job(job, self.where, self._flags, run)
        except BaseException as error:
            run.end.set_exception(error)
            if run.name.done():
                run.warn(f"{run.name.result()} broke off: {type(error).__name__}. Run its job again to continue it.")
            else:
                run.name.set_exception(error)
        else:
            run.end.set_result(None)
            if not run.name.done():
                run.name.set_result(ended.run.name)


def _named(job: Mapping[str, object]) -> Mapping[str, object]:
    """A job without a name gets one of its own, which is the same when it is sent again."""
    return job if "name" in job else {**job, "name": f"agent-{_digest(job)[:8]}"}


def _digest(job: Mapping[str, object]) -> str:
    return hashlib.sha256(json.dumps(job, sort_keys=True).encode()).hexdigest()
