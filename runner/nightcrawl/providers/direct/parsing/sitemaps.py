"""Sitemaps in each form that sitemaps.org allows: XML, an index, RSS, Atom or a list of URLs, gzipped or not.

A robots.txt is an index of the sitemaps that it names.
"""

import gzip
import io
import re
import zlib
from collections.abc import Iterator

from nightcrawl.providers.direct.parsing.documents import MOST_SITEMAP_BYTES, Unreadable
from nightcrawl.providers.direct.robots import sitemaps_named
from nightcrawl.providers.replies import Sitemap
from nightcrawl.text.urls import origin_of, resolve_all

_ROOT = re.compile(
    r"(?:\s++|<\?[^>]*+>|(?><!--.*?-->)|<!DOCTYPE(?:[^\[>]++|\[[^\]]*+\])*+>)*+"
    r"<(?:\w++:)?(urlset|sitemapindex|rss|feed)[\s/>]",
    re.DOTALL,
)
_EMPTY_ROOT = re.compile("[^>]*/>")
_URL_LIST = re.compile(r"(?:\s*+https?://\S++[ \t\r]*+(?:\n|\Z))++\s*+")
# The parser would recover from such an & by leaving out the word after it, which in an address is a parameter's name.
# Once it is escaped, no entity that the file defines is ever expanded.
_STRAY_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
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
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MOST_SITEMAP_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise Unreadable("The sitemap's gzip file is broken.") from None
    if len(unpacked) > MOST_SITEMAP_BYTES:
        raise Unreadable("The sitemap is larger than 50 MB once unpacked, so it was not read.")
    return unpacked


def read_sitemap(url: str, text: str) -> Sitemap | None:
    """None for a text that is no sitemap."""
    if url == f"{origin_of(url)}/robots.txt":
        return Sitemap(sitemaps_named(url, text), True)
    if root := _ROOT.match(text):
        if not (f"{root[1]}>" in text[root.end() :] or _EMPTY_ROOT.match(text, root.end() - 1)):
            raise Unreadable("The sitemap is not valid XML: it is cut short.")
        xml = _STRAY_AMPERSAND.sub(lambda found: found[1] or "&amp;", text[text.rfind("<", 0, root.end()) :])
        return Sitemap(resolve_all(url, _addresses(xml.encode(), *_ENTRIES[root[1]])), root[1] == "sitemapindex")
    return Sitemap(resolve_all(url, text.split()), False) if _URL_LIST.fullmatch(text) else None


def _addresses(xml: bytes, entry: str, field: str) -> Iterator[str]:
    from lxml import etree

    for _, element in etree.iterparse(io.BytesIO(xml), tag=f"{{*}}{entry}", recover=True, resolve_entities=False):
        for child in element.iterchildren(element.tag.removesuffix(entry) + field):
            if child.get("rel", "alternate") == "alternate":
                yield child.get("href") or child.text or ""
        element.clear()
