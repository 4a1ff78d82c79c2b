"""One query's evidence as the report shows it: small, and without the page texts."""

import re
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from urllib.parse import unquote

from nightcrawl.output.changes.change import Change
from nightcrawl.output.printable import one_line
from nightcrawl.output.report.labels import CAUSES, Showing
from nightcrawl.output.tables.findings import Finding, Lead, Page, State
from nightcrawl_db.enums import Gap, Verdict

_LONGEST_TITLE = 160
_LONGEST_SUMMARY = 160
_LONGEST_DETAIL = 300
_ESCAPED_WORDS = re.compile(r"(?:%[89A-F][0-9A-F])+")
_WEB = re.compile(r"https?://[^\s/]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cause:
    reason: Gap | Lead
    http_status: int | None = None
    detail: str | None = None

    @property
    def text(self) -> str:
        return CAUSES[self.reason] + (f", HTTP {self.http_status}" if self.http_status else "")


@dataclass(frozen=True, slots=True)
class Source:
    """A page: read, unavailable, or only a lead."""

    url: str
    title: str
    published: date | None
    cause: Cause | None = None  # None when it was read
    text: str | None = None  # the excerpt, or a lead's summary
    showing: Showing | None = None
    read_on: date | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Citation:
    claim: str
    url: str
    quote: str
    rejection: str | None
    read_on: date | None


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: Verdict
    text: str | None  # the answer, or why there is none
    support: tuple[Citation, ...]
    rejected: tuple[Citation, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    heading: str
    question: str | None
    row: str | None
    showing: Showing
    gap: Cause | None
    answer: Answer | None
    tried: tuple[Source, ...]
    leads: tuple[Source, ...]

    @property
    def tags(self) -> list[str]:
        """What the filter can choose it by."""
        tags = [self.showing.value, *sorted({f"met-{page.cause.reason}" for page in self.tried if page.cause})]
        if self.gap:
            tags.append(f"gap-{self.gap.reason}")
        if self.answer:
            tags.append(self.answer.verdict.value)
        return tags


def entry_of(finding: Finding, number: int, row: str | None, zone: tzinfo | None) -> Entry:
    tried = tuple(_tried(finding, page, zone) for page in finding.pages if page.state is not State.DISCOVERED)
    shortfall = finding.shortfall
    showings = {source.showing for source in tried}
    best = (each for each in (Showing.PASSAGE, Showing.PRUNED, Showing.SILENT, Showing.READ) if each in showings)
    heading = finding.pages[0].outcome.target if finding.query.text is None else finding.query.text
    return Entry(
        number=number,
        heading=clipped(heading, _LONGEST_DETAIL) or "(empty)",
        question=finding.query.question,
        row=row,
        showing=Showing.GAP if shortfall else next(best, Showing.LEADS),
        gap=_cause(shortfall.reason, shortfall.http_status, shortfall.detail) if shortfall else None,
        answer=_answer(finding, zone),
        tried=tried,
        leads=tuple(_lead(page) for page in finding.pages if page.state is State.DISCOVERED),
    )


def clipped(text: str, longest: int) -> str:
    line = one_line(text)
    if len(line) <= longest:
        return line
    space = line.rfind(" ", longest - 20, longest)
    return line[: space if space > 0 else longest] + "…"


def legible(url: str) -> str:
    """As a browser shows it: letters of other scripts as themselves. The host stays as it is, so none can pose."""

    def letters(escaped: re.Match[str]) -> str:
        text = unquote(escaped[0])
        return text if text.isprintable() and "\ufffd" not in text else escaped[0]

    return _ESCAPED_WORDS.sub(letters, url)


def is_web(url: str) -> bool:
    """Only these become links."""
    return _WEB.match(url) is not None


def _cause(reason: Gap | Lead, http_status: int | None, detail: str | None) -> Cause:
    # A 404's own words may say that the page does not exist, which one failed read does not show.
    is_quotable = reason not in (Gap.NOT_RETRIEVED, Gap.SOFT_404)
    return Cause(reason, http_status, clipped(detail, _LONGEST_DETAIL) if detail and is_quotable else None)


def _tried(finding: Finding, page: Page, zone: tzinfo | None) -> Source:
    outcome = page.outcome
    notes = {
        "stand-in": page.result.alternative,
        "added by the model": page.result.by_model,
        "reused": outcome.reused,
        "changed": page.change is Change.CHANGED,
    }
    noted = tuple(note for note, applies in notes.items() if applies)
    if page.reason:
        return Source(*_name(page), _cause(page.reason, outcome.http_status, outcome.detail), notes=noted)
    passage, showing = None, Showing.READ
    if finding.query.text is not None:
        text = finding.text_of(page)
        passage = finding.excerpt_of(text)
        showing = Showing.PASSAGE if passage else Showing.PRUNED if text is None else Showing.SILENT
    return Source(*_name(page), None, passage, showing, _day(outcome.fetched_at, zone), noted)


def _lead(page: Page) -> Source:
    summary = page.hit and (page.hit.summary or page.hit.snippet)
    return Source(*_name(page), Cause(page.reason or Lead.NOT_NEEDED), clipped(summary or "", _LONGEST_SUMMARY))


def _name(page: Page) -> tuple[str, str, date | None]:
    url, hit = page.outcome.target, page.hit
    title = page.title if page.is_read else hit and hit.title
    return url, clipped(one_line(title or "") or legible(url), _LONGEST_TITLE), hit.published if hit else None


def _answer(finding: Finding, zone: tzinfo | None) -> Answer | None:
    conclusion, verdict = finding.conclusion, finding.verdict
    if conclusion is None or verdict is None:
        return None
    is_cited = verdict is Verdict.CITED
    last_step = max((made.step for made in finding.claims), default=0)
    support, rejected = [], []
    for made in finding.claims:
        citation = Citation(made.claim, made.url, made.quote, made.rejection, _day(made.fetched_at, zone))
        if made.rejection is not None:
            rejected.append(citation)
        elif is_cited and made.step == last_step:
            support.append(citation)
    why_not = conclusion.detail if conclusion.verdict else "The model has not answered yet."
    return Answer(verdict, conclusion.answer if is_cited else why_not, tuple(support), tuple(rejected))


def _day(seconds: float | None, zone: tzinfo | None) -> date | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, zone).date()
