"""The HTTP side of a call."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Self

import aiohttp
from yarl import URL

from nightcrawl.providers.bodies import Body, read_balance, read_chat, read_fetch, read_search
from nightcrawl.providers.refusals import error_message, is_temporary, read_refusal
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.providers.text import Cleaner
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Billing

MOST_REPLY_BYTES = 16 * 1024 * 1024
_MOST_GRACE = 3.0


@dataclass(frozen=True, slots=True)
class _Endpoint:
    url: URL
    headers: dict[str, str]
    proxy: URL | None
    seconds: float
    connecting: aiohttp.ClientTimeout
    read: Callable[[Body, Cleaner], Reply | None]


class Client:
    def __init__(self, settings: Settings) -> None:
        def endpoint(
            url: str, key: str | None, seconds: float, read: Callable[[Body, Cleaner], Reply | None]
        ) -> _Endpoint:
            headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
            # Connecting has a limit of its own, since a call that never connected is known to be free.
            connecting = aiohttp.ClientTimeout(total=None, connect=min(15, seconds * 0.75))
            # The proxy is resolved once: letting aiohttp read the environment costs more than the rest of a call.
            return _Endpoint(URL(url), headers, settings.proxy_for(URL(url)), seconds, connecting, read)

        base, key = settings.base_url, settings.api_key
        chat_key = settings.chat_key or (key if settings.chats_with_deepseek else None)
        self._search = endpoint(f"{base}/v1/tools/search", key, settings.timeout, read_search)
        self._fetch = endpoint(f"{base}/v1/tools/fetch", key, settings.timeout, read_fetch)
        self._balance = endpoint(f"{base}/user/balance", key, settings.timeout, read_balance)
        self._chat = endpoint(
            f"{settings.chat_url or base}/chat/completions", chat_key, settings.chat_timeout, read_chat
        )
        proxies = (self._search.proxy, self._chat.proxy)
        self._clean = Cleaner([key, chat_key, *(proxy.password for proxy in proxies if proxy)])

    async def __aenter__(self) -> Self:
        # The scheduler bounds the calls in flight. A queue for connections would bunch them up again.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def search(self, request: str) -> Reply:
        return await self._call(self._search, request)

    async def fetch(self, url: str) -> Reply:
        return await self._call(self._fetch, json.dumps({"url": url}))

    async def chat(self, request: str) -> Reply:
        reply = await self._call(self._chat, request)
        if reply.content in (Failure.REFUSED, Failure.NOT_RETRIEVED):
            # No page is involved: the endpoint does not serve this model, and every question would fail alike.
            return replace(reply, content=Failure.NOT_THE_SERVICE)
        return reply

    async def balance(self) -> Reply:
        return await self._call(self._balance, None)

    async def _call(self, endpoint: _Endpoint, request: str | None) -> Reply:
        response = None
        data = bytearray()
        try:
            # One limit for the whole call, since a queued one is kept alive with blank lines.
            async with (
                _time_limit(endpoint.seconds),
                self._session.request(
                    "POST" if request else "GET",
                    endpoint.url,
                    data=request.encode() if request else None,
                    headers=endpoint.headers,
                    proxy=endpoint.proxy,
                    timeout=endpoint.connecting,
                    allow_redirects=False,
                ) as response,
            ):
                while len(data) <= MOST_REPLY_BYTES and (chunk := await response.content.readany()):
                    data += chunk
        except aiohttp.ClientHttpProxyError as error:
            failure = Failure.UNREACHABLE if is_temporary(error.status) else Failure.NOT_THE_SERVICE
            return Reply(failure, Billing.FREE, f"The proxy answered HTTP {error.status}")
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL) as error:
            return Reply(Failure.UNREACHABLE, Billing.FREE, self._clean.message(str(error)))
        except TimeoutError:
            reply = Reply(Failure.TEMPORARY, Billing.UNKNOWN, f"No whole reply came within {endpoint.seconds:g} s")
        except (aiohttp.ClientError, OSError) as error:
            reply = Reply(Failure.TEMPORARY, Billing.UNKNOWN, f"The connection broke ({type(error).__name__})")
        else:
            reply = self._read(endpoint, response, data)
        if response is None:
            return reply
        # Even a reply that broke off has the id by which to ask the service whether it was billed.
        request_id = reply.request_id or self._clean.text(response.headers.get("x-ds-trace-id"))
        return replace(reply, status=response.status, request_id=request_id)

    def _read(self, endpoint: _Endpoint, response: aiohttp.ClientResponse, data: bytearray) -> Reply:
        if response.status >= 300:
            return read_refusal(response.status, _parse(data), response.headers, self._clean)
        if len(data) > MOST_REPLY_BYTES:
            return Reply(Failure.INVALID, Billing.UNKNOWN, "The reply is larger than 16 MB")
        body = _parse(data)
        return endpoint.read(body, self._clean) or Reply(
            Failure.TEMPORARY, Billing.UNKNOWN, self._clean.message(error_message(body) or "The reply cannot be read")
        )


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


def _parse(data: bytearray) -> Body:
    try:
        body = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}
