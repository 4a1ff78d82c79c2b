"""Whether `run` joins a run, continues one or starts anew, and the limits that then hold."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from enum import Enum, auto
from itertools import islice
from math import inf

from nightcrawl.errors import UsageError
from nightcrawl.job import Job, Rules, deadline_instant
from nightcrawl.money import Prices, to_units
from nightcrawl.scheduler.policy.budget import RunBudget
from nightcrawl.scheduler.work.follow_up import RunConfig, RunWork
from nightcrawl.scheduler.work.intake import take_in
from nightcrawl.text import storable
from nightcrawl_db import runs
from nightcrawl_db.content import conversations
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState, Stop
from nightcrawl_db.queue import tallies
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.runs import Run

NEEDS_CAP = (
    "At worst this job costs more than 100,000 fetches, so it needs a cap. Set budget.cost or budget.calls in the "
    "job, or give --max-cost; `nightcrawl plan` shows the price."
)
_STILL_WARM = 12 * 3600


@dataclass(frozen=True)
class Flags:
    """What was asked for beside the job."""

    deadline: str | None = None
    max_cost: tuple[Decimal, str | None] | None = None  # and the currency, if one was typed
    max_calls: int | None = None
    first: int | None = None
    new: bool = False


class StartMode(Enum):
    START = auto()
    JOIN = auto()
    CONTINUE = auto()


@dataclass(frozen=True)
class Decision:
    mode: StartMode
    run: Run | None  # to join or continue, with the limits that will hold; else the job's latest
    why_not: str | None = None  # why an unfinished run is passed over


def decide(tx: Transaction, machine: Machine, job: Job, flags: Flags) -> Decision:
    latest = runs.latest_non_trial(tx, job.name)
    if latest is None or flags.first:
        return Decision(StartMode.START, None)
    is_staffed = bool(machine.alive(tx, latest.id))
    is_finished = latest.state is RunState.FINISHED
    # A finished run whose process was killed before it had written its outputs still has that to do.
    if is_finished and (latest.delivered or is_staffed):
        return Decision(StartMode.START, latest)

    def anew(why_not: str) -> Decision:
        return Decision(StartMode.START, latest, None if is_finished else why_not)

    if flags.new:
        return anew("--new was given")
    if latest.fingerprint != job.fingerprint:
        return anew("the job's work has changed")
    if is_staffed and latest.state is RunState.RUNNING:
        return Decision(StartMode.JOIN, _edited(tx, latest, job, flags))
    if tx.now - latest.active_at > _STILL_WARM:
        return anew("it was last active over 12 hours ago")
    run = _edited(tx, latest, job, flags)
    if not is_finished and tx.now >= (run.deadline_at or inf):
        return anew("its deadline has passed")
    is_raised = _above(run.cap_cost, latest.cap_cost) or _above(run.cap_calls, latest.cap_calls)
    budget = RunBudget(run, RunConfig.of(run).prices, tallies.read(tx, run.id))
    if (latest.reason is Stop.BUDGET and not is_raised) or budget.is_spent(0):
        return anew("its cap is spent")
    return Decision(StartMode.CONTINUE, run)


def start(tx: Transaction, job: Job, flags: Flags, currency: str, prices: Prices, *, needs_cap: bool) -> Run:
    layout = json.dumps({"columns": job.columns, "templates": job.templates}, ensure_ascii=False)
    run = Run(
        id=runs.new_id(tx),
        job=job.name,
        number=runs.next_number(tx, job.name),
        path=storable(str(job.path)),
        fingerprint=job.fingerprint,
        trial=flags.first is not None,
        needs_cap=needs_cap,
        rules=job.rules.model_dump_json(),
        layout=layout,
        currency=currency,
        prices=prices.to_json(),
        started_at=tx.now,
        active_at=tx.now,
        cap_cost=_units(job.rules.budget.cost),
        cap_calls=job.rules.budget.calls,
        cap_retries=job.rules.budget.retries,
    )
    run = _with_deadline(_with_flag_caps(run, flags), flags.deadline or job.rules.deadline, job.rules, tx.now)
    _require_cap(run)
    previous = None if run.trial else runs.latest_non_trial(tx, job.name)
    runs.add(tx, run)
    tallies.start(tx, run.id)
    take_in(tx, run, islice(job.expand(datetime.fromtimestamp(tx.now, UTC)), flags.first), previous)
    return runs.get(tx, run.id)


def for_resuming(tx: Transaction, run: Run, flags: Flags) -> Run:
    """The run with the limits that `resume` gives it."""
    rules = RunConfig.of(run).rules
    if run.pruned and rules.answer:
        raise UsageError(f"{run.name} cannot go on, since prune has freed its conversations. Start a new run.")
    run = _with_flag_caps(run, flags)
    if flags.deadline or tx.now >= (run.deadline_at or inf):
        return _with_deadline(run, flags.deadline or rules.deadline, rules, tx.now)
    return run


def take_up(tx: Transaction, run: Run, mode: StartMode) -> Run:
    """Store the limits of a run that is joined or continued."""
    _require_cap(run)
    kept = ("path", "rules", "deadline_rule", "deadline_at", "cap_cost", "cap_calls", "cap_retries")
    runs.change(tx, run.id, **{name: getattr(run, name) for name in kept})
    if mode is StartMode.CONTINUE:
        runs.reopen(tx, run.id)
    return runs.get(tx, run.id)


def retry_failed(tx: Transaction, run: Run) -> int:
    """Give the run's exhausted work a fresh first try, and count it."""
    count = 0
    while True:
        work = RunWork(tx, run)
        exhausted = work.store.exhausted()
        if not exhausted:
            return count
        for task in exhausted:
            work.store.reopen(task)
        conversations.reopen(tx, run.id, [task.id for task in exhausted])
        work.close()
        count += len(exhausted)


def _edited(tx: Transaction, run: Run, job: Job, flags: Flags) -> Run:
    """Apply the job's edits and the flags. A limit that an earlier flag set stays until it has stopped the run."""
    before, rules = RunConfig.of(run).rules, job.rules
    old, new, was_spent = before.budget, rules.budget, run.reason is Stop.BUDGET
    edited = replace(run, path=storable(str(job.path)), rules=rules.model_dump_json(), cap_retries=new.retries)
    if new.cost != old.cost or was_spent:
        _require_currency(run, new.currency)
        edited = replace(edited, cap_cost=_units(new.cost))
    if new.calls != old.calls or was_spent:
        edited = replace(edited, cap_calls=new.calls)
    edited = _with_flag_caps(edited, flags)

    follows_job = rules.deadline != before.deadline or tx.now >= (run.deadline_at or inf)
    rule = flags.deadline or (rules.deadline if follows_job else run.deadline_rule)
    if rule != run.deadline_rule or rules.timezone != before.timezone:
        return _with_deadline(edited, rule, rules, tx.now)
    return edited


def _with_flag_caps(run: Run, flags: Flags) -> Run:
    if flags.max_cost is not None:
        amount, currency = flags.max_cost
        _require_currency(run, currency)
        run = replace(run, cap_cost=to_units(amount))
    return run if flags.max_calls is None else replace(run, cap_calls=flags.max_calls)


def _with_deadline(run: Run, rule: str | None, rules: Rules, now: float) -> Run:
    instant = deadline_of(rule, rules, datetime.fromtimestamp(now, UTC))
    return replace(run, deadline_rule=rule, deadline_at=instant.timestamp() if instant else None)


def deadline_of(rule: str | None, rules: Rules, now: datetime) -> datetime | None:
    try:
        return deadline_instant(rule, now, rules.zone) if rule else None
    except ValueError as error:
        raise UsageError(f"deadline or --deadline: {error}") from None


def _require_currency(run: Run, currency: str | None) -> None:
    if currency not in (None, run.currency):
        raise UsageError(
            f"The cost cap is in {currency}, but {run.name} is priced in {run.currency}. Use {run.currency}."
        )


def _require_cap(run: Run) -> None:
    if run.needs_cap and run.cap_cost is None and run.cap_calls is None:
        raise UsageError(NEEDS_CAP)


def _units(amount: Decimal | None) -> int | None:
    return None if amount is None else to_units(amount)


def _above(new: int | None, old: int | None) -> bool:
    return old is not None and (new is None or new > old)
