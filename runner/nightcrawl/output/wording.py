"""The sentences that the terminal, the report and the notification share."""

from collections.abc import Sequence

from nightcrawl.money import format_money
from nightcrawl.output.status import Coverage, LaneCalls, LaneCost, Status
from nightcrawl.output.words import ENGLISH, Words
from nightcrawl_db.enums import RunState, Stop

REHEARSAL = "Rehearsal in the sandbox: the pages are invented, and nothing was charged."

_MOST_REASONS = 3
_MOST_ROWS = 10
_STOPS = {
    Stop.DEADLINE: "stopped at its deadline",
    Stop.BUDGET: "stopped at its budget",
    Stop.INTERRUPTED: "was interrupted",
    Stop.BAD_KEY: "stopped because a key was refused (bad_key)",
    Stop.NO_BALANCE: "stopped because a balance is used up (no_balance)",
    Stop.THIS_MACHINE: "stopped because of a fault on this machine (this_machine)",
    Stop.BAD_BASE_URL: "stopped because a service's address cannot be used (bad_base_url)",
    Stop.MODEL_REFUSES: "stopped because the model refuses every question (model_refuses)",
    Stop.OUTAGE: "stopped because a service is not answering (outage)",
}


def archived(run: str) -> str:
    return f"{run} was pruned, and only its totals, its calls and its answers are left."


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}m"
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def headline(status: Status) -> str:
    """Such as "vendors@3 stopped at its deadline"."""
    if status.reason:
        return f"{status.run} {_STOPS[status.reason]}"
    if status.state is RunState.RUNNING:
        return f"{status.run} is running"
    mark = "half of its last good run's coverage" if status.detail else "its min_coverage"
    return f"{status.run} finished" + (f", but under {mark}" if status.under_min_coverage else "")


def coverage(status: Status) -> str:
    def share(part: Coverage, one: str, many: str, verb: str) -> str:
        return f"{part.covered:,} of {counted(part.total, one, many)} {verb}" if part.total else ""

    parts = [
        share(status.queries, "query", "queries", "covered"),
        share(status.direct_urls, *(("page", "pages") if status.crawls.total else ("URL", "URLs")), "read"),
        f"{status.invalid:,} invalid" if status.invalid else "",
    ]
    return ", ".join(filter(None, parts)) or "no queries"


def spend(cost: LaneCost, words: Words = ENGLISH) -> str:
    billed, at_most = (format_money(each, cost.currency) for each in (cost.billed, cost.at_most))
    return billed if billed == at_most else words("about.at_most", billed=billed, at_most=at_most)


def billing(calls: LaneCalls) -> str:
    return f"{calls.billed:,} billed, {calls.free:,} free, {calls.unknown:,} unknown"


def crawls(status: Status) -> str:
    found, total, cut = counted(status.crawls.pages_found, "page"), status.crawls.total, status.crawls.cut_short
    text = f"{found} found" + (f" by {total:,} crawls" if total > 1 else "")
    if cut:
        which = f"{counted(cut, 'crawl')}" if total > 1 else "The crawl"
        text += f". {which} stopped at max_pages, and there are more pages. To read them, raise max_pages in the job."
    return text


def reasons(unread: Sequence[tuple[str, int]]) -> str:
    named = _MOST_REASONS if len(unread) > _MOST_REASONS + 1 else len(unread)
    others = sum(count for _, count in unread[named:])
    parts = [f"{count:,} {reason}" for reason, count in unread[:named]]
    return ", ".join([*parts, *([counted(others, "other")] if others else [])])


def _pages(status: Status) -> str:
    """Once nothing is pending, the pages left are search results that no query chose."""
    urls = status.urls
    left = f", {urls.discovered:,} not {'fetched' if status.pending else 'needed'}" if urls.discovered else ""
    return f"{urls.content_received:,} read, {urls.unavailable:,} unavailable{left}"


def _cells(status: Status) -> str:
    if not status.cells:
        return ""
    return f"{status.cells}{' or still pending' if status.pending and status.cells.gaps else ''}"


def summary(status: Status, unread: Sequence[tuple[str, int]] = ()) -> list[tuple[str, str]]:
    """The facts of a run, as labelled lines. `unread` counts the unavailable pages by reason."""
    calls = status.calls
    retries = f" ({counted(calls.retries, 'retry', 'retries')})" if calls.retries else ""
    paid = [f"{name} {spend(cost)}" for name, cost in status.cost.by_provider.items() if cost.at_most]
    stored = "" if status.stored is None else f"{status.stored:,} queries and URLs so far. The job has more."
    first = "The first: " if status.failed_answers > 1 else ""
    failed = f"{counted(status.failed_answers, 'question')} got no answer. {first}{status.answer_failure}"
    lines = [
        ("Coverage", coverage(status)),
        ("Cells", _cells(status)),
        ("Failed", failed if status.failed_answers else ""),
        ("Stored", stored),
        ("Crawl", crawls(status) if status.crawls.total else ""),
        *(("Left out", text) for text in status.left_out.sentences(ENGLISH, _MOST_ROWS)),
        ("Pages", _pages(status)),
        ("Reasons", reasons(unread)),
        ("Calls", billing(calls) + retries),
        ("Cost", spend(status.cost) + (f": {', '.join(paid)}" if len(paid) > 1 else "")),
        ("Pending", counted(status.pending, "call") if status.pending else ""),
    ]
    return [(label, text) for label, text in lines if text]
