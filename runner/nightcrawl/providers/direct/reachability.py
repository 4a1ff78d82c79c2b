"""Whose fault it is when a site cannot be reached: the site's, or that of our own network, DNS or proxy.

One failure cannot tell. So a connection is opened to a site that has answered this run, and closed with no request.
"""

import asyncio
import errno
import socket
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from math import inf

import aiohttp

from nightcrawl.providers.session import is_out_of_files

_SITES_KEPT = 3
_SITES_THAT_MAKE_AN_OUTAGE = 3
_CHECK_HOLDS_FOR = 2.0
_TIME_FOR_OTHERS = 0.5
_NO_NETWORK = (socket.EAI_AGAIN, errno.ENETUNREACH, errno.ENETDOWN)


class Reachability:
    def __init__(self, connect: Callable[[str], Awaitable[None]], answered: Iterable[str]) -> None:
        """`answered` has the origins that were read before this process began."""
        self._connect = connect
        self._answered = deque(dict.fromkeys(answered), _SITES_KEPT)
        self._answered_at = self._checked_at = -inf
        self._failed: set[str] = set()
        self._checking = asyncio.Lock()
        self._works = True

    def note_answer(self, origin: str) -> None:
        self._answered_at = time.monotonic()
        if origin not in self._answered:
            self._answered.append(origin)

    async def is_our_fault(self, origin: str, error: Exception, began: float, *, is_proxied: bool) -> bool:
        if is_out_of_files(error) or (is_proxied and _is_about_the_proxy(error)):
            return True
        if not _is_unanswered(error, is_proxied=is_proxied):
            return False
        if not self._answered and len(self._failed) < _SITES_THAT_MAKE_AN_OUTAGE:
            self._failed.add(origin)
            await asyncio.sleep(_TIME_FOR_OTHERS * (time.monotonic() - self._checked_at > _CHECK_HOLDS_FOR))
            self._checked_at = time.monotonic()
        if self._answered_at > began:
            return False
        if any(other != origin for other in self._answered):
            return not await self._network_works()
        # No other site can show it.
        if is_proxied or getattr(error, "errno", None) in _NO_NETWORK:
            return True
        if self._answered:
            return isinstance(error, aiohttp.ClientConnectorDNSError)  # its name was found a moment ago
        return len(self._failed) == _SITES_THAT_MAKE_AN_OUTAGE

    async def _network_works(self) -> bool:
        async with self._checking:
            if time.monotonic() - self._checked_at > _CHECK_HOLDS_FOR:
                self._works = any(await asyncio.gather(*map(self._is_reached, self._answered)))
                self._checked_at = time.monotonic()
            return self._works

    async def _is_reached(self, origin: str) -> bool:
        try:
            await self._connect(origin)
        except Exception as error:
            return _is_refused(error)
        return True


def _is_about_the_proxy(error: Exception) -> bool:
    """Behind a proxy, the proxy's is the only name that is looked up for a connection."""
    is_unreached = isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientConnectorDNSError)
    return is_unreached or (isinstance(error, aiohttp.ClientHttpProxyError) and error.status == 407)


def _is_unanswered(error: Exception, *, is_proxied: bool) -> bool:
    if is_proxied:
        return isinstance(error, aiohttp.ClientConnectionError | aiohttp.ClientHttpProxyError)
    return isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError) and not _is_refused(error)


def _is_refused(error: Exception) -> bool:
    """A closed port shows that its host was reached."""
    return type(error) is aiohttp.ClientConnectorError and error.errno == errno.ECONNREFUSED
