"""A cell's value is stored as text. This gives it its type."""

import json
from datetime import date
from decimal import Decimal

from nightcrawl.job import ValueKind, ValueType

CellValue = str | int | float | bool | date | list[str] | None

_LARGEST_EXACT = 2**53


def value_type_of(stored: str | None) -> ValueType:
    return ValueType.from_json(stored) if stored else ValueType()


def typed(text: str | None, value_type: ValueType) -> CellValue:
    if text is None:
        return None
    match value_type.kind:
        case ValueKind.NUMBER:
            number = float(text)
            return int(number) if number.is_integer() and abs(number) < _LARGEST_EXACT else number
        case ValueKind.BOOLEAN:
            return text == "true"
        case ValueKind.DATE:
            return date.fromisoformat(text)
        case ValueKind.LIST:
            return list(json.loads(text))
        case _:
            return text


def stored(value: CellValue) -> str | None:
    """The reverse of `typed`."""
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{Decimal(str(value)).normalize():f}"
    return None if value is None else str(value)
