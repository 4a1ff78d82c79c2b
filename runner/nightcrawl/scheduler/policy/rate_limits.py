"""How the throttles follow the service's replies. Pure: each function changes the throttle that it is given."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf

from nightcrawl.job import FetchRules
from nightcrawl_db.enums import Channel
from nightcrawl_db.queue.throttles import DomainThrottle, LaneThrottle

# Against a strict one-second window, these leave 27 and 40 ms for the network's jitter.
MARGIN, _WIDE_MARGIN = 0.973, 0.96
_SLOWEST = 8.0
FORGIVEN_AFTER = 600.0
FAILURES_THAT_MAKE_AN_OUTAGE = 5
_FIRST_PROBE_GAP = 0.1
_ANSWERS_FOR_ONE_MORE = 20  # for each call at once. One too many makes all of them fail
LONGEST_PROBE_GAP = 30.0


_read_limits = lru_cache(maxsize=64)(json.loads)


class Lowest:
    """Each worker's limits are JSON: calls a second, by channel. Where they differ, the lowest holds for them all."""

    def __init__(self, limits: Sequence[str]) -> None:
        self._all: list[dict[str, float]] = [_read_limits(text) for text in set(limits)]

    def of(self, channel: Channel) -> float:
        """A model has none: it is limited by calls in flight instead."""
        return min(limits.get(channel.name, inf) for limits in self._all)


def domain_pace(rules: FetchRules, domain: str) -> float:
    return rules.domains.get(domain, rules.domain_qps)


def lane_gap(throttle: LaneThrottle, limit: float, now: float) -> float:
    """Seconds between calls. A recent 429 may mean more jitter than the usual margin allows for."""
    margin = MARGIN if now - throttle.refused_at > FORGIVEN_AFTER else _WIDE_MARGIN
    return 1 / min(_learnt_pace(throttle, now), limit * margin)


def _learnt_pace(throttle: LaneThrottle, now: float) -> float:
    # Replies alone would take minutes to lift a pace of one a second, so time lifts it too: hardly at all for the
    # first seconds, twofold after 20, and out of the way after 100.
    return throttle.pace * (1 + (max(0, now - throttle.cut_at) / 20) ** 3) if throttle.pace else inf


def lane_refused(throttle: LaneThrottle, source: str, now: float, accepted: Callable[[], int]) -> bool:
    """Take a 429. Two sources within two seconds mean that the account's limit is lower than we think."""
    is_account = throttle.refused_by != source and now - throttle.refused_at <= 2 and now - throttle.cut_at >= 1
    throttle.refused_at, throttle.refused_by = now, source
    if is_account:
        throttle.pace, throttle.cut_at = max(1.0, 0.9 * accepted()), now
    return is_account


def lane_accepted(throttle: LaneThrottle, limit: float, now: float) -> None:
    if throttle.most_at_once:
        throttle.most_at_once += 1 / (_ANSWERS_FOR_ONE_MORE * int(throttle.most_at_once))
    if throttle.pace:
        throttle.pace = throttle.pace * 1.005 if _learnt_pace(throttle, now) < limit else None


def lane_held(throttle: LaneThrottle, until: float) -> None:
    throttle.held_until = max(throttle.held_until or 0, until)
    throttle.next_at = max(throttle.next_at, until)


def lane_crowded(throttle: LaneThrottle, concurrency: int, now: float) -> int:
    """Halve the calls that a model's server gets at once."""
    most = max(1, int(min(throttle.most_at_once or inf, concurrency)) // 2)
    throttle.most_at_once, throttle.cut_at = most, now
    return most


def lane_answered(throttle: LaneThrottle, limit: float, now: float) -> None:
    """Any real answer ends an outage."""
    if throttle.probe_gap is not None:
        _hasten(throttle, limit, now)
    throttle.failing, throttle.probe_gap = "", None


def lane_failed(throttle: LaneThrottle, source: str) -> None:
    """Take a failed first try. A retry that fails says more about its page than about the lane."""
    if throttle.probe_gap is None:
        sources = {*throttle.failing.split(), source}
        throttle.failing = "\n".join(sorted(sources))
        if len(sources) >= FAILURES_THAT_MAKE_AN_OUTAGE:
            lane_unreachable(throttle)


def lane_unreachable(throttle: LaneThrottle) -> None:
    throttle.probe_gap = throttle.probe_gap or _FIRST_PROBE_GAP


def start_afresh(throttle: LaneThrottle, limit: float, now: float) -> None:
    """A process that starts alone may have been given a mend or a higher limit, so it does not wait to find out."""
    _hasten(throttle, limit, now)
    throttle.failing, throttle.probe_gap = "", throttle.probe_gap and _FIRST_PROBE_GAP
    throttle.most_at_once = None


def _hasten(throttle: LaneThrottle, limit: float, now: float) -> None:
    soon = now + max(lane_gap(throttle, limit, now), _FIRST_PROBE_GAP)
    throttle.next_at = min(throttle.next_at, max(soon, throttle.held_until or 0))


def lane_called(throttle: LaneThrottle, at: float, gap: float, outage_wait: float) -> None:
    throttle.next_at = at + max(gap, throttle.probe_gap or 0)
    if throttle.probe_gap is not None:
        # Always a few more probes before the run would stop.
        throttle.probe_gap = min(throttle.probe_gap * 2, LONGEST_PROBE_GAP, max(outage_wait / 4, _FIRST_PROBE_GAP))


def domain_called(throttle: DomainThrottle, at: float, limit: float, crawl_delay: float | None) -> None:
    if at - throttle.next_at > FORGIVEN_AFTER:
        throttle.slowdown = 1.0
    throttle.called_at = at
    if crawl_delay:
        throttle.held_until = at + crawl_delay / _WIDE_MARGIN
    throttle.next_at = domain_opening(throttle, limit)


def domain_opening(throttle: DomainThrottle, limit: float) -> float:
    """When the domain may next be called at this pace. What the site itself has asked for holds at any pace."""
    return max((throttle.called_at or 0) + throttle.slowdown / (limit * _WIDE_MARGIN), throttle.held_until or 0)


def domain_refused(throttle: DomainThrottle, until: float) -> None:
    throttle.held_until = max(throttle.held_until or 0, until)
    throttle.next_at = max(throttle.next_at, until)
    throttle.slowdown = min(throttle.slowdown * 2, _SLOWEST)


def domain_accepted(throttle: DomainThrottle) -> None:
    throttle.slowdown = max(1.0, throttle.slowdown / 1.05)


def is_slowest(throttle: DomainThrottle) -> bool:
    return throttle.slowdown >= _SLOWEST
