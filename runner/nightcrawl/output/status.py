"""How a run stands. It reads the tallies alone, so it takes no longer for a large run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from nightcrawl.job import Rules
from nightcrawl.money import to_amount
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane, RunState, Stop
from nightcrawl_db.queue import tallies
from nightcrawl_db.queue.tallies import Tally
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.runs import Run


@dataclass(frozen=True)
class Coverage:
    total: int
    covered: int


@dataclass(frozen=True)
class UrlCounts:
    content_received: int
    discovered: int
    unavailable: int


@dataclass(frozen=True)
class LaneCalls:
    total: int
    billed: int
    free: int
    unknown: int
    retries: int


@dataclass(frozen=True)
class Calls(LaneCalls):
    by_kind: Mapping[str, LaneCalls]


@dataclass(frozen=True)
class LaneCost:
    currency: str
    billed: Decimal
    at_most: Decimal


@dataclass(frozen=True)
class Cost(LaneCost):
    by_kind: Mapping[str, LaneCost]


@dataclass(frozen=True)
class Status:
    """The fields are those of `status --json`."""

    run: str
    state: RunState
    reason: Stop | None
    detail: str | None  # the cause and the mend, when the account or the service stopped the run
    sandbox: bool
    trial: bool
    started_at: datetime
    active_at: datetime
    deadline: datetime | None
    queries: Coverage
    direct_urls: Coverage
    invalid: int
    pending: int  # searches, pages and model turns that are queued or in flight
    under_min_coverage: bool
    urls: UrlCounts
    calls: Calls
    cost: Cost


def read_status(tx: Transaction, run: Run, machine: Machine) -> Status:
    lanes = tallies.read(tx, run.id)
    pages = lanes[Lane.FETCH]
    abandoned = run.state is RunState.RUNNING and not machine.alive(tx, run.id)
    covered, total = run.queries_covered + run.direct_urls_covered, run.queries + run.direct_urls
    is_poor = total > 0 and covered / total < Rules.model_validate_json(run.rules).min_coverage
    return Status(
        run=run.name,
        state=RunState.STOPPED if abandoned else run.state,
        reason=Stop.INTERRUPTED if abandoned else run.reason,
        detail=run.detail,
        sandbox=bool(runs.is_sandbox(tx)),
        trial=run.trial,
        started_at=datetime.fromtimestamp(run.started_at, UTC),
        active_at=datetime.fromtimestamp(run.active_at, UTC),
        deadline=None if run.deadline_at is None else datetime.fromtimestamp(run.deadline_at, UTC),
        queries=Coverage(run.queries, run.queries_covered),
        direct_urls=Coverage(run.direct_urls, run.direct_urls_covered),
        invalid=run.invalid,
        pending=sum(tally.open for tally in lanes.values()),
        under_min_coverage=run.state is RunState.FINISHED and is_poor,
        urls=UrlCounts(pages.received, pages.tasks - pages.received - pages.unavailable, pages.unavailable),
        calls=count_calls(lanes),
        cost=add_costs(lanes, run.currency),
    )


def count_calls(lanes: Mapping[Lane, Tally]) -> Calls:
    def count(some: Iterable[Tally]) -> tuple[int, int, int, int, int]:
        rows = [(tally.calls, tally.billed, tally.free, tally.unknown, tally.retries) for tally in some]
        total, billed, free, unknown, retries = map(sum, zip(*rows, strict=True))
        return total, billed, free, unknown, retries

    return Calls(*count(lanes.values()), {lane.value: LaneCalls(*count([tally])) for lane, tally in lanes.items()})


def add_costs(lanes: Mapping[Lane, Tally], currency: str) -> Cost:
    def add(*some: Tally) -> tuple[str, Decimal, Decimal]:
        billed = sum(tally.billed_cost for tally in some)
        return currency, to_amount(billed), to_amount(billed + sum(tally.unknown_cost for tally in some))

    return Cost(*add(*lanes.values()), {lane.value: LaneCost(*add(tally)) for lane, tally in lanes.items()})
