"""What the ledger says was spent, by UTC day and job. Amounts in different currencies are never added."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from rich.cells import cell_len

from nightcrawl.money import amount_text
from nightcrawl.output import wording
from nightcrawl.output.status import Calls, Cost, add_costs, count_calls
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import spending
from nightcrawl_db.read.standing import Totals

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
    by_currency: defaultdict[str, list[Totals]] = defaultdict(list)
    for account, totals in accounts.items():
        by_currency[account.currency] += totals
    if len(by_currency) == 1:
        (currency,) = by_currency
    own = by_currency.pop(currency, [])
    return Costs(
        since=None if since is None else datetime.fromtimestamp(since, UTC),
        sandbox=bool(runs.is_sandbox(tx)),
        calls=count_calls([each for totals in accounts.values() for each in totals]),
        cost=add_costs(own, currency),
        other_currencies=tuple(add_costs(by_currency[other], other) for other in sorted(by_currency)),
        breakdown=tuple(_day_cost(*account, accounts[account]) for account in sorted(accounts)),
    )


def format_costs(costs: Costs) -> str:
    period = f" since {costs.since:%Y-%m-%d %H:%M} UTC" if costs.since else ""
    if not costs.breakdown:
        return f"No calls are recorded{period}."
    parts: list[str] = []
    for cost in (costs.cost, *costs.other_currencies):
        if days := [day for day in costs.breakdown if day.currency == cost.currency]:
            parts += [_table(days), "\n".join([f"Spent{period}: {wording.spend(cost)}", *_shares(cost)])]
    calls = costs.calls
    return "\n\n".join([*parts, f"{wording.counted(calls.total, 'call')}: {wording.billing(calls)}"])


def _shares(cost: Cost) -> list[str]:
    """By kind of call, and by provider unless all went to one."""
    kinds = [(kind, part) for kind, part in cost.by_kind.items() if part.at_most]
    providers = [(f"to {name}", part) for name, part in cost.by_provider.items() if part.at_most]
    shares = kinds + (providers if len(providers) > 1 else [])
    width = max([6, *(len(label) for label, _ in shares)])
    return [f"  {label:<{width}}  {wording.spend(part)}" for label, part in shares]


def _day_cost(day: int, job: str, currency: str, totals: Sequence[Totals]) -> DayCost:
    calls, cost = count_calls(totals), add_costs(totals, currency)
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
