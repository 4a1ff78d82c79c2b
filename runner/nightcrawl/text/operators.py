"""The operators that are typed in a search query: site:, lang:, after:, before:, a leading minus, quotes and OR."""

import re
from collections.abc import Callable
from typing import NamedTuple

NAMES = "site|lang|after|before"

# A phrase is matched only so that nothing inside it is taken for an operator.
_TOKEN = re.compile(
    rf"""
    "[^"]*"
    | (?<![^\s(]) (?:OR\s+)? (?P<name>-?(?:{NAMES})) : (?P<value>\S*)
    | (?<![^\s(]) - (?P<excluded>["“][^"”]*["”]? | \S+)
    """,
    re.VERBOSE,
)
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')


class Operator(NamedTuple):
    name: str
    """Such as `site` or `-site`. It is `-` for a word or phrase that is excluded."""
    value: str
    text: str
    """As it was typed, with an OR that comes before it."""


def operators(query: str) -> list[Operator]:
    return list(filter(None, map(_operator, _TOKEN.finditer(query))))


def without(query: str, is_dropped: Callable[[Operator], object]) -> str:
    """The query with some of its operators taken out, and with single spaces."""
    kept = _TOKEN.sub(lambda token: " " if (each := _operator(token)) and is_dropped(each) else token[0], query)
    return " ".join(kept.split())


def without_operators(query: str) -> str:
    """The query's own words, as typed."""
    return " ".join(word for word in without(query, lambda _: True).split() if word != "OR")


def quoted_and_excluded(query: str) -> tuple[list[str], list[str]]:
    """What a query has in quotation marks, and what it has after a minus. Alternatives joined by OR are not needed."""
    excluded = [each.value for each in operators(query) if each.name == "-"]
    return [] if " OR " in query else _QUOTED.findall(without_operators(query)), excluded


def _operator(token: re.Match[str]) -> Operator | None:
    if token["excluded"]:
        return Operator("-", token["excluded"], token[0])
    return Operator(token["name"], token["value"], token[0]) if token["name"] else None
