"""One tick is one transaction: settle every reply that has come, then claim what may start next."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from nightcrawl.scheduler import settle
from nightcrawl.scheduler.claim import Claim, Offer
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.policy import rate_limits
from nightcrawl.scheduler.policy.budget import RunBudget
from nightcrawl.scheduler.policy.rate_limits import Lowest
from nightcrawl.scheduler.prepare import Call, Outcome
from nightcrawl.scheduler.settle import TickContext
from nightcrawl.scheduler.work.follow_up import RunConfig, RunWork
from nightcrawl_db import runs
from nightcrawl_db.content import conversations
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane, RunState, Stop
from nightcrawl_db.queue import queues, throttles
from nightcrawl_db.queue.ledger import Ledger
from nightcrawl_db.queue.throttles import Throttles

GRACE = 5.0
"""Seconds that calls in flight get after the deadline."""

# New conversations wait while this many more turns are queued than may be in flight.
_TURNS_IN_RESERVE = 32


@dataclass(frozen=True, slots=True)
class Ending:
    reason: Stop | None  # None when the run is finished
    detail: str | None = None


@dataclass(frozen=True, slots=True)
class TickInput:
    """What a worker brings to a tick."""

    outcomes: Sequence[Outcome] = ()
    unsent: Collection[int] = ()
    room: Mapping[Lane, int] = field(default_factory=dict)
    lead: float = 0.0
    holding: Collection[int] | None = None  # after a tick whose commit is in doubt: every call that it knows of
    leaving: Ending | None = None  # its own reason to take on nothing more
    is_idle: bool = True  # it has no call in flight, and none that is not in this handover
    is_hurried: bool = False


@dataclass(frozen=True, slots=True)
class TickResult:
    """What a tick gives back. Times are by the database's clock."""

    now: float
    calls: Sequence[Call] = ()
    again_at: float = inf
    deadline_at: float | None = None
    is_stopping: bool = False
    down: Collection[Lane] = ()  # the lanes that are down and have work
    outage_wait: float = inf
    begin_conversations: bool | None = None  # None when no conversation is due
    notices: Mapping[str, str] = field(default_factory=dict)
    ending: Ending | None = None
    must_deliver: bool = False


def tick(tx: Transaction, heartbeat: Heartbeat, given: TickInput, chance: random.Random) -> TickResult:
    run = runs.get(tx, heartbeat.run_id)
    is_newcomer = heartbeat.is_newcomer
    present = heartbeat.beat(tx, RunConfig.of(run).rules.fetch)
    work = RunWork(tx, run)
    store = work.store
    present = heartbeat.rescue(tx, store, present)
    budget = RunBudget(run, work.terms.prices, store.tallies)
    limits = Lowest([worker.limits for worker in present])
    context = TickContext(work, Ledger(tx, store.tallies, heartbeat.worker_id), Throttles(tx), budget, limits, {})
    if is_newcomer and len(present) == 1:
        for lane, throttle in context.throttles.lanes.items():
            rate_limits.start_afresh(throttle, limits.lane(lane), tx.now)

    unsent = set(given.unsent)
    if given.holding is not None:
        mine = {task.call_id for task in store.sent_by(heartbeat.worker_id) if task.call_id}
        unsent |= mine - set(given.holding)
    settle.withdraw(context, unsent)
    settle.settle(context, given.outcomes, chance)
    work.follow_up()

    stop = Stop.INTERRUPTED if run.stop_requested else Stop.DEADLINE if tx.now >= (run.deadline_at or inf) else None
    is_stopping = bool(stop or given.leaving or run.state is not RunState.RUNNING)
    result = TickResult(tx.now, deadline_at=run.deadline_at, is_stopping=is_stopping, notices=context.notices)
    if not is_stopping:
        result = _claim(context, result, heartbeat, given, has_company=any(w.run_id != run.id for w in present))
    work.close()
    context.ledger.save()
    context.throttles.save()

    result = replace(result, begin_conversations=_conversations_due(work, is_stopping))
    is_alone = not any(worker.run_id == run.id and worker.id != heartbeat.worker_id for worker in present)
    if run.state is RunState.RUNNING:
        return _end_if_over(context, result, heartbeat, given, stop, is_alone)
    if not given.is_idle:
        return result
    # Whoever ended the run delivers it, unless it has died, or is this worker and never heard of its own commit.
    return replace(result, ending=Ending(run.reason, run.detail), must_deliver=is_alone and not run.delivered)


def _claim(
    context: TickContext, result: TickResult, heartbeat: Heartbeat, given: TickInput, *, has_company: bool
) -> TickResult:
    tx, run, store = context.work.tx, context.work.run, context.work.store
    due_at = store.next_due() if any(tally.retrying for tally in store.tallies.values()) else None
    if due_at is not None and due_at <= tx.now:
        for task in store.due():
            store.release(task)
        store.save()
        due_at = store.next_due()
    hungry = throttles.hungry_lanes(tx, run.id) if has_company else []
    claims = [
        Claim(context, lane, Offer(heartbeat.worker_id, room, given.lead, hungry.count(lane)))
        for lane, room in given.room.items()
    ]
    return replace(
        result,
        calls=[call for claim in claims for call in claim.calls],
        again_at=min([due_at or inf, run.deadline_at or inf, *(claim.again_at for claim in claims)]),
        outage_wait=context.work.rules.retry.outage_wait,
        down=[lane for lane in Lane if context.throttles.lanes[lane].probe_gap and store.tallies[lane].open],
    )


def _conversations_due(work: RunWork, is_stopping: bool) -> bool | None:
    """Whether new conversations may begin, or None if no conversation can go on."""
    rules = work.rules.answer
    if rules is None:
        return None
    begin_more = not is_stopping and work.store.tallies[Lane.CHAT].open < rules.concurrency + _TURNS_IN_RESERVE
    return begin_more if conversations.due(work.tx, work.run.id, 1, begin_more=begin_more) else None


def _end_if_over(
    context: TickContext, result: TickResult, heartbeat: Heartbeat, given: TickInput, stop: Stop | None, is_alone: bool
) -> TickResult:
    """Decided under the write lock, so exactly one worker ends the run."""
    tx, run, tallies = context.work.tx, context.work.run, context.work.store.tallies.values()
    if not given.is_idle or result.calls:
        return result
    # A reply that is stored but not yet looked at may hold an answer that was paid for.
    is_overdue = tx.now >= (run.deadline_at or inf) + GRACE + 1
    if result.begin_conversations is not None and not (given.is_hurried or is_overdue):
        return result
    is_quiet = not any(tally.sent for tally in tallies)
    if not any(tally.open for tally in tallies) and not conversations.any_open(tx, run.id):
        ending = Ending(None)
    elif stop and (is_quiet or is_overdue):
        ending = Ending(stop)
    elif given.leaving:
        ending = given.leaving
        if not is_alone:
            heartbeat.leave(tx)
            return replace(result, ending=ending)
    elif is_quiet and context.budget.is_spent(_next_turn_price(context.work)):
        ending = Ending(Stop.BUDGET)
    else:
        return result
    runs.end(tx, run.id, ending.reason, ending.detail)
    return replace(result, ending=ending, must_deliver=True)


def _next_turn_price(work: RunWork) -> int:
    """Nothing while every turn is backing off, since it is not yet known which will be next."""
    if not work.store.tallies[Lane.CHAT].open:
        return 0
    head = work.store.get(queues.front(work.tx, work.run.id, Lane.CHAT, "", 1))
    return sum(task.price for task in head.values())
