"""A provider that has no room for a call. That is no fault of the task, so the lane waits and no attempt is spent."""

from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.scheduler.context import TickContext, log
from nightcrawl.scheduler.policy import rate_limits
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue import ledger
from nightcrawl_db.queue.tasks import Task


def put_off(context: TickContext, task: Task, reply: Reply, sent_at: float) -> bool:
    """Says whether the failure was of this kind, and has been dealt with."""
    if reply.content is Failure.THROTTLED and task.lane is not Lane.FETCH:
        return _pause(context, task, reply)
    # A server that calls a refusal its own failure may have failed for the calls beside it, which share its memory.
    if reply.content is Failure.INVALID and task.lane is Lane.CHAT and (reply.status or 0) >= 500:
        return _send_fewer(context, task, sent_at)
    return False


def _pause(context: TickContext, task: Task, reply: Reply) -> bool:
    rules, throttle = context.work.rules.retry, context.throttles.of(task.channel)
    asked = reply.retry_after or 0
    # After a longer wait the worker stops. The run may then go on with another key, so that wait is not kept.
    wait = asked if 0 < asked <= rules.outage_wait else min(rules.backoff, rules.outage_wait)
    if task.lane is Lane.CHAT or asked:
        rate_limits.lane_held(throttle, context.work.tx.now + wait)
    if task.lane is Lane.SEARCH and asked <= rules.max_wait:
        return False  # a search has a pace, which the 429 lowers
    log.info("%s: %s Its calls wait for %.1f s.", task.channel.name, reply.message, wait)
    rate_limits.lane_unreachable(throttle)
    context.work.store.hold(task, wait, reply.status, reply.message)
    return True


def _send_fewer(context: TickContext, task: Task, sent_at: float) -> bool:
    work, throttle = context.work, context.throttles.of(task.channel)
    if context.calls_out(task.channel) == 1 and not ledger.is_another_ended_since(work.tx, task, sent_at):
        return False
    if sent_at > throttle.cut_at and work.rules.answer:
        most = rate_limits.lane_crowded(throttle, work.rules.answer.concurrency, work.tx.now)
        log.info("%s: The server gets at most %d calls at once.", task.channel.name, most)
        context.notices["crowded"] = (
            "The model's server fails when it has several calls at once, so it now gets fewer. "
            "To spare it those failures, lower answer.concurrency or give it a larger context."
        )
    work.store.release(task)
    return True
