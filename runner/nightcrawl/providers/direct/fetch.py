"""One request to a site, and what its reply means. Nothing here retries, and no redirect is followed."""

import asyncio
import re
import ssl
import time
from collections.abc import Awaitable, Iterable
from dataclasses import replace
from hashlib import sha256
from tempfile import SpooledTemporaryFile
from typing import Self

import aiohttp

from nightcrawl.errors import SettingsError
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.direct import bodies, robots
from nightcrawl.providers.direct.browser.chromium import Browser
from nightcrawl.providers.direct.browser.rendering import Source
from nightcrawl.providers.direct.connections import Connections, PrivateAddress
from nightcrawl.providers.direct.cookies import RedirectCookies
from nightcrawl.providers.direct.parsing.documents import (
    HTML_TYPES,
    Document,
    Parsed,
    Refresh,
    Unreadable,
    check_type,
)
from nightcrawl.providers.direct.parsing.pool import ParserPool
from nightcrawl.providers.direct.parsing.refresh import refresh_of
from nightcrawl.providers.direct.parsing.shells import SHELL
from nightcrawl.providers.direct.statuses import failure, redirect, without_page
from nightcrawl.providers.replies import (
    TOO_LARGE_FOR_MEMORY,
    Failure,
    FetchedPage,
    NotModified,
    Redirect,
    Reply,
    Sitemap,
)
from nightcrawl.providers.session import failure_of, is_out_of_files
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest
from nightcrawl.settings import Settings
from nightcrawl.text.content.rejection import Reason
from nightcrawl.text.links import PageLinks
from nightcrawl.text.urls import host_of
from nightcrawl_db.enums import Billing

_MOST_IN_MEMORY = 256 * 1024  # a larger body waits on disk, so that any number can be in flight
_OF_A_CONNECTION = (aiohttp.ClientError, ConnectionError, TimeoutError, ssl.SSLError)
_NO_ROOM = "A page could not be read on this machine: {}. Check the free memory, and the temporary folder (TMPDIR)."
_NOT_SENT = (
    "NIGHTCRAWL_SITE_HEADERS were not sent, since they would go unencrypted. Use https://, or add {} and any proxy to "
    "NIGHTCRAWL_PRIVATE_HOSTS."
)
_MEDIA_TYPE = re.compile(r"[\w.+-]{1,60}/[\w.+-]{1,100}", re.ASCII)
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]{1,40})", re.ASCII | re.IGNORECASE)
_VALIDATOR = re.compile(r"[ -~]{1,1000}")


class DirectClient:
    """Every reply is free, and no method raises."""

    def __init__(self, settings: Settings, answered: Iterable[str] = ()) -> None:
        """`answered` has pages that the run has read already. Their sites can show whether our network works."""
        self._settings, self._answered = settings, answered
        self._clean = Cleaner(settings.secrets)

    async def __aenter__(self) -> Self:
        self._connections = Connections(self._settings, self._answered)
        self._parsers = ParserPool()
        self._cookies = RedirectCookies()
        self.browser = Browser(self._settings, self._connections, self.robots)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.browser.close()
        await self._parsers.close()
        await self._connections.close()

    async def page(self, request: PageRequest) -> Reply:
        reply = await self._as_reply(request.url, self._page(request))
        self._cookies.forget_if_ended(request, reply)
        if reply.status and self._logs_in(request):
            return replace(_masked(reply, self._clean), is_private=True)
        if reply.content is Failure.REFUSED and request.may_log_in and self._connections.withholds_login(request.url):
            return replace(reply, message=f"{reply.message} {_NOT_SENT.format(host_of(request.url))}")
        return reply

    async def robots(self, request: RobotsRequest) -> Reply:
        """A failure means that the rules are unknown, so that nothing may be fetched."""
        reply = await self._as_reply(request.url, self._robots(request.url, logs_in=request.may_log_in))
        if isinstance(reply.content, Failure) and reply.status:
            return replace(reply, message=f"The site's robots.txt cannot be read. {reply.message}")
        return reply

    def _logs_in(self, request: PageRequest) -> bool:
        return request.may_log_in and self._connections.has_login(request.url)

    async def _page(self, request: PageRequest) -> Reply:
        validators = {"If-None-Match": request.etag, "If-Modified-Since": request.last_modified}
        # A site may give one date to a page for members and to what strangers get in its place.
        is_comparable = request.is_copy_private == self._logs_in(request)
        headers = {name: value for name, value in validators.items() if value and is_comparable}
        with SpooledTemporaryFile(_MOST_IN_MEMORY) as body:
            cookies = self._cookies.header(request)
            sending = self._connections.send(request.url, headers | cookies, logs_in=request.may_log_in)
            async with asyncio.timeout(self._settings.timeout), sending as response:
                status = response.status
                self._cookies.note(request, response)
                if status == 304 and headers:
                    return Reply(NotModified(), Billing.FREE, status=status)
                if status not in (200, 203, 204):
                    return without_page(request.url, response)
                document = _describe(request, response)
                digest = sha256(f"{document.media_type} {document.charset} ".encode())
                try:
                    check_type(document)
                    if (response.content_length or 0) > document.most_bytes:
                        raise document.too_large()
                    async for chunk in bodies.pieces(response):
                        if max(body.tell() + len(chunk), response.content.total_bytes) > document.most_bytes:
                            raise document.too_large()
                        body.write(chunk)
                        digest.update(chunk)
                except Unreadable as error:
                    return failure(Failure.UNREADABLE, str(error), status)
            etag, last_modified = (_validator(response, name) for name in ("ETag", "Last-Modified"))
            if digest.digest() == request.body_sha256:
                return Reply(NotModified((etag, last_modified)), Billing.FREE, status=status)
            parsed = await self._parsers.parse(document, body)
            if isinstance(parsed, FetchedPage):
                parsed = refresh_of(request.url, parsed.content, response.headers.get("Refresh", "")) or parsed
            if isinstance(parsed, FetchedPage) and _is_for_the_browser(request, parsed):
                source = Source(document, body, tuple(response.headers.items()), cookies.get("Cookie", ""))
                return await self._rendered(request, source, parsed, status)
        # The same body says nothing of what its scripts would add. A shell must be seen again to be known as one.
        if isinstance(parsed, FetchedPage) and parsed.rejection != SHELL:
            known = None if parsed.awaits_scripts else digest.digest()
            parsed = replace(parsed, etag=etag, last_modified=last_modified, body_sha256=known)
        return _reply_of(request.url, parsed, status)

    async def _rendered(self, request: PageRequest, source: Source, shell: FetchedPage, status: int) -> Reply:
        """It keeps no validators, since they are the shell's."""
        rendering = await self.browser.render(request, source)
        if isinstance(rendering, Reply):
            return replace(rendering, status=status)
        document = replace(
            source.document, url=rendering.url, media_type="text/html", charset="utf-8", is_rendered=True
        )
        with SpooledTemporaryFile(_MOST_IN_MEMORY) as body:
            body.write(rendering.html.encode(errors="replace"))
            parsed = await self._parsers.parse(replace(document, may_be_sitemap=False), body)
        judged = rendering.judged(request, shell, parsed) if isinstance(parsed, FetchedPage) else parsed
        if isinstance(judged, Reply):
            # A 429 is the site's word on all its pages. Any other status is not this page's own.
            return judged if judged.content is Failure.THROTTLED else replace(judged, status=status)
        return _reply_of(request.url, judged, status)

    async def _robots(self, url: str, *, logs_in: bool) -> Reply:
        sending = self._connections.send(url, {"Accept": "text/plain,*/*;q=0.8"}, logs_in=logs_in)
        async with asyncio.timeout(self._settings.timeout), sending as response:
            body = bytearray()
            if 200 <= response.status < 300:
                async for chunk in bodies.pieces(response):
                    body += chunk
                    if len(body) > robots.MOST_BYTES:
                        break
            else:
                reply = without_page(url, response)
                if isinstance(reply.content, Redirect) or reply.content in (Failure.TEMPORARY, Failure.THROTTLED):
                    return reply
        # RFC 9309: a file that is missing or forbidden sets no rules.
        return Reply(robots.read(bytes(body)), Billing.FREE, status=response.status)

    async def _as_reply(self, url: str, call: Awaitable[Reply]) -> Reply:
        began = time.monotonic()
        try:
            return await call
        except PrivateAddress as error:
            return failure(Failure.PRIVATE_ADDRESS, str(error))
        except Unreadable as error:
            return failure(Failure.UNREADABLE, str(error))
        except SettingsError as error:
            return failure(Failure.INVALID, str(error))
        except MemoryError:
            return failure(Failure.UNREADABLE, TOO_LARGE_FOR_MEMORY)
        except Exception as error:
            return await self._without_reply(url, error, began)

    async def _without_reply(self, url: str, error: Exception, began: float) -> Reply:
        if isinstance(error, ValueError) and not isinstance(error, OSError):  # a bad certificate is both
            return failure(Failure.INVALID, "The URL's host is not a valid name or address.")
        if isinstance(error, OSError) and not isinstance(error, _OF_A_CONNECTION) and not is_out_of_files(error):
            return failure(Failure.THIS_MACHINE, _NO_ROOM.format(error.strerror or error))
        reply = failure_of(error, self._connections.limit)
        if await self._connections.is_our_fault(url, error, began):
            return failure(Failure.UNREACHABLE, reply.message)
        # What would stop a run at a provider is, at a site, the fault of that page alone.
        is_final = reply.content is Failure.BAD_CERTIFICATE
        return failure(Failure.UNREADABLE if is_final else Failure.TEMPORARY, reply.message)


def _describe(request: PageRequest, response: aiohttp.ClientResponse) -> Document:
    declared = response.headers.get("Content-Type", "")
    media_type, charset = _MEDIA_TYPE.match(declared), _CHARSET.search(declared)
    return Document(
        request.url,
        media_type[0].lower() if media_type else "",
        charset[1] if charset else None,
        request.wants_links,
        request.may_be_sitemap,
        may_render=request.browser is not None,
    )


def _is_for_the_browser(request: PageRequest, page: FetchedPage) -> bool:
    """Its scripts are how a check for robots is passed, so they are never run."""
    is_wanted = request.browser == "always" or (request.browser == "auto" and page.awaits_scripts)
    is_check = page.rejection is not None and page.rejection.reason is Reason.BOT_CHECK
    return is_wanted and page.content_type in HTML_TYPES and not is_check


def _reply_of(url: str, parsed: Parsed, status: int) -> Reply:
    match parsed:
        case Unreadable():
            return failure(Failure.UNREADABLE, str(parsed), status)
        case Refresh(target):
            return redirect(url, target, status)
    return Reply(parsed, Billing.FREE, status=status)


def _masked(reply: Reply, clean: Cleaner) -> Reply:
    """A site may repeat the token that it was sent."""
    mask, content = clean.masked, reply.content
    match content:
        case FetchedPage(title, text, links=links, rejection=rejection, etag=etag):
            links = links and PageLinks(mask(links.text))
            rejection = rejection and replace(rejection, why=mask(rejection.why))
            content = replace(
                content,
                title=mask(title),
                content=mask(text),
                links=links,
                rejection=rejection,
                etag=etag and mask(etag),
            )
        case Redirect(to):
            content = Redirect(to._replace(url=mask(to.url)))
        case Sitemap(urls, is_index):
            content = Sitemap(tuple(map(mask, urls)), is_index)
    return replace(reply, content=content, message=reply.message and mask(reply.message))


def _validator(response: aiohttp.ClientResponse, name: str) -> str | None:
    """Only what can be stored, and sent back unchanged."""
    value = response.headers.get(name, "")
    return value if _VALIDATOR.fullmatch(value) else None
