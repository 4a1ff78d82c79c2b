"""One HTTP exchange with a provider: its time limit and its size limit. No redirect is followed."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
from yarl import URL

from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.providers.session import TimeLimit, failure_of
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
    limit: TimeLimit
    query: Mapping[str, str] = field(default_factory=dict)


async def exchange(
    session: aiohttp.ClientSession, route: Route, request: Request
) -> tuple[Response | None, Reply | None]:
    """The response as far as it came, and the failure if it did not come whole."""
    raw, data = None, bytearray()
    method, body, headers = "GET", None, route.headers
    if request.body is not None:
        method, body, headers = "POST", request.body.encode(), {**headers, "Content-Type": "application/json"}
    try:
        # One limit for the whole call, since a queued one is kept alive with blank lines.
        async with (
            _time_limit(route.limit.seconds),
            session.request(
                method,
                route.url + request.path,
                params={**route.query, **request.query},
                data=body,
                headers=headers,
                proxy=route.proxy,
                timeout=route.limit.to_connect,
                allow_redirects=False,
            ) as raw,
        ):
            while len(data) <= MOST_REPLY_BYTES and (chunk := await raw.content.readany()):
                data += chunk
    except Exception as error:
        return Response(raw.status, raw.headers, {}) if raw else None, failure_of(error, route.limit)
    if len(data) > MOST_REPLY_BYTES and raw.status < 300:
        too_large = Reply(Failure.INVALID, Billing.UNKNOWN, "The reply is larger than 16 MB")
        return Response(raw.status, raw.headers, {}), too_large
    text = data.decode("utf-8-sig", "replace")
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return Response(raw.status, raw.headers, {}, text=text[:4000].strip()), None
    return Response(raw.status, raw.headers, _as_object(parsed), is_json=True), None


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
