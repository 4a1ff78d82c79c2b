"""The HTTP requests of a notification: their proxy, their retries, and refusals that come with HTTP 200.

Apprise calls `requests` itself and shows no reply. So while a message is being sent, `requests` is given this adapter,
for Apprise alone. Each request is retried by itself, so a channel that has the message gets no second copy.
"""

import re
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import requests
import truststore
from requests.adapters import BaseAdapter, HTTPAdapter
from yarl import URL

from nightcrawl.errors import SettingsError
from nightcrawl.providers.http import retry_after
from nightcrawl.providers.session import is_temporary
from nightcrawl.settings.network import proxy_for

WAITS = (1.0, 3.0, 6.0)

_LONGEST_WAIT = 60.0
_ZERO_IS_SUCCESS = re.compile("feishu|lark|serverchan|pushdeer", re.IGNORECASE)
_SAYS_SUCCESS = re.compile(r"success|\bok\b|成功", re.IGNORECASE)
_LOWEST_OWN_CODE = 9_000  # below it, a webhook's `code` may be its way to say yes
_BUSY_CODES = {-1, 11232, 45009, 45033, 130101, 410100}  # of DingTalk, Feishu and WeCom

_in_use: ContextVar["Transport | None"] = ContextVar("transport", default=None)
_one_at_a_time = threading.Lock()  # so that each puts back what `requests` had before any


class Transport(HTTPAdapter):
    def __init__(self, service: str, proxies: Mapping[str, str], sleep: Callable[[float], None]) -> None:
        super().__init__()
        self._service, self._proxies, self._sleep = service, proxies, sleep
        self.was_used = False
        self.is_refused = False  # under a status that says success
        self.fault: str | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with _adapter_hook():
            token = _in_use.set(self)
            try:
                yield
            finally:
                _in_use.reset(token)
                self.close()

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        self.was_used = True
        url = URL(request.url or "")
        # A kind of proxy that only `requests` knows stays its own choice.
        with suppress(SettingsError):
            if url.scheme in self._proxies:
                proxy = proxy_for(url, self._proxies)
                options["proxies"] = {url.scheme: str(proxy)} if proxy else {}
        waits = list(WAITS)
        while True:
            asked = 0.0
            try:
                response = super().send(request, *args, **options)
            except requests.exceptions.SSLError:
                self.fault = "no secure connection could be made; its certificate may not be trusted"
                raise
            except (requests.ConnectionError, requests.Timeout) as error:
                is_proxy = isinstance(error, requests.exceptions.ProxyError)
                self.fault = "the proxy did not connect to it" if is_proxy else "the service could not be reached"
                if not waits:
                    raise
            else:
                asked = retry_after(response.headers) or 0.0
                if not self._may_pass(response) or not waits or asked > _LONGEST_WAIT:
                    return response
                response.close()
            self._sleep(max(waits.pop(0), asked))

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, options = super().build_connection_pool_key_attributes(request, verify, cert)
        if verify is True and host["scheme"] == "https":
            options["ssl_context"] = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return host, options

    def _may_pass(self, response: requests.Response) -> bool:
        """Note what is wrong with the reply, and say whether another try may do better."""
        code = self._refusal(response) if response.ok else None
        self.is_refused = code is not None
        if code is not None:
            self.fault = "the service refused it" + (f" with its code {code}" if code else "")
        else:
            self.fault = None if response.ok else f"the service answered HTTP {response.status_code}"
        return is_temporary(response.status_code) or code in _BUSY_CODES

    def _refusal(self, response: requests.Response) -> int | None:
        """The service's own code for it, or 0 when it gives none."""
        try:
            reply = response.json()
        except ValueError:
            return None
        if not isinstance(reply, dict):
            return None
        if errcode := _number(reply.get("errcode")):
            return errcode
        code = _number(reply.get("code", reply.get("StatusCode")))
        is_own_code = code >= _LOWEST_OWN_CODE and not _SAYS_SUCCESS.search(str(reply.get("msg", "ok")))
        if code and (is_own_code or _ZERO_IS_SUCCESS.search(self._service)):
            return code
        return 0 if reply.get("ok") is False or reply.get("success") is False else None


def _number(value: object) -> int:
    return int(str(value)) if re.fullmatch(r"-?[0-9]{1,9}", str(value)) else 0


@contextmanager
def _adapter_hook() -> Iterator[None]:
    with _one_at_a_time:
        usual = requests.Session.get_adapter

        def get_adapter(self: requests.Session, url: str) -> BaseAdapter:
            return _in_use.get() or usual(self, url)

        requests.Session.get_adapter = get_adapter  # type: ignore[method-assign]
        try:
            yield
        finally:
            requests.Session.get_adapter = usual  # type: ignore[method-assign]
