"""Sitemaps in each form that sitemaps.org allows: XML, an index, RSS, Atom or a list of URLs, gzipped or not.

A robots.txt is an index of the sitemaps that it names.
"""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from html import unescape

from nightcrawl.providers.direct.parsing.documents import MOST_SITEMAP_BYTES, SITEMAP_TOO_LARGE, Unreadable
from nightcrawl.providers.direct.robots import sitemaps_named
from nightcrawl.providers.replies import Sitemap
from nightcrawl.text.link_targets import resolve_all
from nightcrawl.text.urls import origin_of

_ROOT = re.compile(
    r"(?:\s++|<\?[^>]*+>|(?><!--.*?-->)|<!DOCTYPE(?:[^\[>]++|\[[^\]]*+\])*+>)*+"
    r"<(?:\w++:)?(urlset|sitemapindex|rss|feed)[\s/>]",
    re.DOTALL,
)
_EMPTY_ROOT = re.compile("[^>]*/>")
_URL_LIST = re.compile(r"(?:\s*+https?://\S++[ \t\r]*+(?:\n|\Z))++\s*+")
# The parser recovers from a stray & or < by leaving out what follows, and after any fault it leaves out each &amp;.
# So all of these become numbers, and no entity that the file defines is ever expanded.
_TO_NUMBER = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#\d+;|#x[\da-fA-F]+;)(?:(?:amp|lt|gt|quot|apos);)?|<(?![A-Za-z_/!?])", re.DOTALL
)
_CONTROLS = bytes(code for code in range(32) if chr(code) not in "\t\r\n")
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
        raise Unreadable(SITEMAP_TOO_LARGE)
    return unpacked


def read_sitemap(url: str, text: str) -> Sitemap | None:
    """None for a text that is no sitemap."""
    if url == f"{origin_of(url)}/robots.txt":
        return Sitemap(sitemaps_named(url, text), True)
    if root := _ROOT.match(text):
        if not (f"{root[1]}>" in text[root.end() :] or _EMPTY_ROOT.match(text, root.end() - 1)):
            raise Unreadable("The sitemap is not valid XML: it is cut short.")
        xml = text[text.rfind("<", 0, root.end()) :]
        escaped = _TO_NUMBER.sub(lambda found: found[1] or f"&#{ord(unescape(found[0]))};", xml)
        addresses = _addresses(escaped.encode().translate(None, _CONTROLS), *_ENTRIES[root[1]])
        return Sitemap(resolve_all(url, addresses), root[1] == "sitemapindex")
    return Sitemap(resolve_all(url, text.split()), False) if _URL_LIST.fullmatch(text) else None


def _addresses(xml: bytes, entry: str, field: str) -> Iterator[str]:
    from lxml import etree

    tags = (f"{{*}}{entry}", f"{{*}}{field}")
    for _, element in etree.iterparse(io.BytesIO(xml), tag=tags, recover=True, resolve_entities=False, huge_tree=True):
        # After a tag that is never closed, the address may be deeper in its entry than it should be.
        is_address = element.tag.endswith(field) and element.get("rel", "alternate") == "alternate"
        if is_address and any(True for _ in element.iterancestors(element.tag.removesuffix(field) + entry)):
            yield element.get("href") or element.text or ""
        element.clear()
