"""The tabs of a workbook that hold one table."""

import re
from datetime import date

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from nightcrawl.output.formats.cells import Cutter
from nightcrawl.output.formats.text import spelt
from nightcrawl.output.tables.table import Kind, Row, Table, Value

ROWS_A_TAB = 1_048_575  # and the header
NUMBER_FORMATS = {
    Kind.DATE: {"num_format": "yyyy-mm-dd"},
    Kind.TIME: {"num_format": "yyyy-mm-dd hh:mm:ss"},
    Kind.BOOLEAN: {"num_format": '"TRUE";"TRUE";"FALSE"'},  # or LibreOffice may print 1 and 0
}

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FIRST_YEAR = 1900
_WIDE = frozenset(
    [
        "query",
        "question",
        "url",
        "best_url",
        "final_url",
        "found_on",
        "target",
        "title",
        "excerpt",
        "passages",
        "answer",
        "claim",
        "quote",
    ]
)


def xml_safe(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text.replace("\f", " "))  # a form feed parts the pages of a PDF


def write_text(tab: Worksheet, line: int, place: int, text: str, style: Format | None) -> None:
    """Typed as a string, so that it is never taken for a formula, a number or a link."""
    text = xml_safe(text)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and write it unescaped, but it escapes the pieces.
        tab.write_rich_string(line, place, text[0], text[1], text[2:], *filter(None, [style]))
    else:
        tab.write_string(line, place, text, style)


class Tabs:
    """Rows past a tab's limit go on in further tabs."""

    def __init__(self, book: Workbook, table: Table, cutter: Cutter) -> None:
        self.book, self.table, self.cutter = book, table, cutter
        self.rows = self.line = 0
        self.tabs: list[Worksheet] = []
        self.styles = [self.style_of(place) for place in range(len(table.columns))]

    def write(self) -> None:
        self._begin()
        for row in self.table.rows:
            if self.line == ROWS_A_TAB:
                self._end()
                self._begin()
            self.line += 1
            self.rows += 1
            self.write_row(row)
        self._end()

    def notices(self) -> list[str]:
        return [f"a tab holds {ROWS_A_TAB:,} rows, so the rest are in further tabs."] * (len(self.tabs) > 1)

    def style_of(self, place: int) -> Format | None:
        number_format = NUMBER_FORMATS.get(self.table.columns[place].kind)
        return self.book.add_format(number_format) if number_format else None

    def write_header(self) -> None:
        tab = self.tabs[-1]
        tab.freeze_panes(1, 0)
        tab.set_row(0, None, self.book.add_format({"bold": True}))
        for place, column in enumerate(self.table.columns):
            tab.set_column(place, place, 48 if column.name in _WIDE else 19)
            self.write_cell(place, column.name, None)

    def write_row(self, row: Row) -> None:
        for place, value in enumerate(row):
            self.write_cell(place, value, self.styles[place])

    def write_cell(self, place: int, value: Value, style: Format | None) -> None:
        tab, line = self.tabs[-1], self.line
        match value:
            case None | "":
                if style:
                    tab.write_blank(line, place, None, style)
            case str():
                write_text(tab, line, place, self.cutter.fit(value), style)
            case list():
                self.write_cell(place, spelt(value), style)
            case bool():
                tab.write_boolean(line, place, value, style)
            case date() if value.year < _FIRST_YEAR:
                write_text(tab, line, place, value.isoformat(), style)
            case date():
                tab.write_datetime(line, place, value, style)
            case _:
                tab.write_number(line, place, value, style)

    def _begin(self) -> None:
        self.tabs.append(self.book.add_worksheet(self.table.name + (f" {len(self.tabs) + 1}" if self.tabs else "")))
        self.line = 0
        self.write_header()

    def _end(self) -> None:
        self.tabs[-1].autofilter(0, 0, self.line, len(self.table.columns) - 1)
