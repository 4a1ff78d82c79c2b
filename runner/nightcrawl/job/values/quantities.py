"""Numbers, switches, durations and money as people type them. A ValueError's message is fit to show."""

import re
from collections.abc import Callable
from decimal import Decimal

from pydantic_core import SchemaValidator, ValidationError, core_schema

from nightcrawl.job.faults import shown
from nightcrawl.text.folding import normalize

_DECIMAL = r"(?:[0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
_NUMBER = re.compile(rf"[+-]?{_DECIMAL}(?:e[+-]?[0-9]{{1,2}})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[, ][0-9]{3})+")
_SPAN = re.compile(rf"({_DECIMAL}) *([^\W\d]++)[ ,]*+")
_UNITS = {
    unit: seconds
    for seconds, units in [
        (Decimal("0.001"), "ms 毫秒"),
        (Decimal(1), "s sec secs second seconds 秒"),
        (Decimal(60), "m min mins minute minutes 分 分钟"),
        (Decimal(3600), "h hr hrs hour hours 小时"),
        (Decimal(86400), "d day days 天"),
    ]
    for unit in units.split()
}
_LONGEST_DAYS = 36_500
_COST = re.compile(r"(?P<before>[A-Z]{3}|US\$|[$¥€£])? *(?P<amount>[-+.,_0-9E]+?) *(?P<after>[A-Z]{3}|[$¥€£元])?")
_CURRENCIES = {"$": "USD", "US$": "USD", "¥": "CNY", "元": "CNY", "RMB": "CNY", "€": "EUR", "£": "GBP"}
_SWITCH = SchemaValidator(core_schema.bool_schema())
_HIGHEST_COST = 10**9


def half_width(text: str) -> str:
    """With the digits and punctuation of a Chinese keyboard as their ASCII twins."""
    return normalize("NFKC", text).strip()


def _decimal(text: str) -> Decimal | None:
    text = half_width(text).lower().replace("_", "")
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text):
            raise ValueError(f"{shown(text)} can be read two ways. Write it without the dot.")
        value = _decimal(re.sub("[, ]", "", text) if _GROUPED.fullmatch(text) else text)
        if value is None or not low <= value <= high or value != int(value):
            cause = "is not a whole number" if value is None or low <= value <= high else "is out of range"
            raise ValueError(f"{shown(text)} {cause}. Write a whole number from {low:,} to {high:,}.")
        return int(value)

    return parse


def number(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        value = _decimal(text)
        if value is None or not low <= float(value) <= high:
            cause = "is not a number" if value is None else "is out of range"
            raise ValueError(f"{shown(text)} {cause}. Write a number from {low:,} to {high:,}, such as 0.5.")
        return float(value)

    return parse


def parse_share(text: str) -> float:
    """A share from 0 to 1, or a percentage."""
    typed = half_width(text)
    value = _decimal(typed.removesuffix("%"))
    if value is not None and typed.endswith("%"):
        value /= 100
    if value is None or not 0 <= value <= 1:
        raise ValueError(f"{shown(text)} is not a share from 0 to 1. Write it as 0.8 or 80%.")
    return float(value)


def parse_switch(text: str) -> bool:
    try:
        return bool(_SWITCH.validate_python(text))
    except ValidationError:
        raise ValueError(f"{shown(text)} is neither true nor false. Write one of the two.") from None


def looks_like_duration(text: str) -> bool:
    typed = half_width(text).lower()
    spans = _SPAN.findall(typed)
    return bool(spans) and not _SPAN.sub("", typed) and all(unit in _UNITS for _, unit in spans)


def parse_duration(text: str) -> float:
    """Seconds, from text such as `500ms`, `90m` or `1h30m`."""
    bare = _decimal(text)
    if bare == 0:
        return 0.0
    if bare is not None and bare > 0:
        raise ValueError(f"{shown(text)} has no unit. Add ms, s, m, h or d, as in {bare}s or {bare}m.")
    if not looks_like_duration(text):
        raise ValueError(f"{shown(text)} is not a duration. Write a number with ms, s, m, h or d, as in 90m or 1h30m.")
    seconds = sum(Decimal(amount) * _UNITS[unit] for amount, unit in _SPAN.findall(half_width(text).lower()))
    if seconds > _LONGEST_DAYS * 86400:
        raise ValueError(f"{shown(text)} is too long a time. Write at most {_LONGEST_DAYS}d.")
    return float(seconds)


def parse_cost(text: str) -> tuple[Decimal, str | None]:
    """The amount, and the currency if one was typed: `5.00`, `50 CNY`, `$5`."""
    typed = _COST.fullmatch(half_width(text).upper())
    if typed and "," in typed["amount"]:
        # 1,000 is one in Berlin and a thousand in Boston, which is too much to guess about a cap.
        raise ValueError(f"{shown(text)} has a comma, which can be read two ways. Write it as 1000 or 2.50.")
    amount = _decimal(typed["amount"]) if typed else None
    signs = [sign for sign in typed.group("before", "after") if sign] if typed else []
    currencies = {_CURRENCIES.get(sign, sign) for sign in signs}
    if amount is None or len(currencies) > 1:
        raise ValueError(f"{shown(text)} is not an amount of money. Write it as 5.00 or 50 CNY.")
    if not 0 <= amount <= _HIGHEST_COST:
        raise ValueError(f"{shown(text)} is out of range. Write an amount from 0 to {_HIGHEST_COST}.")
    return Decimal(f"{abs(amount):f}"), currencies.pop() if currencies else None
