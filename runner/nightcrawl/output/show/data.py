"""What `show --json` gives. The fields have the names and values of the export columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal

from nightcrawl.cells.values import CellValue
from nightcrawl.money import to_amount
from nightcrawl.output.findings import Page
from nightcrawl.output.show import phrases, subjects
from nightcrawl.output.words import ENGLISH, meaning_of
from nightcrawl.settings import Where
from nightcrawl_db.content.findings import StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read.reads import Call
from nightcrawl_db.runs import Run


@dataclass(frozen=True, slots=True)
class ShownCall:
    kind: str
    provider: str
    target: str
    attempt: int
    started_at: datetime
    duration_ms: int | None
    http_status: int | None
    billing: str
    cost: Decimal
    request_id: str | None
    error: str | None


@dataclass(frozen=True, slots=True)
class ShownResult:
    """One page under one query."""

    query_id: str
    row: int | None
    query: str | None
    rank: int
    url: str
    state: str
    reason: str | None
    found_on: str | None


@dataclass(frozen=True, slots=True)
class ShownClaim:
    step: int
    claim: str
    url: str
    quote: str
    rejection: str | None


@dataclass(frozen=True, slots=True)
class ShownPassage:
    url: str
    text: str


@dataclass(frozen=True, slots=True)
class ShownCell:
    value: CellValue
    status: str
    quote: str | None
    url: str | None
    answer: str | None
    detail: str | None
    claims: tuple[ShownClaim, ...]
    second_value: CellValue
    passages: tuple[ShownPassage, ...]
    own_value: CellValue  # the run's, under any correction
    note: str | None


@dataclass(frozen=True, slots=True)
class Shown:
    """A page, a query, or a search that the model asked for. What does not apply is None."""

    run: str
    kind: str
    state: str
    reason: str | None = None
    meaning: str | None = None
    detail: str | None = None
    url: str | None = None
    final_url: str | None = None
    title: str | None = None
    http_status: int | None = None
    content_type: str | None = None
    content_source: str | None = None
    content_check: str | None = None
    fetched_at: datetime | None = None
    query_id: str | None = None
    row: int | None = None
    query: str | None = None
    question: str | None = None
    cell: ShownCell | None = None
    results: tuple[ShownResult, ...] = ()
    calls: tuple[ShownCall, ...] = ()
    text: str | None = None  # a readable page's whole text, or a query's best passage
    rejected_text: str | None = None
    others: tuple["Shown", ...] = ()  # further queries that go by the same words


def describe(tx: Transaction, run: Run, subject: str, where: Where) -> Shown:
    """Raises `UsageError` when the run has no such thing."""
    found = subjects.resolve(tx, run, subject, where)
    shown = [*([_page(run, found.page)] if found.page else []), *(_query(run, query) for query in found.queries)]
    if not shown:
        calls = _calls(found.model_searches)
        return Shown(run.name, "search", "asked_by_model", query=calls[0].target, calls=calls)
    return replace(shown[0], others=tuple(shown[1:]))


def _page(run: Run, found: subjects.PageSubject) -> Shown:
    page, outcome = found.page, found.page.outcome
    return Shown(
        *(run.name, "page", *phrases.page_state(page), outcome.detail, outcome.target, page.final_url, page.title),
        http_status=outcome.http_status,
        content_type=outcome.content_type,
        content_source=outcome.source if page.is_read else None,
        content_check=found.check,
        fetched_at=None if outcome.fetched_at is None else datetime.fromtimestamp(outcome.fetched_at, UTC),
        results=tuple(_result(*listing) for listing in found.listings),
        calls=_calls(found.calls),
        text=found.text if page.is_read else None,
        rejected_text=None if page.is_read else found.text,
    )


def _query(run: Run, found: subjects.QuerySubject) -> Shown:
    finding, query, cell, gap = found.finding, found.finding.query, found.finding.cell, found.finding.gap
    claims = tuple(
        ShownClaim(made.step, made.claim, made.url, made.quote, made.rejection and ENGLISH(f"reason.{made.rejection}"))
        for made in finding.claims
    )
    outcomes = [*(page.outcome for page in finding.pages), *filter(None, [finding.search])]
    return Shown(
        *(run.name, "query", "not_covered" if gap else "covered"),
        reason=gap and gap.value,
        meaning=gap and meaning_of(gap),
        detail=next((outcome.detail for outcome in outcomes if gap and outcome.reason == gap), query.invalid),
        query_id=query.label,
        row=query.row,
        query=query.text,
        question=query.question,
        cell=ShownCell(
            *(finding.value, cell.status.value, cell.quote, cell.url, cell.answer, finding.why(), claims),
            second_value=finding.second_value,
            own_value=finding.own_value,
            note=finding.correction.note if finding.correction else None,
            passages=tuple(ShownPassage(each.url, each.text) for each in cell.passages),
        ),
        results=tuple(_result(query, page) for page in finding.pages),
        calls=_calls([*found.search_calls, *found.model_calls]),
        text=finding.best[1],
    )


def _result(query: StoredQuery, page: Page) -> ShownResult:
    place = (query.label, query.row, query.text, page.result.rank, page.outcome.target)
    return ShownResult(*place, *phrases.page_state(page)[:2], query.found_on)


def _calls(calls: Sequence[Call]) -> tuple[ShownCall, ...]:
    return tuple(
        ShownCall(
            *(call.lane, call.provider, call.target, call.attempt),
            *(datetime.fromtimestamp(call.started_at, UTC), call.duration_ms, call.http_status, call.billing),
            *(to_amount(call.cost), call.request_id, call.error),
        )
        for call in calls
    )
