"""What it means when a site answers with something other than a page."""

from dataclasses import replace
from http.client import responses

import aiohttp

from nightcrawl.providers.http import retry_after
from nightcrawl.providers.replies import Failure, Redirect, Reply
from nightcrawl.text.link_targets import resolve_redirect
from nightcrawl.text.urls import UnusableUrl
from nightcrawl_db.enums import Billing

_REDIRECTS = (300, 301, 302, 303, 307, 308)
_BY_STATUS = {
    **dict.fromkeys((401, 402, 403, 451, 999), Failure.REFUSED),
    **dict.fromkeys((404, 410), Failure.NOT_FOUND),
    **dict.fromkeys((407, 408, 425), Failure.TEMPORARY),
    429: Failure.THROTTLED,
}


def without_page(url: str, response: aiohttp.ClientResponse) -> Reply:
    status = response.status
    if status in _REDIRECTS and (location := response.headers.get("Location")):
        return redirect(url, location, status)
    usual = Failure.TEMPORARY if status >= 500 else Failure.INVALID if status >= 400 else Failure.UNREADABLE
    said = f"HTTP {status} {responses.get(status, '')}".strip()
    message = f"The {'proxy' if status == 407 else 'site'} answered {said}{', with no page' if status < 400 else ''}."
    return replace(failure(_BY_STATUS.get(status, usual), message, status), retry_after=retry_after(response.headers))


def redirect(url: str, target: str, status: int) -> Reply:
    try:
        return Reply(Redirect(resolve_redirect(url, target)), Billing.FREE, status=status)
    except UnusableUrl as error:
        return failure(Failure.UNREADABLE, f"The site redirects to an address that cannot be read: {error}.", status)


def failure(kind: Failure, message: str | None, status: int | None = None) -> Reply:
    return Reply(kind, Billing.FREE, message, status=status)
