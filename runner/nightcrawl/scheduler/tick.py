"""One tick is one transaction: settle every reply that has come, then claim what may start next.

Replies are stored before the lock that all ticks take, since only the spending of rate and budget is serial by nature.
"""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf

from nightcrawl.scheduler import settle
from nightcrawl.scheduler.claim import ChannelClaim, Offer
from nightcrawl.scheduler.context import TickContext, log
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.policy import rate_limits
from nightcrawl.scheduler.policy.budget import RunBudget, SharedCap, Sharer
from nightcrawl.scheduler.policy.rate_limits import FORGIVEN_AFTER, Lowest
from nightcrawl.scheduler.policy.site_records import SiteRecords
from nightcrawl.scheduler.prepare import Call, Outcome
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.content import cells
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Channel, Lane, RunState, Stage, Stop
from nightcrawl_db.queue import queues, robots, tallies, throttles
from nightcrawl_db.queue.ledger import Ledger
from nightcrawl_db.queue.shared_costs import SharedCosts
from nightcrawl_db.queue.throttles import Throttles

GRACE = 5.0
"""Seconds that calls in flight get after the deadline."""

# No more chat tasks are made while this many more are queued than may be in flight.
_TURNS_IN_RESERVE = 32
_ORDER = (Lane.FETCH, Lane.SEARCH, Lane.CHAT)


@dataclass(frozen=True, slots=True)
class Ending:
    reason: Stop | None  # None when the run is finished
    detail: str | None = None


@dataclass(frozen=True, slots=True)
class TickInput:
    """What a worker brings to a tick."""

    outcomes: Sequence[Outcome] = ()
    unsent: Collection[int] = ()
    room: Callable[[Channel], int] | None = None  # how many more calls it can take on
    lead: float = 0.0
    holding: Collection[int] | None = None  # after a tick whose commit is in doubt: every call that it knows of
    leaving: Ending | None = None  # its own reason to take on nothing more
    is_idle: bool = True  # it has no call in flight, and none that is not in `outcomes`
    is_hurried: bool = False
    caps: tuple[SharedCap, ...] = ()
    site_records: SiteRecords = field(default_factory=SiteRecords)  # the tick adds to them


@dataclass(frozen=True, slots=True)
class TickResult:
    """What a tick gives back. Times are by the database's clock."""

    now: float
    calls: Sequence[Call] = ()
    again_at: float = inf
    deadline_at: float | None = None
    is_stopping: bool = False
    has_queued: bool = False  # there are calls still to be sent
    down: Collection[Channel] = ()  # the channels that are down and have work
    outage_wait: float = inf
    notices: Mapping[str, str] = field(default_factory=dict)
    slowed: Mapping[Channel, float] = field(default_factory=dict)
    # The work that takes no call, which is done beside the ticks.
    is_intake_due: bool = False
    stages_due: Collection[Stage] = ()  # those at which cells wait for no task
    has_room_for_chat: bool = False
    ending: Ending | None = None
    must_deliver: bool = False


def tick(tx: Transaction, heartbeat: Heartbeat, given: TickInput, chance: random.Random) -> TickResult:
    work = RunWork(tx, runs.get(tx, heartbeat.run_id))
    shared = SharedCosts(tx, work.run.currency, [cap.name for cap in given.caps if cap.name])
    ledger = Ledger(tx, work.store.tallies, shared, heartbeat.worker_id)
    replied = settle.store_replies(work, ledger, given.outcomes)

    work.lock()
    run, context = work.run, _open(work, heartbeat, ledger, shared, given)
    unsent = set(given.unsent)
    if given.holding is not None:
        mine = {task.call_id for task in work.store.sent_by(heartbeat.worker_id) if task.call_id}
        unsent |= mine - set(given.holding)
    settle.withdraw(context, unsent)
    settle.react(context, replied, chance)
    work.follow_up()

    stop = Stop.DEADLINE if tx.now >= (run.deadline_at or inf) else None
    if run.stop_requested:
        stop = run.reason or Stop.INTERRUPTED
    is_stopping = bool(stop or given.leaving or run.state is not RunState.RUNNING)
    result = TickResult(tx.now, deadline_at=run.deadline_at, is_stopping=is_stopping)
    if not is_stopping:
        result = _claim(context, result, given)
    work.close()
    context.ledger.save()
    context.throttles.save()

    result = _with_other_work(work, replace(result, notices=context.notices, slowed=context.slowed))
    is_alone = not any(worker.run_id == run.id and worker.id != heartbeat.worker_id for worker in context.present)
    if run.state is RunState.RUNNING:
        return _end_if_over(context, result, heartbeat, given, stop, is_alone)
    if not given.is_idle:
        return result
    # Whoever ended the run delivers it, unless it has died, or is this worker and never heard of its own commit.
    return replace(result, ending=Ending(run.reason, run.detail), must_deliver=is_alone and not run.delivered)


def _open(work: RunWork, heartbeat: Heartbeat, ledger: Ledger, shared: SharedCosts, given: TickInput) -> TickContext:
    tx, is_newcomer = work.tx, heartbeat.is_newcomer
    present = heartbeat.rescue(tx, work.store, heartbeat.beat(tx))
    limits = Lowest([worker.rates for worker in present])
    others = {worker.run_id for worker in present} - {work.run.id}
    budget = RunBudget(work.run, work.store.tallies, shared, given.caps, _sharers(work, others) if given.caps else ())
    context = TickContext(work, heartbeat.worker_id, present, ledger, Throttles(tx), budget, limits, given.site_records)
    if is_newcomer and len(present) == 1:
        for channel in work.store.tallies:
            rate_limits.start_afresh(context.throttles.of(channel), limits.of(channel), tx.now)
    if heartbeat.is_review_due(tx.now, present):
        _review_paces(context)
    return context


def _sharers(work: RunWork, run_ids: Collection[int]) -> list[Sharer]:
    tx = work.tx
    return [
        Sharer.of(run, tallies.by_channel(tx, run.id), tx.now)
        for run in (runs.get(tx, run_id) for run_id in run_ids)
        if run.state is RunState.RUNNING and run.currency == work.run.currency
    ]


def _review_paces(context: TickContext) -> None:
    """A domain need not wait out a pace that was edited since, or whose run has ended."""
    tx = context.work.tx
    robots.forget_expired(tx)
    context.throttles.load_closed(forget_before=tx.now - FORGIVEN_AFTER)
    for name, domain in context.throttles.domains.items():
        opens_at = rate_limits.domain_opening(domain, context.pace(name)[0])
        domain.next_at = opens_at if domain.paced_by == context.work.run.id else min(domain.next_at, opens_at)


def _claim(context: TickContext, result: TickResult, given: TickInput) -> TickResult:
    tx, run, store = context.work.tx, context.work.run, context.work.store
    due_at = store.next_due() if any(tally.open > tally.sent for tally in store.tallies.values()) else None
    if due_at is not None and due_at <= tx.now:
        for task in store.due():
            store.release(task)
        store.save()
        due_at = store.next_due()
    store.save_queues()
    context.throttles.save()  # the database picks the domains that are open
    hungry = throttles.hungry_channels(tx, context.other_runs)
    # Pages come before searches, so that a tight cap is spent on them.
    channels = sorted(store.tallies, key=lambda channel: _ORDER.index(channel.lane))
    claims = [
        ChannelClaim(context, channel, Offer(given.room(channel), given.lead, hungry.count(channel)))
        for channel in channels
        if given.room
    ]
    return replace(
        result,
        calls=[call for claim in claims for call in claim.calls],
        again_at=min([due_at or inf, run.deadline_at or inf, *(claim.again_at for claim in claims)]),
        has_queued=any(store.tallies[channel].open > store.tallies[channel].sent for channel in channels),
        outage_wait=context.work.rules.retry.outage_wait,
        down=[c for c in channels if store.tallies[c].open and context.throttles.of(c).probe_gap],
    )


def _with_other_work(work: RunWork, result: TickResult) -> TickResult:
    tx, run, chat = work.tx, work.run, work.rules.answer
    if run.intake_at is not None:
        return replace(result, is_intake_due=not result.is_stopping)
    turns = sum(tally.open for channel, tally in work.store.tallies.items() if channel.lane is Lane.CHAT)
    has_room = chat is not None and not result.is_stopping and turns < chat.concurrency + _TURNS_IN_RESERVE
    due = {
        Stage.PAGES: run.queries and cells.due_for_pages(tx, run.id, 1),
        Stage.MODEL: chat and cells.due_for_model(tx, run.id, 1, begin_more=has_room),
    }
    return replace(result, stages_due=[stage for stage in Stage if due[stage]], has_room_for_chat=has_room)


def _end_if_over(
    context: TickContext, result: TickResult, heartbeat: Heartbeat, given: TickInput, stop: Stop | None, is_alone: bool
) -> TickResult:
    """Decided under the write lock, so exactly one worker ends the run."""
    tx, run, tallies = context.work.tx, context.work.run, context.work.store.tallies.values()
    if not given.is_idle or result.calls or result.is_intake_due:
        return result
    # A reply that is stored but not yet looked at may hold an answer that was paid for.
    is_overdue = tx.now >= (run.deadline_at or inf) + GRACE + 1
    if result.stages_due and not (given.is_hurried or is_overdue):
        return result
    is_quiet, next_price = not any(tally.sent for tally in tallies), partial(_next_price, context.work)
    is_done = run.intake_at is None and not any(tally.open for tally in tallies) and not cells.any_unsettled(tx, run.id)
    if is_done and stop is not Stop.MODEL_REFUSES:
        ending = Ending(None)
    elif stop and (is_quiet or is_overdue):
        ending = Ending(stop, run.detail)
    elif given.leaving:
        ending = given.leaving
        if not is_alone:
            heartbeat.leave(tx)
            return replace(result, ending=ending)
    elif is_quiet and context.budget.is_spent(next_price, tx.now):
        cap = context.budget.shared_cap_spent(next_price, tx.now)
        ending = Ending(Stop.BUDGET, cap.message if cap else None)
        calls, left = sum(tally.calls for tally in tallies), sum(tally.open for tally in tallies)
        log.info("Stopping: the budget pays for none of the work that is left. Calls made: %d. Left: %d.", calls, left)
    else:
        return result
    runs.end(tx, run.id, ending.reason, ending.detail)
    return replace(result, ending=ending, must_deliver=True)


def _next_price(work: RunWork, channel: Channel) -> int:
    """A turn counts as free while every turn is backing off, since it is not yet known which will be next."""
    if channel.lane is not Lane.FETCH:
        for head in work.store.get(queues.front(work.tx, work.run.id, channel, "", 1)).values():
            return head.price
    return work.config.least_price(channel)
