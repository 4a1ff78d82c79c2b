"""What a failed call means: for its task, for its domain, or for the whole account."""

from nightcrawl.catalog import READERS, visits_sites
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.scheduler.context import TickContext, log
from nightcrawl.scheduler.policy import rate_limits, retry
from nightcrawl.scheduler.policy.rate_limits import FAILURES_THAT_MAKE_AN_OUTAGE
from nightcrawl.scheduler.policy.retry import GiveUp, PutBack, Retry, Standing
from nightcrawl.text.urls import is_pdf
from nightcrawl_db.enums import Gap, Lane
from nightcrawl_db.queue import ledger
from nightcrawl_db.queue.tasks import Task


def source_of(task: Task) -> str:
    return task.domain or str(task.id)


def failed(context: TickContext, task: Task, reply: Reply, failure: Failure, chance: float) -> float:
    """Gives the seconds for which the task's domain is best left alone."""
    work, store, rules = context.work, context.work.store, context.work.rules.retry
    standing = Standing(task.tries, task.waited, context.budget.retries_left() > 0)
    decided = retry.verdict(failure, reply.retry_after, standing, rules, chance)
    cooldown = retry.cooldown(decided, reply.retry_after, rules)
    # A site speaks for itself alone. Dead hosts are ordinary on the web, and are no outage.
    is_site = visits_sites(task.provider)
    if not is_site:
        _note_on_account(context, task, failure)
    if failure is Failure.THROTTLED:
        _throttled(context, task, cooldown)
    elif is_site and reply.retry_after and reply.status:
        _slow_domain(context, task.domain, cooldown)

    match decided:
        case PutBack():
            store.release(task)
        case Retry(wait):
            log.info("%s: %s Trying again in %.1f s.", task.target, reply.message, wait)
            store.spend_attempt(task, reply.status)
            store.back_off(task, wait, reply.message)
        case GiveUp(Gap.RETRIES_EXHAUSTED) if standing.run_has_retries and _is_outage(context, task, reply):
            throttle = context.throttles.of(task.channel)
            rate_limits.lane_unreachable(throttle)
            # Longer than the gap between probes, so that other tasks take their turns as the probe.
            store.hold(task, 2 * (throttle.probe_gap or 0), reply.status, reply.message)
        case GiveUp(reason):
            store.spend_attempt(task, reply.status)
            store.give_up(task, reason, with_advice(task, reply.message))
            if failure is Failure.REFUSED and task.lane is Lane.FETCH and not is_site:
                work.pages.refuse_twins(task)
    return cooldown


def failed_without_call(context: TickContext, task: Task, failure: Failure, message: str | None, wait: float) -> None:
    """The page shares a failure of its site, which may be asked again after `wait` seconds."""
    store, standing = context.work.store, Standing(task.tries, task.waited, context.budget.retries_left() > 0)
    decided = retry.verdict(failure, wait, standing, context.work.rules.retry, 0)
    store.spend_attempt(task, None)
    if isinstance(decided, Retry):
        store.back_off(task, decided.wait, message)
    else:
        store.give_up(task, decided.reason if isinstance(decided, GiveUp) else Gap.UNREADABLE, message)


def answered(context: TickContext, task: Task, *, is_accepted: bool) -> None:
    throttle, now = context.throttles.of(task.channel), context.work.tx.now
    if throttle.failing or throttle.probe_gap:
        rate_limits.lane_answered(throttle, context.limits.of(task.channel), now)
    if is_accepted:
        if throttle.pace or throttle.most_at_once:
            rate_limits.lane_accepted(throttle, context.limits.of(task.channel), now)
        if task.domain:
            rate_limits.domain_accepted(context.throttles.domains[task.domain])


def with_advice(task: Task, message: str | None) -> str | None:
    if task.lane is Lane.FETCH and is_pdf(task.target) and not READERS[task.provider].reads_pdfs:
        return f"{(message or 'Not read').rstrip('.')}. Fetch reads no PDFs: set fetch.pdfs to direct."
    return message


def _note_on_account(context: TickContext, task: Task, failure: Failure) -> None:
    throttle = context.throttles.of(task.channel)
    if failure is Failure.UNREACHABLE:
        rate_limits.lane_unreachable(throttle)
    elif failure is not Failure.TEMPORARY:
        answered(context, task, is_accepted=failure is not Failure.THROTTLED)
    # A gateway's timeout comes long after the pages that were sent with it, and after it, have been read.
    elif task.tries == 0 and not (throttle.probe_gap or ledger.is_answered_after(context.work.tx, task)):
        rate_limits.lane_failed(throttle, source_of(task))


def _is_outage(context: TickContext, task: Task, reply: Reply) -> bool:
    """Whether a task is about to lose its last attempt to an outage, in a job too small to show one in the usual way.

    A timeout may be the page's own doing, and so may one 500. A 502 or a 503 is the provider's word on itself.
    """
    work, throttle = context.work, context.throttles.of(task.channel)
    failing, tally = throttle.failing.split(), work.store.tallies[task.channel]
    is_general = reply.status in (502, 503) or (reply.status == 500 and len(failing) > 1)
    if visits_sites(task.provider) or not is_general:
        return False
    if throttle.probe_gap or len(failing) > tally.received:
        return True
    is_wide = tally.retrying >= FAILURES_THAT_MAKE_AN_OUTAGE
    return is_wide and ledger.last_answered_domain(work.tx, work.run.id, task.channel) in failing


def _throttled(context: TickContext, task: Task, cooldown: float) -> None:
    tx, throttle = context.work.tx, context.throttles.of(task.channel)
    if task.domain:
        domain = context.throttles.domains[task.domain]
        # A domain that refuses even its slowest pace speaks for itself, not for the account.
        was_slowest, was_slowed = rate_limits.is_slowest(domain), domain.slowdown > 1
        _slow_domain(context, task.domain, cooldown)
        if was_slowed and not throttle.pace:
            context.notices["domain"] = f"{task.domain} asks for fewer requests (429), so it is being read more slowly."
        if was_slowest or visits_sites(task.provider):
            return
    if rate_limits.lane_refused(
        throttle, source_of(task), tx.now, lambda: ledger.accepted(tx, task.channel, tx.now - 1, tx.now)
    ):
        context.slowed[task.channel] = pace = throttle.pace or 0
        log.info("%s: After 429s, the account's pace drops to %.3g calls a second.", task.channel.name, pace)


def _slow_domain(context: TickContext, name: str, cooldown: float) -> None:
    domain = context.throttles.domains[name]
    rate_limits.domain_refused(domain, context.work.tx.now + cooldown)
    pace = context.pace(name)[0] / domain.slowdown
    log.info("%s: It waits %.1f s, and its pace drops to %.3g calls a second.", name, cooldown, pace)
