"""A cell's value is stored as text. This gives it its type."""

from datetime import date

from nightcrawl.job import ValueKind, ValueType

CellValue = str | int | float | bool | date | None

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
        case _:
            return text
