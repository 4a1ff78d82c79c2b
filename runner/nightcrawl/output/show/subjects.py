"""Works out which page or queries of a run the user means."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from nightcrawl.catalog import visits_sites
from nightcrawl.errors import UsageError
from nightcrawl.job.stored import rules_of
from nightcrawl.output.findings import Finding, Page, finding_of, hide_in_call, hide_in_outcome, page_of
from nightcrawl.output.hints import command_line
from nightcrawl.output.printable import one_line
from nightcrawl.output.wording import archived
from nightcrawl.scheduler.work.acceptance import Accepted, judge_copy
from nightcrawl.settings import Where
from nightcrawl.text.folding import fold
from nightcrawl.text.passwords import hide_logins, hide_passwords
from nightcrawl.text.storable import storable
from nightcrawl.text.urls import UnusableUrl, origin_of, parse_url, spellings
from nightcrawl_db import runs
from nightcrawl_db.content import findings, texts
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import key_of
from nightcrawl_db.read import show
from nightcrawl_db.read.reads import Call, Outcome
from nightcrawl_db.runs import Run

_SUGGESTIONS = 5
_LEAST_LIKENESS = 0.4


class Check(StrEnum):
    """What became of a page's text in the content check."""

    PASSED = "passed"
    FAILED = "failed"
    TRUSTED = "trusted"
    IGNORED = "failed_and_kept"


_CHECKS = {Accepted.PASSED: Check.PASSED, Accepted.TRUSTED: Check.TRUSTED, Accepted.CHECK_IS_OFF: Check.IGNORED}


@dataclass(frozen=True, slots=True)
class PageSubject:
    page: Page  # as a query that does not filter it sees it, if there is one
    listings: Sequence[tuple[StoredQuery, Page]]
    check: Check | None
    text: str | None
    calls: Sequence[Call]
    robots_calls: Sequence[Call]


@dataclass(frozen=True, slots=True)
class QuerySubject:
    finding: Finding
    search_calls: Sequence[Call]
    model_calls: Sequence[Call]
    paid_by: str | None  # the run that paid for its answer, if this one did not


@dataclass(frozen=True, slots=True)
class Subject:
    """All that `show` says, as text or as JSON."""

    page: PageSubject | None = None
    queries: Sequence[QuerySubject] = ()
    model_searches: Sequence[Call] = ()
    is_respelt: bool = False


def resolve(tx: Transaction, run: Run, subject: str, where: Where) -> Subject:
    """Raises `UsageError` when the run has no such thing."""
    if run.archived:
        raise UsageError(f"{archived(run.name)} `nightcrawl export` gives those.")
    subject = storable(subject)
    page = _page_at(tx, run, subject)
    named = sorted(findings.queries_by_id(tx, _queries_named(tx, run, subject)), key=lambda query: query.id)
    if page or named:
        return Subject(_gather(tx, run, page) if page else None, [_query(tx, run, query) for query in named])
    if calls := show.searches_for(tx, run.id, subject):
        return Subject(model_searches=calls)
    if page := _page_like(tx, run, subject):
        return Subject(_gather(tx, run, page), is_respelt=True)
    raise _unknown(tx, run, subject, where)


def _query(tx: Transaction, run: Run, query: StoredQuery) -> QuerySubject:
    finding = finding_of(tx, run, query)
    searches = show.calls_for(tx, run.id, query.search_id) if query.search_id else []
    paid_by = runs.get(tx, finding.cell.reused_from).name if finding.cell.reused_from else None
    return QuerySubject(finding, searches, show.model_calls(tx, run.id, query.id, finding.cell.steps), paid_by)


def _gather(tx: Transaction, run: Run, stored: Outcome) -> PageSubject:
    outcome, results = hide_in_outcome(stored), show.listings(tx, stored.id)
    queries = {query.id: query for query in findings.queries_by_id(tx, [result.query_id for result in results])}
    for query in queries.values():
        query.found_on = query.found_on and hide_passwords(query.found_on)
    hit = next((show.hit(tx, result.hit_id) for result in results if result.hit_id), None)
    page = page_of(min(results, key=lambda result: result.filtered, default=Result(0, 0, stored.id)), outcome, hit)
    check = Check.FAILED if page.is_rejected else None
    if page.is_read and (copy := TaskStore(tx, run.id).get([stored.id])[stored.id].copy):
        verdict = judge_copy(tx, rules_of(run).fetch, stored.target, copy)
        check = _CHECKS[verdict] if isinstance(verdict, Accepted) else Check.PASSED
    return PageSubject(
        page=page,
        listings=[(queries[result.query_id], page_of(result, outcome, hit)) for result in results],
        check=check,
        text=texts.body(tx, outcome.text_id) if page.is_read or page.is_rejected else None,
        calls=list(map(hide_in_call, show.calls_for(tx, run.id, stored.id))),
        robots_calls=show.fetches_of(tx, run.id, robots_of(outcome)) if visits_sites(outcome.provider) else (),
    )


def robots_of(page: Outcome) -> str:
    return f"{origin_of(page.final_url or page.target)}/robots.txt" if page.domain else ""


def _page_at(tx: Transaction, run: Run, subject: str) -> Outcome | None:
    """The page that the URL names, or the direct URL that was unusable as it was written."""
    with suppress(UnusableUrl):
        return _first_page(tx, run, [parse_url(subject).url])
    for page_id, url in list(show.urls(tx, run.id, invalid_only=True)):
        if _as_stored(url) == _as_stored(subject):
            return show.outcomes(tx, [page_id])[page_id]
    return None


def _page_like(tx: Transaction, run: Run, subject: str) -> Outcome | None:
    """The page that differs from the URL only in its scheme, a www or a last slash, or that redirected to it."""
    try:
        url = parse_url(subject if "://" in subject else f"https://{subject.strip()}").url
    except UnusableUrl:
        return None
    return _first_page(tx, run, spellings(url)) or show.redirected_to(tx, run.id, url)


def _queries_named(tx: Transaction, run: Run, subject: str) -> list[int]:
    """The queries with this text, sent text or question; failing those, with case and spacing aside."""
    exact, loose = [], []
    wanted = _plain(subject)
    for query_id, *names in show.wordings(tx, run.id):
        if subject in names:
            exact.append(query_id)
        elif any(name is not None and _plain(name) == wanted for name in names):
            loose.append(query_id)
    return exact or loose


def _unknown(tx: Transaction, run: Run, subject: str, where: Where) -> UsageError:
    near = _nearest(subject, _subjects(tx, run))
    listing = command_line(where, "export", run.name, "-o", "results.csv")
    fix = "The nearest are:" if near else f"List them with: {listing}"
    cause = f'{run.name} has no URL or query "{one_line(_as_stored(subject))}". {fix}'
    return UsageError("\n  ".join([cause, *(one_line(_as_stored(text)) for text in near)]))


def _as_stored(text: str) -> str:
    return hide_passwords(hide_logins(text.strip(), is_address=True))


def _first_page(tx: Transaction, run: Run, urls: Iterable[str]) -> Outcome | None:
    keys = [key_of(Lane.FETCH, url) for url in urls]
    found = show.pages(tx, run.id, keys)
    return next((found[key] for key in keys if key in found), None)


def _subjects(tx: Transaction, run: Run) -> Iterator[str]:
    yield from (wording.text for wording in show.wordings(tx, run.id))
    yield from (url for _, url in show.urls(tx, run.id))


def _nearest(subject: str, candidates: Iterable[str]) -> list[str]:
    """By shared pairs of characters, which suits Chinese and URLs, and is quick enough for a large run."""
    wanted = _bare(subject)
    pairs = _pairs(wanted)

    def likeness(candidate: str) -> float:
        bare = _bare(candidate)
        own = _pairs(bare)
        return (wanted in bare) + 2 * len(pairs & own) / (len(pairs) + len(own) or 1)

    scored = ((likeness(candidate), candidate) for candidate in dict.fromkeys(candidates))
    best = heapq.nlargest(_SUGGESTIONS, scored, key=lambda pair: pair[0])
    return [candidate for score, candidate in best if score >= _LEAST_LIKENESS]


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def _bare(text: str) -> str:
    return _plain(text).removeprefix("https://").removeprefix("http://").removeprefix("www.")


def _pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text) - 1)}
