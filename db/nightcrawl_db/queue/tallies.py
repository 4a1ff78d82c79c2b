"""Each run's running totals, by lane. `tasks` and `ledger` keep them in step with their own tables."""

from dataclasses import dataclass, fields

from sqlalchemy import bindparam, insert, select, update

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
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


Tallies = dict[Lane, Tally]

_READ = select(tallies.c.lane, *(tallies.c[field.name] for field in fields(Tally))).where(
    tallies.c.run_id == bindparam("run_id")
)
_WRITE = update(tallies).where(tallies.c.run_id == bindparam("of_run"), tallies.c.lane == bindparam("of_lane"))


def start(tx: Transaction, run_id: int) -> None:
    tx.each(insert(tallies), [{"run_id": run_id, "lane": lane, **vars(Tally())} for lane in Lane])


def read(tx: Transaction, run_id: int) -> Tallies:
    found = {lane: Tally(*counts) for lane, *counts in tx.rows(_READ, run_id=run_id)}
    return {lane: found[lane] for lane in Lane}


def write(tx: Transaction, run_id: int, changed: Tallies) -> None:
    tx.each(_WRITE, [{"of_run": run_id, "of_lane": lane, **vars(tally)} for lane, tally in changed.items()])
