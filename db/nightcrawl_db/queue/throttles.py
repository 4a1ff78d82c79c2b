"""The throttles are rows, so that every process shares them and they outlast a restart."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import TypeVar

from sqlalchemy import Table, bindparam, delete, select

from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.enums import Channel, Lane
from nightcrawl_db.schema import domain_throttles, lane_throttles, tallies


@dataclass
class LaneThrottle:
    next_at: float = 0.0
    pace: float | None = None
    cut_at: float = 0.0
    refused_at: float = 0.0
    refused_by: str = ""
    failing: str = ""
    probe_gap: float | None = None
    held_until: float | None = None
    most_at_once: float | None = None


@dataclass
class DomainThrottle:
    next_at: float = 0.0
    slowdown: float = 1.0
    called_at: float | None = None
    held_until: float | None = None
    paced_by: int | None = None


_Throttle = TypeVar("_Throttle", LaneThrottle, DomainThrottle)
_LANES = select(lane_throttles.c.lane, *(lane_throttles.c[field.name] for field in fields(LaneThrottle)))
_DOMAINS = select(domain_throttles.c.domain, *(domain_throttles.c[field.name] for field in fields(DomainThrottle)))
_NAMED = _DOMAINS.where(domain_throttles.c.domain.in_(AMONG))
_CLOSED = _DOMAINS.where(domain_throttles.c.next_at > bindparam("now"))
_FORGET = delete(domain_throttles).where(domain_throttles.c.next_at < bindparam("before"))
_HUNGRY = select(tallies.c.lane, tallies.c.provider).where(
    tallies.c.run_id.in_(AMONG), tallies.c.hungry_until > bindparam("now")
)


class Throttles:
    """The throttles that one transaction has read. Change them in place, then `save`."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._stored_lanes = {name: LaneThrottle(*values) for name, *values in tx.rows(_LANES)}
        self._stored_domains: dict[str, DomainThrottle] = {}
        self._lanes: dict[Channel, LaneThrottle] = {}
        self.domains: dict[str, DomainThrottle] = {}

    def of(self, channel: Channel) -> LaneThrottle:
        if channel not in self._lanes:
            self._lanes[channel] = replace(self._stored_lanes.get(channel.name) or LaneThrottle())
        return self._lanes[channel]

    def load(self, domains: Collection[str]) -> None:
        """Make these domains present in `domains`."""
        missing = {domain for domain in domains if domain not in self.domains}
        self._hold(self._tx.among(_NAMED, missing))
        self.domains |= {domain: DomainThrottle() for domain in missing if domain not in self.domains}

    def load_closed(self, forget_before: float) -> None:
        """Load every domain that may not be called yet. Old ones are deleted, so this does not grow with history."""
        self._tx.run(_FORGET, before=forget_before)
        self._hold(row for row in self._tx.rows(_CLOSED, now=self._tx.now) if row.domain not in self.domains)

    def save(self) -> None:
        lanes = {channel.name: throttle for channel, throttle in self._lanes.items()}
        self._write(lane_throttles, "lane", lanes, self._stored_lanes)
        self._write(domain_throttles, "domain", self.domains, self._stored_domains)

    def _hold(self, rows: Iterable[AnyRow]) -> None:
        for domain, *values in rows:
            self._stored_domains[domain], self.domains[domain] = DomainThrottle(*values), DomainThrottle(*values)

    def _write(self, table: Table, key: str, held: Mapping[str, _Throttle], stored: dict[str, _Throttle]) -> None:
        changed = {name: now for name, now in held.items() if now != stored.get(name)}
        self._tx.insert(table, [{key: name, **vars(now)} for name, now in changed.items() if name not in stored])
        self._tx.update(table, [{key: name, **vars(now)} for name, now in changed.items() if name in stored])
        stored |= {name: type(now)(**vars(now)) for name, now in changed.items()}


def hungry_channels(tx: Transaction, run_ids: Collection[int]) -> list[Channel]:
    """A channel for each of these runs that wants more of it than it gets."""
    return [Channel(Lane(lane), provider) for lane, provider in tx.among(_HUNGRY, run_ids, now=tx.now)]
