"""Books each reply: its charge, its task's next state, and what it tells of the throttles."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from nightcrawl.providers import Failure, Found, Hit, Reply
from nightcrawl.scheduler.policy import rate_limits, retry
from nightcrawl.scheduler.policy.budget import RunBudget
from nightcrawl.scheduler.policy.rate_limits import Lowest
from nightcrawl.scheduler.policy.retry import GiveUp, PutBack, Retry, Standing
from nightcrawl.scheduler.prepare import Outcome, Reading
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db.content import texts
from nightcrawl_db.enums import Billing, Gap, Lane
from nightcrawl_db.queue import ledger
from nightcrawl_db.queue.ledger import Entry, Ledger, Receipt
from nightcrawl_db.queue.tasks import Copy, Task
from nightcrawl_db.queue.throttles import Throttles

_CUT_OFF = "Cut off before its reply came"


@dataclass
class TickContext:
    """All that one tick reads and changes."""

    work: RunWork
    ledger: Ledger
    throttles: Throttles
    budget: RunBudget
    limits: Lowest
    notices: dict[str, str]  # by topic, so that each is said once


def withdraw(context: TickContext, call_ids: Collection[int]) -> None:
    """Undo the claim of calls that were never sent."""
    entries = context.ledger.unsettled(call_ids)
    for task in context.work.store.get([entry.task_id for entry in entries.values()]).values():
        if task.call_id in entries:
            context.work.store.release(task)
    context.ledger.withdraw(entries.values())


def settle(context: TickContext, outcomes: Sequence[Outcome], chance: random.Random) -> None:
    work, store = context.work, context.work.store
    entries = context.ledger.unsettled([outcome.call_id for outcome in outcomes])
    tasks = store.get([entry.task_id for entry in entries.values()])
    booked = [(outcome, entry, tasks[entry.task_id]) for outcome in outcomes if (entry := entries.get(outcome.call_id))]
    context.ledger.settle([(entry, _receipt(work, outcome, entry)) for outcome, entry, _ in booked])
    context.throttles.load([task.domain for task in tasks.values() if task.domain])

    # A late worker's charge is real, so book it; but only the current call may move the task.
    for outcome, _, task in booked:
        if outcome.reply and outcome.reply.billing is Billing.BILLED:
            store.charge(task)
    current = [(outcome, task) for outcome, entry, task in booked if task.call_id == entry.id]
    text_ids = texts.store(work.tx, [outcome.reading.text for outcome, _ in current if outcome.reading])
    searches: list[tuple[Task, Sequence[Hit], Mapping[str, Reading]]] = []
    for outcome, task in current:
        reply = outcome.reply
        if reply is None:
            store.release(task)
        elif isinstance(reply.content, Failure):
            _failed(context, task, reply, reply.content, chance.random())
        else:
            _answered(context, task, is_accepted=True)
            store.spend_attempt(task, reply.status)
            if outcome.reading:
                _read(work, task, outcome.reading, text_ids[outcome.reading.text.sha256])
            elif not isinstance(reply.content, Found):
                store.give_up(task, Gap.EMPTY_PAGE, "Fetch returned no text.")
            elif reply.content.hits:
                searches.append((task, reply.content.hits, outcome.offered or {}))
            else:
                store.give_up(task, Gap.NO_RESULTS, None)
    work.record_searches(searches)


def _receipt(work: RunWork, outcome: Outcome, entry: Entry) -> Receipt:
    reply, duration_ms = outcome.reply, round(outcome.seconds * 1000)
    if reply is None:
        return Receipt(Billing.UNKNOWN, entry.reserved, duration_ms, error=_CUT_OFF)
    facts = (duration_ms, reply.status, reply.request_id, reply.message)
    if usage := reply.usage:
        tokens = (usage.input_tokens, usage.cached_input_tokens, usage.output_tokens)
        return Receipt(reply.billing, work.terms.prices.per_turn(*tokens), *facts, *tokens)
    return Receipt(reply.billing, 0 if reply.billing is Billing.FREE else entry.reserved, *facts)


def _read(work: RunWork, task: Task, reading: Reading, text_id: int) -> None:
    copy = Copy(reading.title, text_id, task.lane, work.tx.now, doubtful=reading.rejection is not None)
    if reading.rejection and work.rules.fetch.check_content:
        work.store.give_up(task, Gap(reading.rejection.reason), reading.rejection.why, copy)
    else:
        work.store.receive(task, copy)


def _failed(context: TickContext, task: Task, reply: Reply, failure: Failure, chance: float) -> None:
    work, store, rules = context.work, context.work.store, context.work.rules.retry
    standing = Standing(task.tries, task.waited, context.budget.retries_left() > 0)
    decided = retry.verdict(failure, reply.retry_after, standing, rules, chance)

    lane = context.throttles.lanes[task.lane]
    if failure is Failure.UNREACHABLE:
        rate_limits.lane_unreachable(lane)
    elif failure is Failure.TEMPORARY:
        # A gateway's timeout comes long after the pages that were sent with it, and after it, have been read.
        if task.tries == 0 and not (lane.probe_gap or ledger.is_answered_after(work.tx, task)):
            rate_limits.lane_failed(lane, _source(task))
    else:
        _answered(context, task, is_accepted=failure is not Failure.THROTTLED)
    if failure is Failure.THROTTLED and task.lane is not Lane.CHAT:
        _throttled(context, task, retry.cooldown(decided, reply.retry_after, rules))

    match decided:
        case PutBack():
            store.release(task)
        case Retry(wait):
            store.spend_attempt(task, reply.status)
            store.back_off(task, wait, reply.message)
        case GiveUp(reason):
            store.spend_attempt(task, reply.status)
            store.give_up(task, reason, reply.message)
            if reason is Gap.REFUSED and task.lane is Lane.FETCH:
                work.refuse_twins(task)


def _answered(context: TickContext, task: Task, *, is_accepted: bool) -> None:
    lane, now = context.throttles.lanes[task.lane], context.work.tx.now
    if lane.failing or lane.probe_gap:
        rate_limits.lane_answered(lane, context.limits.lane(task.lane), now)
    if is_accepted:
        if lane.pace:
            rate_limits.lane_accepted(lane, context.limits.lane(task.lane), now)
        if task.domain:
            rate_limits.domain_accepted(context.throttles.domains[task.domain])


def _throttled(context: TickContext, task: Task, cooldown: float) -> None:
    tx, lane = context.work.tx, context.throttles.lanes[task.lane]
    if task.domain:
        domain = context.throttles.domains[task.domain]
        # A domain that refuses even its slowest pace speaks for itself, not for the account.
        was_slowest, was_slowed = rate_limits.is_slowest(domain), domain.slowdown > 1
        rate_limits.domain_refused(domain, tx.now + cooldown)
        if was_slowed and not lane.pace:
            context.notices["domain"] = f"{task.domain} is pushing back (429), so it is being fetched more slowly."
        if was_slowest:
            return
    if rate_limits.lane_refused(
        lane, _source(task), tx.now, lambda: ledger.accepted(tx, task.lane, tx.now - 1, tx.now)
    ):
        context.notices[f"{task.lane} pace"] = (
            f"The account's {task.lane.title()} limit seems lower than the setting (429s), so the pace is now about "
            f"{lane.pace:.0f} a second, and will rise again. If this lasts, lower NIGHTCRAWL_{task.lane.upper()}_QPS."
        )


def _source(task: Task) -> str:
    return task.domain or str(task.id)
