"""What a parser is given, which kinds of document it reads, and how their bytes become text."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import webencodings

from nightcrawl.providers.replies import FetchedPage, Sitemap

MOST_BYTES = 25 * 1024 * 1024
TOO_LARGE = "The page is larger than 25 MB once unpacked, so it was not read."

_UNSTATED = frozenset(
    {"", "application/octet-stream", "binary/octet-stream", "application/download", "application/x-download"}
    | {"application/force-download", "application/unknown"}
)
_GZIP = ("application/gzip", "application/x-gzip", "application/x-gunzip", "application/gzip-compressed")
_TEXT = re.compile(
    r"text/(?!css|javascript|event-stream|rtf).+|application/(?:.+\+|x-)?(?:(?:nd)?json|xml|yaml|markdown)"
)
_TEXT_FILE = re.compile(r"[^?]*\.(?:txt|md|markdown|rst|json|xml|csv|ya?ml)(?:\?|$)", re.IGNORECASE)
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body|title|h1|div|p)[\s>]", re.IGNORECASE)
_XML_ENCODING = re.compile(rb"\s*+<\?xml[^>]{0,100}?encoding\s*=\s*[\"']([\w.:-]{1,40})")
_META_CHARSET = re.compile(
    rb"<!--.*?(?:-->|\Z)|<meta\s[^>]{0,200}?charset\s*+=\s*+[\"']?\s*+([\w.:-]{1,40})", re.IGNORECASE | re.DOTALL
)
_LONGEST_HEAD = 128 * 1024


class Unreadable(Exception):
    """The message says why, to the user."""


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    media_type: str  # empty when the site states none
    charset: str | None
    wants_links: bool
    may_be_sitemap: bool


@dataclass(frozen=True, slots=True)
class Refresh:
    """A page that only sends its reader on, by `<meta http-equiv="refresh">`."""

    target: str


Parsed = FetchedPage | Sitemap | Refresh | Unreadable


class Format(Enum):
    HTML = auto()
    PDF = auto()
    TEXT = auto()


def check_type(document: Document) -> None:
    """Raise if the stated type alone shows that the body is not worth downloading."""
    stated = document.media_type
    if not (_format_stated(stated) or stated in _UNSTATED or (document.may_be_sitemap and stated in _GZIP)):
        raise _not_read(stated)


def format_of(document: Document, body: bytes) -> Format:
    if body[:1024].lstrip().startswith(b"%PDF-"):
        return Format.PDF
    if form := _format_stated(document.media_type):
        return form
    if b"\0" not in body[:1024]:
        if _TEXT_FILE.match(document.url):
            return Format.TEXT
        if _HTML_START.search(body, 0, 1024):
            return Format.HTML
        if not document.media_type or body.startswith(b"<?xml"):
            return Format.TEXT
    raise _not_read(document.media_type or "unknown")


def decode(document: Document, body: bytes, form: Format) -> str:
    """By a byte order mark, else the header's encoding, else the page's own, else UTF-8: the order of browsers."""
    encoding = webencodings.lookup(document.charset or "") or webencodings.lookup(_declared(body, form))
    # Browsers read GB2312 and GBK as GB18030, and pages rely on it.
    text: str = webencodings.decode(body, "gb18030" if encoding and encoding.name == "gbk" else encoding or "utf-8")[0]
    return text


def _declared(body: bytes, form: Format) -> str:
    found = None
    if form is Format.HTML:
        found = next((meta for meta in _META_CHARSET.finditer(body, 0, _LONGEST_HEAD) if meta[1]), None)
    found = found or _XML_ENCODING.match(body)
    label = found[1].decode().lower() if found else ""
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return "" if label.startswith(("utf-16", "unicode")) else label


def _format_stated(media_type: str) -> Format | None:
    if media_type in ("text/html", "application/xhtml+xml"):
        return Format.HTML
    if media_type in ("application/pdf", "application/x-pdf"):
        return Format.PDF
    return Format.TEXT if _TEXT.fullmatch(media_type) else None


def _not_read(media_type: str) -> Unreadable:
    return Unreadable(f"The page's type is {media_type}. Only HTML, PDF, plain text, Markdown, JSON and XML are read.")
