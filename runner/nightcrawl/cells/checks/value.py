"""The model's value: whether it has the question's type, and which quote states it."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from nightcrawl.cells.checks.quotes import as_read
from nightcrawl.job import ValueKind, ValueType
from nightcrawl.text.folding import fold
from nightcrawl.text.prices import SIGNS
from nightcrawl.text.terms import index_terms, query_terms
from nightcrawl.text.values import dates_in, numbers_in, written_values

_TRUTHS = dict.fromkeys(("true", "yes", "是"), "true") | dict.fromkeys(("false", "no", "否"), "false")
_MOST_DIGITS = 30


class Support(NamedTuple):
    place: int  # of the best quote
    is_inferred: bool


def canonical(given: object, wanted: ValueType) -> str | None:
    """The value as it is stored (`30`, `1500.5`, `true`, `2026-03-03`), or None if it does not have the type."""
    if not isinstance(given, str | int | float):
        return None
    text = str(given).lower() if isinstance(given, bool) else str(given).strip()
    match wanted.kind:
        case ValueKind.NUMBER:
            return _number(text)
        case ValueKind.BOOLEAN:
            return _TRUTHS.get(text.lower().rstrip(".。"))
        case ValueKind.DATE:
            return _date(text)
        case ValueKind.CHOICE:
            return _choice(text, wanted.choices)
    return text or None


def support(value: str, wanted: ValueType, question: str, quotes: Sequence[str]) -> Support:
    """The best quote states the value, and has most of the question's words."""
    terms = set(query_terms(question))
    ranks = [
        (_states(quote, value, wanted.kind), len(terms.intersection(index_terms(quote))))
        for quote in map(as_read, quotes)
    ]
    best = max(ranks)
    return Support(ranks.index(best), wanted.kind in (ValueKind.NUMBER, ValueKind.DATE) and not best[0])


def _states(quote: str, value: str, kind: ValueKind) -> bool:
    if kind is ValueKind.NUMBER:
        return Decimal(value) in numbers_in(quote)
    if kind is ValueKind.DATE:
        return date.fromisoformat(value) in dates_in(quote)
    return kind is not ValueKind.BOOLEAN and fold(value) in fold(quote)


def _number(text: str) -> str | None:
    match _all_of(text.strip(f"{SIGNS}%+ ")):
        case [Decimal() as number] if abs(number.adjusted()) < _MOST_DIGITS and any(map(str.isdigit, text)):
            return f"{number.normalize() + 0:f}"
    return None


def _date(text: str) -> str | None:
    days = [value for value in _all_of(text) if isinstance(value, date)]
    return days[0].isoformat() if len(days) == 1 else None


def _all_of(text: str) -> tuple[Decimal | date, ...]:
    """What the text states, if it holds nothing else."""
    return next((each.values for each in written_values(text) if (each.start, each.end) == (0, len(text))), ())


def _choice(text: str, choices: Sequence[str]) -> str | None:
    """A model may send true for the choice "Yes", and 2.0 for "2"."""
    for key in (_spelling, lambda words: _TRUTHS.get(words.lower()), _number):
        if key(text) and (same := [choice for choice in choices if key(choice) == key(text)]):
            return same[0]
    return None


def _spelling(text: str) -> str:
    return " ".join(fold(text).replace("’", "'").split())
