"""What the ledger says was spent, by UTC day and job. Amounts in different currencies are never added."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from rich.cells import cell_len

from nightcrawl.money import amount_text
from nightcrawl.output import wording
from nightcrawl.output.status import Calls, Cost, add_costs, count_calls
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue.tallies import Tally
from nightcrawl_db.read import spending

_EPOCH = date(1970, 1, 1)
_TEXT_COLUMNS = 2


@dataclass(frozen=True)
class DayCost:
    """One job's calls on one day, in one currency."""

    day: str  # an ISO date
    job: str
    calls: int
    billed_calls: int
    free_calls: int
    unknown_calls: int
    currency: str
    billed: Decimal
    at_most: Decimal


@dataclass(frozen=True)
class Costs:
    """The fields are those of `costs --json`."""

    since: datetime | None
    sandbox: bool
    calls: Calls  # in any currency
    cost: Cost
    other_currencies: tuple[Cost, ...]
    breakdown: tuple[DayCost, ...]


def read_costs(tx: Transaction, currency: str, since: float | None) -> Costs:
    """`cost` is in the given currency, unless the period's calls were all priced in one other."""
    since = None if since is None else max(since, 0.0)
    accounts = spending.by_day(tx, since)
    by_currency: defaultdict[str, list[tuple[Lane, Tally]]] = defaultdict(list)
    by_day: defaultdict[tuple[int, str, str], list[tuple[Lane, Tally]]] = defaultdict(list)
    for account, tally in accounts.items():
        by_currency[account.currency].append((account.lane, tally))
        by_day[account.day, account.job, account.currency].append((account.lane, tally))
    if len(by_currency) == 1:
        (currency,) = by_currency
    own = by_currency.pop(currency, [])
    return Costs(
        since=None if since is None else datetime.fromtimestamp(since, UTC),
        sandbox=bool(runs.is_sandbox(tx)),
        calls=count_calls(_by_lane((account.lane, tally) for account, tally in accounts.items())),
        cost=add_costs(_by_lane(own), currency),
        other_currencies=tuple(add_costs(_by_lane(by_currency[other]), other) for other in sorted(by_currency)),
        breakdown=tuple(_day_cost(*key, _by_lane(by_day[key])) for key in sorted(by_day)),
    )


def format_costs(costs: Costs) -> str:
    period = f" since {costs.since:%Y-%m-%d %H:%M} UTC" if costs.since else ""
    if not costs.breakdown:
        return f"The ledger holds no calls{period}."
    parts: list[str] = []
    for cost in (costs.cost, *costs.other_currencies):
        if days := [day for day in costs.breakdown if day.currency == cost.currency]:
            lanes = [f"  {lane:<6}  {wording.spend(part)}" for lane, part in cost.by_kind.items() if part.at_most]
            parts += [_table(days), "\n".join([f"Spent{period}: {wording.spend(cost)}", *lanes])]
    calls = costs.calls
    return "\n\n".join([*parts, f"{wording.counted(calls.total, 'call')}: {wording.billing(calls)}"])


def _by_lane(tallies: Iterable[tuple[Lane, Tally]]) -> dict[Lane, Tally]:
    lanes = {lane: Tally() for lane in Lane}
    for lane, tally in tallies:
        lanes[lane] = Tally(*map(sum, zip(astuple(lanes[lane]), astuple(tally), strict=True)))
    return lanes


def _day_cost(day: int, job: str, currency: str, lanes: dict[Lane, Tally]) -> DayCost:
    calls, cost = count_calls(lanes), add_costs(lanes, currency)
    when = (_EPOCH + timedelta(days=day)).isoformat()
    return DayCost(when, job, calls.total, calls.billed, calls.free, calls.unknown, currency, cost.billed, cost.at_most)


def _table(days: Sequence[DayCost]) -> str:
    """The days of one currency. Amounts are exact, and padded so that their points line up."""
    amounts = [amount for day in days for amount in (day.billed, day.at_most)]
    places = max(2, *(len(amount_text(amount).partition(".")[2]) for amount in amounts))
    rows = [["Day (UTC)", "Job", "Calls", "Billed", "Unknown", days[0].currency, "At most"]]
    for day in days:
        counts = [f"{count:,}" for count in (day.calls, day.billed_calls, day.unknown_calls)]
        rows.append([day.day, day.job, *counts, f"{day.billed:,.{places}f}", f"{day.at_most:,.{places}f}"])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(at: int, cell: str) -> str:
        gap = " " * (widths[at] - cell_len(cell))
        return cell + gap if at < _TEXT_COLUMNS else gap + cell

    return "\n".join("  ".join(padded(at, cell) for at, cell in enumerate(row)) for row in rows)
