"""Opens a request's connection: to the site under the rule on private addresses, to the proxy, or to the sandbox."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from ipaddress import ip_address
from urllib.parse import quote

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from nightcrawl.providers.direct import bodies
from nightcrawl.providers.direct.addresses import is_allowed, is_allowed_through_proxy, is_fake, literal
from nightcrawl.providers.direct.reachability import Reachability
from nightcrawl.providers.session import TimeLimit, new_session
from nightcrawl.settings import Settings
from nightcrawl.settings.network import IpAddress, is_listed
from nightcrawl.text.urls import as_sent, origin_of

_ACCEPTED = "text/html,application/xhtml+xml,*/*;q=0.8"


class PrivateAddress(Exception):
    def __init__(self, host: str, address: IpAddress | None) -> None:
        where = f"{host} is" if address is None or str(address) == host else f"{host} is at {address}, which is"
        advice = f"To read it, add {host} to NIGHTCRAWL_PRIVATE_HOSTS."
        if address and is_fake(address):
            advice = "If a proxy gives such addresses, set HTTP_PROXY and HTTPS_PROXY, or add 198.18.0.0/15 to "
            advice += "NIGHTCRAWL_PRIVATE_HOSTS."
        super().__init__(f"{where} not a public address. {advice}")


@dataclass(slots=True)
class _Sockets:
    """What became of one request's sockets. aiohttp tries each address of a name, and reports only the last error."""

    are_checked: bool
    refused: IpAddress | None = None
    opened: bool = False


_sockets: ContextVar[_Sockets] = ContextVar("sockets")


class _Resolver(AbstractResolver):
    """Has threads of its own, since the names of dead hosts hold a thread for many seconds each."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(32, "resolver")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        look_up = partial(socket.getaddrinfo, host, port, family, socket.SOCK_STREAM)
        flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(hostname=host, host=str(address[0]), port=port, family=kind, proto=proto, flags=flags)
            for kind, _, proto, _, address in await asyncio.get_running_loop().run_in_executor(self._threads, look_up)
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class Connections:
    def __init__(self, settings: Settings, answered: Iterable[str] = ()) -> None:
        self._reachability = Reachability(self._connect, map(origin_of, answered))
        self._settings, self._listed = settings, settings.private_hosts
        self._resolver = _Resolver()
        contact = f" (+{quote(settings.contact, safe=':/?#@&=+%,;~ ')})" if settings.contact else ""
        self.user_agent = f"Nightcrawl/{version('nightcrawl')}{contact}"
        self._session = new_session(self._resolver, self._open_socket)
        self.limit = TimeLimit(settings.timeout, "NIGHTCRAWL_TIMEOUT")

    async def close(self) -> None:
        await self._session.close()
        await self._resolver.close()

    def has_login(self, address: str) -> bool:
        """Whether the host is in NIGHTCRAWL_SITE_HEADERS, and they can be sent to this address."""
        return self._login(address) is not None

    def withholds_login(self, address: str) -> bool:
        return bool(self._settings.headers_of(URL(as_sent(address), encoded=True))) and not self.has_login(address)

    def _login(self, address: str) -> Mapping[str, str] | None:
        if not self._settings.site_headers:
            return None
        url = URL(as_sent(address), encoded=True)
        return self._settings.headers_of(url) if self._settings.is_safe_for_headers(url) else None

    @asynccontextmanager
    async def send(
        self, address: str, headers: Mapping[str, str], *, logs_in: bool, method: str = "GET", body: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """One request for a normalised URL, which is sent as it is spelt. The headers' names are in title case."""
        login = (logs_in and self._login(address)) or {}
        sent = {
            "Accept": _ACCEPTED,
            **headers,
            **login,
            "User-Agent": self.user_agent,
            "Accept-Encoding": bodies.ACCEPTED,
        }
        if "Cookie" in headers and "Cookie" in login:
            sent["Cookie"] += f"; {headers['Cookie']}"
        url, proxy, sockets = await self._way_to(as_sent(address))
        token = _sockets.set(sockets)
        try:
            response = await self._session.request(
                method,
                url,
                headers=sent,
                data=body,
                proxy=proxy,
                timeout=self.limit.to_connect,
                allow_redirects=False,
                auto_decompress=False,
            )
        except aiohttp.ClientConnectorError:
            if sockets.refused and not sockets.opened:
                raise PrivateAddress(url.raw_host or "", sockets.refused) from None
            raise
        finally:
            _sockets.reset(token)
        async with response:
            if response.status == 407 and proxy and url.scheme == "http":
                raise aiohttp.ClientHttpProxyError(response.request_info, (), status=407)
            if response.status < 500:  # any other may be a proxy's own
                self._reachability.note_answer(origin_of(address))
            yield response

    async def is_our_fault(self, address: str, error: Exception, began: float) -> bool:
        """Of a request that began then, by the monotonic clock, and failed with this error."""
        is_proxied = self._settings.proxy_for(URL(as_sent(address), encoded=True)) is not None
        return await self._reachability.is_our_fault(origin_of(address), error, began, is_proxied=is_proxied)

    async def _connect(self, origin: str) -> None:
        """In a new session, which has no open connection and no answer from DNS to go by."""
        url, proxy, sockets = await self._way_to(origin)
        _sockets.set(sockets)
        async with new_session(self._resolver, self._open_socket) as session:
            assert session.connector
            request = aiohttp.ClientRequest("GET", url, proxy=proxy, loop=asyncio.get_running_loop())
            (await session.connector.connect(request, [], self.limit.to_connect)).close()

    async def _way_to(self, address: str) -> tuple[URL, URL | None, _Sockets]:
        """The URL to ask for, its proxy, and the check on its sockets."""
        if self._settings.sandbox:
            return URL(f"{self._settings.sandbox_url}/web").with_query(url=address), None, _Sockets(are_checked=False)
        url = URL(address, encoded=True)
        host, proxy = url.raw_host or "", self._settings.proxy_for(url)
        if is_listed(host, self._listed):
            return url, proxy, _Sockets(are_checked=False)
        await self._check_host(host, is_proxied=proxy is not None)
        return url, proxy, _Sockets(are_checked=proxy is None)

    async def _check_host(self, host: str, *, is_proxied: bool) -> None:
        """What the socket cannot show: the site behind a proxy, and a spelling that aiohttp calls invalid."""
        if address := literal(host):
            if not is_allowed(address, self._listed):
                raise PrivateAddress(host, address)
        elif is_proxied:
            try:
                found = [ip_address(each["host"]) for each in await self._resolver.resolve(host)]
            except OSError:
                found = []
            if not is_allowed_through_proxy(host, found, self._listed):
                raise PrivateAddress(host, None)

    def _open_socket(self, target: aiohttp.AddrInfoType) -> socket.socket:
        """Every connection starts here, with the address that it will really use, whatever DNS said before."""
        family, kind, protocol, _, (host, *_) = target
        sockets, address = _sockets.get(), ip_address(host)
        if sockets.are_checked and not is_allowed(address, self._listed):
            sockets.refused = address
            raise PermissionError(f"{address} is not a public address")
        sockets.opened = True
        return socket.socket(family, kind, protocol)
