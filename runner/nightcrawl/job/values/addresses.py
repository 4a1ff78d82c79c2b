"""URLs from a job: each cell is put in as its place in the template requires."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from nightcrawl.job.faults import shown
from nightcrawl.job.values.template import Template
from nightcrawl.text.urls import UnusableUrl, is_home, normalised_url

# Nearly every URL is of this form and usable, and the match costs a small part of a full parse.
is_ordinary_url = re.compile(
    r"https?://[A-Za-z0-9-]{1,40}+(?:\.[A-Za-z0-9-]{1,40}+){0,5}+(?::(?:[1-5][0-9]{4}|[1-9][0-9]{0,3}))?"
    r"(?:[/?#][!-9;-z|~\xa1-\u167f\u3001-\ud7ff]{0,600}+(?::(?!//)[!-9;-z|~]{0,100}+){0,5}+)?"
).fullmatch
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[^\W\d_][\w-]+\.?(?::[0-9]+)?(?:[/?#]|$)")
# None of these endings is a top-level domain, as .md and .zip are.
_FILE_NAME = re.compile(r"(?i)[^/:]+\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|[ct]sv|html?|php|aspx?|xml|json|ya?ml)")
# One URL may hold another in its query, or after a slash as an archive's does.
_SECOND_URL = re.compile(r"(?:[\s，；、]|^[^?]*[,;|])https?://")
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
_LONE_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")


def usable_url(text: str) -> str:
    """The URL, with https:// before a bare domain, or a ValueError that says why it cannot be fetched."""
    if is_ordinary_url(text):
        return text
    if text.rfind("://") > 5 and _SECOND_URL.search(text):
        raise ValueError(f"{shown(text)} holds more than one URL. Give each its own row or list item.")
    if _FILE_NAME.fullmatch(text):
        raise ValueError(f"{shown(text)} is a file's name, and only web addresses are read. Give its whole URL.")
    url = f"https://{text}" if _BARE_HOST.match(text.removeprefix("***@")) else text
    try:
        normalised_url(url)
    except UnusableUrl as error:
        cause = f"{shown(text)} is not a usable URL ({str(error).rstrip('.')})"
        raise ValueError(f"{cause}. Write it as https://example.com/page.") from None
    return url


def parse_glob(text: str) -> str:
    """A glob on a URL's path. A folder stands for all that is in it."""
    if "://" in text or not text.startswith(("/", "*")):
        raise ValueError(f"{shown(text)} can match no path. Start it with / or *, as in /guide/* or */old/*.")
    return unquote(text) + "*" * (text.endswith("/") and "*" not in text)


def fill_url(template: Template, cells: Mapping[str, str]) -> str:
    url = template.literals[0]
    for place, key in enumerate(template.keys, 1):
        after = template.literals[place]
        url += _placed(cells[key], url, after) + after
    return url


def _placed(cell: str, before: str, after: str) -> str:
    if not before and not after:
        return cell
    if "?" in before or "#" in before:
        return quote(cell, safe="")
    if "/" in _SCHEME.sub("", before):
        path = cell.lstrip("/") if before.endswith("/") else cell
        return quote(_LONE_PERCENT.sub("%25", path), safe="/%:@+,;=()!*'&$")
    # The cell is the host, or starts the URL. A sheet holds anything from a domain to a link with its query.
    if before:
        cell = _SCHEME.sub("", cell)
    if before.endswith("."):
        cell = cell.removeprefix("www.")
    return without_home_page(re.split("[?#]", cell)[0]).rstrip("/") if after.startswith("/") else cell


def without_home_page(address: str) -> str:
    """A path such as /en/ or /index.html is where a browser landed, and no part of the site that is meant."""
    path = path_of(address)
    return address.removesuffix(path) if is_home(f"https://host{path}") else address


def path_of(address: str) -> str:
    """Of a cell that may have no scheme."""
    return "".join(re.split("[?#]", _SCHEME.sub("", address))[0].partition("/")[1:])
