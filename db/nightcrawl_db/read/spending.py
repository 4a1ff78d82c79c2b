"""The ledger, added up by day, job, kind of call and provider."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import func, literal_column, select

from nightcrawl_db.engine.transaction import AnyRow, Transaction
from nightcrawl_db.enums import Billing
from nightcrawl_db.read.reads import Call, ledger
from nightcrawl_db.read.standing import Totals
from nightcrawl_db.runs import get as get_run
from nightcrawl_db.schema import calls, runs, tallies

# A run that was killed made its last calls a little after it last said that it was active.
_ACTIVITY_LAG = 3600.0
_RETRIES = select(*tallies.c["run_id", "lane", "provider", "retries"]).where(tallies.c.retries > 0)


class Account(NamedTuple):
    day: int  # whole days since the epoch, so in UTC
    job: str
    currency: str


class Sum(NamedTuple):
    """Of one run's calls that are alike."""

    day: int
    lane: str
    provider: str
    billing: str
    calls: int
    cost: int
    later_attempts: int
    unknown_cost: int = 0


def add_up(made: Iterable[Call]) -> list[Sum]:
    sums: dict[tuple[int, str, str, str], tuple[int, int, int, int]] = {}
    for call in made:
        alike = (int(call.started_at // 86400), call.lane, call.provider, call.billing)
        count, cost, later_attempts, more = sums.get(alike, (0, 0, 0, 0))
        sums[alike] = (count + 1, cost + call.cost, later_attempts + (call.attempt > 1), more + call.unknown_cost)
    return [Sum(*alike, *totals) for alike, totals in sums.items()]


def by_day(tx: Transaction, since: float | None) -> dict[Account, list[Totals]]:
    """The calls started since then, and their cost."""
    day = func.floor(calls.c.started_at / literal_column("86400.0"))
    groups = (calls.c.run_id, day, calls.c.lane, calls.c.provider, calls.c.billing)
    sums = select(*groups, func.count(), func.sum(calls.c.cost), func.count().filter(calls.c.attempt > 1))
    sums = sums.add_columns(func.sum(calls.c.unknown_cost))
    active = select(runs.c.id, runs.c.job, runs.c.currency, runs.c.started_at, runs.c.archived)
    if since is not None:
        active = active.where(runs.c.active_at >= since - _ACTIVITY_LAG)
        sums = sums.where(calls.c.run_id.in_(active.with_only_columns(runs.c.id)), calls.c.started_at >= since)
    known = {run.id: run for run in tx.rows(active)}
    tallied = {(run_id, lane, provider): count for run_id, lane, provider, count in tx.rows(_RETRIES)}
    rows = [tuple(row) for row in tx.rows(sums.group_by(*groups)) if not known[row.run_id].archived]
    rows += [(run.id, *each) for run in known.values() if run.archived for each in _of_archived(tx, run, since)]

    found: defaultdict[Account, list[Totals]] = defaultdict(list)
    for run_id, days, lane, provider, billing, count, cost, later_attempts, more in rows:
        run = known[run_id]
        is_whole = since is None or run.started_at >= since
        found[Account(int(days), run.job, run.currency)].append(
            Totals(
                lane,
                provider,
                calls=count,
                billed=count if billing == Billing.BILLED else 0,
                free=count if billing == Billing.FREE else 0,
                # Only the tallies know which later attempts spent no retry, but they cannot be cut at an instant.
                retries=tallied.pop((run_id, lane, provider), 0) if is_whole else later_attempts,
                billed_cost=int(cost) if billing == Billing.BILLED else 0,
                unknown_cost=int(cost if billing == Billing.UNKNOWN else more),
            )
        )
    return dict(found)


def _of_archived(tx: Transaction, run: AnyRow, since: float | None) -> list[Sum]:
    if since is None or run.started_at >= since:
        return [Sum(*each) for each in json.loads(run.archived)["spending"]]
    return add_up(call for call in ledger(tx, get_run(tx, run.id)) if call.started_at >= since)
