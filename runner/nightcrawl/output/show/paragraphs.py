"""What `show` prints, as paragraphs of lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nightcrawl.catalog import is_local, visits_sites
from nightcrawl.output.findings import Finding, Page
from nightcrawl.output.formats.text import spelt
from nightcrawl.output.hints import command_line
from nightcrawl.output.show import phrases, subjects
from nightcrawl.output.show.subjects import Check, PageSubject, QuerySubject
from nightcrawl.output.show.terminal import LABEL_WIDTH, fact, quoted, wrapped
from nightcrawl.output.wording import counted
from nightcrawl.output.words import ENGLISH, meaning_of
from nightcrawl.settings import Where
from nightcrawl.text.pdf_pages import scanned_pages
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.content.findings import StoredHit, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus, Gap
from nightcrawl_db.read.reads import Outcome
from nightcrawl_db.runs import Run

_Paragraphs = Iterator[list[str]]

_SOURCES = {
    "search": "with the search",
    "fetch": "by Fetch",
    "direct": "directly from the site",
    "browser": "directly from the site, in the browser",
}
_CHECKS = {
    Check.PASSED: "passed: it reads as real content, and not as a login page, an error or an empty page",
    Check.TRUSTED: "skipped, since fetch.trust names this page",
    Check.IGNORED: "failed, and the page is kept only because this job has the content check off",
}
_REJECTED = "Rejected text: it failed the content check, and is not evidence"


def tell(tx: Transaction, run: Run, subject: str, where: Where) -> str:
    """Why a URL or a query has its state. Raises `UsageError` when the run has no such thing."""
    return "\n\n".join("\n".join(lines) for lines in _paragraphs(tx, run, subject, where) if lines)


def _paragraphs(tx: Transaction, run: Run, subject: str, where: Where) -> _Paragraphs:
    found = subjects.resolve(tx, run, subject, where)
    if len(found.queries) > 1:
        yield [f"{len(found.queries):,} queries of {run.name} go by these words."]
    for query in found.queries:
        yield from _query(run, query, where)
    if found.is_respelt:
        yield [f"{run.name} has that page under another address."]
    if found.page:
        yield from _page(run, found.page, where)
    if calls := found.model_searches:
        yield fact("Search", calls[0].target) + fact("Run", f"{run.name}, where the model asked for it")
        yield phrases.call_lines("Search calls", calls, run.currency)


def _page(run: Run, found: PageSubject, where: Where) -> _Paragraphs:
    page, outcome, hit = found.page, found.page.outcome, found.page.hit
    yield [
        *fact("Page", outcome.target),
        *fact("Moved to", outcome.final_url if outcome.final_url != outcome.target else None),
        *fact("Run", run.name),
        *fact("State", f"{phrases.page_label(page)}: {phrases.page_state(page)[2]}"),
        *fact("Check" if page.is_rejected else "Cause", outcome.detail),
        *fact("Check", _CHECKS.get(found.check) if found.check else None),
        *fact("Robots", _robots(found)),
        *fact("Title", outcome.title or (hit.title if hit else None)),
        *fact("Type", outcome.content_type),
        *fact("Not read", _scanned(found.text or "")),
        *fact("Published", str(hit.published) if hit and hit.published else None),
        *fact("Read", _reading(outcome) if page.is_read else None),
        *fact("Next", "If this is the real page, add its address to fetch.trust." if page.is_rejected else None),
        *_retry(run, outcome, where),
    ]
    yield ["Found by", *(line for listing in found.listings for line in _finder(*listing))] if found.listings else []
    heading = "Requests to the site" if visits_sites(outcome.provider) else "Fetch calls"
    yield phrases.call_lines(heading, found.calls, run.currency, outcome.target)
    if page.is_read or page.is_rejected:
        lines = ["  It was pruned, to free space."] if found.text is None else quoted(found.text)
        yield ["Text" if page.is_read else _REJECTED, *lines]
    elif hit:
        yield _summary(hit)


def _scanned(text: str) -> str | None:
    runs = [f"{pages[0]}-{pages[-1]}" if len(pages) > 1 else str(pages[0]) for pages in scanned_pages(text)]
    return f"these pages have little or no text layer, and may be scans: {', '.join(runs)}" if runs else None


def _robots(found: PageSubject) -> str | None:
    page, calls = found.page.outcome, found.robots_calls
    address, is_disallowed = subjects.robots_of(page), page.reason == Gap.DISALLOWED
    if not (visits_sites(page.provider) and (page.attempts or is_disallowed)):
        return None
    read = f"{phrases.moment(calls[-1].started_at)}, {phrases.reply(calls[-1])}" if calls else "another run's copy"
    verdict = " does not allow this page" if is_disallowed else " allows this page" if page.text_id else ""
    return f"{address}{verdict} ({read})"


def _reading(page: Outcome) -> str:
    parts = [phrases.moment(page.fetched_at or 0), _SOURCES.get(page.source or "", "")]
    if page.reused:
        parts.append("in an earlier run, and reused at no cost")
    elif page.http_status == 304:
        parts.append("which said that the stored text is still current (HTTP 304)")
    return ", ".join(filter(None, parts))


def _retry(run: Run, task: Outcome | None, where: Where) -> list[str]:
    """Never wrapped, so that it can be copied."""
    if task and task.reason == Gap.RETRIES_EXHAUSTED:
        return ["Next".ljust(LABEL_WIDTH) + command_line(where, "resume", run.name, "--retry-failed")]
    return []


def _finder(query: StoredQuery, page: Page) -> list[str]:
    if query.crawl_id:
        how = (
            f"{counted(query.depth or 0, 'link')} from its start, on {query.found_on}"
            if query.found_on
            else "its start"
        )
        found_as = f", found as {query.found_as}" if query.found_as else ""
        return wrapped(f"a crawl ({_place(query)}): {how}{found_as}", "  - ")
    if query.text is None:
        return wrapped(f"the job's urls ({_place(query)})", "  - ")
    marks = [f"rank {page.result.rank}", *phrases.role(page.result), *(["filtered"] if page.result.filtered else [])]
    return wrapped(f'"{query.text}" ({_place(query)}): {", ".join(marks)}', "  - ")


def _place(query: StoredQuery) -> str:
    return f"id {query.label}" + ("" if query.row is None else f", row {query.row}")


def _summary(hit: StoredHit) -> list[str]:
    summary = hit.summary or hit.snippet
    return ["The search's summary: a lead, and not the page's own text", *quoted(summary)] if summary else []


def _query(run: Run, found: QuerySubject, where: Where) -> _Paragraphs:
    finding, query, search, cell = found.finding, found.finding.query, found.finding.search, found.finding.cell
    yield [
        *fact("Query", query.text or "(empty)"),
        *fact("Sent as", search.target if search and search.target != query.text else None),
        *fact("Question", query.question),
        *fact("Run", f"{run.name} ({_place(query)})"),
        *fact("State", _coverage(finding)),
        *fact("Search", phrases.search_state(finding)),
        *fact("Cause", search.detail if search else query.invalid),
        *_retry(run, search, where),
    ]
    if search and not is_local(search.provider):
        yield phrases.call_lines("Search calls", found.search_calls, run.currency)
    if finding.pages:
        yield ["Results", *(line for page in finding.pages for line in _result(page))]
    if made := finding.correction:
        yield [
            *fact(
                "Decision", f"{finding.cell.status}, {phrases.moment(made.made_at)}: {meaning_of(finding.cell.status)}"
            ),
            *fact("Your value", spelt(finding.value) if made.value else "none"),
            *fact("Note", made.note),
        ]
        finding = replace(finding, cell=(cell := finding.own))
    if finding.is_asked:
        yield phrases.call_lines("Model calls", found.model_calls, run.currency)
        yield _answer(finding, found.paid_by)
        yield _claims(finding.claims)
    elif not (cell.quote or cell.is_gap):
        yield fact("Passage", f"none: {meaning_of(cell.status)}")
    for passage in cell.passages:
        yield [
            *fact("Passage" if cell.quote or passage.is_excerpt else "Nearest", f"from {passage.url}"),
            *quoted(passage.text),
        ]


def _coverage(finding: Finding) -> str:
    if gap := finding.gap:
        was_tried = any(page.reason is gap and page.has_failed for page in finding.pages)
        lead = "no page was read. The best-ranked try: " if was_tried else ""
        return f"not covered ({gap}): {lead}{meaning_of(gap)}"
    read = sum(page.is_read for page in finding.pages)
    return f"covered: {counted(read, 'page')} read" if read else "covered: it has results, and wants no page"


def _result(page: Page) -> list[str]:
    said, status = ", ".join([phrases.page_label(page), *phrases.role(page.result)]), page.outcome.http_status
    if page.has_failed and page.reason:
        said += f": {meaning_of(page.reason)}" + (f" (HTTP {status})" if status not in (None, 200) else "")
    place = f"{page.result.rank:>3}. "
    return wrapped(page.outcome.target, place) + wrapped(said, " " * len(place))


def _answer(finding: Finding, payer: str | None) -> list[str]:
    cell = finding.cell
    if cell.value is None and cell.status is not CellStatus.NOT_STATED:
        why = "the model has not answered yet" if cell.status is Gap.PENDING else finding.why()
        return fact("Verdict", f"{cell.status}: {why or meaning_of(cell.status)}")
    return [
        *fact("Verdict", f"{cell.status}: {meaning_of(cell.status)}"),
        *fact("Value", cell.value and f"{spelt(finding.value)} ({phrases.kind_of(finding.query)})"),
        *fact("Doubt", finding.why() if cell.value else None),
        *fact("Answer", cell.answer if cell.answer != cell.value else None),
        *fact("Quote", cell.quote and f'"{cell.quote}"'),
        *fact("Source", cell.url),
        *fact("Kept", f"from {payer}, at no cost, since its pages have not changed in substance" if payer else None),
    ]


def _claims(claims: Sequence[Claim]) -> list[str]:
    lines = ["Claims"] if claims else []
    for claim in claims:
        lines += wrapped(f"{'rejected' if claim.rejection else 'accepted'} at step {claim.step}: {claim.claim}", "  - ")
        lines += wrapped(claim.url, "    page:  ") + wrapped(f'"{claim.quote}"', "    quote: ")
        if claim.rejection:
            lines += wrapped(ENGLISH(f"reason.{claim.rejection}"), "    why:   ")
    return lines
