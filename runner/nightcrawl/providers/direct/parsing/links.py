"""Where a link leads, as a browser would resolve it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urljoin

from nightcrawl.evidence.urls import UnusableUrl, normalised_url

_IGNORED = re.compile(r"[\t\r\n]")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # such bytes of a header, as aiohttp hands them over
_FOLDER = re.compile(r"[^?]*/")


def resolve(base: str, link: str) -> str:
    """The normalised URL of a link on the page at `base`. Raises `UnusableUrl`."""
    path, mark, query = _IGNORED.sub("", link).strip().partition("?")
    link = _NOT_UTF8.sub(lambda byte: quote(byte[0], errors="surrogateescape"), path.replace("\\", "/") + mark + query)
    try:
        joined = urljoin(base, link)
    except ValueError as error:
        raise UnusableUrl("the URL's host is not a valid name or address") from error
    return without_dot_segments(normalised_url(joined.partition("#")[0]))


def resolve_all(base: str, links: Iterable[str]) -> tuple[str, ...]:
    """Each page once, in order. Links to other things, such as mail addresses, are left out."""
    folder = found[0] if (found := _FOLDER.match(base)) else base
    targets = dict.fromkeys(link.partition("#")[0].strip() for link in links)
    # The pages of a folder share most of their links.
    urls = (_resolve_or_none(base if link[0] == "?" else folder, link) for link in targets if link)
    return tuple(dict.fromkeys(filter(None, urls)))


def without_dot_segments(url: str) -> str:
    """What the server will take the URL for. Left in, `/open/../private` would pass for a page under `/open/`."""
    if "/." not in url:
        return url
    address, mark, query = url.partition("?")
    scheme, _, authority, *segments = address.split("/")
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1:] in (["."], [".."]):
        kept.append("")
    return f"{scheme}//{authority}/{'/'.join(kept)}{mark}{query}"


@lru_cache(maxsize=4096)
def _resolve_or_none(base: str, link: str) -> str | None:
    with suppress(UnusableUrl):
        return resolve(base, link)
    return None
