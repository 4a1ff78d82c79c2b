"""Sends a call to its provider, with that provider's key and no other."""

from collections.abc import Iterable, Iterator
from contextlib import AsyncExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Self

from yarl import URL

from nightcrawl.catalog import DEEPSEEK, DIRECT
from nightcrawl.job import Unsupported
from nightcrawl.providers.base import Endpoint
from nightcrawl.providers.chat import Chat, Models
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.deepseek import DeepSeekBalance, DeepSeekFetch
from nightcrawl.providers.direct.fetch import DirectClient
from nightcrawl.providers.http import Response, Route, exchange
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.providers.search import search_provider
from nightcrawl.providers.session import TimeLimit, new_session
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest, SiteRequest
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Billing


@dataclass(frozen=True, slots=True)
class Exchange:
    lane: str
    provider: str
    payload: str
    response: Response | None
    reply: Reply


_recorded: ContextVar[list[Exchange] | None] = ContextVar("recorded", default=None)


@contextmanager
def recording() -> Iterator[list[Exchange]]:
    """Collects the calls of any client that is made inside the block, with their responses as they came."""
    exchanges: list[Exchange] = []
    token = _recorded.set(exchanges)
    try:
        yield exchanges
    finally:
        _recorded.reset(token)


class Client:
    def __init__(self, settings: Settings, pages_read: Iterable[str] = ()) -> None:
        self._settings, self._pages_read, self._recorded = settings, pages_read, _recorded.get()
        self._clean = Cleaner(settings.secrets)
        self._routes: dict[tuple[str, str], tuple[Endpoint, Route]] = {}

    async def __aenter__(self) -> Self:
        self._open = AsyncExitStack()
        self._session = await self._open.enter_async_context(new_session())
        direct = DirectClient(self._settings, self._pages_read)
        self._site_readers = {DIRECT: await self._open.enter_async_context(direct)}
        self.waiting_for_browser = direct.browser.waiting
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._open.aclose()

    async def send(self, lane: str, provider: str, payload: str | SiteRequest) -> Reply:
        """Text is a search's stored body, a page's URL, or a chat request. Whatever comes back is a reply."""
        if isinstance(payload, PageRequest):
            return await self._site_readers[provider].page(payload)
        if isinstance(payload, RobotsRequest):
            return await self._site_readers[provider].robots(payload)
        if (lane, provider) not in self._routes:
            endpoint = self._endpoint(lane, provider)
            self._routes[lane, provider] = endpoint, self._route(endpoint, lane, provider)
        response, reply = await self._call(*self._routes[lane, provider], payload)
        if self._recorded is not None:
            self._recorded.append(Exchange(lane, provider, payload, response, reply))
        return reply

    async def balance(self) -> Reply:
        endpoint = DeepSeekBalance()
        return (await self._call(endpoint, self._route(endpoint, "search", DEEPSEEK), ""))[1]

    async def weights(self, model: str) -> Reply:
        endpoint = Models()
        route = replace(
            self._route(endpoint, "chat", ""), limit=TimeLimit(self._settings.timeout, "NIGHTCRAWL_TIMEOUT")
        )
        return (await self._call(endpoint, route, model))[1]

    def _endpoint(self, lane: str, provider: str) -> Endpoint:
        if lane == "chat":
            return Chat(self._settings.chat_options)
        return search_provider(provider) if lane == "search" else DeepSeekFetch()

    def _route(self, endpoint: Endpoint, lane: str, provider: str) -> Route:
        settings, service = self._settings, self._settings.service(lane, provider)
        # The proxy is chosen once: letting aiohttp read the environment costs more than the rest of a call.
        proxy = settings.proxy_for(URL(service.url))
        limit = TimeLimit(settings.timeout, "NIGHTCRAWL_TIMEOUT")
        if lane == "chat":
            limit = TimeLimit(settings.chat_timeout, "NIGHTCRAWL_CHAT_TIMEOUT")
        url, _, azure_version = service.url.partition("?api-version=")
        if not azure_version:
            return Route(endpoint.base(url), endpoint.headers(service.key), proxy, limit)
        headers = endpoint.headers(service.key) | ({"api-key": service.key} if service.key else {})
        return Route(url, headers, proxy, limit, {"api-version": azure_version})

    async def _call(self, endpoint: Endpoint, route: Route, payload: str) -> tuple[Response | None, Reply]:
        try:
            request = endpoint.request(payload)
        except Unsupported as error:
            return None, Reply(Failure.INVALID, Billing.FREE, str(error))
        response, broken = await exchange(self._session, route, request)
        if response is None:
            assert broken
            return None, broken
        reply = broken or self._read(endpoint, payload, response)
        # Even a reply that broke off has the id by which to ask the provider whether it was billed.
        request_id = reply.request_id or self._request_id(response)
        return response, replace(reply, status=response.status, request_id=request_id)

    def _read(self, endpoint: Endpoint, payload: str, response: Response) -> Reply:
        try:
            return endpoint.reply(payload, response, self._clean)
        except Exception as error:  # one reply that nobody foresaw must not lose the other calls in flight
            return Reply(Failure.INVALID, Billing.UNKNOWN, f"The reply cannot be read ({type(error).__name__})")

    def _request_id(self, response: Response) -> str | None:
        in_headers = (response.headers.get(name) for name in ("x-ds-trace-id", "x-request-id"))
        in_body = (response.body.get(name) for name in ("request_id", "requestId", "log_id"))
        given = next((each for each in (*in_headers, *in_body) if each and isinstance(each, str)), None)
        return given and (self._clean.text(given) or "")[:100]
