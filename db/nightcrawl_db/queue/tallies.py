"""Each run's running totals, by channel. `tasks` and `ledger` keep them in step with their own tables."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields

from sqlalchemy import bindparam, select

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Channel, Lane
from nightcrawl_db.schema import tallies


@dataclass
class Tally:
    tasks: int = 0
    open: int = 0  # ready, waiting or sent
    first_open: int = 0  # of those, the ones that lead to a query's first page
    sent: int = 0
    first_sent: int = 0
    retrying: int = 0  # open after a failed attempt
    received: int = 0
    unavailable: int = 0
    calls: int = 0
    billed: int = 0
    free: int = 0
    retries: int = 0
    billed_cost: int = 0
    unknown_cost: int = 0  # calls in flight are unknown until they are settled
    hungry_until: float = 0.0  # until then, other runs leave this one its share of the lane
    share_at: float = 0.0  # when this run's share next allows a call

    @property
    def unknown(self) -> int:
        return self.calls - self.billed - self.free


Tallies = defaultdict[Channel, Tally]
"""A channel that the run has not used yet starts at nothing."""

_READ = select(tallies.c.lane, tallies.c.provider, *(tallies.c[field.name] for field in fields(Tally))).where(
    tallies.c.run_id == bindparam("run_id")
)


def start(tx: Transaction, run_id: int, channels: Iterable[Channel]) -> None:
    write(tx, run_id, {channel: Tally() for channel in channels}, {})


def by_channel(tx: Transaction, run_id: int) -> Tallies:
    rows = tx.rows(_READ, run_id=run_id)
    return defaultdict(Tally, {Channel(Lane(lane), provider): Tally(*counts) for lane, provider, *counts in rows})


def add(to: Tallies, more: Mapping[Channel, Tally]) -> None:
    for channel, tally in more.items():
        to[channel] = Tally(*map(operator.add, vars(to[channel]).values(), vars(tally).values()))


def by_lane(tallied: Mapping[Channel, Tally]) -> dict[Lane, Tally]:
    counts = {
        lane: [vars(tally).values() for channel, tally in tallied.items() if channel.lane is lane] for lane in Lane
    }
    return {lane: Tally(*map(sum, zip(*counts[lane], strict=True))) for lane in Lane}


def read(tx: Transaction, run_id: int) -> dict[Lane, Tally]:
    return by_lane(by_channel(tx, run_id))


def write(tx: Transaction, run_id: int, now: Mapping[Channel, Tally], stored: Mapping[Channel, Tally]) -> None:
    rows = {
        channel: {"run_id": run_id, **channel._asdict(), **vars(tally)}
        for channel, tally in now.items()
        if tally != stored.get(channel)
    }
    tx.insert(tallies, [row for channel, row in rows.items() if channel not in stored])
    tx.update(tallies, [row for channel, row in rows.items() if channel in stored])
