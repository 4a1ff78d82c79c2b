"""States, reasons and calls in plain words."""

from collections.abc import Sequence
from datetime import UTC, datetime

from nightcrawl.catalog import is_local
from nightcrawl.cells.values import value_type_of
from nightcrawl.money import format_money, to_amount
from nightcrawl.output.findings import Finding, Page
from nightcrawl.output.show.terminal import wrapped
from nightcrawl.output.words import meaning_of
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.enums import Billing, Gap, TaskState
from nightcrawl_db.read.reads import Call

_NOT_FETCHED = {
    Gap.FILTERED: "the filter of each query that found it leaves it out, so it was not fetched",
    Gap.NOT_NEEDED: "its queries wanted no more pages, so it was not fetched",
}
_PENDING = {
    TaskState.READY: "the run has not got to it",
    TaskState.WAITING: "a try failed, and it waits for the next",
    TaskState.SENT: "a call has gone out, and no reply is stored yet",
}


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"


def page_state(page: Page) -> tuple[str, str | None, str]:
    """The state and reason as the exports have them, and what they mean."""
    if page.outcome.state == TaskState.SITEMAP:
        return TaskState.SITEMAP.value, None, "a list of pages for a crawl, and no page itself"
    if page.reason is None:
        meaning = "we hold the page's own text"
    elif page.reason is Gap.PENDING:
        meaning = _PENDING[TaskState(page.outcome.state)]
    else:
        meaning = _NOT_FETCHED.get(page.reason) or meaning_of(page.reason)
    return page.state.value, page.reason and page.reason.value, meaning


def page_label(page: Page) -> str:
    state, reason, _ = page_state(page)
    return f"{state} ({reason})" if reason else state


def kind_of(query: StoredQuery) -> str:
    kind = value_type_of(query.value_type)
    return f"one of {', '.join(kind.choices)}" if kind.choices else kind.kind


def search_state(finding: Finding) -> str:
    if finding.query.invalid:
        return "invalid: it cannot be used as it is written, so it was not sent"
    if (search := finding.search) is None:
        return f"{Gap.NOT_SEARCHED}: it waits until the run has read its pages"
    if search.state == TaskState.RECEIVED:
        when = f" {moment(search.fetched_at)}" if search.fetched_at else ""
        among = " among this run's own pages, at no cost" if is_local(search.provider) else f" with {search.provider}"
        return f"made{when}{among}" + (", by an earlier run, and reused at no cost" if search.reused else "")
    if search.reason:
        return f"{search.reason}: {meaning_of(search.reason)}"
    return f"{Gap.NOT_SEARCHED}: {_PENDING.get(TaskState(search.state), meaning_of(Gap.NOT_SEARCHED))}"


def role(result: Result) -> list[str]:
    marks = {"in place of an unavailable page": result.alternative, "added by the model": result.by_model}
    return [mark for mark, applies in marks.items() if applies]


def reply(call: Call) -> str:
    return f"HTTP {call.http_status}" if call.http_status else "no reply"


def call_lines(heading: str, calls: Sequence[Call], currency: str, url: str | None = None) -> list[str]:
    """A call for another address than the page's `url` names it: a robots.txt, or where a redirect led."""
    if not calls:
        return [f"{heading}: none in this run"]
    lines = [heading]
    for number, call in enumerate(calls, 1):
        cost = format_money(to_amount(call.cost), currency)
        billing = {
            Billing.BILLED: f"billed {'at least ' if call.unknown_cost else ''}{cost}",
            Billing.FREE: "free",
        }.get(Billing(call.billing), f"billing unknown (at most {cost})")
        took = "" if call.duration_ms is None else f" in {call.duration_ms:,} ms"
        place = f"{number:>3}. "
        margin = " " * len(place)
        lines += wrapped(f"{moment(call.started_at)}, {reply(call)}{took}, {billing}", place)
        if url and call.target != url:
            lines += wrapped(call.target, f"{margin}for ")
        if call.error:
            lines += wrapped(call.error, margin)
        if call.request_id:
            lines += wrapped(call.request_id, f"{margin}request id: ")
    return lines
