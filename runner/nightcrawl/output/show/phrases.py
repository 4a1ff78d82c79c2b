"""States, reasons and calls in plain words."""

from collections.abc import Sequence
from datetime import UTC, datetime

from nightcrawl.money import format_money, to_amount
from nightcrawl.output.show.terminal import wrapped
from nightcrawl_db.content.findings import Result
from nightcrawl_db.enums import Billing, Gap, TaskState
from nightcrawl_db.read.reads import Call, Outcome

GAPS = {
    Gap.REFUSED: "the service refuses to fetch this page, and a refusal is never worked around",
    Gap.NOT_RETRIEVED: "the page could not be read this time",
    Gap.INVALID: "it cannot be used as it is written, or the service rejected the request",
    Gap.RETRIES_EXHAUSTED: "every try failed, and no more were allowed",
    Gap.LOGIN_WALL: "a login page came in place of the content",
    Gap.PAYWALL: "a paywall came in place of the content",
    Gap.BOT_CHECK: "a check for robots came in place of the content",
    Gap.SOFT_404: "the page could not be read this time: a not-found notice came instead",
    Gap.ERROR_PAGE: "an error page came in place of the content",
    Gap.EMPTY_PAGE: "the page came with next to nothing on it",
    Gap.NO_RESULTS: "the search found nothing",
    Gap.NOT_SEARCHED: "the run has not made this search yet",
}
_PENDING = {
    TaskState.READY: "the run has not got to it",
    TaskState.WAITING: "a try failed, and it waits for the next",
    TaskState.SENT: "a call has gone out, and no reply is stored yet",
}


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"


def page_state(page: Outcome, *, filtered: bool) -> tuple[str, str]:
    """The state and reason as the exports have them, and what they mean."""
    if filtered:
        return "discovered (filtered)", "the filter of each query that found it leaves it out, so it was not fetched"
    if page.state == TaskState.RECEIVED:
        return "content_received", "we hold the page's own text"
    if page.reason:
        return f"unavailable ({page.reason})", GAPS[Gap(page.reason)]
    if page.state == TaskState.LEAD:
        return "discovered (not_needed)", "its queries wanted no more pages, so it was not fetched"
    return "discovered (pending)", _PENDING[TaskState(page.state)]


def search_state(search: Outcome | None) -> str:
    if search is None:
        return "invalid: it cannot be used as it is written, so it was not sent"
    if search.state == TaskState.RECEIVED:
        when = f" {moment(search.fetched_at)}" if search.fetched_at else ""
        return f"made{when}" + (" by an earlier run, and reused at no cost" if search.reused else "")
    if search.reason:
        return f"{search.reason}: {GAPS[Gap(search.reason)]}"
    return f"{Gap.NOT_SEARCHED}: {_PENDING.get(TaskState(search.state), GAPS[Gap.NOT_SEARCHED])}"


def role(result: Result) -> list[str]:
    marks = {"a stand-in": result.alternative, "added by the model": result.by_model}
    return [mark for mark, applies in marks.items() if applies]


def call_lines(heading: str, calls: Sequence[Call], currency: str) -> list[str]:
    if not calls:
        return [f"{heading}: none in this run"]
    lines = [heading]
    for number, call in enumerate(calls, 1):
        cost = format_money(to_amount(call.cost), currency)
        billing = {Billing.BILLED: f"billed {cost}", Billing.FREE: "free"}.get(
            Billing(call.billing), f"billing unknown (at most {cost})"
        )
        took = "" if call.duration_ms is None else f" in {call.duration_ms:,} ms"
        reply = f"HTTP {call.http_status}" if call.http_status else "no reply"
        place = f"{number:>3}. "
        margin = " " * len(place)
        lines += wrapped(f"{moment(call.started_at)}, {reply}{took}, {billing}", place)
        if call.error:
            lines += wrapped(call.error, margin)
        if call.request_id:
            lines += wrapped(call.request_id, f"{margin}request id: ")
    return lines
