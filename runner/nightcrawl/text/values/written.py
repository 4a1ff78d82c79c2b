"""What each reader gives."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Written:
    """One number or date in a text. A range states two values. A time of day, or "dozens", states none."""

    start: int
    end: int
    values: tuple[Decimal | date, ...] = ()
