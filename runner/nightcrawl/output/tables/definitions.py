"""The four export tables: their columns, and their rows as plain Python values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum, auto

from nightcrawl.errors import UsageError
from nightcrawl.job import Rules
from nightcrawl.money import to_amount
from nightcrawl.output.tables.findings import Finding, Layout, Lead, Page, State, read_findings
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap
from nightcrawl_db.read import reads
from nightcrawl_db.read.reads import Outcome
from nightcrawl_db.runs import Run

Value = str | int | float | bool | Decimal | date | datetime | None
Row = tuple[Value, ...]


class Kind(Enum):
    TEXT = auto()
    INTEGER = auto()
    REAL = auto()
    BOOLEAN = auto()
    MONEY = auto()
    DATE = auto()
    TIME = auto()


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Table:
    """One table of one run. Its rows can be read once, while the transaction lasts."""

    name: str
    run: str
    sandbox: bool
    columns: tuple[Column, ...]
    rows: Iterator[Row]


def open_table(tx: Transaction, run: Run, name: str) -> Table:
    if name not in _SOURCES:
        raise UsageError(f"There is no table called {name!r}. Choose one of {', '.join(TABLES)}.")
    names, rows = _SOURCES[name]
    columns = [Column(column, _KINDS.get(column, Kind.TEXT)) for column in names.split()]
    if name != "calls":
        columns += [Column(f"row_{header}", Kind.TEXT) for header in Layout.of(run).columns]
    return Table(name, run.name, bool(runs.is_sandbox(tx)), tuple(columns), rows(tx, run))


def _results(tx: Transaction, run: Run) -> Iterator[Row]:
    allowed = Rules.model_validate_json(run.rules).retry.attempts
    for finding, place, cells in _placed(tx, run, with_changes=True):
        for page in finding.pages:
            yield (*place, finding.query.question, *_page(finding, page, allowed), *cells)
        if not finding.pages:
            yield (*place, finding.query.question, *_no_page(finding, allowed), *cells)


def _page(finding: Finding, page: Page, allowed: int) -> Row:
    outcome, hit = page.outcome, page.hit
    text = finding.text_of(page)
    content = text if page.is_read else None
    is_lead = page.state is State.DISCOVERED
    # All that a lead holds came from its search.
    reused = bool(finding.search and finding.search.reused and hit) if is_lead else outcome.reused
    return (
        *(page.result.rank, outcome.target, outcome.domain or None, page.title),
        *(page.state.value, page.reason and page.reason.value),
        *(None if page.result.filtered else outcome.http_status, page.result.alternative),
        *_effort(outcome, allowed),
        *((hit.score, hit.authority, hit.published, hit.site_name, hit.snippet, hit.summary) if hit else [None] * 6),
        *(finding.excerpt_of(content), content, outcome.source if page.is_read else None),
        *(page.sha256.hex() if page.sha256 else None, None if page.is_read else text),
        *(None if is_lead else _time(outcome.fetched_at), reused, page.change and page.change.value),
    )


def _no_page(finding: Finding, allowed: int) -> Row:
    search = finding.search
    return (
        *[None] * 4,
        *(State.UNAVAILABLE.value, finding.search_gap.value, search.http_status if search else None, False),
        *(_effort(search, allowed) if search else (0, allowed, 0)),
        *[None] * 12,
        *(bool(search and search.reused), None),
    )


def _effort(outcome: Outcome, allowed: int) -> Row:
    left = 0 if outcome.reason == Gap.RETRIES_EXHAUSTED else max(0, allowed - outcome.tries)
    return outcome.attempts, left, outcome.billed_calls


def _queries(tx: Transaction, run: Run) -> Iterator[Row]:
    for finding, place, cells in _placed(tx, run):
        if finding.query.text is not None:
            shortfall, verdict = finding.shortfall, finding.verdict
            yield (
                *(*place, finding.query.question, len(finding.pages), sum(page.is_read for page in finding.pages)),
                *(finding.query.covered, shortfall.reason.value if shortfall else None, *_best(finding)),
                *(finding.conclusion.answer if finding.conclusion else None, verdict and verdict.value, *cells),
            )


def _best(finding: Finding) -> tuple[str | None, str | None]:
    """The URL and the excerpt of a query's best evidence."""
    read = [page for page in finding.pages if page.is_read]
    for page in read:
        if passage := finding.excerpt_of(finding.text_of(page)):
            return page.outcome.target, passage
    # A query that wants no pages is covered by a lead.
    others = read or [page for page in finding.pages if finding.query.covered and page.reason is not Lead.FILTERED]
    return others[0].outcome.target if others else None, None


def _calls(tx: Transaction, run: Run) -> Iterator[Row]:
    for call in reads.ledger(tx, run.id):
        yield (
            *(run.name, call.lane, call.target, call.attempt, _time(call.started_at), call.duration_ms),
            *(call.http_status, call.billing, to_amount(call.cost), call.request_id, call.error),
        )


def _claims(tx: Transaction, run: Run) -> Iterator[Row]:
    for finding, place, cells in _placed(tx, run):
        for made in finding.claims:
            judgement = (made.rejection is None, made.rejection, _time(made.fetched_at))
            yield (*place, made.claim, made.url, made.quote, *judgement, *cells)


def _placed(tx: Transaction, run: Run, *, with_changes: bool = False) -> Iterator[tuple[Finding, Row, Row]]:
    """Each finding, with the values that open its rows and those that close them."""
    no_cells = (None,) * len(Layout.of(run).columns)
    for finding in read_findings(tx, run, with_changes=with_changes):
        query = finding.query
        yield finding, (run.name, query.label, query.row, query.text), finding.cells or no_cells


def _time(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


_SOURCES: dict[str, tuple[str, Callable[[Transaction, Run], Iterator[Row]]]] = {
    "results": (
        """run query_id row query question rank url domain title state reason http_status alternative attempts
        attempts_left billed_calls score authority published site_name snippet summary excerpt content content_source
        content_sha256 rejected_text fetched_at reused change""",
        _results,
    ),
    "queries": (
        "run query_id row query question results pages_read covered gap best_url excerpt answer verdict",
        _queries,
    ),
    "calls": ("run kind target attempt started_at duration_ms http_status billing cost request_id error", _calls),
    "claims": ("run query_id row query claim url quote accepted rejection fetched_at", _claims),
}
TABLES = tuple(_SOURCES)

# A name has one kind in every table. The rest are text.
_KINDS = {
    **dict.fromkeys(("row", "rank", "http_status", "authority", "results", "pages_read", "duration_ms"), Kind.INTEGER),
    **dict.fromkeys(("attempt", "attempts", "attempts_left", "billed_calls"), Kind.INTEGER),
    **dict.fromkeys(("alternative", "reused", "covered", "accepted"), Kind.BOOLEAN),
    **dict.fromkeys(("fetched_at", "started_at"), Kind.TIME),
    "score": Kind.REAL,
    "cost": Kind.MONEY,
    "published": Kind.DATE,
}
