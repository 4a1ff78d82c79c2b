"""How a run stands. `status` must start fast, so this imports neither SQLAlchemy nor the job's models."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import TYPE_CHECKING

from nightcrawl.money import to_amount
from nightcrawl_db.enums import Lane, RunState, Stop
from nightcrawl_db.read import standing
from nightcrawl_db.read.cells import CellCounts, count_cells
from nightcrawl_db.read.plain import Ask, asking
from nightcrawl_db.read.standing import Summary, Totals

if TYPE_CHECKING:
    from nightcrawl_db.engine.transaction import Transaction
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
    by_provider: Mapping[str, LaneCalls]


@dataclass(frozen=True)
class LaneCost:
    currency: str
    billed: Decimal
    at_most: Decimal


@dataclass(frozen=True)
class Cost(LaneCost):
    by_kind: Mapping[str, LaneCost]
    by_provider: Mapping[str, LaneCost]


@dataclass(frozen=True)
class Crawls:
    total: int
    cut_short: int  # by max_pages
    pages_found: int


@dataclass(frozen=True)
class Status:
    """The fields are those of `status --json`."""

    run: str
    state: RunState
    reason: Stop | None
    detail: str | None  # the cause and the fix, when a service or a cap wider than the run stopped it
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
    crawls: Crawls
    stored: int | None  # how many of a large job's queries and URLs are stored, until they all are
    failed_answers: int
    answer_failure: str | None  # why the first of them failed
    cells: CellCounts | None  # of the sheet, for a job with rows or a model

    @property
    def is_at_its_own_cap(self) -> bool:
        """And not at the daily cap or an MCP server's, which `detail` names and no flag raises."""
        return self.reason is Stop.BUDGET and not self.detail


def read_status(tx: "Transaction", run: "Run", machine: "Machine") -> Status:
    ask = asking(tx)
    return status_of(ask, standing.summary(ask, run.id), lambda run_id: bool(machine.alive(tx, run_id)))


def status_of(ask: Ask, run: Summary, has_workers: Callable[[int], bool]) -> Status:
    totals = standing.totals(ask, run.id)
    pages = [each for each in totals if each.lane == Lane.FETCH]
    received, unavailable = sum(each.received for each in pages), sum(each.unavailable for each in pages)
    state, reason = RunState(run.state), Stop(run.reason) if run.reason else None
    if state is RunState.RUNNING and not has_workers(run.id):
        state, reason = RunState.STOPPED, Stop.INTERRUPTED
    covered, total = run.queries_covered + run.direct_urls_covered, run.queries + run.direct_urls
    rules = json.loads(run.rules)
    is_poor = total > 0 and covered / total < rules.get("min_coverage", 0)
    failed_answers, answer_failure = standing.failed_answers(ask, run.id) if rules.get("answer") else (0, None)
    return Status(
        run=f"{run.job}@{run.number}",
        state=state,
        reason=reason,
        detail=run.detail,
        sandbox=standing.service(ask) == "sandbox",
        trial=bool(run.trial),
        started_at=datetime.fromtimestamp(run.started_at, UTC),
        active_at=datetime.fromtimestamp(run.active_at, UTC),
        deadline=None if run.deadline_at is None else datetime.fromtimestamp(run.deadline_at, UTC),
        queries=Coverage(run.queries, run.queries_covered),
        direct_urls=Coverage(run.direct_urls, run.direct_urls_covered),
        invalid=run.invalid,
        pending=sum(each.open for each in totals),
        under_min_coverage=state is RunState.FINISHED and is_poor,
        urls=UrlCounts(received, sum(each.tasks for each in pages) - received - unavailable, unavailable),
        calls=count_calls(totals),
        cost=add_costs(totals, run.currency),
        crawls=Crawls(*standing.crawls(ask, run.id)),
        stored=run.intake_at,
        failed_answers=failed_answers,
        answer_failure=answer_failure,
        cells=count_cells(ask, run.id),
    )


def count_calls(totals: Sequence[Totals]) -> Calls:
    def count(some: Sequence[Totals]) -> tuple[int, int, int, int, int]:
        calls, billed, free = (sum(getattr(each, name) for each in some) for name in ("calls", "billed", "free"))
        return calls, billed, free, calls - billed - free, sum(each.retries for each in some)

    return Calls(*count(totals), *({name: LaneCalls(*count(some)) for name, some in by} for by in _groups(totals)))


def add_costs(totals: Sequence[Totals], currency: str) -> Cost:
    def add(some: Sequence[Totals]) -> tuple[str, Decimal, Decimal]:
        billed = sum(each.billed_cost for each in some)
        return currency, to_amount(billed), to_amount(billed + sum(each.unknown_cost for each in some))

    return Cost(*add(totals), *({name: LaneCost(*add(some)) for name, some in by} for by in _groups(totals)))


def _groups(totals: Sequence[Totals]) -> list[list[tuple[str, list[Totals]]]]:
    """By every kind of call, and by each provider that was called."""
    called = sorted({each.provider for each in totals if each.calls})
    return [
        [(lane.value, [each for each in totals if each.lane == lane]) for lane in Lane],
        [(provider, [each for each in totals if each.provider == provider]) for provider in called],
    ]
