"""The model's value: whether it has the question's type, which quote states it, and whether another is the same."""

import json
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from nightcrawl.cells.checks.boundaries import is_whole
from nightcrawl.cells.checks.quotes import as_read
from nightcrawl.job import ValueKind, ValueType
from nightcrawl.text import data
from nightcrawl.text.folding import fold
from nightcrawl.text.prices import SIGNS
from nightcrawl.text.scripts import UNSPACED
from nightcrawl.text.terms import index_terms, query_terms
from nightcrawl.text.values import dates_in, numbers_in, written_values

_TRUTHS = dict.fromkeys(("true", "yes", "是"), "true") | dict.fromkeys(("false", "no", "否"), "false")
_WORDS, _COMPANIES = data.Patterns("quotes"), data.Patterns("companies", "(?i){}")
_MOST_DIGITS = 30
_LETTER = rf"[^\W_{UNSPACED}]"
_STRUCK = re.compile(r"~~[^~]+~~")
_AROUND_A_TEXT = " .,;:!?\"'"


def canonical(given: object, wanted: ValueType) -> str | None:
    """The value as it is stored (`30`, `1500.5`, `true`, `2026-03-03`, `["a"]`), or None if it lacks the type."""
    if wanted.kind is ValueKind.LIST:
        items = _items(given)
        return json.dumps(items, ensure_ascii=False) if items else None
    if wanted.kind is ValueKind.TEXT and isinstance(given, list):
        given = "; ".join(_items(given))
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


def best_quote(value: str, kind: ValueKind, question: str, quotes: Sequence[str]) -> int:
    """The place of the one that states the value, and has most of the question's words."""
    terms = set(query_terms(question))
    ranks = [(is_stated(value, kind, quote), len(terms.intersection(index_terms(as_read(quote))))) for quote in quotes]
    return ranks.index(max(ranks))


def is_stated(value: str, kind: ValueKind, quote: str) -> bool:
    quote = _STRUCK.sub(" ", quote)
    if kind is ValueKind.NUMBER:
        return Decimal(value) in numbers_in(as_read(quote))
    if kind is ValueKind.DATE:
        return date.fromisoformat(value) in dates_in(as_read(quote))
    if kind not in (ValueKind.TEXT, ValueKind.CHOICE):
        return False
    return any(is_whole(found.string, *found.span()) for found in _places(value, quote))


def is_written(words: str, quote: str) -> bool:
    """Whether the quote has these words, in any case, and not as part of longer ones."""
    return bool(_places(words, quote))


def _places(words: str, quote: str) -> list[re.Match[str]]:
    sought, text = (_spelling(as_read(each)) for each in (words, _STRUCK.sub(" ", quote)))
    pattern = " ?".join(map(re.escape, _bare(sought).split()))
    edge = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return list(re.finditer(edge + pattern + edge, text)) if pattern else []


def is_same(first: str, second: str, wanted: ValueType, question: str) -> bool:
    """Whether two readings gave the same value."""
    if wanted.kind is ValueKind.LIST:
        ours, theirs = set(json.loads(first)), set(json.loads(second))
        return all(
            any(_is_same_text(item, other, question) for other in others)
            for items, others in ((ours, theirs), (theirs, ours))
            for item in items - others
        )
    return first == second or (wanted.kind is ValueKind.TEXT and _is_same_text(first, second, question))


def _bare(text: str) -> str:
    """The point of .5% is a part of the value."""
    return text.lstrip(" \"'").rstrip(_AROUND_A_TEXT)


def _is_same_text(first: str, second: str, question: str) -> bool:
    """One may have more words, as "the State of Delaware" has, if those add nothing to the question's."""
    short, long = sorted(map(_bare, (first, second)), key=len)
    if _spelling(short) in (_spelling(long), _spelling(_COMPANIES.around.sub("", long))):
        return True
    if not (places := _places(short, _WORDS.abbreviation.sub("", long))):
        return False
    found, asked = places[0], set(query_terms(question))
    rest = _WORDS.adds_nothing.sub(" ", f"{found.string[: found.start()]} {found.string[found.end() :]}")
    return all((terms := query_terms(word)) and asked.issuperset(terms) for word in rest.split())


def says_nothing(given: object) -> bool:
    """Whether a value that comes with no quote is only a model's way to say that it has none."""
    return given in (None, "", []) or bool(_WORDS.nothing.search(str(given).strip().lower()))


def _items(given: object) -> list[str]:
    """Each once. A model that was asked for an array may still write the items in one text."""
    listed = re.split(r"[;；、\n]", given) if isinstance(given, str) else given if isinstance(given, list) else []
    if not all(isinstance(item, str | int | float) for item in listed):
        return []
    items: dict[str, str] = {}
    for item in filter(None, (" ".join(str(item).split()) for item in listed)):
        items.setdefault(_spelling(item), item)
    return list(items.values())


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
