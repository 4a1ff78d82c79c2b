"""Where a link leads, as a browser would resolve it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urljoin, urlsplit

from nightcrawl.text.urls import Address, UnusableUrl, normalised_url, parse_url, path_without_dots

_IGNORED = re.compile(r"[\t\r\n]")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # such bytes of a header, as aiohttp hands them over
_SENT_AS_THEY_ARE = "!$%&'()*+,/:;=?@[]^{|}"
_ESCAPED_DOT = re.compile("%2e", re.IGNORECASE)
_FOLDER = re.compile(r"[^?]*/")


def resolve(base: str, link: str) -> str:
    """The normalised URL of a link on the page at `base`. Raises `UnusableUrl`."""
    return without_dot_segments(normalised_url(_joined(base, link)))


def resolve_redirect(base: str, location: str) -> Address:
    """Keeps the site's spelling of the path and query. If it insists on one, the normal form would loop for ever."""
    joined = _joined(base, location)
    address, given = parse_url(joined), urlsplit(joined)
    target = quote(f"{given.path or '/'}{'?' if given.query else ''}{given.query}", safe=_SENT_AS_THEY_ARE)
    return address._replace(url=without_dot_segments("/".join(address.url.split("/")[:3]) + target))


def resolve_all(base: str, links: Iterable[str]) -> tuple[str, ...]:
    """Each page once, in order. Links to other things, such as mail addresses, are left out."""
    folder = found[0] if (found := _FOLDER.match(base)) else base
    targets = dict.fromkeys(link.partition("#")[0].strip() for link in links)
    # The pages of a folder share most of their links.
    urls = (_resolve_or_none(base if link[0] == "?" else folder, link) for link in targets if link)
    return tuple(dict.fromkeys(filter(None, urls)))


def without_dot_segments(url: str) -> str:
    """What the server will take the URL for. Left in, `/open/../private` would pass for a page under `/open/`."""
    if "/." not in url and "/%2" not in url:
        return url
    address, mark, query = url.partition("?")
    scheme, _, authority, *segments = address.split("/")
    spelt = (plain if (plain := _ESCAPED_DOT.sub(".", segment)) in (".", "..") else segment for segment in segments)
    return f"{scheme}//{authority}{path_without_dots('/' + '/'.join(spelt))}{mark}{query}"


def _joined(base: str, link: str) -> str:
    path, mark, query = _IGNORED.sub("", link).partition("#")[0].strip().partition("?")
    link = _NOT_UTF8.sub(lambda byte: quote(byte[0], errors="surrogateescape"), path.replace("\\", "/") + mark + query)
    try:
        return urljoin(base, link)
    except ValueError as error:
        raise UnusableUrl("the URL's host is not a valid name or address") from error


@lru_cache(maxsize=4096)
def _resolve_or_none(base: str, link: str) -> str | None:
    with suppress(UnusableUrl):
        return resolve(base, link)
    return None
