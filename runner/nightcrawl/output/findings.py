"""The one view of a query that every output prints: its cell, its pages and its claims."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from nightcrawl.cells.corrections import Decision, decisions_of
from nightcrawl.cells.values import CellValue, typed, value_type_of
from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.output.words import ENGLISH, Words
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.watch.pages import Baseline, Change, ChangeKind, Version
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.content.corrections import Correction
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus, Gap, TaskState
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.read import reads
from nightcrawl_db.read.reads import Batch, Bodies, Call, Outcome
from nightcrawl_db.runs import Run


class State(StrEnum):
    CONTENT_RECEIVED = "content_received"
    DISCOVERED = "discovered"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True, slots=True)
class Page:
    """A page as one query sees it."""

    result: Result
    outcome: Outcome
    hit: StoredHit | None
    state: State
    reason: Gap | None
    sha256: bytes | None = None
    change: Change | None = None
    change_kind: ChangeKind | None = None

    @property
    def is_read(self) -> bool:
        return self.state is State.CONTENT_RECEIVED

    @property
    def has_failed(self) -> bool:
        return self.state is State.UNAVAILABLE

    @property
    def is_rejected(self) -> bool:
        """It came with text, which failed the content check."""
        return self.has_failed and self.outcome.text_id is not None

    @property
    def final_url(self) -> str | None:
        """Where a direct fetch ended. Fetch does not say."""
        outcome = self.outcome
        is_direct = outcome.source == "direct" or outcome.content_type is not None
        return None if self.state is State.DISCOVERED else outcome.final_url or (outcome.target if is_direct else None)

    @property
    def title(self) -> str | None:
        """A login page's title is not the page's, so only a readable page goes by its own."""
        found = self.hit.title if self.hit else None
        return (self.outcome.title or found if self.is_read else found or self.outcome.title) or None


@dataclass(frozen=True)
class Finding:
    """A query, a direct URL or a crawled page, with all that the run has for it."""

    query: StoredQuery
    row: tuple[str, ...] | None
    name: str | None  # of the row
    search: Outcome | None
    pages: Sequence[Page]
    cell: Cell  # with a person's decision laid over it. A URL or a crawled page has only a status
    own: Cell  # as the run made it
    correction: Correction | None
    is_asked: bool  # of a model
    claims: Sequence[Claim]
    bodies: Bodies

    @property
    def value(self) -> CellValue:
        return typed(self.cell.value, value_type_of(self.query.value_type))

    @property
    def gap(self) -> Gap | None:
        """Why the query is not covered."""
        return self.own.status if isinstance(self.own.status, Gap) and not self.query.covered else None

    @property
    def own_value(self) -> CellValue:
        return typed(self.own.value, value_type_of(self.query.value_type))

    @property
    def second_value(self) -> CellValue:
        return typed(self.cell.second_value, value_type_of(self.query.value_type))

    def why(self, words: Words = ENGLISH) -> str | None:
        """Why the cell has no value, or a doubtful one."""
        if self.cell.reason:
            return words.reason(self.cell.reason, self.cell.detail, self.value, self.second_value)
        return (self.is_asked and self.query.invalid) or None

    @property
    def best(self) -> tuple[str | None, str | None]:
        """The address of the page that is the query's best evidence, and its passage."""
        if self.cell.passages and self.cell.passages[0].is_excerpt:
            return self.cell.passages[0][:2]
        # A query that wants no pages is covered by a page that is only discovered.
        found = [page for page in self.pages if self.query.covered and page.reason is not Gap.FILTERED]
        return next((page.outcome.target for page in sorted(found, key=lambda page: not page.is_read)), None), None

    def text_of(self, page: Page) -> str | None:
        """The page's content, or the text that failed the content check. None once pruned."""
        text_id = page.outcome.text_id
        return self.bodies.get(text_id) if text_id and page.state is not State.DISCOVERED else None


def read_findings(tx: Transaction, run: Run, *, with_changes: bool = False) -> Iterator[Finding]:
    """In job order. Without `with_changes`, pages have no `change`, `change_kind` or `sha256`."""
    baseline = Baseline.of(tx, run) if with_changes else None
    decisions = decisions_of(tx, run)
    for batch in reads.batches(tx, run.id):
        read = [page.id for page in batch.outcomes.values() if page.state == TaskState.RECEIVED and page.text_id]
        for finding in _findings(tx, run, batch, baseline.versions(read) if baseline else {}, decisions):
            if not (finding.query.crawl_id and any(page.outcome.state == TaskState.SITEMAP for page in finding.pages)):
                yield finding


def read_pages(tx: Transaction, run: Run, *, with_changes: bool = False) -> Iterator[tuple[Finding, Page]]:
    """Each once, with the first query that lists it. A result that was filtered out is no page of the run."""
    seen: set[int] = set()
    for finding in read_findings(tx, run, with_changes=with_changes):
        for page in finding.pages:
            if not page.result.filtered and page.outcome.id not in seen:
                seen.add(page.outcome.id)
                yield finding, page


def read_queries(tx: Transaction, run: Run) -> Iterator[Finding]:
    """Without crawled pages and direct URLs."""
    decisions = decisions_of(tx, run)
    for batch in reads.batches(tx, run.id, with_urls=False):
        yield from _findings(tx, run, batch, {}, decisions)


def finding_of(tx: Transaction, run: Run, query: StoredQuery) -> Finding:
    return next(_findings(tx, run, reads.gather(tx, run.id, [query]), {}, decisions_of(tx, run, query.id)))


def _findings(
    tx: Transaction, run: Run, batch: Batch, versions: Mapping[int, Version], decisions: Mapping[int, Decision]
) -> Iterator[Finding]:
    outcomes = {task_id: hide_in_outcome(outcome) for task_id, outcome in batch.outcomes.items()}
    listed = [outcomes[result.page_id] for query in batch.queries for result in batch.results[query.id]]
    bodies = Bodies(tx, [outcome.text_id for outcome in listed if outcome.text_id])
    layout, has_model = layout_of(run), rules_of(run).answer is not None

    def page(result: Result) -> Page:
        hit = batch.hits[result.hit_id] if result.hit_id else None
        return page_of(result, outcomes[result.page_id], hit, versions.get(result.page_id))

    for query in batch.queries:
        pages, row = [page(result) for result in batch.results[query.id]], batch.rows.get(query.row or 0)
        if cell := batch.cells.get(query.id):
            cell = _hide_in_cell(cell)
        else:
            cell = Cell(query.id, run.id, query.row, None, query.label, pages[0].reason or CellStatus.NO_PASSAGE)
        query.found_on, decision = _hidden(query.found_on), decisions.get(query.id)
        yield Finding(
            query=query,
            row=row,
            name=layout.name_of(row) if row else None,
            search=outcomes[query.search_id] if query.search_id else None,
            pages=pages,
            cell=_hide_in_cell(decision.over(cell)) if decision else cell,
            own=cell,
            correction=decision.correction if decision else None,
            is_asked=has_model and bool(query.question),
            claims=[claim._replace(url=hide_passwords(claim.url)) for claim in batch.claims.get(query.id, ())],
            bodies=bodies,
        )


def page_of(result: Result, outcome: Outcome, hit: StoredHit | None, version: Version | None = None) -> Page:
    if result.filtered:
        return Page(result, outcome, hit, State.DISCOVERED, Gap.FILTERED)
    if outcome.state == TaskState.RECEIVED:
        return Page(result, outcome, hit, State.CONTENT_RECEIVED, None, *version or ())
    if outcome.reason or outcome.state == TaskState.SITEMAP:
        return Page(result, outcome, hit, State.UNAVAILABLE, Gap(outcome.reason or Gap.UNREADABLE))
    return Page(result, outcome, hit, State.DISCOVERED, Gap.PENDING if outcome.state in OPEN else Gap.NOT_NEEDED)


# A job's own text is stored without its passwords. An address that must be fetched is stored exact, and hidden here.


def hide_in_outcome(outcome: Outcome) -> Outcome:
    target, detail, final_url = hide_passwords(outcome.target), _hidden(outcome.detail), _hidden(outcome.final_url)
    return outcome._replace(target=target, detail=detail, final_url=final_url)


def hide_in_call(call: Call) -> Call:
    return call._replace(target=hide_passwords(call.target), error=_hidden(call.error))


def _hide_in_cell(cell: Cell) -> Cell:
    passages = tuple(each._replace(url=hide_passwords(each.url)) for each in cell.passages)
    return replace(cell, url=_hidden(cell.url), passages=passages)


def _hidden(text: str | None) -> str | None:
    return text and hide_passwords(text)
