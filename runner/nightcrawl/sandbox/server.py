"""The sandbox's HTTP side: routes, the key, the rate limits and the bill."""

import asyncio
import json
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self
from uuid import UUID

from aiohttp import web

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.sandbox import model, pages, results, sites
from nightcrawl.sandbox.providers import IMITATIONS
from nightcrawl.sandbox.scenes import Call, Lane, Reply, failure
from nightcrawl.sandbox.seeded_random import digest
from nightcrawl.sandbox.validation import fault_in, target_of
from nightcrawl.text.urls import load_suffix_list

KEY = "sk-nightcrawl-sandbox"

_LANES: dict[str, Lane] = {
    "/v1/tools/search": "search",
    "/v1/tools/fetch": "fetch",
    "/chat/completions": "chat",
    "/v1/chat/completions": "chat",
}
_BALANCE_PATHS = ("/user/balance", "/v1/user/balance")
_PAID_FOR = {"search": "results", "fetch": "content", "chat": "usage"}
_OPENING_CENTS = 100_000
_CENTS_PER_THOUSAND_CALLS = 75


class Sandbox:
    """The service, on a free loopback port, for the length of an `async with` block or of `in_thread()`.

    To stage a scene, assign `search`, `fetch` or `chat`. A hook sees only the calls that pass the key, the rate limit
    and validation.
    """

    url: str
    """The base URL, once serving."""

    def __init__(self, search_qps: float = 100, fetch_qps: float = 25, *, record: bool = False) -> None:
        self.qps: dict[str, float] = {"search": search_qps, "fetch": fetch_qps}
        self.calls: list[Call] = []
        self.bill = 0
        self.search: Callable[[Call], Reply] = results.search
        self.fetch: Callable[[Call], Reply] = pages.fetch
        self.chat: Callable[[Call], Reply] = model.chat
        self._record = record
        self._attempts: Counter[bytes] = Counter()
        self._admitted: defaultdict[str, deque[float]] = defaultdict(deque)

    async def __aenter__(self) -> Self:
        # Loading it at the first call would stall the loop, and bunch the next ones into 429s.
        load_suffix_list()
        # Nobody should wait for a delayed reply whose client has gone, or once the block has ended.
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    @contextmanager
    def in_thread(self) -> Iterator[Self]:
        """Serve from a background thread, in which the hooks then run."""
        loop = asyncio.new_event_loop()
        thread = threading.Thread(target=loop.run_forever, name="sandbox", daemon=True)
        thread.start()
        try:
            asyncio.run_coroutine_threadsafe(self.__aenter__(), loop).result()
            try:
                yield self
            finally:
                asyncio.run_coroutine_threadsafe(self.__aexit__(), loop).result()
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        if request.method == "GET" and request.path in _BALANCE_PATHS:
            return _response(_key_refusal(request) or self._balance(), digest(request.path))
        if request.method == "GET" and request.path == "/web":
            return sites.respond(request)
        provider, _, path = request.path[1:].partition("/")
        if provider in IMITATIONS and f"/{path}" == IMITATIONS[provider].path:
            return await self._imitate(request, provider)
        lane = _LANES.get(request.path)
        if lane is None or request.method != "POST":
            return web.Response(status=404 if lane is None else 405)
        call = self._hear(lane, _as_object(await request.content.read()), DEEPSEEK)
        reply = _key_refusal(request) or self._rate_refusal(call) or self._answer(call)
        # Booked before the delay: a client that gives up or dies meanwhile is charged all the same.
        self._book(call, reply)
        return await _sent(request, call, reply)

    async def _imitate(self, request: web.BaseRequest, provider: str) -> web.Response:
        imitation = IMITATIONS[provider]
        asked = {**request.query, **_as_object(await request.content.read())}
        try:
            call = self._hear("search", imitation.ask(asked), provider)
        except (KeyError, ValueError, TypeError, AttributeError, OverflowError):
            status, body = imitation.error(400, "A field is missing or invalid")
            return web.json_response(body, status=status)
        has_key = not imitation.key_header or request.headers.get(imitation.key_header) in (KEY, f"Bearer {KEY}")
        reply = self.search(call) if has_key else failure(401)
        match reply.body:
            case {"results": list(found)}:
                reply = replace(reply, body=imitation.answer(asked, found))
            case {"error": {"message": str(message)}}:
                status, body = imitation.error(reply.status, message)
                reply = replace(reply, body=body, status=status)
        call.status, call.billed = reply.status, reply.status == 200 and bool(imitation.key_header)
        self.bill += call.billed
        return await _sent(request, call, reply)

    def _hear(self, lane: Lane, body: dict[str, Any], provider: str) -> Call:
        target = target_of(lane, body)
        identity = digest(f"{lane} {target}")[:16]
        self._attempts[identity] += 1
        call = Call(lane, target, body, self._attempts[identity], time.monotonic(), provider=provider)
        if self._record:
            self.calls.append(call)
        return call

    def _rate_refusal(self, call: Call) -> Reply | None:
        limit = self.qps.get(call.lane)
        if limit is None:
            return None
        admitted = self._admitted[call.lane]
        while admitted and admitted[0] <= call.at - 1:
            admitted.popleft()
        if len(admitted) >= limit:
            return failure(429, f"Too many requests. Please pace your requests reasonably. Your current QPS: {limit:g}")
        admitted.append(call.at)
        return None

    def _answer(self, call: Call) -> Reply:
        if fault := fault_in(call.lane, call.body):
            return failure(400, fault)
        return {"search": self.search, "fetch": self.fetch, "chat": self.chat}[call.lane](call)

    def _book(self, call: Call, reply: Reply) -> None:
        call.status = reply.status
        call.billed = reply.status == 200 and bool(_as_object(reply.body).get(_PAID_FOR[call.lane]))
        if call.billed and call.lane != "chat":
            self.bill += 1

    def _balance(self) -> Reply:
        cents = max(0, _OPENING_CENTS - self.bill * _CENTS_PER_THOUSAND_CALLS // 1000)
        amount = f"{cents // 100}.{cents % 100:02}"
        balance = {"currency": "USD", "total_balance": amount, "granted_balance": amount, "topped_up_balance": "0.00"}
        return Reply({"is_available": True, "balance_infos": [balance]})


async def _sent(request: web.BaseRequest, call: Call, reply: Reply) -> web.Response:
    if reply.delay:
        await asyncio.sleep(reply.delay)
    if reply.hang_up and request.transport:
        request.transport.abort()
    return _response(reply, digest(f"{call.lane} {call.target} {call.attempt}"))


def _key_refusal(request: web.BaseRequest) -> Reply | None:
    authorization = request.headers.get("Authorization", "")
    if authorization == f"Bearer {KEY}":
        return None
    return failure(401, f"Authentication Fails, Your api key: ****{authorization[-4:]} is invalid")


def _as_object(body: Any) -> dict[str, Any]:
    """The JSON object that a body is or encodes; an empty one if it is anything else."""
    if isinstance(body, bytes):
        try:
            body = json.loads(body)
        except (ValueError, RecursionError):
            return {}
    return body if isinstance(body, dict) else {}


def _response(reply: Reply, identity: bytes) -> web.Response:
    headers = {} if isinstance(reply.body, bytes) else {"Content-Type": "application/json"}
    if reply.status == 200:
        headers["x-ds-trace-id"] = identity[:16].hex()
    match reply.body:
        case {"error": {"message": str(message)} as error} if "(request_id: " not in message:
            stamped = f"{message} (request_id: {UUID(bytes=identity[:16], version=4)})"
            reply = replace(reply, body={**reply.body, "error": {**error, "message": stamped}})
    body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
    return web.Response(body=body, status=reply.status, headers={**headers, **reply.headers})
