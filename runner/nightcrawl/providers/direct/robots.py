"""What a robots.txt says to Nightcrawl. Protego matches the paths; whom a group names is decided here."""

import re
from functools import lru_cache

import webencodings
from protego import Protego

from nightcrawl.providers.replies import Robots
from nightcrawl.text.link_targets import resolve_all
from nightcrawl.text.storable import storable
from nightcrawl.text.urls import as_sent

MOST_BYTES = 512 * 1024

_TOKEN = "nightcrawl"
_AGENT_LINE = re.compile(r"^[ \t]*+user[- ]?agent[ \t]*+:?[ \t]*+([\w-]++|\*(?![\w-]))[^\n]*", re.I | re.M)
_SITEMAP_LINE = re.compile(r"(?:^|\r)[ \t]*+site-?map[ \t]*+:[ \t]*+(\S+)", re.I | re.M)


def read(body: bytes) -> Robots:
    if len(body) > MOST_BYTES:
        # Half a rule would be a wider one.
        body = body[: max(body.rfind(b"\n", 0, MOST_BYTES), body.rfind(b"\r", 0, MOST_BYTES), 0)]
    text = storable(webencodings.decode(body, "utf-8")[0])
    return Robots(text, _parsed(text).crawl_delay(_TOKEN) or None)


def allows(text: str, url: str) -> bool:
    return not text or _parsed(text).can_fetch(as_sent(url), _TOKEN)


def sitemaps_named(url: str, text: str) -> tuple[str, ...]:
    """`url` is the file's own."""
    return resolve_all(url, _SITEMAP_LINE.findall(text))


@lru_cache(maxsize=256)
def _parsed(text: str) -> Protego:
    return Protego.parse(_AGENT_LINE.sub(_exact_agent, "\n".join(text.splitlines())))


def _exact_agent(line: re.Match[str]) -> str:
    """Protego would take a group for "night" as ours, and miss one for "Nightcrawl/1.0"."""
    name = line[1].lower()
    return f"User-agent: {name if name in ('*', _TOKEN) else 'another'}"
