"""Invented search results. Each URL spells out its page's topic and fate, for `pages` to read back."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import quote

from nightcrawl.sandbox.pages import is_chinese, read, topic_of
from nightcrawl.sandbox.scenes import Call, Reply, found
from nightcrawl.sandbox.seeded_random import SeededRandom
from nightcrawl.text.operators import without_operators
from nightcrawl.text.urls import UnusableUrl, parse_url

_PLACES = """
alder amber aspen birch bramble cedar clover coral dune elm fern flint harbor hazel heron iris juniper kestrel larch
linden maple meadow moss otter pebble pine quartz reed rowan sage thistle willow
"""
_OUTLETS = """
almanac archive atlas bulletin courier digest docs forum gazette guide herald institute journal labs ledger library
notes observer post press review times weekly wiki
"""
_DOMAINS = [
    f"{quarter}{place}-{outlet}.example"
    for quarter in ("", "north", "south", "east", "west", "old")
    for place in _PLACES.split()
    for outlet in _OUTLETS.split()
]

_READABLE = ("docs", "blog", "guides", "articles", "notes")
# In a hundred results, a quarter fail and a tenth say nothing on the query.
_SHARES = {"missing": 8, "login": 6, "refused": 3, "paywall": 2, "captcha": 2, "empty": 2, "gone": 1, "broken": 1}
_SECTIONS = (
    *(section for section, share in _SHARES.items() for _ in range(share)),
    *["offtopic"] * 10,
    *_READABLE * 13,
)
_NEWEST = date(2026, 9, 30).toordinal()
_YEAR = 365

_OPERATOR = re.compile(r"(?<!\S)(-?site|lang|after|before):(\S+)")
_LANGUAGES = re.compile(r"[a-z]{2}(,[a-z]{2})*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Search:
    topic: str
    slug: str
    sites: list[str]
    excluded: tuple[str, ...]
    days: range
    """The ordinals of the dates that results may bear."""
    dated_only: bool
    reliable: bool
    is_void: bool


def search(call: Call) -> Reply:
    """Answer a Search from the invented web."""
    asked = _understand(call.target)
    chance = SeededRandom(asked.topic)
    delay = 0.01 + chance.below(40) / 1000
    if asked.is_void or (chance.percent(4) and not asked.reliable):
        return found(delay=delay)
    results: list[dict[str, Any]] = []
    score = 1.4 + chance.below(1400) / 1000
    for _ in range(call.body.get("count", 10)):
        score *= 0.85 + chance.below(140) / 1000
        if results and not asked.reliable and chance.percent(4):
            # Another chunk of the same page fills a slot of its own.
            results.append(results[-1] | {"url": f"{results[-1]['url']}#{2 + chance.below(40)}", "rerank_score": score})
            continue
        site = chance.pick(asked.sites or _DOMAINS)
        if not f".{site}".endswith(asked.excluded):
            results.append(_invent(asked, site, score, chance))
    if call.body.get("need_content"):
        for each in results:
            each["content"] = _content(each["url"])
    return found(*results, delay=delay)


def _understand(query: str) -> _Search:
    operators: dict[str, list[str]] = {"site": [], "-site": [], "lang": [], "after": [], "before": []}
    for name, value in _OPERATOR.findall(query):
        operators[name].append(value)
    topic = topic_of(without_operators(query))
    words = topic.lower().split()
    sites = []
    for site in operators["site"]:
        with suppress(UnusableUrl):
            sites.append(parse_url(f"https://{site}").url.removeprefix("https://").partition("?")[0].rstrip("/"))
    after, before = _day(operators["after"], "12-31"), _day(operators["before"], "01-01")
    # A recent `after` gets the very next day, so that no date lies in the future and none depends on the clock.
    last = min(max(_NEWEST, after + 1), (before or date.max.toordinal()) - 1)
    days = range(max(after + 1, last - 2 * _YEAR, 2), last + 1)
    is_void = (
        "unfindable" in topic.lower()
        or "(" in query
        or ")" in query
        or not all(map(_LANGUAGES.fullmatch, operators["lang"]))
        or bool(operators["site"] and not sites)
        or not days
    )
    excluded = tuple(f".{site.lower()}" for site in operators["-site"])
    slug = quote(topic.replace(" ", "-"))
    return _Search(topic, slug, sites, excluded, days, bool(after or before), "reliable" in words, is_void)


def _day(values: list[str], day_of_bare_year: str) -> int:
    """The ordinal of the first valid date, or 0: the service ignores one that is invalid."""
    for value in values:
        with suppress(ValueError):
            return date.fromisoformat(f"{value}-{day_of_bare_year}" if len(value) == 4 else value).toordinal()
    return 0


def _invent(asked: _Search, site: str, score: float, chance: SeededRandom) -> dict[str, Any]:
    host = site.partition("/")[0]
    section = chance.pick(_READABLE if asked.reliable else _SECTIONS)
    url = f"{'http' if chance.percent(5) else 'https'}://{site}/{section}/{chance.below(100_000)}-{asked.slug}"
    if chance.percent(10):
        url += "?utm_source=sandbox"
    if chance.percent(22):
        url += f"#{1 + chance.below(9)}"
    if is_chinese(asked.topic):
        snippet = f"关于{asked.topic}的虚构线索。"
        summary = f"{snippet}这段摘要由 Nightcrawl 沙盒编写，并非网页原文。"
    else:
        snippet = f"An invented lead on {asked.topic}."
        summary = f"{snippet} The Nightcrawl sandbox wrote this summary, which is not the page's own text."
    # Midnight in Beijing is 16:00 UTC on the day before.
    published = f"{date.fromordinal(chance.pick(asked.days) - 1)}T16:00:00+00:00"
    named = chance.percent(85)
    return {
        "title": f"{asked.topic} | {host}",
        "url": url,
        "snippet": snippet,
        "summary": summary,
        "content": "",
        "rerank_score": score,
        "authority": chance.below(6) - 1,
        "site_name": host if named else None,
        "site_icon": f"https://icons.example/{host}" if named else None,
        "date": published if chance.percent(80) or asked.dated_only else None,
    }


def _content(url: str) -> str:
    address = parse_url(url)
    written = read(address)
    return "" if isinstance(written, int) or SeededRandom(f"content {address.url}").percent(20) else written.text
