"""What a parser is given, which kinds of document it reads, and how their bytes become text."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from nightcrawl.providers.replies import FetchedPage, Sitemap

MOST_BYTES = 25 * 1024 * 1024
MOST_SITEMAP_BYTES = 50 * 1024 * 1024  # what sitemaps.org allows
TOO_LARGE = "The page is larger than 25 MB once unpacked, so it was not read."
SITEMAP_TOO_LARGE = "The file is larger than 25 MB once unpacked, or than 50 MB for a sitemap, so it was not read."
HTML_TYPES = ("text/html", "application/xhtml+xml")
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

_UNSTATED = frozenset(
    {"", "application/octet-stream", "binary/octet-stream", "application/download", "application/x-download"}
    | {"application/force-download", "application/unknown"}
)
_MAY_BE_WORD = ("application/msword", "application/zip", "application/x-zip-compressed")
_GZIP = ("application/gzip", "application/x-gzip", "application/x-gunzip", "application/gzip-compressed")
_TEXT = re.compile(
    r"text/(?!css|javascript|event-stream|rtf).+|application/(?:.+\+|x-)?(?:(?:nd)?json|xml|yaml|markdown)"
)
_TEXT_FILE = re.compile(r"[^?]*\.(?:txt|md|markdown|rst|json|xml|csv|ya?ml)(?:\?|$)", re.IGNORECASE)
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body|title|h1|div|p)[\s>]", re.IGNORECASE)


class Unreadable(Exception):
    """The message says why, to the user."""


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    media_type: str  # empty when the site states none
    charset: str | None
    wants_links: bool
    may_be_sitemap: bool
    may_render: bool = False
    is_rendered: bool = False  # its scripts have run

    @property
    def most_bytes(self) -> int:
        return MOST_SITEMAP_BYTES if self.may_be_sitemap and "html" not in self.media_type else MOST_BYTES

    def too_large(self) -> Unreadable:
        return Unreadable(TOO_LARGE if self.most_bytes == MOST_BYTES else SITEMAP_TOO_LARGE)


@dataclass(frozen=True, slots=True)
class Refresh:
    """A page that only sends its reader on."""

    target: str


Parsed = FetchedPage | Sitemap | Refresh | Unreadable


class Format(Enum):
    HTML = auto()
    PDF = auto()
    WORD = auto()
    TEXT = auto()


def check_type(document: Document) -> None:
    """Raise if the stated type alone shows that the body is not worth downloading."""
    stated = document.media_type
    may_be_read = (document.may_be_sitemap and stated in _GZIP) or (stated in _MAY_BE_WORD and ".docx" in document.url)
    if not (_format_stated(stated) or stated in _UNSTATED or may_be_read):
        raise _not_read(stated)


def format_of(document: Document, body: bytes) -> Format:
    if body[:1024].lstrip().startswith(b"%PDF-"):
        return Format.PDF
    if body.startswith(b"PK\3\4") and b"word/document" in body:
        return Format.WORD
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


def decode(document: Document, body: bytes) -> tuple[str, str]:
    """The encoding and the text, as a browser would find them."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(document.charset and f"; charset={document.charset}", body, url=document.url)


def _format_stated(media_type: str) -> Format | None:
    if media_type in HTML_TYPES:
        return Format.HTML
    if media_type in ("application/pdf", "application/x-pdf"):
        return Format.PDF
    if media_type == WORD:
        return Format.WORD
    return Format.TEXT if _TEXT.fullmatch(media_type) else None


def _not_read(media_type: str) -> Unreadable:
    read = "HTML, PDF, Word (.docx), plain text, Markdown, JSON and XML"
    return Unreadable(f"The page's type is {media_type}. Only {read} are read.")
