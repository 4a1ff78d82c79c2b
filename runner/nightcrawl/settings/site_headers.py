"""The headers with which the user logs in to sites of their own. No message repeats a value."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import BeforeValidator

from nightcrawl.settings.network import web_address

_FORM = 'must be JSON such as {"wiki.corp.example": {"Authorization": "Bearer ..."}}. In a shell, put it in \'...\''
_HOST = re.compile(r"([\w-]+(?:\.[\w-]+)*|\[[0-9A-Fa-f:.]+\])\.?(?::([0-9]+))?")
_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_VALUE = re.compile(r"[ -~]+")
_OURS = re.compile(
    r"user-agent|host|connection|upgrade|range|accept-encoding|content-length|transfer-encoding"
    r"|if-none-match|if-modified-since|proxy-authorization"
)
_NEVER_SECRET = ("Accept", "Accept-Language", "Content-Type")


def _sites(text: str) -> dict[str, dict[str, str]]:
    try:
        sites = json.loads(text)
    except (ValueError, RecursionError):
        sites = None
    if not isinstance(sites, dict) or not all(isinstance(headers, dict) for headers in sites.values()):
        raise ValueError(_FORM)
    return {_host(host): dict(map(_header, headers.items())) for host, headers in sites.items()}


def _host(typed: str) -> str:
    parts, address = _HOST.fullmatch(typed), web_address(f"http://{typed}")
    if parts is None or address is None:
        raise ValueError("must name each host in full, with no https://, path or *, such as wiki.corp.example")
    host = (address.raw_host or "").removesuffix(".")
    return f"{host} {address.port}" if parts[2] else host


def _header(typed: tuple[str, object]) -> tuple[str, str]:
    name, value = typed
    if not (_NAME.fullmatch(name) and isinstance(value, str) and _VALUE.fullmatch(value.strip())):
        raise ValueError("must give each header a plain name, and a value in quotes that is one line of ASCII")
    if _OURS.fullmatch(name.lower()):
        raise ValueError(f"cannot set {name.title()}, which Nightcrawl sets itself. Remove it")
    return name.title(), value.strip()


def secrets_in(sites: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    """Each value, and then its parts: a page may repeat a token without its `Bearer`, or one cookie of several."""
    for headers in sites.values():
        for value in (value for name, value in headers.items() if name not in _NEVER_SECRET):
            yield value
            yield from (part for part in re.findall(r'(?:[\w.-]+="?(?=[^=]))?([^\s;,"]+)', value) if len(part) >= 12)


SiteHeaders = Annotated[dict[str, dict[str, str]], BeforeValidator(_sites)]
"""By host, or by host, a space and a port."""
