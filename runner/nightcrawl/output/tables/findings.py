"""What a run holds for each query, in the words of the evidence: states, reasons and gaps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import takewhile

from nightcrawl.job import Layout
from nightcrawl.output.changes.change import Baseline, Change, ChangeKind, Version
from nightcrawl.output.tables.passwords import Passwords
from nightcrawl.text.passages.select import excerpt
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, TaskState, Verdict
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.read import reads
from nightcrawl_db.read.reads import Batch, Bodies, Conclusion, MadeClaim, Outcome
from nightcrawl_db.runs import Run


class State(StrEnum):
    CONTENT_RECEIVED = "content_received"
    DISCOVERED = "discovered"
    UNAVAILABLE = "unavailable"


class Lead(StrEnum):
    """Why a page is only discovered."""

    NOT_NEEDED = "not_needed"
    FILTERED = "filtered"
    PENDING = "pending"


@dataclass(frozen=True, slots=True)
class Page:
    """A page as one query sees it."""

    result: Result
    outcome: Outcome
    hit: StoredHit | None
    state: State
    reason: Gap | Lead | None
    sha256: bytes | None = None
    change: Change | None = None
    change_kind: ChangeKind | None = None

    @property
    def is_read(self) -> bool:
        return self.state is State.CONTENT_RECEIVED

    @property
    def is_rejected(self) -> bool:
        """It came with text, which failed the content check."""
        return self.state is State.UNAVAILABLE and self.outcome.text_id is not None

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


@dataclass(frozen=True, slots=True)
class Shortfall:
    """Why a query is not covered."""

    reason: Gap | Lead
    http_status: int | None = None
    detail: str | None = None


@dataclass(frozen=True)
class Finding:
    """A query, a direct URL or a crawled page, with all that the run has for it."""

    query: StoredQuery
    cells: tuple[str, ...] | None
    search: Outcome | None
    pages: Sequence[Page]
    conclusion: Conclusion | None
    claims: Sequence[MadeClaim]
    bodies: Bodies

    @property
    def verdict(self) -> Verdict | None:
        return Verdict(self.conclusion.verdict or Verdict.UNCONFIRMED) if self.conclusion else None

    @property
    def search_gap(self) -> Gap:
        """Why the search gave no page."""
        if self.search is None:
            return Gap.INVALID
        return Gap.NOT_SEARCHED if self.search.state in OPEN else Gap(self.search.reason or Gap.NO_RESULTS)

    @property
    def shortfall(self) -> Shortfall | None:
        if self.query.covered:
            return None
        is_deliberating = self.search and self.conclusion and not self.conclusion.verdict
        reasons = [page.reason for page in self.pages]
        if self.search_gap is Gap.NOT_SEARCHED or Lead.PENDING in reasons or is_deliberating:
            return Shortfall(Lead.PENDING)
        for page in self.pages:
            if isinstance(page.reason, Gap):
                return Shortfall(page.reason, page.outcome.http_status, page.outcome.detail)
        if Lead.FILTERED in reasons:
            return Shortfall(Lead.FILTERED)
        if self.search is None:
            return Shortfall(Gap.INVALID, None, self.query.invalid)
        return Shortfall(self.search_gap, self.search.http_status, self.search.detail)

    def text_of(self, page: Page) -> str | None:
        """The page's content, or the text that failed the content check. None once pruned."""
        text_id = page.outcome.text_id
        return self.bodies.get(text_id) if text_id and page.state is not State.DISCOVERED else None

    def excerpt_of(self, text: str | None) -> str | None:
        if not (text and self.query.text):
            return None
        name = next((cell for cell in self.cells or () if cell and cell in self.query.text), None)
        return excerpt(text, self.query.text, question=self.query.question, name=name)

    @cached_property
    def best(self) -> tuple[Page | None, str | None]:
        """The page that is the query's best evidence, and its excerpt."""
        read = [page for page in self.pages if page.is_read]
        for page in read:
            if passage := self.excerpt_of(self.text_of(page)):
                return page, passage
        # A query that wants no pages is covered by a lead.
        others = read or [page for page in self.pages if self.query.covered and page.reason is not Lead.FILTERED]
        return others[0] if others else None, None


def read_findings(tx: Transaction, run: Run, *, with_changes: bool = False) -> Iterator[Finding]:
    """In job order. Without `with_changes`, pages have no `change`, `change_kind` or `sha256`."""
    baseline = Baseline.of(tx, run) if with_changes else None
    passwords = Passwords(Layout.from_json(run.layout))
    for batch in reads.batches(tx, run.id):
        read = [page.id for page in batch.outcomes.values() if page.state == TaskState.RECEIVED and page.text_id]
        versions = baseline.versions(read) if baseline else {}
        for finding in _findings(tx, passwords.hide_in_batch(batch), versions):
            if not (finding.query.crawl_id and any(page.outcome.state == TaskState.SITEMAP for page in finding.pages)):
                yield finding


def finding_of(tx: Transaction, run: Run, query: StoredQuery) -> Finding:
    batch = Passwords(Layout.from_json(run.layout)).hide_in_batch(reads.gather(tx, run.id, [query]))
    return next(_findings(tx, batch, {}))


def read_queries(tx: Transaction, run: Run, *, with_changes: bool = False) -> Iterator[Finding]:
    """Without crawled pages and direct URLs, which are stored after the last query."""
    return takewhile(lambda finding: finding.query.text is not None, read_findings(tx, run, with_changes=with_changes))


def _findings(tx: Transaction, batch: Batch, versions: Mapping[int, Version]) -> Iterator[Finding]:
    listed = [batch.outcomes[result.page_id] for query in batch.queries for result in batch.results[query.id]]
    bodies = Bodies(tx, [outcome.text_id for outcome in listed if outcome.text_id])

    def page(result: Result) -> Page:
        hit = batch.hits[result.hit_id] if result.hit_id else None
        return page_of(result, batch.outcomes[result.page_id], hit, versions.get(result.page_id))

    for query in batch.queries:
        yield Finding(
            query=query,
            cells=None if query.row is None else batch.cells.get(query.row),
            search=batch.outcomes[query.search_id] if query.search_id else None,
            pages=[page(result) for result in batch.results[query.id]],
            conclusion=batch.conclusions.get(query.id),
            claims=batch.claims.get(query.id, ()),
            bodies=bodies,
        )


def page_of(result: Result, outcome: Outcome, hit: StoredHit | None, version: Version | None = None) -> Page:
    if result.filtered:
        return Page(result, outcome, hit, State.DISCOVERED, Lead.FILTERED)
    if outcome.state == TaskState.RECEIVED:
        return Page(result, outcome, hit, State.CONTENT_RECEIVED, None, *version or ())
    if outcome.reason or outcome.state == TaskState.SITEMAP:
        return Page(result, outcome, hit, State.UNAVAILABLE, Gap(outcome.reason or Gap.UNREADABLE))
    return Page(result, outcome, hit, State.DISCOVERED, Lead.PENDING if outcome.state in OPEN else Lead.NOT_NEEDED)
