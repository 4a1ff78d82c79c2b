"""What the report calls things."""

from enum import StrEnum

from nightcrawl.output.tables.findings import Lead
from nightcrawl_db.enums import Gap


class Showing(StrEnum):
    """What a run has to show for a query. Most jobs see only the first, the second and the last."""

    PASSAGE = "passage"
    SILENT = "silent"
    READ = "read"
    PRUNED = "pruned"
    LEADS = "leads"
    GAP = "gap"


SHOWINGS = {
    Showing.PASSAGE: "A passage fits",
    Showing.SILENT: "Read, but says nothing on this",
    Showing.READ: "Direct URL read",
    Showing.PRUNED: "Read, and since pruned",
    Showing.LEADS: "Leads only",
    Showing.GAP: "Gap",
}

CAUSES: dict[Gap | Lead, str] = {
    Gap.REFUSED: "refused by the service",
    Gap.NOT_RETRIEVED: "could not be read this time",
    Gap.INVALID: "unusable as written",
    Gap.RETRIES_EXHAUSTED: "failed on every try",
    Gap.LOGIN_WALL: "login wall",
    Gap.PAYWALL: "paywall",
    Gap.BOT_CHECK: "bot check",
    Gap.SOFT_404: "could not be read this time (soft 404)",
    Gap.ERROR_PAGE: "error page",
    Gap.EMPTY_PAGE: "empty page",
    Gap.NO_RESULTS: "no search results",
    Gap.NOT_SEARCHED: "not searched",
    Lead.NOT_NEEDED: "not needed",
    Lead.FILTERED: "filtered out",
    Lead.PENDING: "not reached yet",
}

TRIAL = "Trial run: only the job's first queries were tried."
