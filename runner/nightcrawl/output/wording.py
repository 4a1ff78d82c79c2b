"""The sentences that the terminal, the report and the notification share."""

from typing import TYPE_CHECKING

from nightcrawl.money import format_money
from nightcrawl.output.status import Coverage, LaneCalls, LaneCost, Status
from nightcrawl_db.enums import RunState, Stop

if TYPE_CHECKING:
    from nightcrawl.output.changes.diff import Changes

REHEARSAL = "Rehearsal in the sandbox: the pages are invented, and nothing was charged."

_STOPS = {
    Stop.DEADLINE: "stopped at its deadline",
    Stop.BUDGET: "stopped at its budget",
    Stop.INTERRUPTED: "was interrupted",
    Stop.BAD_KEY: "stopped on a bad key (bad_key)",
    Stop.NO_BALANCE: "stopped on an empty balance (no_balance)",
    Stop.BAD_BASE_URL: "stopped on a wrong base URL (bad_base_url)",
    Stop.OUTAGE: "stopped on an outage",
}


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def headline(status: Status) -> str:
    """Such as "vendors@3 stopped at its deadline"."""
    if status.reason:
        return f"{status.run} {_STOPS[status.reason]}"
    if status.state is RunState.RUNNING:
        return f"{status.run} is running"
    return f"{status.run} finished" + (", but under its min_coverage" if status.under_min_coverage else "")


def coverage(status: Status) -> str:
    def share(part: Coverage, one: str, many: str, verb: str) -> str:
        return f"{part.covered:,} of {counted(part.total, one, many)} {verb}" if part.total else ""

    parts = [
        share(status.queries, "query", "queries", "covered"),
        share(status.direct_urls, "direct URL", "direct URLs", "read"),
        f"{status.invalid:,} invalid" if status.invalid else "",
    ]
    return ", ".join(filter(None, parts)) or "no queries"


def spend(cost: LaneCost) -> str:
    billed = format_money(cost.billed, cost.currency)
    return billed if cost.at_most == cost.billed else f"{billed} (at most {format_money(cost.at_most, cost.currency)})"


def billing(calls: LaneCalls) -> str:
    return f"{calls.billed:,} billed, {calls.free:,} free, {calls.unknown:,} unknown"


def changes(counts: "Changes") -> str:
    return f"{counts.new:,} new, {counts.changed:,} changed, {counts.dropped:,} dropped"


def summary(status: Status) -> list[tuple[str, str]]:
    """The facts of a run, as labelled lines."""
    urls, calls = status.urls, status.calls
    lines = [
        ("Coverage", coverage(status)),
        ("Pages", f"{urls.content_received:,} read, {urls.unavailable:,} unavailable, {urls.discovered:,} only found"),
        ("Calls", billing(calls) + (f" ({counted(calls.retries, 'retry', 'retries')})" if calls.retries else "")),
        ("Spend", spend(status.cost)),
    ]
    if status.pending:
        lines.append(("Pending", counted(status.pending, "call")))
    return lines
