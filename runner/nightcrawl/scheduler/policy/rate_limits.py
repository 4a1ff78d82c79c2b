"""How the throttles follow the service's replies. Pure: each function changes the throttle that it is given."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache

from nightcrawl_db.enums import Lane
from nightcrawl_db.queue.throttles import DomainThrottle, LaneThrottle

# Against a strict one-second window, this leaves 40 ms for the network's jitter.
MARGIN = 0.96
_SLOWEST = 8.0
_FORGIVEN_AFTER = 600.0
_FAILURES_THAT_MAKE_AN_OUTAGE = 5
_FIRST_PROBE_GAP = 0.1
LONGEST_PROBE_GAP = 30.0


@dataclass(frozen=True)
class Limits:
    """One worker's limits, in calls a second."""

    search: float
    fetch: float
    any_domain: float
    domains: dict[str, float]

    def to_json(self) -> str:
        return json.dumps(asdict(self))


@lru_cache(maxsize=64)
def _limits(text: str) -> Limits:
    return Limits(**json.loads(text))


class Lowest:
    """Where workers' limits differ, the lowest holds for them all."""

    def __init__(self, limits: Sequence[str]) -> None:
        self._all = [_limits(text) for text in set(limits)]

    def lane(self, lane: Lane) -> float:
        if lane is Lane.CHAT:
            return float("inf")  # limited by calls in flight instead
        return min(limits.search if lane is Lane.SEARCH else limits.fetch for limits in self._all)

    def domain(self, domain: str) -> float:
        return min([limits.domains.get(domain, limits.any_domain) for limits in self._all])


def lane_gap(throttle: LaneThrottle, limit: float, now: float) -> float:
    """Seconds between calls."""
    return 1 / min(_learnt_pace(throttle, now), limit * MARGIN)


def _learnt_pace(throttle: LaneThrottle, now: float) -> float:
    # Replies alone would take minutes to lift a pace of one a second, so time lifts it too: hardly at all for the
    # first seconds, twofold after 20, and out of the way after 100.
    return throttle.pace * (1 + (max(0, now - throttle.cut_at) / 20) ** 3) if throttle.pace else float("inf")


def lane_refused(throttle: LaneThrottle, source: str, now: float, accepted: Callable[[], int]) -> bool:
    """Take a 429. Two sources within two seconds mean that the account's limit is lower than we think."""
    is_account = throttle.refused_by != source and now - throttle.refused_at <= 2 and now - throttle.cut_at >= 1
    throttle.refused_at, throttle.refused_by = now, source
    if is_account:
        throttle.pace, throttle.cut_at = max(1.0, 0.9 * accepted()), now
    return is_account


def lane_accepted(throttle: LaneThrottle, limit: float, now: float) -> None:
    if throttle.pace:
        throttle.pace = throttle.pace * 1.005 if _learnt_pace(throttle, now) < limit else None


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
        if len(sources) >= _FAILURES_THAT_MAKE_AN_OUTAGE:
            lane_unreachable(throttle)


def lane_unreachable(throttle: LaneThrottle) -> None:
    throttle.probe_gap = throttle.probe_gap or _FIRST_PROBE_GAP


def start_afresh(throttle: LaneThrottle, limit: float, now: float) -> None:
    """A process that starts alone may have been given a mend or a higher limit, so it does not wait to find out."""
    _hasten(throttle, limit, now)
    throttle.failing, throttle.probe_gap = "", throttle.probe_gap and _FIRST_PROBE_GAP


def _hasten(throttle: LaneThrottle, limit: float, now: float) -> None:
    throttle.next_at = min(throttle.next_at, now + max(lane_gap(throttle, limit, now), _FIRST_PROBE_GAP))


def lane_called(throttle: LaneThrottle, at: float, gap: float, outage_wait: float) -> None:
    throttle.next_at = at + max(gap, throttle.probe_gap or 0)
    if throttle.probe_gap is not None:
        # Always a few more probes before the run would stop.
        throttle.probe_gap = min(throttle.probe_gap * 2, LONGEST_PROBE_GAP, max(outage_wait / 4, _FIRST_PROBE_GAP))


def domain_called(throttle: DomainThrottle, at: float, limit: float) -> None:
    if at - throttle.next_at > _FORGIVEN_AFTER:
        throttle.slowdown = 1.0
    throttle.next_at = at + throttle.slowdown / (limit * MARGIN)


def domain_refused(throttle: DomainThrottle, until: float) -> None:
    throttle.next_at = max(throttle.next_at, until)
    throttle.slowdown = min(throttle.slowdown * 2, _SLOWEST)


def domain_accepted(throttle: DomainThrottle) -> None:
    throttle.slowdown = max(1.0, throttle.slowdown / 1.05)


def is_slowest(throttle: DomainThrottle) -> bool:
    return throttle.slowdown >= _SLOWEST
