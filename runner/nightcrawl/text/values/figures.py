"""Numbers in figures: "1,600", "$1.5k", "2.5 million", "1 600,50", "-5", "1½"."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from nightcrawl.text.prices import CODES, SIGNS
from nightcrawl.text.scripts import HAN
from nightcrawl.text.values.english import SCALES, scale_of
from nightcrawl.text.values.written import Written

_FRACTIONS = "¼½¾⅓⅔⅛"
_NUMBER = re.compile(
    rf"""(?P<figures>
        [0-9]{{1,3}}(?:\ [0-9]{{3}}(?![0-9])){{1,8}}(?:[.,][0-9]+)*
      | (?:(?<![\w.)\]])\.)?[0-9]+(?:[.,:'’_][0-9]+)*
      | (?=[{_FRACTIONS}]))
    (?P<part>\ ?[{_FRACTIONS}]|[ -][1-7]/[2-8](?![0-9/])|\ and\ a\ half\b)?
    (?P<power>[eE][-+]?[0-9]+\b|(?:\ ?[x×]\ ?10)?(?:\^-?[0-9]+|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))?
    (?:(?P<words>(?:[ -]?(?i:{"|".join(SCALES)})\b){{1,3}})
      | (?P<short>\ ?(?i:mm|mn|mil|bn|tn|[kmbt]))(?![A-Za-z0-9]))?""",
    re.VERBOSE,
)
# Each with the marks that group its thousands, and the mark before its decimals.
_FORMS = (
    (re.compile(r"[0-9]*(?:\.[0-9]+)?"), "", "."),
    (re.compile(r"[1-9][0-9]{0,2}([,'’_ ])[0-9]{3}(?:\1[0-9]{3})*(?:\.[0-9]+)?"), ",'’_ ", "."),
    (re.compile(r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}(?:\.[0-9]+)?"), ",", "."),
    (re.compile(r"[1-9][0-9]{0,2}(?:[. ][0-9]{3})+,[0-9]+|[0-9]+,[0-9]{1,2}|0,[0-9]+"), ". ", ","),
)
_SHORT = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9, "t": 10**12}
_SURELY_A_SCALE = ("k", "K", "M", "B", "mn", "mil", "bn", "tn")
_AFTER_MONEY = re.compile(rf"(?:[{SIGNS}]|{'|'.join(CODES)}) ?\Z")
_AFTER_MINUS = re.compile(rf"(?:(?:\A|(?<![0-9%] )(?<=[\s(\[=:|≥≤<>~{HAN}]))-[{SIGNS}]?|[{SIGNS}]-|minus )\Z")
_BETWEEN_ENDS = re.compile(rf" ?(?:[-–—~]|to|or|and) ?[{SIGNS}]?")
_BETWEEN_THINGS = re.compile(" (?:[-–—]|or|and) ")
_THING_COUNTED = re.compile(r" (?!(?:per|an?|each|in|for|of)\b)[A-Za-z]")
_MOST_FIGURES = 40
_LARGEST_DENOMINATOR = 10


def read(text: str) -> Iterator[Written]:
    matches = [match for match in _NUMBER.finditer(text) if match[0]]
    pairs = iter(zip(matches, [*matches[1:], None], strict=False))
    for match, following in pairs:
        start, end = match.span()
        number, scale = _number(match), _scale(match)
        if number is None or _is_in_a_name(text, start):
            yield Written(start, end)
            continue
        if following and (other := _number(following)) is not None:
            between = text[end : following.start()]
            if between == "/" and _is_fraction(match, following):
                next(pairs)
                yield Written(start, following.end(), (number / other,))
                continue
            # In "2 to 3 million" the scale belongs to both.
            if scale == 1 and number < other and _scale(following) > 1 and _BETWEEN_ENDS.fullmatch(between):
                if _may_be_what_it_buys(match, following):
                    yield Written(start, end)
                    continue
                next(pairs)
                yield Written(start, following.end(), (number * _scale(following), other * _scale(following)))
                continue
        if minus := _AFTER_MINUS.search(text, max(0, start - 8), start):
            start, number = minus.start(), -number
        yield Written(start, end, (number * scale,))


def plain(figures: str) -> Decimal | None:
    """None for what is no one number, such as 1.2.3 or 10:30."""
    if len(figures) <= _MOST_FIGURES:
        for form, grouping, point in _FORMS:
            if form.fullmatch(figures):
                return Decimal(figures.translate(dict.fromkeys(map(ord, grouping))).replace(point, ".") or 0)
    return None


def _is_money(match: re.Match[str]) -> bool:
    return bool(_AFTER_MONEY.search(match.string, max(0, match.start() - 4), match.start()))


def _may_be_what_it_buys(price: re.Match[str], following: re.Match[str]) -> bool:
    """As in "$9 - 50k requests", which has the form of "$9 - 50k salary"."""
    is_apart = _BETWEEN_THINGS.fullmatch(price.string, price.end(), following.start())
    return _is_money(price) and bool(is_apart and _THING_COUNTED.match(price.string, following.end()))


def _is_footnote(match: re.Match[str]) -> bool:
    """One raised figure after a price. Two may be its cents, and $10^6 is a million."""
    return _is_money(match) and len(match["power"].removeprefix("^")) == 1 and match["figures"] != "10"


def _number(match: re.Match[str]) -> Decimal | None:
    number, part, power = plain(match["figures"]), (match["part"] or "").strip(" -"), match["power"]
    if number is None:
        return None
    if power and not _is_footnote(match):
        return number.scaleb(int(power[1:])) if power[0] in "eE" and len(power) <= 4 else None
    if "/" in part:
        return number + Decimal(part[0]) / Decimal(part[2])
    if part:
        return number + Decimal(str(unicodedata.numeric(part) if len(part) == 1 else 0.5))
    return number


def _scale(match: re.Match[str]) -> int:
    """A small "m" is as often minutes or metres, and "T" terabytes, so these count only in an amount of money."""
    if (short := (match["short"] or "").strip()) and (_is_money(match) or short in _SURELY_A_SCALE):
        return _SHORT.get(short.lower(), 10**12)
    return scale_of(match["words"])


def _is_in_a_name(text: str, start: int) -> bool:
    """As in S3, v2.1 or 0x1F."""
    before = text[max(0, start - 3) : start]
    return before[-1:].isascii() and before[-1:].isalpha() and before not in CODES


def _is_fraction(above: re.Match[str], below: re.Match[str]) -> bool:
    """Not 24/7, 30/60/90 or 4.5/5."""
    text = above.string
    if not (above[0].isdecimal() and below[0].isdecimal()) or "/" in (
        text[max(0, above.start() - 1) : above.start()],
        text[below.end() : below.end() + 1],
    ):
        return False
    return int(above[0]) < int(below[0]) <= _LARGEST_DENOMINATOR
