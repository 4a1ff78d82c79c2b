"""How runs stand. All but the counts of answers come from running totals, so a large run takes no longer."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from nightcrawl_db.read.plain import Ask


class Summary(NamedTuple):
    """The columns of a run that its status shows."""

    id: int
    job: str
    number: int
    path: str
    trial: bool
    rules: str
    currency: str
    started_at: float
    active_at: float
    state: str
    reason: str | None
    detail: str | None
    deadline_at: float | None
    queries: int
    queries_covered: int
    direct_urls: int
    direct_urls_covered: int
    invalid: int
    intake_at: int | None


class Totals(NamedTuple):
    """Of one provider's calls of one kind."""

    lane: str
    provider: str
    calls: int
    billed: int
    free: int
    retries: int
    billed_cost: int
    unknown_cost: int
    tasks: int = 0
    open: int = 0
    received: int = 0
    unavailable: int = 0


class CrawlTotals(NamedTuple):
    crawls: int
    cut_short: int
    pages: int


_RUNS = f"SELECT {', '.join(Summary._fields)} FROM runs"
_TOTALS = f"SELECT {', '.join(Totals._fields)} FROM tallies WHERE run_id = :run_id ORDER BY provider"
_CRAWLS = """
    SELECT count(*), count(*) FILTER (WHERE is_cut_short), coalesce(sum(pages), 0) FROM crawls WHERE run_id = :run_id
"""
# The range of ids passes over the run's direct URLs, which may be a million and have no conversation.
# A conversation that ended properly has no state. Format 0001 had none, and marked only the last turn.
_FAILED_ANSWERS = """
    SELECT count(*), min(query_id) FROM conversations
    WHERE query_id >= (SELECT id FROM queries WHERE run_id = :run_id ORDER BY id LIMIT 1)
    AND query_id <= (SELECT id FROM queries WHERE run_id = :run_id ORDER BY id DESC LIMIT 1)
    AND run_id = :run_id AND verdict = 'unconfirmed'
    AND (state IS NOT NULL OR (SELECT tasks.state FROM tasks WHERE tasks.id = conversations.turn_id) = 'unavailable')
"""


def summary(ask: Ask, run_id: int) -> Summary:
    (row,) = ask(f"{_RUNS} WHERE id = :run_id", {"run_id": run_id})
    return Summary(*row)


def recent(ask: Ask, most: int) -> list[Summary]:
    return [Summary(*row) for row in ask(f"{_RUNS} ORDER BY id DESC LIMIT :most", {"most": most})]


def named(ask: Ask, job: str, number: int | None) -> Summary | None:
    """The job's run of that number, or its latest."""
    numbered = "" if number is None else "AND number = :number"
    rows = ask(f"{_RUNS} WHERE job = :job {numbered} ORDER BY number DESC LIMIT 1", {"job": job, "number": number})
    return Summary(*rows[0]) if rows else None


def latest_from(ask: Ask, path: str) -> Summary | None:
    rows = ask(f"{_RUNS} WHERE path = :path ORDER BY id DESC LIMIT 1", {"path": path})
    return Summary(*rows[0]) if rows else None


def totals(ask: Ask, run_id: int) -> list[Totals]:
    return [Totals(*row) for row in ask(_TOTALS, {"run_id": run_id})]


def archived(ask: Ask, run_id: int) -> dict[str, Any]:
    """The totals of the rows that `prune` has removed. Empty until it has."""
    ((stored,),) = ask("SELECT archived FROM runs WHERE id = :run_id", {"run_id": run_id})
    return dict(json.loads(stored or "{}"))


def crawls(ask: Ask, run_id: int) -> CrawlTotals:
    if kept := archived(ask, run_id):
        return CrawlTotals(*kept["crawls"])
    return CrawlTotals(*ask(_CRAWLS, {"run_id": run_id})[0])


def failed_answers(ask: Ask, run_id: int) -> tuple[int, str | None]:
    """How many questions got no answer because the model or its server failed, and why the first did."""
    if kept := archived(ask, run_id):
        count, why = kept["failed_answers"]
        return count, why
    ((count, first),) = ask(_FAILED_ANSWERS, {"run_id": run_id})
    if not count:
        return 0, None
    return count, ask("SELECT detail FROM conversations WHERE query_id = :first", {"first": first})[0][0]


def service(ask: Ask) -> str | None:
    """`real` or `sandbox`, once a run has decided it."""
    return next((value for (value,) in ask("SELECT value FROM facts WHERE name = 'service'", {})), None)


def workers(ask: Ask, run_id: int) -> Sequence[Sequence[Any]]:
    return ask("SELECT id, run_id, machine, seen_at, rate_limits FROM workers WHERE run_id = :id", {"id": run_id})
