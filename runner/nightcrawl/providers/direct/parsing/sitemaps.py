"""Sitemaps in each form that sitemaps.org allows: XML, an index, RSS, Atom or a list of URLs, gzipped or not."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator

from nightcrawl.providers.direct.parsing.documents import MOST_BYTES, TOO_LARGE, Unreadable
from nightcrawl.providers.replies import Sitemap
from nightcrawl.text.urls import resolve_all

_ROOT = re.compile(
    r"(?:\s++|<\?[^>]*+>|(?><!--.*?-->)|<!DOCTYPE(?:[^\[>]++|\[[^\]]*+\])*+>)*+"
    r"<(?:\w++:)?(urlset|sitemapindex|rss|feed)[\s/>]",
    re.DOTALL,
)
_URL_LIST = re.compile(r"(?:\s*+https?://\S++[ \t\r]*+(?:\n|\Z))++\s*+")
# By the root: the element of an entry, and its child that holds the address.
_ENTRIES = {
    "urlset": ("url", "loc"),
    "sitemapindex": ("sitemap", "loc"),
    "rss": ("item", "link"),
    "feed": ("entry", "link"),
}


def unpack(body: bytes) -> bytes:
    """A `.gz` file comes as it is, with no `Content-Encoding`."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise Unreadable("The sitemap's gzip file is broken.") from None
    if len(unpacked) > MOST_BYTES:
        raise Unreadable(TOO_LARGE)
    return unpacked


def read_sitemap(url: str, text: str) -> Sitemap | None:
    """None for a text that is no sitemap."""
    if root := _ROOT.match(text):
        return Sitemap(resolve_all(url, _addresses(text, *_ENTRIES[root[1]])), root[1] == "sitemapindex")
    return Sitemap(resolve_all(url, text.split()), False) if _URL_LIST.fullmatch(text) else None


def _addresses(text: str, entry: str, field: str) -> Iterator[str]:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, iterparse

    try:
        for _, element in iterparse(io.StringIO(text.lstrip())):
            namespace, brace, name = element.tag.rpartition("}")
            if name == entry:
                for child in element.iterfind(namespace + brace + field):
                    if child.get("rel", "alternate") == "alternate":
                        yield child.get("href") or child.text or ""
                element.clear()
    except ParseError as error:
        raise Unreadable(f"The sitemap is not valid XML: {error}.") from None
    except DefusedXmlException:
        raise Unreadable("The sitemap defines XML entities, which are not read.") from None
