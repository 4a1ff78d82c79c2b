"""URLs: a page's identity, and its other spellings.

Page identity is the one spelling of a URL under which its page is fetched, stored and exported.

Only differences that cannot mean another resource are removed. Paying twice for one page is cheap; passing one page off
as another is not. So query order, path case, `%2F`, `+` and a trailing slash all stay.

Stored pages are keyed by this spelling, so a change to it needs a migration. That is why yarl only spells hosts here.
It decodes reserved characters, such as `%2F` in a query, and a new release of it could respell every stored page.
"""

import re
import string
from functools import cache, lru_cache
from ipaddress import IPv6Address
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote, urlsplit

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

MAX_URL_LENGTH = 8192

_DEFAULT_PORTS = {"http": 80, "https": 443}
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")


# Names such as `ref`, `source`, `from` and `si` are left alone: on some sites they choose the content.
_TRACKING = re.compile(
    r"(?:utm_\w+|gclid|gclsrc|gad_source|gad_campaignid|gbraid|wbraid|dclid|srsltid|_ga|_gl|fbclid|igshid|msclkid"
    r"|yclid|twclid|ttclid|li_fat_id|mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|__hstc|__hssc|__hsfp|hsctatracking"
    r"|oly_anon_id|oly_enc_id|vero_id|spm|spm_id_from|vd_source|bd_vid)(?:=|$)",
    re.IGNORECASE,
)

# `sid` and `sessionid` may name a story or a conference's talk, so they go only with a value that a server made up.
_SESSION = re.compile(
    r"(?:jsessionid|phpsessid|aspsessionid[a-z]{8}|asp\.net_sessionid|cftoken|oscsid|zenid)="
    r"|(?:sid|sessid|session_?id)=(?:[0-9a-f]{32}|(?=[a-v]*[0-9])(?=[0-9]*[a-v])[0-9a-v]{26})$",
    re.IGNORECASE,
)
# These may choose the content, so identity keeps them. But a link that differs only in them is no news.
_INCIDENTAL = re.compile(
    r"(?:ut_\w+|\w*clid|_g[al]\w*|_hs\w+|mc_\w+|ref\w*|src|source|trk\w*|\w*sess\w*|sid|cb|_|ts?|hl|lang|locale)=",
    re.IGNORECASE,
)
# Java's path parameter, and the folder that ASP.NET adds for a visitor without cookies.
_SESSION_IN_PATH = re.compile(
    r"(?i:;(?:jsessionid|phpsessid)=)[^/;]*|/\((?:[AFX]\([\w-]+\))*S\([a-z0-9]{24}\)(?:[AFX]\([\w-]+\))*\)(?=/)"
)
# A single-page application's route. Any other fragment is a place within one page.
_ROUTE = re.compile(r"(?:!/?+|/)[^?#][^#]*")

_ESCAPED_DOT = re.compile("%2e", re.IGNORECASE)

# Such as `it`, `hr` and `id` name a department or a thing as often as a language.
_LANGUAGES = "en|zh|de|fr|es|pt|nl|sv|pl|ru|tr|ja|ko|us|uk|gb|eu|au|ca|cn|tw|hk|sg|jp|kr"
_LANGUAGE = re.compile(rf"(?i:(?:{_LANGUAGES})(?:[-_](?:[a-z]{{2}}|han[st]))?|[a-z]{{2}}[-_](?:{_LANGUAGES}|it))")
_HOME = re.compile(rf"(?:/{_LANGUAGE.pattern}){{0,2}}(?:/(?:home|index|default)(?:\.[a-z]{{3,5}})?)?/?")

_NAME = r"(?:[a-z0-9_-]{1,63}+\.)*+[a-z0-9_-]{1,63}+"
_HOST_NAME = re.compile(_NAME)
PLAIN_URL = re.compile(
    rf"(https?://(?=[^/]{{1,253}}/)({_NAME})(?:/(?!\.)[A-Za-z0-9._~!$&'*+,=:@\[\]-]*+)++)(?:#(?![/!])|\Z)"
)
_PARTS = re.compile(r"(?P<scheme>[A-Za-z][A-Za-z0-9+.-]*):(?://(?P<authority>[^/?]*))?(?P<path>[^?]*)\??(?P<query>.*)")
_AUTHORITY = re.compile(r"(?P<host>\[[^\]]*\]|[^:]*)(?::(?P<port>.*))?")
_TO_RESPELL = re.compile(r"%[0-9A-Fa-f]{2}|%|[^A-Za-z0-9._~!$&'()*+,;=:@/?\[\]%-]+")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


class Address(NamedTuple):
    """A page's identity."""

    url: str
    """Normalised and pure ASCII: what we fetch and export."""
    host: str
    """Lower case, in punycode, without a port or IPv6 brackets."""
    domain: str
    """The registrable domain, which shares one throttle."""


class UnusableUrl(ValueError):
    """The text is not a URL that Fetch would take. The message says why."""


def parse_url(text: str) -> Address:
    """Normalise a URL, or raise `UnusableUrl`."""
    url, host = _url_and_host(text)
    return Address(url, host, _domain_of(host))


def normalised_url(text: str) -> str:
    """`parse_url(text).url`, without loading the public suffix list."""
    return _url_and_host(text)[0]


def _url_and_host(text: str) -> tuple[str, str]:
    if plain := PLAIN_URL.match(text):
        url, host = plain.groups()
    else:
        url, host = _normalise(text)
    if len(url) > MAX_URL_LENGTH:
        raise UnusableUrl(f"the URL is over {MAX_URL_LENGTH:,} characters ({len(url):,} once encoded)")
    return url, host


@lru_cache(maxsize=4096)
def registrable_domain(host: str) -> str:
    """The domain that someone registered. An IP address, or a host that is itself a public suffix, is its own."""
    try:
        return _domain_of(_normalise_host(host))
    except UnusableUrl:
        return host.lower()


def twins(url: str) -> tuple[str, ...]:
    """The other http, https and www spellings of a normalised URL."""
    authority, _, rest = url.partition("://")[2].partition("/")
    bare = authority.removeprefix("www.")
    numeric = bare.startswith("[") or _is_address(bare.partition(":")[0])
    authorities = [authority] if numeric else [bare, f"www.{bare}"]
    # A port that is spelt out under one scheme may be the default of the other.
    spellings = (
        f"{scheme}://{name.removesuffix(f':{port}')}/{rest}"
        for scheme, port in _DEFAULT_PORTS.items()
        for name in authorities
    )
    return tuple(spelling for spelling in spellings if spelling != url)


def spellings(url: str) -> tuple[str, ...]:
    """A normalised URL, then those that most sites take for it: its twins, and with a last slash or `index.html`."""
    path = url.partition("#")[0].partition("?")[0]
    bare, rest = path.removesuffix("/index.html").removesuffix("/"), url[len(path) :]
    ends = ("/", "/index.html", "") if bare.count("/") > 2 else ("/", "/index.html")
    forms = dict.fromkeys([url, *(bare + end + rest for end in ends)])
    return (*forms, *(twin for form in forms for twin in twins(form)))


def comparable_url(written: str) -> str:
    """Equal for two addresses in running text that a reader would take for the same. It is looser than identity."""
    place, _, query = written.rpartition("://")[2].removeprefix("www.").partition("#")[0].partition("?")
    kept = (pair for pair in query.split("&") if pair and not (_TRACKING.match(pair) or _INCIDENTAL.match(pair)))
    return "&".join([place.rstrip("/"), *kept])


def origin_of(url: str) -> str:
    """The scheme, host and port of a normalised URL."""
    return "/".join(url.split("/", 3)[:3])


def host_of(url: str) -> str:
    """Of a normalised URL."""
    authority = url.split("/", 3)[2]
    return authority[1:].partition("]")[0] if authority[0] == "[" else authority.partition(":")[0]


def is_same_site(url: str, other: str) -> bool:
    """Whether two normalised URLs have the same host and port, with or without `www.`."""
    return url.split("/", 3)[2].removeprefix("www.") == other.split("/", 3)[2].removeprefix("www.")


def is_language(folder: str) -> bool:
    """Whether it is such as `en`, `cn` or `pt-BR`."""
    return _LANGUAGE.fullmatch(folder) is not None


def is_home(url: str) -> bool:
    """Whether a normalised URL is a site's first page, in any of its languages."""
    return _HOME.fullmatch(url, len(origin_of(url))) is not None


def is_pdf(url: str) -> bool:
    """By its address alone."""
    return ".pdf" in url.lower() and urlsplit(url).path.lower().endswith(".pdf")


def route_of(link: str) -> str:
    """The normalised fragment with its `#`, if it is a single-page application's route. Otherwise it is empty."""
    route = _ROUTE.match(link.partition("#")[2].strip())
    if route is None or _UNPRINTABLE.search(route[0]):
        return ""
    place, _, query = route[0].partition("?")
    return f"#{_TO_RESPELL.sub(_respell, place)}{_query(query)}"


def as_sent(url: str) -> str:
    """What the server will take the URL for. With its dots, `/open/../private` would pass for a page under `/open/`."""
    url = url.partition("#")[0]
    if "/." not in url and "/%2" not in url:
        return url
    address, mark, query = url.partition("?")
    scheme, _, authority, *segments = address.split("/")
    spelt = (plain if (plain := _ESCAPED_DOT.sub(".", segment)) in (".", "..") else segment for segment in segments)
    return f"{scheme}//{authority}{_path_without_dots('/' + '/'.join(spelt))}{mark}{query}"


def load_suffix_list() -> None:
    """Read the public suffix list now, so that the first URL does not stall a paced loop."""
    _suffix_list()


@cache
def _suffix_list() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=False)  # encoding its names would take most of the time


@lru_cache(maxsize=32_768)
def _domain_of(host: str) -> str:
    # The list would take 192.0.2.1 for the domain "2.1", and has no answer for a suffix such as gov.cn.
    if _is_address(host):
        return host
    labels = host.split(".")
    domain = _suffix_list().privatesuffix(".".join(map(_from_punycode, labels))) or host
    return ".".join(labels[-1 - domain.count(".") :])


def _from_punycode(label: str) -> str:
    return label[4:].encode().decode("punycode", "ignore") or label if label.startswith("xn--") else label


def _is_address(host: str) -> bool:
    return ":" in host or host.rpartition(".")[2].isdigit()


def _normalise(text: str) -> tuple[str, str]:
    text, route = text.partition("#")[0].strip(), route_of(text)
    if _UNPRINTABLE.search(text):
        raise UnusableUrl("the URL holds a line break or another unprintable character")
    parts = _PARTS.fullmatch(text)
    if parts is None or (scheme := parts["scheme"].lower()) not in _DEFAULT_PORTS:
        raise UnusableUrl("the URL's scheme must be http:// or https://")
    host, authority = _normalise_authority(parts["authority"] or "", _DEFAULT_PORTS[scheme])
    path = _path_without_dots(_SESSION_IN_PATH.sub("", _TO_RESPELL.sub(_respell, parts["path"])))
    return f"{scheme}://{authority}{path}{_query(parts['query'])}{route}", host


def _path_without_dots(path: str) -> str:
    """RFC 3986, section 5.2.4."""
    if "/." not in path:
        return path or "/"
    kept: list[str] = []
    for segment in (segments := path.split("/")[1:]):
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if segments[-1] in (".", "..") else kept)


def _query(query: str) -> str:
    pairs = _TO_RESPELL.sub(_respell, query).split("&")
    # ColdFusion's session is two parameters, and the first could be anything on its own.
    is_coldfusion = any(pair.lower().startswith("cftoken=") for pair in pairs)
    kept = "&".join(
        pair
        for pair in pairs
        if not (_TRACKING.match(pair) or _SESSION.match(pair) or (is_coldfusion and pair.lower().startswith("cfid=")))
    )
    return f"?{kept}" if kept else ""


def _normalise_authority(authority: str, default_port: int) -> tuple[str, str]:
    if "@" in authority:
        raise UnusableUrl("the URL holds a user or password")
    parts = _AUTHORITY.fullmatch(authority)
    if parts is None or not parts["host"]:
        raise UnusableUrl("the URL has no host")
    host = _normalise_host(parts["host"])
    port = parts["port"] or str(default_port)
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) <= 65_535):
        raise UnusableUrl("the URL's port must be a number from 1 to 65535")
    name = f"[{host}]" if ":" in host else host
    return host, name if int(port) == default_port else f"{name}:{int(port)}"


def _normalise_host(host: str) -> str:
    try:
        if ":" in host and "%" not in host:
            return IPv6Address(host.removeprefix("[").removesuffix("]")).compressed
        name = unquote(host, errors="strict")
        # A longer name cannot be valid, and its accents could take very long to put in order.
        if not name.isascii() and len(name) < 1000:
            from yarl import URL

            name = URL.build(scheme="http", host=name).raw_host or ""
    except ValueError as error:
        raise UnusableUrl("the URL's host is not a valid name or address") from error
    name = name.lower().removesuffix(".")
    if len(name) > 253 or not _HOST_NAME.fullmatch(name):
        raise UnusableUrl("the URL's host is not a valid name or address")
    return name


def _respell(match: re.Match[str]) -> str:
    found = match[0]
    if len(found) == 3 and found[0] == "%":
        character = chr(int(found[1:], 16))
        return character if character in _UNRESERVED else found.upper()
    return quote(found, safe="")
