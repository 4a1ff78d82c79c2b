"""Where a link or a redirect leads."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urljoin, urlsplit

from nightcrawl.text.urls import (
    MAX_URL_LENGTH,
    PLAIN_URL,
    Address,
    UnusableUrl,
    as_sent,
    normalised_url,
    origin_of,
    parse_url,
    route_of,
)

_DOCUMENT = re.compile(r"\.(?i:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv)(?=[?#&]|\s*$)")
_IGNORED = re.compile(r"[\t\r\n]")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # such bytes of a header, as aiohttp hands them over
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_SENT_AS_THEY_ARE = "!$%&'()*+,/:;=?@[]^{|}"
_FOLDER = re.compile(r"[^?]*/")


def document_address(target: str) -> str | None:
    """A link's target up to the end of the file's name, if that names a document. What follows is often a token."""
    if not (found := _DOCUMENT.search(target, 0, MAX_URL_LENGTH)) or "#" in (address := target[: found.end()].strip()):
        return None
    return ("" if address.startswith(("/", ".", "http:", "https:")) else "./") + quote(address, safe="/:?&=%@+,;~'$")


def resolve(base: str, link: str) -> str:
    """The normalised URL of a link on the page at `base`. Raises `UnusableUrl`."""
    return normalised_url(_joined(base, link))


def resolve_redirect(base: str, location: str) -> Address:
    """Keeps the site's spelling of the path and query. If it insists on one, the normal form would loop for ever."""
    joined = _joined(base, location)
    address, given = parse_url(joined), urlsplit(joined)
    target = quote(f"{given.path or '/'}{'?' if given.query else ''}{given.query}", safe=_SENT_AS_THEY_ARE)
    # As in a browser, an address without a fragment keeps the one that led to it.
    route = route_of(location if "#" in location else base)
    return address._replace(url=as_sent(origin_of(address.url) + target) + route)


def link_resolver(base: str, encoding: str = "utf-8") -> Callable[[str], str | None]:
    """Resolves the links of one page. It gives None for a place on that page, and for such as a mail address."""
    base = base.partition("#")[0]
    folder = found[0] if (found := _FOLDER.match(base)) else base

    def resolved(link: str) -> str | None:
        if "#" in link and (route := route_of(link)):
            page = resolved(link.partition("#")[0].strip() or base)
            return page + route if page and len(page + route) <= MAX_URL_LENGTH else None
        link = link.partition("#")[0].strip()
        if not link.isascii():
            path, mark, query = link.partition("?")
            link = path + mark + _NOT_ASCII.sub(lambda run: quote(run[0], "", encoding, "xmlcharrefreplace"), query)
        # The pages of a folder share most of their links.
        return _resolve_or_none(base if link[0] == "?" else folder, link) if link else None

    return resolved


def resolve_all(base: str, links: Iterable[str]) -> tuple[str, ...]:
    """Each page once, in order."""
    return tuple(dict.fromkeys(filter(None, map(link_resolver(base), links))))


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
        return normalised_url(link) if PLAIN_URL.fullmatch(link) else resolve(base, link)
    return None
