"""What each reason and each status means, in plain words."""

from nightcrawl.output.tables.findings import Lead
from nightcrawl.output.tables.sheet import Support
from nightcrawl_db.enums import Gap

_MEANINGS: dict[str, str] = {
    Support.CITED: "every quote is on a page that was read, and a number or date is written in one of the quotes",
    Support.INFERRED: "the quotes are on the pages, but the model worked the number or date out from them: check it",
    Support.UNCONFIRMED: "the model gave no value that passed the checks",
    Support.PASSAGE: "no model was asked, and the quote is the passage that best fits the question",
    Support.NO_PASSAGE: "pages were read, and no passage on them matched the question",
    Support.PRUNED: "pages were read, and their text has since been removed to free space",
    Lead.NOT_NEEDED: "the search found pages, and the job asks to read none of them",
    Lead.FILTERED: "the job's filters left out every result",
    Lead.PENDING: "the run has work left for it",
    Gap.REFUSED: "the service or the site refuses to give this page, and a refusal is never worked around",
    Gap.NOT_RETRIEVED: "the page could not be read this time",
    Gap.INVALID: "it cannot be used as it is written, or the service rejected the request",
    Gap.RETRIES_EXHAUSTED: "every try failed, and no more were allowed",
    Gap.LOGIN_WALL: "a login page came in place of the content",
    Gap.PAYWALL: "a paywall came in place of the content",
    Gap.BOT_CHECK: "a check for robots came in place of the content",
    Gap.SOFT_404: "the page could not be read this time: a not-found notice came instead",
    Gap.ERROR_PAGE: "an error page came in place of the content",
    Gap.EMPTY_PAGE: "the page came with next to nothing on it",
    Gap.DISALLOWED: "the site's robots.txt does not allow reading this page, so it was not requested",
    Gap.PRIVATE_ADDRESS: "the address is not public, so no connection was opened",
    Gap.NOT_FOUND: "the site says that it has no such page",
    Gap.UNREADABLE: "no text came of it: an unknown type, a scanned or broken PDF, too large, or a redirect loop",
    Gap.NO_RESULTS: "the search found nothing",
    Gap.NOT_SEARCHED: "the run has not made this search yet",
}


def meaning_of(word: str) -> str:
    """Of a page's `reason`, a query's `gap` or a cell's status."""
    return _MEANINGS[word]
