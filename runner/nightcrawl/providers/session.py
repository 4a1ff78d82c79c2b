"""The one kind of HTTP session, for providers and sites alike, and what each of its errors means."""

import errno
import os
import ssl
import sys
from collections.abc import Callable
from functools import cache
from socket import socket
from typing import Any, NamedTuple

import aiohttp
import truststore
from aiohttp.abc import AbstractResolver

from nightcrawl.providers import open_files
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl_db.enums import Billing

_LONGEST_HEADER = 64 * 1024
_MOST_HEADERS = 512
_IDLE_SECONDS = 4  # many servers close a connection after five, and a request sent just then is lost


class TimeLimit(NamedTuple):
    """For a whole call."""

    seconds: float
    variable: str

    @property
    def to_connect(self) -> aiohttp.ClientTimeout:
        """Connecting has a shorter limit of its own, since a call that never connected is known to be free."""
        return aiohttp.ClientTimeout(total=None, connect=min(15, self.seconds * 0.75))


@cache
def ssl_context() -> ssl.SSLContext:
    """Trusts what the system trusts, a company's own authority included."""
    if sys.platform not in ("win32", "darwin") and ssl.get_default_verify_paths().cafile:
        # Here truststore uses the same file, but parses it again for every connection: about 20 ms each.
        return ssl.create_default_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class _Connector(aiohttp.TCPConnector):
    """aiohttp keeps any number of idle connections, and a run that calls many hosts would have no files left."""

    most_idle = 0

    def _release(self, key: Any, protocol: Any, *, should_close: bool = False) -> None:
        should_close = should_close or sum(map(len, self._conns.values())) >= self.most_idle
        super()._release(key, protocol, should_close=should_close)


def new_session(
    resolver: AbstractResolver | None = None, open_socket: Callable[[aiohttp.AddrInfoType], socket] | None = None
) -> aiohttp.ClientSession:
    # The scheduler bounds the calls in flight. A queue for connections would bunch them up again.
    connector = _Connector(
        limit=0, ssl=ssl_context(), keepalive_timeout=_IDLE_SECONDS, resolver=resolver, socket_factory=open_socket
    )
    connector.most_idle = open_files.allowance().idle
    session = aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
        max_headers=_MOST_HEADERS,
    )
    # aiohttp would ask a server that hangs up once more, outside the ledger and the throttles.
    session._retry_connection = False
    return session


def failure_of(error: Exception, limit: TimeLimit) -> Reply:
    """The messages are our own: aiohttp's may hold the proxy's password, or whatever the server sent."""
    match error:
        case OSError() if is_out_of_files(error):
            return _not_sent("This process may open no more files. Raise its limit, as with `ulimit -n 1024`.")
        case aiohttp.ClientHttpProxyError(status=status):
            failure = Failure.UNREACHABLE if is_temporary(status) else Failure.NOT_THE_SERVICE
            return _not_sent(f"The proxy answered HTTP {status}.", failure)
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            why = (getattr(cause, "verify_message", None) or "it cannot be verified").rstrip(".")
            fix = "If you trust its issuer, add that to the system's certificates or to SSL_CERT_FILE."
            return _not_sent(f"The certificate of {error.host} is not trusted: {why}. {fix}", Failure.BAD_CERTIFICATE)
        case aiohttp.ClientConnectorDNSError():
            return _not_sent(f"The name {error.host} was not found in DNS.")
        case aiohttp.ClientSSLError():
            return _not_sent(f"No TLS connection could be made with {error.host}.")
        case aiohttp.ClientConnectorError():
            proxy = "the proxy " if isinstance(error, aiohttp.ClientProxyConnectionError) else ""
            why = f": {os.strerror(error.errno)}" if error.errno else ""
            return _not_sent(f"No connection could be made to {proxy}{error.host}, port {error.port}{why}.")
        case aiohttp.ConnectionTimeoutError():
            return _not_sent("The server did not accept a connection in time.")
        case aiohttp.InvalidURL():
            return _not_sent("The URL's host is not a valid name or address.")
        case TimeoutError():
            return _broken(f"No whole reply came within {limit.seconds:g} s ({limit.variable}).")
        case aiohttp.ClientResponseError() | aiohttp.http.HttpProcessingError():
            return _broken("The reply is not valid HTTP.")
        case aiohttp.ClientPayloadError():
            return _broken("The reply was cut short, or its compression is broken.")
        case aiohttp.ClientError() | ConnectionError() | ssl.SSLError():
            return _broken(f"The connection broke ({type(error).__name__}).")
    return _broken(f"The request failed ({type(error).__name__}).")


def is_out_of_files(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE)


def is_temporary(status: int) -> bool:
    return status in (408, 429) or status >= 500


def _not_sent(message: str, failure: Failure = Failure.UNREACHABLE) -> Reply:
    return Reply(failure, Billing.FREE, message)


def _broken(message: str) -> Reply:
    return Reply(Failure.TEMPORARY, Billing.UNKNOWN, message)
