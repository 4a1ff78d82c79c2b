"""One HTTP exchange with a provider: the connection, the time limit and the size limit. No redirect is followed."""

import asyncio
import json
import re
import ssl
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import aiohttp
import truststore
from yarl import URL

from nightcrawl.providers.replies import Failure, Reply
from nightcrawl_db.enums import Billing

MOST_REPLY_BYTES = 16 * 1024 * 1024
_MOST_GRACE = 3.0

Body = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Request:
    path: str
    """After the provider's base URL."""
    body: str | None = None
    """JSON to POST. Without it the request is a GET."""
    query: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: Body
    """Empty unless the body is a JSON object."""
    is_json: bool = False
    text: str = ""
    """The start of a body that is not JSON."""


@dataclass(frozen=True, slots=True)
class Route:
    """How one kind of call reaches its provider."""

    url: str
    headers: Mapping[str, str] = field(repr=False)
    proxy: URL | None = field(repr=False)
    seconds: float


@cache
def ssl_context() -> ssl.SSLContext:
    """Trusts what the system trusts, a company's own authority included."""
    if sys.platform not in ("win32", "darwin") and ssl.get_default_verify_paths().cafile:
        # Here truststore uses the same file, but parses it again for every connection: about 20 ms each.
        return ssl.create_default_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def new_session() -> aiohttp.ClientSession:
    # The scheduler bounds the calls in flight. A queue for connections would bunch them up again.
    connector = aiohttp.TCPConnector(limit=0, ssl=ssl_context())
    return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())


async def exchange(
    session: aiohttp.ClientSession, route: Route, request: Request
) -> tuple[Response | None, Reply | None]:
    """The response as far as it came, and the failure if it did not come whole."""
    raw, data = None, bytearray()
    try:
        # One limit for the whole call, since a queued one is kept alive with blank lines.
        async with (
            _time_limit(route.seconds),
            session.request(
                "GET" if request.body is None else "POST",
                route.url + request.path,
                params=request.query,
                data=None if request.body is None else request.body.encode(),
                headers=route.headers
                if request.body is None
                else {**route.headers, "Content-Type": "application/json"},
                proxy=route.proxy,
                # Connecting has a limit of its own, since a call that never connected is known to be free.
                timeout=aiohttp.ClientTimeout(total=None, connect=min(15, route.seconds * 0.75)),
                allow_redirects=False,
            ) as raw,
        ):
            while len(data) <= MOST_REPLY_BYTES and (chunk := await raw.content.readany()):
                data += chunk
    except (aiohttp.ClientError, OSError) as error:
        return Response(raw.status, raw.headers, {}) if raw else None, _failure(error, route.seconds)
    if len(data) > MOST_REPLY_BYTES and raw.status < 300:
        too_large = Reply(Failure.INVALID, Billing.UNKNOWN, "The reply is larger than 16 MB")
        return Response(raw.status, raw.headers, {}), too_large
    text = data.decode("utf-8-sig", "replace")
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return Response(raw.status, raw.headers, {}, text=text[:4000].strip()), None
    return Response(raw.status, raw.headers, _as_object(parsed), is_json=True), None


def _failure(error: Exception, seconds: float) -> Reply:
    match error:
        case aiohttp.ClientHttpProxyError(status=status):
            failure = Failure.UNREACHABLE if is_temporary(status) else Failure.NOT_THE_SERVICE
            return Reply(failure, Billing.FREE, f"The proxy answered HTTP {status}")
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            why = str(getattr(cause, "verify_message", None) or cause).rstrip(".")
            return Reply(
                Failure.BAD_CERTIFICATE, Billing.FREE, f"The certificate of {error.host} is not trusted: {why}"
            )
        case aiohttp.ClientConnectorError() | aiohttp.ConnectionTimeoutError() | aiohttp.InvalidURL():
            return Reply(Failure.UNREACHABLE, Billing.FREE, re.sub(r" ssl:(<.*?>|\w+)", "", str(error)))
        case TimeoutError():
            return Reply(Failure.TEMPORARY, Billing.UNKNOWN, f"No whole reply came within {seconds:g} s")
    return Reply(Failure.TEMPORARY, Billing.UNKNOWN, f"The connection broke ({type(error).__name__})")


@asynccontextmanager
async def _time_limit(seconds: float) -> AsyncIterator[None]:
    """A process that was frozen past the limit gets a moment more, since its paid replies are waiting to be read."""
    loop = asyncio.get_running_loop()
    due = loop.time() + seconds
    async with asyncio.timeout(None) as limit:
        timer = loop.call_at(due, lambda: limit.reschedule(loop.time() + min(2 * (loop.time() - due), _MOST_GRACE)))
        try:
            yield
        finally:
            timer.cancel()


def _as_object(body: object) -> Body:
    match body:
        case dict():
            return body
        case [dict() as first, *_] if "error" in first:  # Gemini puts its error in a list
            return first
    return {}


def is_temporary(status: int) -> bool:
    return status in (408, 429) or status >= 500


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that `Retry-After` asks for."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
        return float(value)
    if until := moment(value):
        # By the sender's own clock, where it gives one: ours may disagree.
        return max(0.0, (until - (moment(headers.get("Date", "")) or datetime.now(UTC))).total_seconds())
    return None


def moment(text: str) -> datetime | None:
    """A date in HTTP's form."""
    try:
        parsed = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)
