"""A call on its way out, and its reply made ready for the database before the write lock is taken."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from nightcrawl.providers.replies import TOO_LARGE_FOR_MEMORY, Failure, FetchedPage, Hits, Reply, Sitemap, Turn
from nightcrawl.providers.site_requests import SiteRequest
from nightcrawl.scheduler.memory import has_room_for
from nightcrawl.text.content.check import Rejection, check_content
from nightcrawl_db.content.texts import Text
from nightcrawl_db.enums import Channel


class Call(NamedTuple):
    """A call that is in the ledger, and may be sent."""

    id: int
    channel: Channel
    payload: str | SiteRequest  # text is a URL for the provider to fetch, or a request's JSON
    send_at: float  # by the database's clock
    source: str  # the domain or the task that a failure may be about


@dataclass(frozen=True, slots=True)
class CheckedText:
    title: str
    text: Text
    rejection: Rejection | None

    @classmethod
    def of(cls, title: str, text: str) -> Self:
        return cls(title, Text.of(text), check_content(title, text))


@dataclass(frozen=True, slots=True)
class Outcome:
    call: Call
    seconds: float
    reply: Reply | None  # None for a call that we cut off
    checked: CheckedText | None = None  # the page, or the model's turn
    links: Text | None = None  # a page's or a sitemap's, one a line
    offered: Mapping[str, CheckedText] | None = None  # by URL: text that came with a search


def prepare(outcome: Outcome) -> Outcome:
    """Hash and check the reply's texts. A page that breaks this is one gap, and its call is still booked."""
    call, seconds, reply = outcome.call, outcome.seconds, outcome.reply
    match reply and reply.content:
        case FetchedPage() as page if reply and not has_room_for(page.content):
            return Outcome(call, seconds, replace(reply, content=Failure.UNREADABLE, message=TOO_LARGE_FOR_MEMORY))
        case FetchedPage() as page if reply:
            links = None if page.links is None else Text.of(page.links.text)
            try:
                return Outcome(call, seconds, reply, _checked(page), links)
            except Exception as error:
                message = f"The page's text could not be checked ({type(error).__name__})."
                return Outcome(call, seconds, replace(reply, content=Failure.UNREADABLE, message=message))
        case Sitemap(urls):
            return Outcome(call, seconds, reply, links=Text.of("\n".join(urls)))
        case Turn(choice):
            return Outcome(call, seconds, reply, CheckedText("", Text.of(choice), None))
        case Hits() as found:
            return Outcome(call, seconds, reply, offered=_offered(found))
    return outcome


def _checked(page: FetchedPage) -> CheckedText | None:
    if not page.content or page.content.isspace():
        return None
    if page.is_checked:
        return CheckedText(page.title, Text.of(page.content), page.rejection)
    return CheckedText.of(page.title, page.content)


def _offered(found: Hits) -> dict[str, CheckedText]:
    offered = {}
    for hit in found.hits:
        with suppress(Exception):  # the page is then fetched like any other
            if hit.content and not hit.content.isspace():
                offered[hit.address.url] = CheckedText.of(hit.title or "", hit.content)
    return offered
