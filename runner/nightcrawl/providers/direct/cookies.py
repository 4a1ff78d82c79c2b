"""A cookie that a redirect sets is sent for the rest of that page's redirects. It is never stored."""

import aiohttp
from yarl import URL

from nightcrawl.providers.replies import Failure, Redirect, Reply
from nightcrawl.providers.site_requests import PageRequest

_MOST_PAGES = 10_000  # a page that is given up between two of its redirects leaves its cookies behind
_MOST_CHARACTERS = 8192


class RedirectCookies:
    def __init__(self) -> None:
        self._set: dict[str, list[tuple[str, list[str]]]] = {}
        """By page: each address on its way, with that reply's `Set-Cookie` headers."""

    def header(self, request: PageRequest) -> dict[str, str]:
        if request.first_url not in self._set:
            return {}
        jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)  # or it would ignore a site at an IP address
        for url, headers in self._set[request.first_url]:
            jar.update_cookies_from_headers(headers, URL(url, encoded=True))
        sent = jar.filter_cookies(URL(request.url, encoded=True)).values()
        return {"Cookie": "; ".join(f"{cookie.key}={cookie.coded_value}" for cookie in sent)} if sent else {}

    def note(self, request: PageRequest, response: aiohttp.ClientResponse) -> None:
        headers = response.headers.getall("Set-Cookie", [])
        if request.first_url and headers and sum(map(len, headers)) <= _MOST_CHARACTERS and response.status < 400:
            self._set.setdefault(request.first_url, []).append((request.url, headers))
            if len(self._set) > _MOST_PAGES:
                del self._set[next(iter(self._set))]

    def forget_if_ended(self, request: PageRequest, reply: Reply) -> None:
        if not (isinstance(reply.content, Redirect) or reply.content in (Failure.TEMPORARY, Failure.THROTTLED)):
            self._set.pop(request.first_url, None)
