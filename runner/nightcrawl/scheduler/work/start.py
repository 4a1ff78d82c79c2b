"""Whether `run` joins a run, continues one or starts anew, and the transaction that does so."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from math import inf
from typing import NamedTuple

from nightcrawl.errors import UsageError
from nightcrawl.job import FetchRules, Job
from nightcrawl.job.stored import rules_of
from nightcrawl.money import Prices
from nightcrawl.scheduler.policy.budget import RunBudget, cost_so_far
from nightcrawl.scheduler.work import limits, revisit
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.intake import Intake
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.scheduler.work.same_work import same_work
from nightcrawl.text.storable import storable
from nightcrawl_db import runs
from nightcrawl_db.content import cells, rows
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Channel, Lane, RunState, Stop
from nightcrawl_db.queue import tallies
from nightcrawl_db.queue.shared_costs import SharedCosts
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.read.coverage import is_under_mark
from nightcrawl_db.runs import Run

_ONE_NIGHT = 12 * 3600
_AT_ONCE = 600
_NO_NEW_RUN = "is not continued because {}. A new run gets a new cap 12 hours after that one began, or with --new."
_CARRIED = "The last run read too little, so this one has only what is left of its cap. --new gives a whole cap."


class StartMode(Enum):
    START = auto()
    JOIN = auto()
    CONTINUE = auto()
    NOTHING = auto()  # the run is over and delivered, and no new one is due


class Spent(NamedTuple):
    cost: int = 0
    calls: int = 0


@dataclass(frozen=True)
class Decision:
    mode: StartMode
    run: Run | None  # to join or continue, with the limits that will hold; else the job's latest
    why_not: str | None = None  # why an unfinished run is passed over, or why no new one starts
    changed_rows: Mapping[int, rows.Values] = field(default_factory=dict)
    carried: Spent = field(default_factory=Spent)  # what a new run takes over of its caps
    grounds: Hashable = None  # it holds for as long as these do

    @property
    def run_to_take_up(self) -> Run | None:
        return None if self.mode is StartMode.START else self.run


@dataclass(frozen=True)
class Begun:
    run: Run
    mode: StartMode
    notice: str | None = None


def decide(tx: Transaction, machine: Machine, job: Job, flags: Flags) -> Decision:
    """It only reads, since it may be slow and the user may be asked. `begin` tells if it has ceased to hold."""
    latest, grounds = runs.latest_non_trial(tx, job.name), _grounds(tx, machine, job)
    if latest is None or flags.first:
        return Decision(StartMode.START, None, grounds=grounds)
    is_staffed = bool(machine.alive(tx, latest.id))
    if flags.new:
        decision = _anew(latest, "--new was given")
    elif tx.now - latest.active_at > _ONE_NIGHT and not (is_staffed and latest.state is RunState.RUNNING):
        decision = _anew(latest, "it was last active over 12 hours ago")
    elif same := same_work(tx, job, latest):
        latest = replace(latest, fingerprint=job.fingerprint, layout=same.layout)
        decision = replace(_for_same_work(tx, latest, job, flags, is_staffed), changed_rows=same.changed_rows)
    else:
        decision = _anew(latest, "the job asks for different work now")
    return replace(decision, grounds=grounds)


def _grounds(tx: Transaction, machine: Machine, job: Job) -> Hashable:
    run = runs.latest_non_trial(tx, job.name)
    limits = run and (run.rules, run.layout, run.deadline_at, run.cap_cost, run.cap_calls)
    return runs.next_number(tx, job.name), run and (run.state, run.delivered, bool(machine.alive(tx, run.id)), limits)


def _anew(latest: Run, why_not: str) -> Decision:
    return Decision(StartMode.START, latest, None if latest.state is RunState.FINISHED else why_not)


def _for_same_work(tx: Transaction, latest: Run, job: Job, flags: Flags, is_staffed: bool) -> Decision:
    is_finished = latest.state is RunState.FINISHED
    if is_staffed and latest.state is RunState.RUNNING:
        if not flags.allow_files:
            # The job's limits would replace those of a process that is not under the agent's cap.
            raise UsageError(f"{latest.name} is already running. Wait for it with `status`, or `stop` it first.")
        return Decision(StartMode.JOIN, limits.with_edits(latest, job, flags, tx.now))
    if _verdicts(rules_of(latest).fetch) != _verdicts(job.rules.fetch) and not latest.pruned:
        return Decision(
            StartMode.CONTINUE, limits.for_resuming(limits.with_edits(latest, job, flags, tx.now), flags, tx.now)
        )
    # A finished run whose process was killed before it had written its outputs still has that to do.
    if is_finished and (latest.delivered or is_staffed):
        return _after_finished(tx, latest, job, flags)
    run = limits.with_edits(latest, job, flags, tx.now)
    is_same_night = _is_same_night(run, tx.now)
    is_raised = _above(run.cap_cost, latest.cap_cost) or _above(run.cap_calls, latest.cap_calls)
    budget = RunBudget(run, tallies.by_channel(tx, run.id), SharedCosts(tx, run.currency))
    if (limits.is_at_its_own_cap(latest) and not is_raised) or budget.is_spent(RunConfig.of(run).least_price, tx.now):
        if not is_same_night:
            return _anew(latest, "its cap is spent")
        if latest.delivered or is_staffed:
            return Decision(StartMode.NOTHING, latest, "its cap is spent")
    elif not is_finished and tx.now >= (run.deadline_at or inf):
        if not is_same_night or (run.cap_cost is None and run.cap_calls is None):
            return _anew(latest, "its deadline has passed")
        run = limits.for_resuming(run, flags, tx.now)
    return Decision(StartMode.CONTINUE, run)


def new_run(job: Job, flags: Flags, currency: str, prices: Prices, *, needs_cap: bool) -> Run:
    """`begin` gives it its number and its times."""
    return Run(
        id=0,
        job=job.name,
        number=0,
        path=storable(str(job.path or "")),
        fingerprint=job.fingerprint,
        trial=flags.first is not None,
        needs_cap=needs_cap,
        rules=job.rules.model_dump_json(),
        layout=job.layout,
        currency=currency,
        prices=prices.to_json(),
        started_at=0,
        active_at=0,
    )


def begin(
    tx: Transaction, machine: Machine, decision: Decision, run: Run, intake: Intake, flags: Flags
) -> Begun | None:
    """Start the new run, or take up the old one. None if another process has come between the decision and now."""
    job = intake.job
    if decision.grounds != _grounds(tx, machine, job):
        return None
    if decision.mode is StartMode.NOTHING:
        return Begun(run, decision.mode, f"{run.name} {_NO_NEW_RUN.format(decision.why_not)}")
    if decision.mode is not StartMode.START:
        return _go_on(tx, decision, run)
    run = replace(run, id=runs.new_id(tx), number=runs.next_number(tx, job.name), started_at=tx.now, active_at=tx.now)
    run = limits.for_starting(run, job.rules, flags)
    run = replace(run, carried_cost=decision.carried.cost, carried_calls=decision.carried.calls)
    limits.require_cap(run)
    runs.add(tx, run)
    chat = RunConfig.of(run).prices.chat_provider
    tallies.start(
        tx, run.id, (Channel(Lane(lane), chat if lane == Lane.CHAT else name) for lane, name in job.providers)
    )
    intake.store_first(tx, run)
    return Begun(runs.get(tx, run.id), StartMode.START, _CARRIED if any(decision.carried) else None)


def _go_on(tx: Transaction, decision: Decision, run: Run) -> Begun:
    before, rules = rules_of(runs.get(tx, run.id)), rules_of(run)
    rows.change(tx, run.id, decision.changed_rows)
    run = _take_up(tx, run, decision.mode)
    if _verdicts(before.fetch) == _verdicts(rules.fetch):
        return Begun(run, decision.mode)
    notice = f"fetch.trust or fetch.reject was edited, so the stored pages of {run.name} were judged again, free."
    changed = revisit.judge_again(tx, run)
    asked = " The model is asked again about those pages." if changed and rules.answer else ""
    return Begun(run, decision.mode, f"{notice} Verdicts changed: {changed:,}.{asked}")


def resume(tx: Transaction, machine: Machine, run_id: int, flags: Flags, *, retry_failed: bool = False) -> Begun:
    run, notices = runs.get(tx, run_id), []
    if run.archived and (retry_failed or run.state is not RunState.FINISHED or not run.delivered):
        raise UsageError(f"{run.name} cannot go on, since prune has removed its work. Start a new run.")
    if retried := retry_failed and revisit.retry_failed(tx, run):
        notices.append(f"Work that had failed and gets a fresh first try: {retried:,}.")
    elif retry_failed:
        notices.append("No work has run out of retries.")
    is_staffed = bool(machine.alive(tx, run.id))
    if run.state is RunState.FINISHED and (run.delivered or is_staffed) and not retried:
        notices.append(f"{run.name} is already finished, so there is nothing to resume.")
        return Begun(run, StartMode.NOTHING, " ".join(notices))
    if run.pruned and rules_of(run).answer:
        raise UsageError(f"{run.name} cannot go on, since prune has freed its conversations. Start a new run.")
    mode = StartMode.JOIN if is_staffed and run.state is RunState.RUNNING else StartMode.CONTINUE
    return Begun(_take_up(tx, limits.for_resuming(run, flags, tx.now), mode), mode, " ".join(notices) or None)


def must_deliver_again(run: Run) -> bool:
    """Of a run whose output failed. It exits as a failure, and a retry loop must not get a new cap by that."""
    is_capped = run.cap_cost is not None or run.cap_calls is not None
    return run.state is RunState.FINISHED and is_capped and run.active_at - run.started_at < _ONE_NIGHT


def _take_up(tx: Transaction, run: Run, mode: StartMode) -> Run:
    """Store the limits of a run that is joined or continued."""
    limits.require_cap(run)
    kept = (
        "path",
        "fingerprint",
        "layout",
        "rules",
        "deadline_rule",
        "deadline_at",
        "cap_cost",
        "cap_calls",
        "cap_retries",
        "shared_cap",
    )
    runs.change(tx, run.id, **{name: getattr(run, name) for name in kept})
    if mode is StartMode.CONTINUE:
        runs.reopen(tx, run.id)
        if run.reason is Stop.MODEL_REFUSES:
            cells.retry_failed(tx, run.id)
    return runs.get(tx, run.id)


def _after_finished(tx: Transaction, latest: Run, job: Job, flags: Flags) -> Decision:
    """A run that read too little exits as a failure, so a retry loop starts another. Those share one cap."""
    spent = []
    run: Run | None = latest
    while run and _is_same_night(run, tx.now) and is_under_mark(tx, run, job.rules.min_coverage):
        tallied = tallies.by_channel(tx, run.id)
        spent.append(Spent(cost_so_far(tallied), sum(tally.calls for tally in tallied.values())))
        run = runs.latest_non_trial(tx, job.name, before=run.number)
    if not spent:
        return Decision(StartMode.START, latest)
    capped = limits.for_starting(replace(latest, started_at=tx.now), job.rules, flags)
    if (caps := (capped.cap_cost, capped.cap_calls)) == (None, None):
        return Decision(StartMode.START, latest)
    carried = Spent(*map(sum, zip(*spent, strict=True)))
    if any(cap is not None and total + last > cap for cap, total, last in zip(caps, carried, spent[0], strict=True)):
        return Decision(StartMode.NOTHING, latest, "it read too little, and one more like it would pass the cap")
    return Decision(StartMode.START, latest, carried=carried)


def _is_same_night(run: Run, now: float) -> bool:
    """A retry loop must not get a new cap each time, and the next night's run must."""
    return now - run.started_at < _ONE_NIGHT or now - run.active_at < _AT_ONCE


def _verdicts(rules: FetchRules) -> object:
    return rules.trust, rules.reject


def _above(new: int | None, old: int | None) -> bool:
    return old is not None and (new is None or new > old)
