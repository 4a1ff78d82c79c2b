"""What the browser is given, and what it gives back."""

from dataclasses import dataclass, replace
from typing import IO

from nightcrawl.providers.direct.parsing.documents import Document
from nightcrawl.providers.direct.parsing.shells import SHELL, adds_nothing
from nightcrawl.providers.replies import Failure, FetchedPage, Reply
from nightcrawl.providers.site_requests import PageRequest
from nightcrawl.text.content.rejection import Reason, Rejection

_UNFILLED = Rejection(Reason.EMPTY_PAGE, "The page's scripts ran, and did not fill it.")
_A_NOTICE = 100  # characters, such as "Failed to load"


@dataclass(frozen=True, slots=True)
class Source:
    """A page as its site has sent it, so that the browser need not ask for it again."""

    document: Document
    body: IO[bytes]
    headers: tuple[tuple[str, str], ...]
    cookies: str  # that its redirects have set


@dataclass(frozen=True, slots=True)
class Missing:
    """A script or some data that the page asked for and did not get."""

    cause: Reply
    is_own: bool  # of the page's own domain


@dataclass(frozen=True, slots=True)
class Rendering:
    url: str  # scripts may have changed its path
    html: str
    missing: tuple[Missing, ...]

    def judged(self, request: PageRequest, shell: FetchedPage, page: FetchedPage) -> FetchedPage | Reply:
        """The page, or why it is not whole. Most pages lack something that does not matter, so the text decides."""
        has_grown = len(page.content) > len(shell.content) + _A_NOTICE
        if page.awaits_scripts and adds_nothing(shell.content, page.content):
            page = replace(page, rejection=page.rejection or _UNFILLED)
        own = [each.cause for each in self.missing if each.is_own]
        causes = [cause for cause in own if cause.content is Failure.THROTTLED]
        if page.rejection and page.rejection.reason in (Reason.EMPTY_PAGE, Reason.ERROR_PAGE):
            causes += [*own, *(each.cause for each in self.missing)]
        elif not page.rejection and (page.awaits_scripts or (shell.rejection == SHELL and not has_grown)):
            causes += own
        elif request.wants_every_part:
            causes += [cause for cause in own if cause.content is Failure.TEMPORARY]
        return next(iter(causes), page)
