"""Makes the browser's requests, under the same rules as a page's own: private addresses, robots.txt and our name."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from cachetools import TTLCache

from nightcrawl.providers.direct import bodies, robots
from nightcrawl.providers.direct.connections import Connections, PrivateAddress
from nightcrawl.providers.direct.parsing.documents import MOST_BYTES, Unreadable
from nightcrawl.providers.direct.statuses import failure, without_page
from nightcrawl.providers.replies import Failure, Redirect, Reply, Robots
from nightcrawl.providers.session import failure_of
from nightcrawl.providers.site_requests import RobotsRequest
from nightcrawl.text.urls import origin_of

_KEPT_FOR, _MOST_KEPT_BYTES = 600, 64 * 1024 * 1024
_MOST_REDIRECTS = 10
_FOR_ONE_PAGE = re.compile(r"set-cookie:|cache-control:.*no-store|vary:.*(?:cookie|referer|\*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Asked:
    url: str
    method: str
    headers: Mapping[str, str]
    body: bytes | None
    is_code: bool  # a script or a style sheet, which the pages of a site share
    logs_in: bool


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    failed: Reply | None = None  # what its status means, if that is an error


class Network:
    def __init__(self, connections: Connections, read_robots: Callable[[RobotsRequest], Awaitable[Reply]]) -> None:
        self._connections, self._read_robots = connections, read_robots
        self.has_login = connections.has_login
        self._kept = TTLCache[Hashable, Answer | Reply](_MOST_KEPT_BYTES, _KEPT_FOR, getsizeof=_size)
        self._coming: dict[Hashable, asyncio.Task[Answer | Reply]] = {}

    async def close(self) -> None:
        for task in self._coming.values():
            task.cancel()
        await asyncio.gather(*self._coming.values(), return_exceptions=True)

    async def answer(self, asked: Asked) -> Answer | Reply:
        """A reply says why there is no answer. No redirect is followed: the browser asks for the next address."""
        origin, logs_in = origin_of(asked.url), asked.logs_in and self.has_login(asked.url)
        rules = await self._shared((origin, logs_in), partial(self._robots, origin, logs_in))
        if not isinstance(rules, Reply) or not isinstance(rules.content, Robots):
            return rules
        if not robots.allows(rules.content.text, asked.url):
            return failure(Failure.DISALLOWED, f"{origin}/robots.txt does not allow it.")
        if asked.is_code and asked.method == "GET":
            return await self._shared((asked.url, logs_in, asked.headers.get("Origin")), partial(self._send, asked))
        return await self._send(asked)

    async def _shared(self, key: Hashable, get: Callable[[], Awaitable[Answer | Reply]]) -> Answer | Reply:
        """Got once for all the pages that ask for it, whichever of them is closed meanwhile."""

        async def get_and_keep() -> Answer | Reply:
            try:
                if _is_for_any_page(found := await get()):
                    self._kept[key] = found
                return found
            finally:
                del self._coming[key]

        if kept := self._kept.get(key):
            return kept
        if key not in self._coming:
            self._coming[key] = asyncio.create_task(get_and_keep())
        return await asyncio.shield(self._coming[key])

    async def _robots(self, origin: str, logs_in: bool) -> Reply:
        request = RobotsRequest(origin, may_log_in=logs_in)
        while isinstance((reply := await self._read_robots(request)).content, Redirect):
            if len(request.hops) == _MOST_REDIRECTS:
                return replace(reply, content=Robots("", None))
            request = replace(request, hops=(*request.hops, reply.content.to.url))
        return replace(reply, content=Failure.TEMPORARY) if reply.content is Failure.UNREACHABLE else reply

    async def _send(self, asked: Asked) -> Answer | Reply:
        connections, body = self._connections, bytearray()
        sending = connections.send(
            asked.url, asked.headers, logs_in=asked.logs_in, method=asked.method, body=asked.body
        )
        try:
            async with asyncio.timeout(connections.limit.seconds), sending as response:
                async for chunk in bodies.pieces(response):
                    body += chunk
                    if max(len(body), response.content.total_bytes) > MOST_BYTES:
                        raise Unreadable("It is larger than 25 MB once unpacked.")
        except PrivateAddress as error:
            return failure(Failure.PRIVATE_ADDRESS, str(error))
        except Unreadable as error:
            return failure(Failure.UNREADABLE, str(error))
        except Exception as error:
            return failure(Failure.TEMPORARY, failure_of(error, connections.limit).message)
        failed = without_page(asked.url, response) if response.status >= 400 else None
        return Answer(response.status, tuple(response.headers.items()), bytes(body), failed)


def _is_for_any_page(found: Answer | Reply) -> bool:
    if isinstance(found, Reply):
        return isinstance(found.content, Robots)
    return found.status < 400 and not any(_FOR_ONE_PAGE.match(f"{name}:{value}") for name, value in found.headers)


def _size(found: Answer | Reply) -> int:
    if isinstance(found, Answer):
        return 4096 + len(found.body)
    return 4096 + len(found.content.text if isinstance(found.content, Robots) else "")
