"""How a run stands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from decimal import Decimal

from nightcrawl.job.stored import rules_of
from nightcrawl.money import to_amount
from nightcrawl.output.left_out import LeftOut, read_left_out
from nightcrawl.output.words import ENGLISH
from nightcrawl_db import runs
from nightcrawl_db.content import cells, corrections
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import DECIDED, CellStatus, Lane, RunState, Stop
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.read import coverage, standing
from nightcrawl_db.read.standing import Totals
from nightcrawl_db.runs import Run

_SAID_IF_ANY = (CellStatus.DOUBTFUL, CellStatus.NOT_STATED, *DECIDED)
_OF_A_MODEL = (CellStatus.CITED, CellStatus.INFERRED, *_SAID_IF_ANY, CellStatus.UNCONFIRMED)
_UNDER_HALF = (
    "{run} covered less than half of what {good} did. "
    "If there really is less to find now, run the job once with `min_coverage: 0`."
)


@dataclass(frozen=True, slots=True)
class CellCounts:
    cited: int = 0
    inferred: int = 0
    unconfirmed: int = 0
    read: int = 0  # no model was asked
    gaps: int = 0  # with the cells that the run has not finished
    doubtful: int = 0
    not_stated: int = 0
    accepted: int = 0
    corrected: int = 0
    recheck: int = 0

    @property
    def total(self) -> int:
        return sum(astuple(self))

    def __str__(self) -> str:
        parts = []
        if self.total > self.read + self.gaps or not self.read:
            counts = ((status, getattr(self, status)) for status in _OF_A_MODEL)
            parts = [f"{count:,} {status}" for status, count in counts if count or status not in _SAID_IF_ANY]
        if self.read:
            parts.append(f"{self.read:,} with pages read")
        return ", ".join([*parts, f"{self.gaps:,} gap" + "s" * (self.gaps != 1)])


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
    detail: str | None  # the cause and the fix, unless they are a limit or a mark that the job itself sets
    sandbox: bool
    trial: bool
    started_at: datetime
    active_at: datetime
    deadline: datetime | None
    queries: Coverage
    direct_urls: Coverage
    invalid: int
    pending: int  # searches, pages and model turns that are queued or in flight
    under_min_coverage: bool  # or, without one, under half of the job's last good run
    urls: UrlCounts
    calls: Calls
    cost: Cost
    crawls: Crawls
    stored: int | None  # how many of a large job's queries and URLs are stored, until they all are
    failed_answers: int
    answer_failure: str | None  # why the first of them failed
    cells: CellCounts | None  # of the sheet, for a job with rows or a model
    left_out: LeftOut

    @property
    def got_nothing(self) -> bool:
        """It read no page, or the model failed on all that it did read."""
        return not self.queries.covered and (self.failed_answers > 0 or not self.urls.content_received)

    @property
    def is_at_its_own_cap(self) -> bool:
        """And not at the daily cap or an MCP server's, which `detail` names and no flag raises."""
        return self.reason is Stop.BUDGET and not self.detail


def read_status(tx: Transaction, run: Run, machine: Machine) -> Status:
    totals = standing.totals(tx, run)
    pages = [each for each in totals if each.lane == Lane.FETCH]
    received, unavailable = sum(each.received for each in pages), sum(each.unavailable for each in pages)
    state, reason = run.state, run.reason
    if state is RunState.RUNNING and not machine.alive(tx, run.id):
        state, reason = RunState.STOPPED, Stop.INTERRUPTED
    least, failed = rules_of(run).min_coverage, standing.failed_answers(tx, run)
    is_under_mark = coverage.is_under_mark(tx, run, least)
    good = runs.last_good(tx, run.job, before=run.number) if is_under_mark and least is None else None
    return Status(
        run=run.name,
        state=state,
        reason=reason,
        detail=_UNDER_HALF.format(run=run.name, good=good.name) if good else run.detail,
        sandbox=bool(runs.is_sandbox(tx)),
        trial=run.trial,
        started_at=datetime.fromtimestamp(run.started_at, UTC),
        active_at=datetime.fromtimestamp(run.active_at, UTC),
        deadline=None if run.deadline_at is None else datetime.fromtimestamp(run.deadline_at, UTC),
        queries=Coverage(run.queries, run.queries_covered - failed.with_a_page),
        direct_urls=Coverage(run.direct_urls, run.direct_urls_covered),
        invalid=run.invalid,
        pending=sum(each.open for each in totals),
        under_min_coverage=is_under_mark,
        urls=UrlCounts(received, sum(each.tasks for each in pages) - received - unavailable, unavailable),
        calls=count_calls(totals),
        cost=add_costs(totals, run.currency),
        crawls=Crawls(*standing.crawled(tx, run)),
        stored=run.intake_at,
        failed_answers=failed.questions,
        answer_failure=failed.reason and ENGLISH.reason(failed.reason, failed.detail),
        cells=count_cells(tx, run),
        left_out=read_left_out(tx, run),
    )


def count_cells(tx: Transaction, run: Run) -> CellCounts | None:
    counts = standing.statuses(tx, run)
    if counts and corrections.of_job(tx, run.job):
        # It is seldom needed, and brings the checks of values with it.
        from nightcrawl.cells.corrections import decisions_of

        decisions = decisions_of(tx, run)
        counts.subtract(cell.status for cell in cells.by_id(tx, decisions).values())
        counts = +counts + Counter[str](decision.status for decision in decisions.values())
    asked = {each.value: counts[each] for each in _OF_A_MODEL}
    with_pages = sum(counts[status] for status in CellStatus)
    read, gaps = with_pages - sum(asked.values()), counts.total() - with_pages
    return CellCounts(**asked, read=read, gaps=gaps) if counts else None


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
