"""Why a cell is empty, and what to do about it."""

from dataclasses import dataclass, replace

from nightcrawl.catalog import READERS, is_local
from nightcrawl.job import Filter, Search
from nightcrawl.output.findings import Finding, Page
from nightcrawl.output.hints import command_line, resume_line
from nightcrawl.output.report.text import clipped, site_of
from nightcrawl.output.status import Status
from nightcrawl.output.words import Words, sentence
from nightcrawl.settings import Where
from nightcrawl.text.urls import is_pdf
from nightcrawl_db.enums import FAILURES, CellStatus, Gap, Reason, RunState
from nightcrawl_db.read.reads import Outcome
from nightcrawl_db.runs import Run

_MOST_CAUSES = 3
_LONGEST_SETTING = 200
_LONGEST_DETAIL = 400
_FILTER_KEYS = ("sites", "exclude_sites", "min_score", "min_authority")
_SEARCH_KEYS = {key: key for key in (*_FILTER_KEYS, "phrases", "exclude", "after", "before")} | {"languages": "lang"}
# A 404's own words may say that the page does not exist, which one failed read does not show.
_NOT_QUOTED = (Gap.NOT_RETRIEVED, Gap.SOFT_404)


@dataclass(frozen=True, slots=True)
class Cause:
    key: str  # a status of the sheet, or `pdf`, or `no_match`
    label: str
    meaning: str
    step: str
    command: str | None = None
    setting: str | None = None  # the lines of the job that had a part in it
    http_status: int | None = None  # only that of an error
    detail: str | None = None


class Causes:
    def __init__(self, run: Run, status: Status, where: Where, words: Words) -> None:
        self._words = words
        self._retry = command_line(where, "resume", run.name, "--retry-failed")
        if status.state is RunState.RUNNING:
            self.unfinished = replace(self._cause(Gap.PENDING), step=words("step.running"))
        else:
            step = "budget" if status.is_at_its_own_cap else "fix" if status.detail else "pending"
            resume = resume_line(where, run, status)
            self.unfinished = replace(self._cause(Gap.PENDING), step=words(f"step.{step}"), command=resume)

    def of_cell(self, finding: Finding) -> list[Cause]:
        """The main cause first. Pages that failed in other ways may each have a fix of their own."""
        status = finding.cell.status
        if status in (Gap.PENDING, Gap.NOT_SEARCHED):
            return [self.unfinished]
        if status is Gap.FILTERED:
            return [replace(self._cause(status), setting=_filters_at_fault(finding))]
        if status in (CellStatus.UNCONFIRMED, CellStatus.DOUBTFUL):
            return [self._with_the_models_part(self._cause(status), finding)]
        if status is Gap.NO_LINK:
            return [self._cause(status)]
        # Each page gives its own detail, beside its link.
        failed = {cause.key: replace(cause, detail=None) for page in finding.pages if (cause := self.of_page(page))}
        if status is Gap.NO_RESULTS or (isinstance(status, Gap) and status is not Gap.NOT_NEEDED and not failed):
            cause = self._of_search(finding, status)
        elif isinstance(status, Gap) and failed:
            return list(failed.values())[:_MOST_CAUSES]
        else:
            cause = self._cause(status)
        # Other words would not help, if the page that has the answer was not read.
        may_be_unread = failed and status in (Gap.NO_RESULTS, CellStatus.NO_PASSAGE)
        cause = replace(cause, step=self._words("step.page_missing")) if may_be_unread else cause
        has_failed = status is Gap.NO_RESULTS and finding.cell.reason in FAILURES
        return [self._with_the_models_part(cause, finding) if has_failed else cause]

    def of_page(self, page: Page) -> Cause | None:
        if not (page.has_failed and page.reason):
            return None
        outcome = page.outcome
        is_beyond_its_reader = (
            site_of(outcome.target) and is_pdf(outcome.target) and not READERS[outcome.provider].reads_pdfs
        )
        if is_beyond_its_reader and page.reason is not Gap.REFUSED:
            return self._cause("pdf")
        return self._failure(page.reason, outcome)

    def _of_search(self, finding: Finding, reason: Gap) -> Cause:
        query, search = finding.query, finding.search
        if search is None:
            return replace(self._cause(reason), detail=query.invalid and _detail(query.invalid))
        if reason is not Gap.NO_RESULTS:
            return self._failure(reason, search)
        asked = Search.from_stored(query.text or "", query.question, query.search).without_typed_operators()
        narrowed = _settings({key: getattr(asked, name) for name, key in _SEARCH_KEYS.items()})
        return replace(self._cause("no_match" if is_local(search.provider) else reason), setting=narrowed)

    def _with_the_models_part(self, cause: Cause, finding: Finding) -> Cause:
        """Other words would not help if the model failed, or was not given all that there is to read."""
        reason, cause = finding.cell.reason, replace(cause, detail=_detail(finding.why(self._words) or "") or None)
        if reason in FAILURES:
            return replace(cause, step=self._words("step.failed"), command=self._retry)
        is_partial = reason in (Reason.PAGES_CUT, Reason.PAGE_MISSING)
        return replace(cause, step=self._words(f"step.{reason}")) if is_partial else cause

    def _failure(self, reason: Gap, outcome: Outcome) -> Cause:
        return replace(
            self._cause(reason),
            command=self._retry if reason is Gap.RETRIES_EXHAUSTED else None,
            http_status=outcome.http_status if (outcome.http_status or 0) >= 400 else None,
            detail=_detail(outcome.detail) if outcome.detail and reason not in _NOT_QUOTED else None,
        )

    def _cause(self, key: str) -> Cause:
        return Cause(str(key), self._words(f"status.{key}"), self._words.meaning(key), self._words(f"step.{key}"))


def _detail(text: str) -> str:
    return sentence(clipped(text, _LONGEST_DETAIL))


def _filters_at_fault(finding: Finding) -> str | None:
    """Those that would leave out a result even alone."""
    whole = Filter.from_json(finding.query.filter or "{}")
    results = [(page.outcome.target, page.hit.score, page.hit.authority) for page in finding.pages if page.hit]
    parts = {key: getattr(whole, key) for key in _FILTER_KEYS}
    return _settings(
        {key: part for key, part in parts.items() if not all(Filter(**{key: part}).passes(*it) for it in results)}
    )


def _settings(parts: dict[str, object]) -> str | None:
    lines = (f"{key}: {', '.join(part) if isinstance(part, tuple) else part}" for key, part in parts.items() if part)
    return clipped("; ".join(lines), _LONGEST_SETTING) or None
