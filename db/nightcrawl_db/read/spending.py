"""The ledger, added up by run, day and lane."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import func, literal_column, select

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Billing, Lane
from nightcrawl_db.queue.tallies import Tally
from nightcrawl_db.schema import calls, runs, tallies

# A run that was killed made its last calls a little after it last said that it was active.
_ACTIVITY_LAG = 3600.0


class Account(NamedTuple):
    day: int  # whole days since the epoch, so in UTC
    job: str
    currency: str
    lane: Lane


def by_day(tx: Transaction, since: float | None) -> dict[Account, Tally]:
    """The calls started since then, and their cost."""
    day = func.floor(calls.c.started_at / literal_column("86400.0"))
    groups = (calls.c.run_id, day, calls.c.lane, calls.c.billing)
    sums = select(*groups, func.count(), func.sum(calls.c.cost), func.count().filter(calls.c.attempt > 1))
    active = select(runs.c.id, runs.c.job, runs.c.currency, runs.c.started_at)
    if since is not None:
        active = active.where(runs.c.active_at >= since - _ACTIVITY_LAG)
        sums = sums.where(calls.c.run_id.in_(active.with_only_columns(runs.c.id)), calls.c.started_at >= since)
    known = {run.id: run for run in tx.rows(active)}
    retries = {(run, lane): n for run, lane, n in tx.rows(select(tallies.c.run_id, tallies.c.lane, tallies.c.retries))}

    found: defaultdict[Account, Tally] = defaultdict(Tally)
    for run_id, days, lane, billing, count, cost, later_attempts in tx.rows(sums.group_by(*groups)):
        run = known[run_id]
        tally = found[Account(int(days), run.job, run.currency, Lane(lane))]
        tally.calls += count
        # Only the tallies know which later attempts spent no retry, but they cannot be cut at an instant.
        tally.retries += retries.pop((run_id, lane), 0) if since is None or run.started_at >= since else later_attempts
        if billing == Billing.BILLED:
            tally.billed += count
            tally.billed_cost += int(cost)
        elif billing == Billing.FREE:
            tally.free += count
        else:
            tally.unknown_cost += int(cost)
    return dict(found)
