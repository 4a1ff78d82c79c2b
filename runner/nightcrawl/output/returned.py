"""A sheet that comes back from a person: its cells, and what each of them shows."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from math import isclose
from pathlib import Path

from nightcrawl.cells.corrections import value_typed
from nightcrawl.cells.values import CellValue, stored
from nightcrawl.errors import UsageError
from nightcrawl.job import Layout, SheetQuery
from nightcrawl.job.faults import SheetError
from nightcrawl.job.sheets.files import read_records
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.output.formats.cells import CUT_MARK, defused
from nightcrawl.output.formats.into.evidence import read_evidence
from nightcrawl.output.formats.text import spelt

_NOT_A_LETTER = re.compile(r"[\W_]+")
_ROUND_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d\d0")
_QUOTE_COMPARED = 300  # letters


@dataclass(frozen=True)
class Returned:
    """One cell of the file."""

    place: str  # for messages
    row: Mapping[str, str]  # the cells of its row, by `column_key`
    query: SheetQuery
    text: str
    status: str | None  # None if the file has no such column
    quote: str | None

    def key(self, layout: Layout) -> Hashable:
        return loose_key([self.row.get(column_key(layout.columns[at]), "") for at in layout.key])

    def value(self) -> str | None:
        """Raises `UsageError` if it does not have its query's type."""
        try:
            return value_typed(_as_typed(self.text), self.query.value_type)
        except ValueError as error:
            raise UsageError(f"{self.place}: {error}.") from None

    def has_quote(self, quote: str | None) -> bool:
        ours, theirs = (_NOT_A_LETTER.sub("", text or "")[:_QUOTE_COMPARED] for text in (quote, self.quote))
        return self.quote is not None and ours == theirs

    def shows(self, value: CellValue) -> bool:
        """Whether this is the value as we wrote it, or as a spreadsheet program would save that."""
        text = _as_typed(self.text)
        if value is None or not text:
            return value is None and not text
        if _is_saved_form(text, value):
            return True
        with suppress(UsageError):
            return self.value() == stored(value)
        return False


def read_returned(path: Path, layout: Layout) -> Iterator[Returned]:
    """The cells under each query's `id` or `column`. Other columns are the person's own."""
    keys = [layout.columns[at] for at in layout.key]
    names = {column_key(name): query for query in layout.queries for name in (query.column, query.id) if name}
    try:
        with path.open("rb") as file:
            copy = read_evidence(file, path)
        # The overview's headings may be a `column`, but it comes after the tab that has the ids.
        sought = [query.own_header if copy else query.id for query in layout.queries] + list(names)
        choices = [set(map(column_key, [*keys, name])) for name in sought]
        headers, records = read_records(path, choices, copy.filled_tab if copy else None)
        found = {names[name].id: name for name in names if name in headers}
        for line, cells in records:
            row = dict(reversed(list(zip(headers, [*cells, *[""] * len(headers)], strict=False))))
            for name in found.values() if any(cells) else ():
                query = names[name]
                # A copy's cell that we left blank, as a merged one, was not emptied by the person.
                if copy and not row[name] and not copy.was_filled([row[column_key(key)] for key in keys], name):
                    continue
                status, quote = (row.get(column_key(header)) for header in query.headers[1:3])
                yield Returned(f"{path.name}:{line}, column {name}", row, query, row[name], status, quote)
    except SheetError as error:
        raise UsageError(f"{path}{f':{error.line}' if error.line else ''}: {error}") from None
    except LookupError:
        with_key = "".join(f"{key}, " for key in keys) + "and " * bool(keys)
        example = layout.queries[0].id if layout.queries else "a query's id"
        raise UsageError(f"{path} has no header with {with_key}a column such as {example}.") from None
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def loose_key(cells: Sequence[str]) -> Hashable:
    """A spreadsheet program makes 7 of 007, and a person may type a name in another case."""
    return tuple(re.sub(r"^0+(?=\d+$)", "", column_key(_as_typed(cell))) for cell in cells)


def _as_typed(text: str) -> str:
    """Without the mark that keeps a CSV's cell from being a formula."""
    text = one_line(text)
    return text[1:] if text.startswith("'") and defused(text[1:]) == text else text


def _is_saved_form(text: str, value: CellValue) -> bool:
    if isinstance(value, date):
        figures = sorted(int(figure) % 100 for figure in re.findall(r"\d+", text)[:3])
        return figures == sorted((value.year % 100, value.month, value.day)) and not re.match(r"\d{4}", text)
    ours = one_line(spelt(value))
    with suppress(ValueError):
        # No program saves 5 as 5,000, so there the comma is a person's, and parts thousands.
        number = float(text.replace(",", "" if _ROUND_THOUSANDS.fullmatch(text) else "."))
        # A large number is saved with three digits, and a fraction with ten. No program adds zeros to a text.
        tolerance = 5e-3 if "E+" in text else 1e-14 if float(ours).is_integer() else 1e-9
        is_padded = isinstance(value, str) and "E+" not in text and len(text) > len(ours)
        if not is_padded and isclose(number, float(ours), rel_tol=tolerance):
            return True
    return " ".join(text.split()) == " ".join(ours.split()) or (text.endswith(CUT_MARK) and ours.startswith(text[:100]))
