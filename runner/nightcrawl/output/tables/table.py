"""A table as the formats take it: typed columns, and rows of plain Python values."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, auto

Value = str | int | float | bool | Decimal | date | datetime | list[str] | None
Row = tuple[Value, ...]


class Kind(Enum):
    TEXT = auto()
    INTEGER = auto()
    REAL = auto()
    BOOLEAN = auto()
    MONEY = auto()
    DATE = auto()
    TIME = auto()
    LIST = auto()  # of texts


class Role(Enum):
    """What a column of the sheet holds."""

    INPUT = auto()
    VALUE = auto()
    STATUS = auto()
    QUOTE = auto()
    SOURCE = auto()


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind
    role: Role | None = None
    question: str | None = None  # of a column of values


@dataclass(frozen=True, slots=True)
class Table:
    """One table of one run. Its rows can be read once, while the transaction lasts."""

    name: str
    run: str
    sandbox: bool
    columns: tuple[Column, ...]
    rows: Iterator[Row]
