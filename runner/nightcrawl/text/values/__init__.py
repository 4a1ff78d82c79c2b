"""The numbers and dates that a text states, as pages write them in English and Chinese. Pure, and in linear time.

Each is read whole: "1,600" states neither 1 nor 600. What can be read in two ways states nothing.
"""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from nightcrawl.text.values import chinese, dates, english, figures
from nightcrawl.text.values.written import Written

__all__ = ["Written", "dates_in", "numbers_in", "written_values"]

# One character for another, so that offsets hold.
_PLAIN = {ord("０") + n: ord("0") + n for n in range(10)} | str.maketrans(
    "．％／＄－−‐‑\u00a0\u2009\u202f", ".%/$----   "
)
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|(?<=\]\()[!-(*-~]{1,2000}(?=\))")


def numbers_in(text: str) -> set[Decimal]:
    return {value for written in written_values(text) for value in written.values if isinstance(value, Decimal)}


def dates_in(text: str) -> set[date]:
    return {value for written in written_values(text) for value in written.values if isinstance(value, date)}


def written_values(text: str) -> Iterator[Written]:
    """Every number and date, in no set order. None overlaps another."""
    text = _ADDRESS.sub(lambda address: "\n" * len(address[0]), text.translate(_PLAIN))
    for read in (dates.read, chinese.read, figures.read, english.read):
        found = list(read(text))
        yield from found
        text = _without(text, found)


def _without(text: str, found: list[Written]) -> str:
    pieces, at = [], 0
    for written in found:
        pieces += [text[at : written.start], "\n" * (written.end - written.start)]
        at = written.end
    return "".join([*pieces, text[at:]])
