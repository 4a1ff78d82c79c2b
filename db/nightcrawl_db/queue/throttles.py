"""The throttles are rows, so that every process shares them and they outlast a restart."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace

from sqlalchemy import bindparam, insert, select, update

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.schema import domain_throttles, lane_throttles, tallies, workers


@dataclass
class LaneThrottle:
    next_at: float = 0.0
    pace: float | None = None
    cut_at: float = 0.0
    refused_at: float = 0.0
    refused_by: str = ""
    failing: str = ""
    probe_gap: float | None = None


@dataclass
class DomainThrottle:
    next_at: float = 0.0
    slowdown: float = 1.0


_LANES = select(lane_throttles.c.lane, *(lane_throttles.c[field.name] for field in fields(LaneThrottle)))
_DOMAINS = select(*domain_throttles.c["domain", "next_at", "slowdown"]).where(domain_throttles.c.domain.in_(AMONG))
_ADD_LANE = insert(lane_throttles)
_SET_LANE = update(lane_throttles).where(lane_throttles.c.lane == bindparam("name"))
_ADD_DOMAIN = insert(domain_throttles)
_SET_DOMAIN = update(domain_throttles).where(domain_throttles.c.domain == bindparam("name"))
_STAFFED = select(workers.c.run_id)
_HUNGRY = select(tallies.c.lane).where(
    tallies.c.run_id.in_(AMONG),
    tallies.c.hungry_until > bindparam("now"),
)


class Throttles:
    """The throttles that one transaction has read. Change them in place, then `save` once."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._stored_lanes = {lane: LaneThrottle(*values) for lane, *values in tx.rows(_LANES)}
        self._stored_domains: dict[str, DomainThrottle] = {}
        self.lanes = {lane: replace(self._stored_lanes.get(lane) or LaneThrottle()) for lane in Lane}
        self.domains: dict[str, DomainThrottle] = {}

    def load(self, domains: Collection[str]) -> None:
        """Make these domains present in `domains`."""
        missing = {domain for domain in domains if domain not in self.domains}
        self.domains |= {domain: DomainThrottle() for domain in missing}
        for domain, next_at, slowdown in self._tx.among(_DOMAINS, missing):
            self._stored_domains[domain] = DomainThrottle(next_at, slowdown)
            self.domains[domain] = DomainThrottle(next_at, slowdown)

    def save(self) -> None:
        for lane, throttle in self.lanes.items():
            if lane not in self._stored_lanes:
                self._tx.run(_ADD_LANE, lane=lane, **vars(throttle))
            elif throttle != self._stored_lanes[lane]:
                self._tx.run(_SET_LANE, name=lane, **vars(throttle))
        stored, held = self._stored_domains, self.domains.items()
        self._tx.each(_ADD_DOMAIN, [{"domain": name, **vars(now)} for name, now in held if name not in stored])
        self._tx.each(_SET_DOMAIN, [{"name": name, **vars(now)} for name, now in held if now != stored.get(name, now)])


def hungry_lanes(tx: Transaction, run_id: int) -> list[str]:
    """A lane's name for each other run that wants more of it than it gets."""
    others = {other for (other,) in tx.rows(_STAFFED)} - {run_id}
    return [lane for (lane,) in tx.among(_HUNGRY, others, now=tx.now)]
