"""The values of the search keys that become operators, whether typed in the job or taken from a cell.

Each parser gives the one spelling that the service understands, or a ValueError that is fit to show.
"""

import ipaddress
import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from urllib.parse import urlsplit

from nightcrawl.job.faults import masked, shown
from nightcrawl.job.values.quantities import half_width, looks_like_duration, parse_duration
from nightcrawl.text.urls import UnusableUrl, parse_url, registrable_domain

Parser = Callable[[str], list[str]]

_ISO_639_1 = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en eo es
    et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki
    kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no
    nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te
    tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
LANGUAGES = frozenset(_ISO_639_1.split())
_MISTAKEN = {"cn": "zh", "chinese": "zh", "中文": "zh", "english": "en", "英文": "en", "jp": "ja", "japanese": "ja"}
_SUFFIXES = ("com", "org", "net", "edu", "gov", "mil", "int")
_SEPARATORS = re.compile(r"[\s,;，；、|]+")
_SITE_PREFIX = re.compile(r"^(?:-?site:)?(?:https?://|//)?\*?", re.IGNORECASE)
_DATE = re.compile(r"([0-9]{4}) ?[-/.年] ?([0-9]{1,2}) ?[-/.月] ?([0-9]{1,2})日?(?:[T ]00:00(?::00)?Z?)?")
_QUOTES = re.compile('["“”]')


@lru_cache(maxsize=4096)
def parse_site(text: str) -> str:
    """`host` or `host/path-prefix`, from a domain or an address as it was copied from a browser."""
    bare = _SITE_PREFIX.sub("", text).removesuffix("*")
    fix = "Write a domain such as example.com, example.com/docs or .gov."
    try:
        address = parse_url(f"https://{bare.removeprefix('.')}")
    except UnusableUrl:
        raise ValueError(f"{shown(text)} is not a site. {fix}") from None
    host = address.host.strip("[]")
    is_suffix = bare.startswith(".") or host in _SUFFIXES
    if (
        "://" in bare.partition("?")[0]
        # Brackets and quotes from a Chinese keyboard would pass as part of an international name.
        or not re.fullmatch(r"(?!-)[\w.:-]+", host)
        or re.match("[^/]*[【】“”‘’《》「」]", bare)
        or not (re.search("[.:]", host) or is_suffix)
    ):
        raise ValueError(f"{shown(text)} is not a site. {fix}")
    # www.example.com means the whole site, but www.gov.cn is one site under a public suffix.
    if registrable_domain(host) != host:
        host = host.removeprefix("www.")
    return (f"[{host}]" if ":" in host else host) + urlsplit(address.url).path.rstrip("/")


def parse_trusted(text: str) -> str:
    """A site, with the start of a query string if the address has one."""
    query = text.partition("#")[0].partition("?")[2]
    return parse_site(text) + (f"?{query}" if query else "")


def parse_sites(text: str) -> list[str]:
    return [parse_site(part) for part in _split(text) if part != "OR"] or [parse_site(text)]


def _split(text: str) -> list[str]:
    return [part for part in _SEPARATORS.split(text) if part] or [text]


def unknown_language(code: str) -> ValueError:
    meant = _MISTAKEN.get(code.lower(), code.lower().partition("-")[0])
    fix = f"Write {meant}." if meant in LANGUAGES else "Use two-letter codes, such as zh or en."
    return ValueError(f"{shown(code)} is not a language code, so the service would find nothing. {fix}")


def parse_languages(text: str) -> list[str]:
    codes = []
    for part in _split(text):
        codes.append(re.split("[-_]", part.lower())[0])
        if codes[-1] not in LANGUAGES:
            raise unknown_language(part)
    return codes


def parse_phrase(text: str) -> list[str]:
    # The service has no way to escape a quote inside a phrase.
    if phrase := " ".join(_QUOTES.sub(" ", text).split()):
        return [masked(phrase)]
    raise ValueError(f"{shown(text)} has no words in it. Give a word or phrase, or remove it.")


def parse_exclusion(text: str) -> list[str]:
    return parse_phrase(text.removeprefix("-"))


def parse_day(text: str) -> list[str]:
    """An ISO date, or seconds before the run's start, as in `604800s`."""
    if looks_like_duration(text):
        if re.fullmatch("[0-9]+ *m", half_width(text).lower()):
            raise ValueError(f"{shown(text)} is minutes, not months. Write days, as in 180d.")
        return [f"{parse_duration(text):.0f}s"]
    typed = half_width(text)
    if parts := _DATE.fullmatch(typed):
        try:
            return [date(*map(int, parts.groups())).isoformat()]
        except ValueError:
            cause = "is not a day of the calendar, and the service would ignore it"
            raise ValueError(f"{shown(text)} {cause}. Write year-month-day, as in 2026-01-31.") from None
    if re.fullmatch("[0-9]{4}", typed):
        cause = "is a bare year, and to the service after a year means after it ends"
        raise ValueError(f"{shown(text)} {cause}. Write a full date, such as {typed}-01-01.")
    raise ValueError(f"{shown(text)} is not a full date. Write year-month-day (2026-01-31), or 7d for seven days ago.")


def parse_ip(text: str) -> list[str]:
    try:
        return [str(ipaddress.ip_address(text))]
    except ValueError:
        fix = "Give an address in the place to search from, such as 192.0.2.7, or use `lang`."
        raise ValueError(f"{shown(text)} is not an IP address. {fix}") from None
