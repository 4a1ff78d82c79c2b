"""Dates: "2026-03-03", "3 March 2026", "March 3rd, 2026", "03.03.2026", 2026年3月3日, and ranges of days."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal

from nightcrawl.text.months import MONTH, MONTHS
from nightcrawl.text.values import chinese
from nightcrawl.text.values.english import ORDINALS
from nightcrawl.text.values.written import Written

_DAYS = ORDINALS | {f"twenty{gap}{word}": 20 + n for word, n in ORDINALS.items() if n < 10 for gap in "- "}
_DAYS |= {"thirty-first": 31, "thirty first": 31}
_NUMERAL = "[零〇○一二三四五六七八九十廿卅]"

_PARTS = {
    "YEAR": r"[12][0-9]{3}(?![0-9])",
    "MONTH": rf"{MONTH}(?![a-z])\.?",
    "DAY": rf"(?:[0-3]?[0-9](?:\^?(?:st|nd|rd|th))?(?![0-9])|(?:{'|'.join(_DAYS)})\b)",
    "NN": r"[0-9]{1,2}(?![0-9])",
    "HAN": rf" ?(?:[0-9]{{1,2}}|{_NUMERAL}{{1,3}}) ?",
    "UNTIL": r"(?: ?[-–—~～至到] ?| (?:to|and|through|until) )",
}
_FORMS = (
    r"(?P<y>YEAR)(?P<mark>[-/.])(?P<m>NN)(?P=mark)(?P<d>NN)(?![.,][0-9])(?:T[0-9:.]{5,16}(?:Z|[-+][0-9:]{2,5})?)?",
    r"(?P<d>NN)\. ?(?P<m>NN)\. ?(?P<y>YEAR)",
    r"(?P<either>[0-3]?[0-9])(?P<mark>[-/])(?P<other>[0-3]?[0-9])(?P=mark)(?:(?P<y>YEAR)|[0-9]{2}(?![0-9/-]))",
    r"(?P<d>DAY)(?: (?P<m>MONTH))?UNTIL(?P<d2>DAY) (?:of )?(?P<m2>MONTH),? (?P<y>YEAR)",
    r"(?P<d>DAY)\.?(?: day)?(?: of)?[-\s/]?(?P<m>MONTH)(?:,?[-\s/]?(?P<y>YEAR))",
    r"(?P<m>MONTH)[- ]?(?:the )?(?P<d>DAY)(?:UNTIL(?:(?P<m2>MONTH) )?(?P<d2>DAY))?(?:,\s?|[-\s])(?P<y>YEAR)",
    r"(?P<y>YEAR)[- ](?P<m>MONTH)[- ](?P<d>DAY)",
    rf"(?P<y>YEAR|{_NUMERAL}{{4}}) ?年(?P<m>HAN)月"
    r"(?:(?P<d>HAN)(?:[日号號]?UNTIL(?:(?P<m2>HAN)月)?(?P<d2>HAN))?[日号號])?",
    # No whole date, but its day or month is no number either.
    r"HAN月HAN[日号號]|DAY (?:of )?(?!may)MONTH|(?!may)MONTH DAY",
)
_PART = re.compile("|".join(_PARTS))
_PATTERNS = [
    re.compile(rf"(?ai)(?<![0-9a-z])(?<![0-9][.,/])(?:{_PART.sub(lambda name: _PARTS[name[0]], form)})")
    for form in _FORMS
]


def read(text: str) -> Iterator[Written]:
    """A date states its year as a number too."""
    found = (match for pattern in _PATTERNS for match in pattern.finditer(text))
    end = 0
    for match in sorted(found, key=lambda match: (match.start(), -match.end())):
        if match.start() >= end:
            end = match.end()
            yield Written(match.start(), end, tuple(_values(match.groupdict())))


def _values(parts: dict[str, str | None]) -> Iterator[date | Decimal]:
    year, month, day, last_month, last_day, either, other = (
        _number(parts.get(name)) for name in ("y", "m", "d", "m2", "d2", "either", "other")
    )
    if not year:
        return
    yield Decimal(year)
    # 03/04/2026 is one day in London and another in New York.
    if either == other or max(either, other) > 12:
        month, day = month or min(either, other), day or max(either, other)
    if last_month and month > last_month:
        month = day = 0  # the range runs over a new year
    for days in ((month or last_month, day), (last_month or month, last_day)):
        with suppress(ValueError):
            yield date(year, *days)


def _number(part: str | None) -> int:
    word = (part or "0").lower().strip(" .")
    if word[0].isdigit():
        return int(word.rstrip("^stndrh"))
    return MONTHS.get(word) or _DAYS.get(word) or int(chinese.number(word) or 0)
