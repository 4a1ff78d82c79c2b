"""One request to a site, and what its reply means. Nothing here retries, and no redirect is followed."""

import asyncio
import re
import ssl
import time
from collections.abc import Awaitable, Iterable
from dataclasses import replace
from hashlib import sha256
from http.client import responses
from tempfile import SpooledTemporaryFile
from typing import Self

import aiohttp

from nightcrawl.errors import SettingsError
from nightcrawl.providers.direct import bodies, robots
from nightcrawl.providers.direct.connections import Connections, PrivateAddress
from nightcrawl.providers.direct.cookies import RedirectCookies
from nightcrawl.providers.direct.parsing.documents import (
    Document,
    Refresh,
    Unreadable,
    check_type,
)
from nightcrawl.providers.direct.parsing.pool import ParserPool
from nightcrawl.providers.direct.parsing.refresh import refresh_of
from nightcrawl.providers.http import retry_after
from nightcrawl.providers.replies import TOO_LARGE_FOR_MEMORY, Failure, FetchedPage, NotModified, Redirect, Reply
from nightcrawl.providers.session import failure_of, is_out_of_files
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest
from nightcrawl.settings import Settings
from nightcrawl.text.urls import UnusableUrl, resolve_redirect
from nightcrawl_db.enums import Billing

_MOST_IN_MEMORY = 256 * 1024  # a larger body waits on disk, so that any number can be in flight
_REDIRECTS = (300, 301, 302, 303, 307, 308)
_BY_STATUS = {
    **dict.fromkeys((401, 402, 403, 451, 999), Failure.REFUSED),
    **dict.fromkeys((404, 410), Failure.NOT_FOUND),
    **dict.fromkeys((407, 408, 425), Failure.TEMPORARY),
    429: Failure.THROTTLED,
}
_OF_A_CONNECTION = (aiohttp.ClientError, ConnectionError, TimeoutError, ssl.SSLError)
_NO_ROOM = "A page could not be read on this machine: {}. Check the free memory, and the temporary folder (TMPDIR)."
_MEDIA_TYPE = re.compile(r"[\w.+-]{1,60}/[\w.+-]{1,100}", re.ASCII)
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]{1,40})", re.ASCII | re.IGNORECASE)
_VALIDATOR = re.compile(r"[ -~]{1,1000}")


class DirectClient:
    """Every reply is free, and no method raises."""

    def __init__(self, settings: Settings, answered: Iterable[str] = ()) -> None:
        """`answered` has pages that the run has read already. Their sites can show whether our network works."""
        self._settings, self._answered = settings, answered

    async def __aenter__(self) -> Self:
        self._connections = Connections(self._settings, self._answered)
        self._parsers = ParserPool()
        self._cookies = RedirectCookies()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._parsers.close()
        await self._connections.close()

    async def page(self, request: PageRequest) -> Reply:
        reply = await self._as_reply(request.url, self._page(request))
        self._cookies.forget_if_ended(request, reply)
        return reply

    async def robots(self, request: RobotsRequest) -> Reply:
        """A failure means that the rules are unknown, so that nothing may be fetched."""
        reply = await self._as_reply(request.url, self._robots(request.url))
        if isinstance(reply.content, Failure) and reply.status:
            return replace(reply, message=f"The site's robots.txt cannot be read. {reply.message}")
        return reply

    async def _page(self, request: PageRequest) -> Reply:
        validators = {"If-None-Match": request.etag, "If-Modified-Since": request.last_modified}
        headers = {name: value for name, value in validators.items() if value}
        with SpooledTemporaryFile(_MOST_IN_MEMORY) as body:
            sent = headers | self._cookies.header(request)
            async with asyncio.timeout(self._settings.timeout), self._connections.get(request.url, sent) as response:
                status = response.status
                self._cookies.note(request, response)
                if status == 304 and headers:
                    return Reply(NotModified(), Billing.FREE, status=status)
                if status not in (200, 203, 204):
                    return _without_page(request.url, response)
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
                    return _failure(Failure.UNREADABLE, str(error), status)
            etag, last_modified = (_validator(response, name) for name in ("ETag", "Last-Modified"))
            if digest.digest() == request.body_sha256:
                return Reply(NotModified((etag, last_modified)), Billing.FREE, status=status)
            parsed = await self._parsers.parse(document, body)
        if isinstance(parsed, FetchedPage):
            parsed = refresh_of(request.url, parsed.content, response.headers.get("Refresh", "")) or parsed
        match parsed:
            case Unreadable():
                return _failure(Failure.UNREADABLE, str(parsed), status)
            case Refresh(target):
                return _redirect(request.url, target, status)
            case FetchedPage():
                parsed = replace(parsed, etag=etag, last_modified=last_modified, body_sha256=digest.digest())
        return Reply(parsed, Billing.FREE, status=status)

    async def _robots(self, url: str) -> Reply:
        headers = {"Accept": "text/plain,*/*;q=0.8"}
        async with asyncio.timeout(self._settings.timeout), self._connections.get(url, headers) as response:
            body = bytearray()
            if 200 <= response.status < 300:
                async for chunk in bodies.pieces(response):
                    body += chunk
                    if len(body) > robots.MOST_BYTES:
                        break
            else:
                reply = _without_page(url, response)
                if isinstance(reply.content, Redirect) or reply.content in (Failure.TEMPORARY, Failure.THROTTLED):
                    return reply
        # RFC 9309: a file that is missing or forbidden sets no rules.
        return Reply(robots.read(bytes(body)), Billing.FREE, status=response.status)

    async def _as_reply(self, url: str, call: Awaitable[Reply]) -> Reply:
        began = time.monotonic()
        try:
            return await call
        except PrivateAddress as error:
            return _failure(Failure.PRIVATE_ADDRESS, str(error))
        except Unreadable as error:
            return _failure(Failure.UNREADABLE, str(error))
        except SettingsError as error:
            return _failure(Failure.INVALID, str(error))
        except MemoryError:
            return _failure(Failure.UNREADABLE, TOO_LARGE_FOR_MEMORY)
        except Exception as error:
            return await self._without_reply(url, error, began)

    async def _without_reply(self, url: str, error: Exception, began: float) -> Reply:
        if isinstance(error, ValueError) and not isinstance(error, OSError):  # a bad certificate is both
            return _failure(Failure.INVALID, "The URL's host is not a valid name or address.")
        if isinstance(error, OSError) and not isinstance(error, _OF_A_CONNECTION) and not is_out_of_files(error):
            return _failure(Failure.THIS_MACHINE, _NO_ROOM.format(error.strerror or error))
        reply = failure_of(error, self._connections.limit)
        if await self._connections.is_our_fault(url, error, began):
            return _failure(Failure.UNREACHABLE, reply.message)
        # What would stop a run at a provider is, at a site, the fault of that page alone.
        is_final = reply.content is Failure.BAD_CERTIFICATE
        return _failure(Failure.UNREADABLE if is_final else Failure.TEMPORARY, reply.message)


def _describe(request: PageRequest, response: aiohttp.ClientResponse) -> Document:
    declared = response.headers.get("Content-Type", "")
    media_type, charset = _MEDIA_TYPE.match(declared), _CHARSET.search(declared)
    return Document(
        request.url,
        media_type[0].lower() if media_type else "",
        charset[1] if charset else None,
        request.wants_links,
        request.may_be_sitemap,
    )


def _validator(response: aiohttp.ClientResponse, name: str) -> str | None:
    """Only what can be stored, and sent back unchanged."""
    value = response.headers.get(name, "")
    return value if _VALIDATOR.fullmatch(value) else None


def _without_page(url: str, response: aiohttp.ClientResponse) -> Reply:
    status = response.status
    if status in _REDIRECTS and (location := response.headers.get("Location")):
        return _redirect(url, location, status)
    usual = Failure.TEMPORARY if status >= 500 else Failure.INVALID if status >= 400 else Failure.UNREADABLE
    said = f"HTTP {status} {responses.get(status, '')}".strip()
    message = f"The {'proxy' if status == 407 else 'site'} answered {said}{', with no page' if status < 400 else ''}."
    return replace(_failure(_BY_STATUS.get(status, usual), message, status), retry_after=retry_after(response.headers))


def _redirect(url: str, target: str, status: int) -> Reply:
    try:
        return Reply(Redirect(resolve_redirect(url, target)), Billing.FREE, status=status)
    except UnusableUrl as error:
        return _failure(Failure.UNREADABLE, f"The site redirects to an address that cannot be read: {error}.", status)


def _failure(failure: Failure, message: str | None, status: int | None = None) -> Reply:
    return Reply(failure, Billing.FREE, message, status=status)
