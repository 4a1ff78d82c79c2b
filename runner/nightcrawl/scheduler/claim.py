"""Claims the calls that may start in the next moment, and gives each an evenly spaced time to be sent."""

from dataclasses import dataclass
from math import ceil, inf

from nightcrawl.catalog import visits_sites
from nightcrawl.providers.site_requests import RobotsRequest, SiteRequest
from nightcrawl.scheduler.context import TickContext
from nightcrawl.scheduler.faults import failures
from nightcrawl.scheduler.policy import rate_limits
from nightcrawl.scheduler.policy.priority import is_unreached
from nightcrawl.scheduler.prepare import Call
from nightcrawl.scheduler.sites import Sites
from nightcrawl_db.enums import Channel, Gap, Lane, TaskState
from nightcrawl_db.queue import queues
from nightcrawl_db.queue.tasks import Task

LOOKAHEAD = 0.15
"""Seconds of calls that are claimed at a time. A crash makes them `unknown`, sent or not, so it is short."""

_MOST_AT_ONCE = 300


@dataclass(frozen=True, slots=True)
class Offer:
    """What a worker can take on in one channel."""

    room: int
    delay: float  # how long a tick takes, and so the soonest that a call can be sent
    rivals: int  # other runs that want more of the channel than they get


class ChannelClaim:
    """One channel's claim. `calls` is what it got, and `again_at` is when another could get more."""

    def __init__(self, context: TickContext, channel: Channel, offer: Offer) -> None:
        self._context, self._channel, self._offer = context, channel, offer
        self._work, self._store = context.work, context.work.store
        self._throttle, self._tally = context.throttles.of(channel), self._store.tallies[channel]
        self._now = self._work.tx.now
        self._soonest = self._now + offer.delay
        horizon = self._soonest + LOOKAHEAD + offer.delay
        if offer.rivals and self._tally.share_at <= self._now:
            # Rivals keep the channel claimed up to the horizon, so a run that is behind gets the next slot.
            horizon = min(max(horizon, self._throttle.next_at), horizon + LOOKAHEAD)
        self._horizon = min(horizon, self._work.run.deadline_at or inf)
        self._gap = rate_limits.lane_gap(self._throttle, context.limits.of(channel), self._now)
        # The shares add up to a little more than the channel, so that no moment of it goes unused.
        self._share_gap = self._gap * (offer.rivals + 0.85) if offer.rivals else 0.0
        self.calls: list[Call] = []
        self.again_at = inf
        room = min(offer.room, _MOST_AT_ONCE)
        if channel.lane is Lane.CHAT and self._work.rules.answer:
            room = min(room, self._work.rules.answer.concurrency - self._tally.sent)
            if self._throttle.most_at_once:
                room = min(room, int(self._throttle.most_at_once) - context.calls_out(channel))
        self._sites: Sites | None = None
        self._has_taken = False
        is_hungry = room > 0 and self._tally.open > self._tally.sent and self._fill(room)
        if self._sites:
            self._sites.save()
        # It lasts until this run's next claim is surely due, and lapses by itself if the run is frozen.
        self._tally.hungry_until = self._now + 1 + self._gap * (offer.rivals + 1) if is_hungry else 0.0

    def _fill(self, room: int) -> bool:
        """Says whether it was the channel, rather than the run's own work or budget, that ran out."""
        at = max(self._throttle.next_at, self._soonest)
        slots = 0 if at > self._horizon else room if self._gap == 0 else int((self._horizon - at) / self._gap) + 1
        ready = self._ready(at, min(slots, room) + 1)
        if self._work.run.intake_at is not None:
            # A query that is not stored yet may have the better right to the budget or the time.
            ready = [t for t in ready if is_unreached(t.turn) and (t.tier == 0 or t.lane is Lane.SEARCH)]
            if not ready:
                return False
        if ready and visits_sites(self._channel.provider):
            self._sites = Sites(self._context, ready)
        if self._share_gap:
            self._tally.share_at = max(self._tally.share_at, self._now - self._share_gap)
        while task := self._next(ready, at):
            at = max(at, self._opens_at(task))
            if not self._context.budget.allows(task.lane, task.price, at, first=task.tier == 0):
                return False
            if at > self._horizon or (self._share_gap and self._tally.share_at > self._horizon):
                self.again_at = max(at - LOOKAHEAD / 2, self._tally.share_at - LOOKAHEAD) - 2 * self._offer.delay
                return True
            if len(self.calls) == room:
                self.again_at = self._now
                return False
            ready.remove(task)
            self._take(task, at)
            at = max(at, self._throttle.next_at)
        self._wait_for_a_domain(at)
        return False

    def _ready(self, at: float, most: int) -> list[Task]:
        """Pick domains, then their heads. If those are too few to fill the channel, look further down each queue."""
        tx, run_id, channel = self._work.tx, self._work.run.id, self._channel
        if channel.lane is not Lane.FETCH:
            return list(self._store.get(queues.front(tx, run_id, channel, "", most)).values())
        ids = queues.heads(tx, run_id, channel, open_by=min(at, self._horizon), most=most)
        are_few = len(ids) < min(most, self._tally.open - self._tally.sent)
        if are_few:
            ids = list(dict.fromkeys(ids + queues.heads(tx, run_id, channel, open_by=self._horizon, most=most)))
        domains = [task.domain for task in self._store.get(ids).values()]
        self._context.throttles.load(domains)
        if are_few:
            for domain in domains:
                turns = min((self._horizon - at) * self._context.pace(domain)[0], most / len(domains))
                if turns >= 1:
                    ids += queues.front(tx, run_id, channel, domain, ceil(turns) + 1)
        return sorted(self._store.get(ids).values(), key=lambda task: task.priority)

    def _next(self, ready: list[Task], at: float) -> Task | None:
        """The most urgent task whose domain is open by then, or else the one whose domain opens first."""
        for task in ready:
            if self._opens_at(task) <= at:
                return task
        # Waiting for a domain wastes the channel's slots until then, which another run could use.
        first = None if self._offer.rivals else min(ready, key=self._opens_at, default=None)
        return first if first and self._opens_at(first) <= self._horizon else None

    def _opens_at(self, task: Task) -> float:
        return self._context.throttles.domains[task.domain].next_at if task.domain else 0.0

    def _take(self, task: Task, at: float) -> None:
        context, rules, self._has_taken = self._context, self._work.rules.retry, True
        if task.state is not TaskState.READY:
            return  # it has ended, or waits, with another page of its site
        if task.tries and (task.tries >= rules.attempts or context.budget.retries_left() < 0):
            # The job was edited to allow fewer retries than were promised.
            self._store.give_up(task, Gap.RETRIES_EXHAUSTED, task.detail)
            return
        request = self._sites.request(task) if self._sites else task.request or task.target
        if request is None:
            return
        robots = self._sites.file_of(task) if self._sites else None
        call_id = context.ledger.enter(task, at, _other_target(task, request))
        self._store.send(task, call_id, context.worker_id)
        self.calls.append(Call(call_id, self._channel, request, at, failures.source_of(task)))
        rate_limits.lane_called(self._throttle, at, self._gap, rules.outage_wait)
        self._tally.share_at += self._share_gap
        if task.domain:
            domain = context.throttles.domains[task.domain]
            pace, domain.paced_by = context.pace(task.domain)
            rate_limits.domain_called(domain, at, pace, robots.crawl_delay if robots else None)

    def _wait_for_a_domain(self, at: float) -> None:
        """Find when the next of the run's domains opens, unless this claim has just changed that."""
        early = 2 * self._offer.delay + LOOKAHEAD / 2
        if self._has_taken:
            self.again_at = at - early
            return
        opens_at = queues.next_opening(self._work.tx, self._work.run.id, self._channel)
        if opens_at is not None:
            self.again_at = max(opens_at, at) - early


def _other_target(task: Task, request: str | SiteRequest) -> str | None:
    return request.url if isinstance(request, RobotsRequest) else task.final_url
