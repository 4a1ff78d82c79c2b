"""Puts a story together, as paragraphs of lines."""

from collections.abc import Iterable, Iterator, Sequence

from nightcrawl.output.hints import command_line
from nightcrawl.output.show import phrases, subjects
from nightcrawl.output.show.terminal import LABEL_WIDTH, fact, quoted, wrapped
from nightcrawl.output.wording import counted
from nightcrawl.settings import Where
from nightcrawl.text import storable
from nightcrawl_db.content import findings, texts
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, Lane, TaskState, Verdict
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.read import show
from nightcrawl_db.read.reads import Conclusion, MadeClaim, Outcome
from nightcrawl_db.runs import Run

_Paragraphs = Iterator[list[str]]


def tell(tx: Transaction, run: Run, subject: str, where: Where) -> str:
    """Why a URL or a query has its state. Raises `UsageError` when the run has no such thing."""
    return "\n\n".join("\n".join(lines) for lines in _story(tx, run, storable(subject), where) if lines)


def _story(tx: Transaction, run: Run, subject: str, where: Where) -> _Paragraphs:
    page = subjects.page_at(tx, run, subject)
    named = sorted(findings.queries_by_id(tx, subjects.queries_named(tx, run, subject)), key=lambda query: query.id)
    if len(named) > 1:
        yield [f"{len(named):,} queries of {run.name} go by these words."]
    for query in named:
        yield from _query(tx, run, query, where)
    if page:
        yield from _page(tx, run, page, where)
    if page or named:
        return
    if calls := show.searches_for(tx, run.id, subject):
        yield fact("Search", subject) + fact("Run", f"{run.name}, where the model asked for it")
        yield phrases.call_lines("Search calls", calls, run.currency)
    elif page := subjects.page_like(tx, run, subject):
        yield [f"{run.name} has that page under another spelling."]
        yield from _page(tx, run, page, where)
    else:
        raise subjects.unknown(tx, run, subject, where)


def _page(tx: Transaction, run: Run, page: Outcome, where: Where) -> _Paragraphs:
    listings = show.listings(tx, page.id)
    hit = next((show.hit(tx, result.hit_id) for result in listings if result.hit_id), None)
    filtered = bool(listings) and all(result.filtered for result in listings)
    state, meaning = phrases.page_state(page, filtered=filtered)
    is_read = page.state == TaskState.RECEIVED and not filtered
    is_rejected = page.text_id is not None and page.state == TaskState.UNAVAILABLE and not filtered
    yield [
        *fact("Page", page.target),
        *fact("Run", run.name),
        *fact("State", f"{state}: {meaning}"),
        *fact("Check" if is_rejected else "Cause", page.detail),
        *fact("Title", page.title or (hit.title if hit else None)),
        *fact("Published", str(hit.published) if hit and hit.published else None),
        *fact("Read", _reading(tx, page) if is_read else None),
        *_next_step(run, page, where),
    ]
    yield _finders(tx, listings)
    yield phrases.call_lines("Fetch calls", show.calls_for(tx, run.id, page.id), run.currency)
    if is_read or is_rejected:
        yield _text(texts.body(tx, page.text_id), is_rejected=is_rejected)
    elif hit:
        yield _summary(hit)


def _reading(tx: Transaction, page: Outcome) -> str:
    parts = [phrases.moment(page.fetched_at or 0), "with the search" if page.source == Lane.SEARCH else "by Fetch"]
    if page.reused:
        parts.append("in an earlier run, and reused at no cost")
    if show.is_doubtful(tx, page.id):
        parts.append("and kept only because this job has the content check off")
    return ", ".join(parts)


def _next_step(run: Run, task: Outcome | None, where: Where) -> list[str]:
    """Never wrapped, so that it can be copied."""
    if task and task.reason == Gap.RETRIES_EXHAUSTED:
        return ["Next".ljust(LABEL_WIDTH) + command_line(where, "resume", run.name, "--retry-failed")]
    return []


def _finders(tx: Transaction, listings: Sequence[Result]) -> list[str]:
    queries = {query.id: query for query in findings.queries_by_id(tx, [result.query_id for result in listings])}
    lines = ["Found by"] if listings else []
    for result in listings:
        query = queries[result.query_id]
        if query.text is None:
            lines += wrapped(f"the job's urls ({_place(query)})", "  - ")
        else:
            marks = [f"rank {result.rank}", *phrases.role(result), *(["filtered"] if result.filtered else [])]
            lines += wrapped(f'"{query.text}" ({_place(query)}): {", ".join(marks)}', "  - ")
    return lines


def _place(query: StoredQuery) -> str:
    return f"id {query.label}" + ("" if query.row is None else f", row {query.row}")


def _text(body: str | None, *, is_rejected: bool) -> list[str]:
    heading = "Rejected text: it failed the content check, and is not evidence" if is_rejected else "Text"
    return [heading, *(["  It was pruned, to free space."] if body is None else quoted(body))]


def _summary(hit: StoredHit) -> list[str]:
    summary = hit.summary or hit.snippet
    return ["The search's summary: a lead, and not the page's own text", *quoted(summary)] if summary else []


def _query(tx: Transaction, run: Run, query: StoredQuery, where: Where) -> _Paragraphs:
    results = findings.results_of(tx, [query.id])[query.id]
    outcomes = show.outcomes(tx, [*filter(None, [query.search_id]), *(result.page_id for result in results)])
    search = outcomes[query.search_id] if query.search_id else None
    yield [
        *fact("Query", query.text or "(empty)"),
        *fact("Sent as", search.target if search and search.target != query.text else None),
        *fact("Question", query.question),
        *fact("Run", f"{run.name} ({_place(query)})"),
        *fact("State", _coverage(query, search, results, outcomes)),
        *fact("Search", phrases.search_state(search)),
        *fact("Cause", search.detail if search else query.invalid),
        *_next_step(run, search, where),
    ]
    if search:
        yield phrases.call_lines("Search calls", show.calls_for(tx, run.id, search.id), run.currency)
    if results:
        yield ["Results", *(line for result in results for line in _result(result, outcomes[result.page_id]))]
    if conclusion := show.conclusion(tx, query.id):
        yield phrases.call_lines("Model calls", show.model_calls(tx, run.id, query.id), run.currency)
        yield _answer(conclusion)
        yield _claims(show.claims_of(tx, query.id))


def _coverage(query: StoredQuery, search: Outcome | None, results: Iterable[Result], pages: dict[int, Outcome]) -> str:
    kept = [pages[result.page_id] for result in results if not result.filtered]
    if query.covered:
        read = sum(page.state == TaskState.RECEIVED for page in kept)
        return f"covered: {counted(read, 'page')} read" if read else "covered: it has results, and wants no page"
    if any(task.state in OPEN for task in [*kept, *filter(None, [search])]):
        return "not covered (pending): the run has work left for it"
    if gap := next((Gap(page.reason) for page in kept if page.reason), None):
        return f"not covered ({gap}): no page was read. The best-ranked try: {phrases.GAPS[gap]}"
    if search is None or search.reason:
        return f"not covered ({search.reason if search else Gap.INVALID})"
    return "not covered" if kept else "not covered (filtered): its filter left out every result"


def _result(result: Result, page: Outcome) -> list[str]:
    state, meaning = phrases.page_state(page, filtered=result.filtered)
    said = ", ".join([state, *phrases.role(result)])
    if page.reason and not result.filtered:
        said += f": {meaning}" + (f" (HTTP {page.http_status})" if page.http_status not in (None, 200) else "")
    place = f"{result.rank:>3}. "
    return wrapped(page.target, place) + wrapped(said, " " * len(place))


def _answer(conclusion: Conclusion) -> list[str]:
    if conclusion.verdict == Verdict.CITED:
        return fact("Verdict", "cited: every quote stands in a page that was read") + fact("Answer", conclusion.answer)
    why = conclusion.detail if conclusion.verdict else "the model has not answered yet"
    return fact("Verdict", ": ".join(filter(None, [Verdict.UNCONFIRMED, why])))


def _claims(claims: Sequence[MadeClaim]) -> list[str]:
    lines = ["Claims"] if claims else []
    for claim in claims:
        lines += wrapped(f"{'rejected' if claim.rejection else 'accepted'} at step {claim.step}: {claim.claim}", "  - ")
        lines += wrapped(claim.url, "    page:  ") + wrapped(f'"{claim.quote}"', "    quote: ")
        if claim.rejection:
            lines += wrapped(claim.rejection, "    why:   ")
    return lines
