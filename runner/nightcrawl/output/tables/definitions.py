"""The export tables: their columns, and their rows as plain Python values."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from nightcrawl.cells.corrections import decisions_of, is_a_list
from nightcrawl.errors import UsageError
from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.money import to_amount
from nightcrawl.output.findings import Finding, Page, State, hide_in_call, read_findings, read_pages, read_queries
from nightcrawl.output.formats.text import spelt
from nightcrawl.output.tables.archived import from_archive
from nightcrawl.output.tables.sheet import read_sheet
from nightcrawl.output.tables.table import Column, Kind, Row, Table
from nightcrawl.output.words import ENGLISH
from nightcrawl.text.passages.select import OMISSION, excerpt
from nightcrawl.text.passwords import hide_passwords
from nightcrawl_db import runs
from nightcrawl_db.content import corrections
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.content.corrections import Correction
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus, Gap
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.read import reads
from nightcrawl_db.read.reads import Call, Outcome
from nightcrawl_db.runs import Run

# A row is made only when it is wanted, since its excerpt costs far more than passing it over.
_Source = tuple[list[Column], Iterable[Callable[[], Row]]]


def open_table(tx: Transaction, run: Run, name: str, *, skip: int = 0) -> Table:
    if name not in _SOURCES:
        raise UsageError(f"There is no table called {name!r}. Choose one of {', '.join(TABLES)}.")
    rows: Iterator[Row]
    if run.archived and (kept := from_archive(tx, run, name)):
        columns, rows = kept[0], islice(kept[1], skip, None)
    else:
        columns, makers = _SOURCES[name](tx, run)
        # A prune that was cut short leaves a part of an archived run's rows.
        is_gone = run.archived and name not in ("calls", "corrections")
        rows = (make() for make in islice(() if is_gone else makers, skip, None))
    return Table(name, run.name, bool(runs.is_sandbox(tx)), tuple(columns), rows)


def _results(tx: Transaction, run: Run) -> _Source:
    rules, headers = rules_of(run), layout_of(run).columns
    names = f"""{_PLACE} question rank url domain title state reason http_status alternative attempts attempts_left
        billed_calls score authority published site_name snippet summary excerpt content content_source content_sha256
        rejected_text fetched_at reused change"""

    def row(finding: Finding, page: Page | None) -> Row:
        query, allowed = finding.query, rules.retry.attempts
        return (
            *(*_place(run, finding), query.question),
            *(_page(finding, page, allowed) if page else _no_page(finding, allowed)),
            *(finding.row or [None] * len(headers)),
            *((page.final_url, page.outcome.content_type) if page and page.final_url else (None, None)),
            *(query.found_on, page.change_kind.value if page and page.change_kind else None),
            query.found_as or None,
        )

    findings = read_findings(tx, run, with_changes=True)
    makers = (partial(row, finding, page) for finding in findings for page in finding.pages or _NO_PAGE)
    return _columns(names, headers, "final_url content_type found_on change_kind found_as"), makers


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
        *(_excerpt(finding, page, content), content, outcome.source if page.is_read else None),
        *(page.sha256.hex() if page.sha256 else None, None if page.is_read else text),
        *(None if is_lead else _time(outcome.fetched_at), reused, page.change and page.change.value),
    )


def _excerpt(finding: Finding, page: Page, content: str | None) -> str | None:
    """A cell keeps those of its best pages."""
    query, kept = finding.query, {each.url: each.text for each in finding.cell.passages if each.is_excerpt}
    if page.outcome.target in kept or not (content and query.text):
        return kept.get(page.outcome.target)
    return excerpt(content, query.text, question=query.question, name=finding.name)


def _no_page(finding: Finding, allowed: int) -> Row:
    search = finding.search
    if search and search.state not in OPEN:
        reason = Gap.NO_LINK.value if finding.cell.status is Gap.NO_LINK else search.reason or Gap.NO_RESULTS.value
    else:
        reason = (Gap.INVALID if finding.query.invalid else Gap.NOT_SEARCHED).value
    return (
        *[None] * 4,
        *(State.UNAVAILABLE.value, reason, search.http_status if search else None, False),
        *(_effort(search, allowed) if search else (0, allowed, 0)),
        *[None] * 12,
        *(bool(search and search.reused), None),
    )


def _effort(outcome: Outcome, allowed: int) -> Row:
    left = 0 if outcome.reason == Gap.RETRIES_EXHAUSTED else max(0, allowed - outcome.tries)
    return outcome.attempts, left, outcome.billed_calls


def _pages(tx: Transaction, run: Run) -> _Source:
    names = """run url final_url domain title state reason http_status content content_source content_type
        content_sha256 rejected_text fetched_at reused change change_kind"""

    def row(finding: Finding, page: Page) -> Row:
        outcome, text = page.outcome, finding.text_of(page)
        return (
            *(run.name, outcome.target, page.final_url, outcome.domain or None, page.title),
            *(page.state.value, page.reason and page.reason.value, outcome.http_status),
            *((text, outcome.source) if page.is_read else (None, None)),
            *(outcome.content_type, page.sha256.hex() if page.sha256 else None, None if page.is_read else text),
            *(_time(outcome.fetched_at), outcome.reused),
            *(page.change and page.change.value, page.change_kind and page.change_kind.value),
        )

    return _columns(names), (partial(row, *each) for each in read_pages(tx, run, with_changes=True))


def _queries(tx: Transaction, run: Run) -> _Source:
    headers = layout_of(run).columns
    names = f"{_PLACE} question results pages_read covered gap best_url excerpt answer verdict"

    def row(finding: Finding) -> Row:
        cell, gap = finding.cell, finding.gap
        value = spelt(finding.value) if isinstance(finding.value, list) else cell.value
        verdict = "cited" if cell.status in (CellStatus.CITED, CellStatus.INFERRED) else "unconfirmed"
        return (
            *(*_place(run, finding), finding.query.question),
            *(len(finding.pages), sum(page.is_read for page in finding.pages), finding.query.covered),
            *(gap and gap.value, *finding.best, cell.answer, verdict if finding.is_asked else None),
            *(*(finding.row or [None] * len(headers)), value, cell.status.value),
            OMISSION.join(passage.text for passage in cell.passages) or None,
        )

    makers = (partial(row, finding) for finding in read_queries(tx, run))
    return _columns(names, headers, "value status passages"), makers


def _claims(tx: Transaction, run: Run) -> _Source:
    headers = layout_of(run).columns

    def row(finding: Finding, made: Claim) -> Row:
        rejection, cells = made.rejection and ENGLISH(f"reason.{made.rejection}"), finding.row or [None] * len(headers)
        judgement = (rejection is None, rejection, _time(made.fetched_at))
        return (*_place(run, finding), made.claim, made.url, made.quote, *judgement, *cells)

    makers = (partial(row, finding, made) for finding in read_queries(tx, run) for made in finding.claims)
    return _columns(f"{_PLACE} claim url quote accepted rejection fetched_at", headers), makers


def _calls(tx: Transaction, run: Run) -> _Source:
    names = "run kind target attempt started_at duration_ms http_status billing cost request_id error provider"

    def row(call: Call) -> Row:
        return (
            *(run.name, call.lane, call.target, call.attempt, _time(call.started_at), call.duration_ms),
            *(call.http_status, call.billing, to_amount(call.cost), call.request_id, call.error),
            *(call.provider, to_amount(call.cost + call.unknown_cost)),
        )

    return _columns(names, added="at_most"), (partial(row, hide_in_call(call)) for call in reads.ledger(tx, run))


def _sheet(tx: Transaction, run: Run) -> _Source:
    columns, rows = read_sheet(tx, run, decisions_of(tx, run))
    return columns, (partial(tuple, row) for row in rows)


def _corrections(tx: Transaction, run: Run) -> _Source:
    """The job's, as they are now. One whose cell is not in the run has no status."""
    statuses = {it.correction.id: it.status.value for it in decisions_of(tx, run, later_too=True).values()}

    def row(made: Correction) -> Row:
        value, replaced = (
            it and spelt(json.loads(it) if is_a_list(it) else it) for it in (made.value, made.seen_value)
        )
        said = (value, replaced, made.seen_quote, made.seen_url and hide_passwords(made.seen_url), made.note)
        return made.job, made.row_key, made.label, statuses.get(made.id), *said, _time(made.made_at)

    names = "job row_key query_id status value replaced quote url note made_at"
    return _columns(names), (partial(row, made) for made in corrections.of_job(tx, run.job))


def _columns(released: str, headers: Iterable[str] = (), added: str = "") -> list[Column]:
    """Columns that came after 1.0.0 go last, so that a program that counts columns still works."""
    names = [*released.split(), *(f"row_{header}" for header in headers), *added.split()]
    return [Column(name, _KINDS.get(name, Kind.TEXT)) for name in names]


def _place(run: Run, finding: Finding) -> Row:
    return run.name, finding.query.label, finding.query.row, finding.query.text


def _time(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


_NO_PAGE: Iterable[Page | None] = [None]
_PLACE = "run query_id row query"
_SOURCES = {
    "results": _results,
    "queries": _queries,
    "calls": _calls,
    "claims": _claims,
    "sheet": _sheet,
    "pages": _pages,
    "corrections": _corrections,
}
TABLES = tuple(_SOURCES)

# Outside the sheet, a name has one kind in every table. The rest are text.
_KINDS = {
    **dict.fromkeys(("row", "rank", "http_status", "authority", "results", "pages_read", "duration_ms"), Kind.INTEGER),
    **dict.fromkeys(("attempt", "attempts", "attempts_left", "billed_calls"), Kind.INTEGER),
    **dict.fromkeys(("alternative", "reused", "covered", "accepted"), Kind.BOOLEAN),
    **dict.fromkeys(("fetched_at", "started_at", "made_at"), Kind.TIME),
    "score": Kind.REAL,
    **dict.fromkeys(("cost", "at_most"), Kind.MONEY),
    "published": Kind.DATE,
}
