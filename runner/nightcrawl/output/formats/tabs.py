"""The tabs of a workbook that hold one table."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from xlsxwriter import Workbook
from xlsxwriter.format import Format

from nightcrawl.output.formats import looks
from nightcrawl.output.formats.cells import Cutter, xml_safe
from nightcrawl.output.formats.text import spelt
from nightcrawl.output.tables.table import Kind, Row, Table, Value

Style = dict[str, object]
Inputs = Mapping[str, bool]
"""The input's columns that may hold numbers, and whether each is part of the key."""

ROWS_A_TAB = 1_048_575  # and the header
NUMBER_FORMATS: dict[Kind, Style] = {
    Kind.DATE: {"num_format": looks.DATE},
    Kind.TIME: {"num_format": "yyyy-mm-dd hh:mm:ss"},
    Kind.BOOLEAN: {"num_format": looks.BOOLEAN},
}

_FIRST_YEAR = 1900
_MOST_DIGITS = 15
_NUMBER = re.compile(r"(?!-0%?$)-?(0|[1-9][0-9]*)(?:\.([0-9]+))?(%?)")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_WIDE = re.compile("query|question|(best_|final_)?url|found_on|target|title|excerpt|passages|answer|claim|quote")


class Tab:
    """It is written a row at a time, from the top."""

    def __init__(self, book: Workbook, name: str, cutter: Cutter) -> None:
        self._book, self._cutter, self.sheet = book, cutter, book.add_worksheet(name)
        self._styles: dict[tuple[tuple[str, object], ...], Format] = {}
        self.line = 0

    def style(self, style: Style) -> Format | None:
        if style and (key := tuple(style.items())) not in self._styles:
            self._styles[key] = self._book.add_format(style)
        return self._styles[key] if style else None

    def write(self, place: int, value: Value, style: Format | None) -> None:
        """Text is typed as a string, so that it is never taken for a formula, a number or a link."""
        if value is None or value == "":
            self.sheet.write_blank(self.line, place, None, style)
        elif isinstance(value, str):
            text = xml_safe(self._cutter.fit(value))
            if text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would take this for its own markup and write it unescaped, but it escapes the pieces.
                self.sheet.write_rich_string(self.line, place, text[0], text[1], text[2:], *filter(None, [style]))
            else:
                self.sheet.write_string(self.line, place, text, style)
        elif isinstance(value, bool):
            self.sheet.write_boolean(self.line, place, value, style)
        elif isinstance(value, list) or (isinstance(value, date) and value.year < _FIRST_YEAR):
            self.write(place, spelt(value), style)
        elif isinstance(value, date):
            self.sheet.write_datetime(self.line, place, value, style)
        else:
            self.sheet.write_number(self.line, place, value, style)

    def end_row(self, height: int = 0) -> int:
        if height:
            self.sheet.set_row(self.line, height)
        self.line += 1
        return height

    def set_paper(self, *, is_upright: bool = False) -> None:
        (self.sheet.set_portrait if is_upright else self.sheet.set_landscape)()
        self.sheet.set_paper(9)  # A4
        self.sheet.set_margins(0.4, 0.4, 0.5, 0.6)
        self.sheet.set_footer("&C&P / &N")


class Tabs:
    """Rows past a tab's limit go on in further tabs."""

    def __init__(self, book: Workbook, table: Table, cutter: Cutter, inputs: Inputs) -> None:
        self.book, self.table, self.cutter = book, table, cutter
        self._inputs = {at: inputs[column.name] for at, column in enumerate(table.columns) if column.name in inputs}
        self.rows = self.count = 0

    def write(self) -> None:
        self._begin()
        for row in self.table.rows:
            if self.tab.line > ROWS_A_TAB:
                self._end()
                self._begin()
            self.rows += 1
            self.write_row(row)
        self._end()

    def notices(self) -> list[str]:
        return [f"a tab holds {ROWS_A_TAB:,} rows, so the rest are in further tabs."] * (self.count > 1)

    def style_of(self, place: int) -> Style:
        return NUMBER_FORMATS.get(self.table.columns[place].kind, {})

    def write_header(self) -> None:
        self.tab.sheet.freeze_panes(1, 0)
        for place, column in enumerate(self.table.columns):
            self.tab.sheet.set_column(place, place, 48 if _WIDE.fullmatch(column.name) else 19)
            self.tab.write(place, column.name, self.tab.style({"bold": True}))
        self.tab.end_row()

    def write_row(self, row: Row) -> None:
        for place, value in enumerate(row):
            if value is not None:
                self.write_cell(place, value)
        self.tab.end_row()

    def write_cell(self, place: int, value: Value) -> None:
        if place in self._inputs and (number := _as_number(str(value), is_key=self._inputs[place])):
            self.tab.write(place, number[0], self.tab.style(self.style_of(place) | number[1]))
        else:
            self.tab.write(place, value, self.styles[place])

    def _begin(self) -> None:
        self.count += 1
        self.tab = Tab(self.book, self.table.name + f" {self.count}" * (self.count > 1), self.cutter)
        self.styles = [self.tab.style(self.style_of(place)) for place in range(len(self.table.columns))]
        self.write_header()

    def _end(self) -> None:
        self.tab.sheet.autofilter(0, 0, self.tab.line - 1, len(self.table.columns) - 1)


def _as_number(text: str, *, is_key: bool) -> tuple[float | date, Style] | None:
    """With the format that shows it as it was typed. 007, and digits that a spreadsheet would lose, stay text."""
    if number := _NUMBER.fullmatch(text):
        whole, decimals, percent = number.groups("")
        # The key 1.10 would come back as 1.1, which may be another row's.
        if len(whole + decimals) <= _MOST_DIGITS and not (is_key and decimals.endswith("0")):
            form = "0" + "." * bool(decimals) + "0" * len(decimals) + percent
            return float(text.replace("%", "e-2")), {"num_format": form}
    with suppress(ValueError):
        if _DATE.fullmatch(text):
            return date.fromisoformat(text), NUMBER_FORMATS[Kind.DATE]
    return None
