"""The sheet, laid out for a reader: its tab of values, and a tab that explains it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice
from math import ceil

from xlsxwriter import Workbook
from xlsxwriter.format import Format

from nightcrawl.output.formats.cells import MOST_UNITS, Cutter
from nightcrawl.output.formats.tabs import NUMBER_FORMATS, Tabs, write_text, xml_safe
from nightcrawl.output.tables.table import Column, Kind, Role, Row, Table
from nightcrawl.output.words import meaning_of
from nightcrawl_db.enums import CellStatus

# Excel's limits. It calls a file that passes one of them damaged.
LINKS_A_TAB = 65_530
_LONGEST_LINK = 2_000
_MOST_PAGE_BREAKS = 1_023

# Widths are in characters, and come from the first rows, since a row cannot be changed once it is written.
_ROWS_MEASURED = 200
_WIDEST = {Role.INPUT: 30, Role.VALUE: 40, Role.STATUS: 20, Role.QUOTE: 48, Role.SOURCE: 24}
_WIDEST_PASSAGE, _LONG_QUOTE = 80, 400
_ABOUT_WIDTHS = (22, 110)
_FILTER_BUTTON = 4
_WIDEST_FROZEN = 80  # more would leave a laptop's window no room to scroll
_PRINTED_WIDTH = 105
_MOST_LINES, _LINE_POINTS = 16, 15
_LINE_FILLED = 0.95  # lines end between words

_CELL = {"valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": "#D0D5DD"}
_HEADER = {"bold": True, "valign": "vcenter", "text_wrap": True, "font_color": "#FFFFFF", "bg_color": "#243B53"}
_FIRST_OF_A_QUESTION = {"left": 1, "left_color": "#829AB1"}
_LINK = {"font_color": "#0B57D0", "underline": 1}
_FILLS: dict[str, str | None] = {
    **dict.fromkeys(CellStatus),
    CellStatus.CITED: "#DCF5E3",
    CellStatus.INFERRED: "#FFF3C4",
    CellStatus.UNCONFIRMED: "#E9ECEF",
    CellStatus.NO_PASSAGE: "#E9ECEF",
}
_GAP_FILL = "#FDE3E1"


class SheetTabs(Tabs):
    def __init__(self, book: Workbook, table: Table, cutter: Cutter) -> None:
        first_rows = list(islice(table.rows, _ROWS_MEASURED))
        super().__init__(book, replace(table, rows=chain(first_rows, table.rows)), cutter)
        self._widths = [_width(column, [row[n] for row in first_rows]) for n, column in enumerate(table.columns)]
        self._link = book.add_format(_CELL | _LINK)
        self._status_styles: dict[str, Format] = {}
        self._links = self._unlinked = 0

    def notices(self) -> list[str]:
        limit = f"Excel allows {LINKS_A_TAB:,} links in a tab, each of about {_LONGEST_LINK:,} characters"
        unlinked = f"{self._unlinked:,} of the sources are written as plain text, since {limit}."
        return super().notices() + [unlinked] * bool(self._unlinked)

    def style_of(self, place: int) -> Format:
        column = self.table.columns[place]
        style = _CELL | NUMBER_FORMATS.get(column.kind, {})
        if column.role is Role.VALUE:
            style |= _FIRST_OF_A_QUESTION | ({} if column.kind is Kind.TEXT else {"align": "center", "bold": True})
        return self.book.add_format(style)

    def write_header(self) -> None:
        tab, columns = self.tabs[-1], self.table.columns
        self._links = 0
        tab.set_row(0, 24)
        tab.hide_gridlines(2)
        for place, (column, width) in enumerate(zip(columns, self._widths, strict=True)):
            tab.set_column(place, place, width)
            self.write_cell(place, column.name, self._header_style(column))
            if column.question:
                tab.write_comment(0, place, xml_safe(column.question[: MOST_UNITS // 2]), {"width": 320})
        inputs = [width for column, width in zip(columns, self._widths, strict=True) if column.role is Role.INPUT]
        frozen = sum(width <= _WIDEST_FROZEN for width in accumulate(inputs))
        tab.freeze_panes(1, frozen)
        # The input stays as it was typed, so 007 is text on purpose.
        tab.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._set_up_printing(frozen)

    def write_row(self, row: Row) -> None:
        cells = list(zip(self.table.columns, row, strict=True))
        # A link is clicked, not read, so it gets no lines of its own.
        texts = [None if column.role is Role.SOURCE else value for column, value in cells]
        self.tabs[-1].set_row(self.line, _height(texts, self._widths))
        for place, (column, value) in enumerate(cells):
            if column.role is Role.STATUS:
                self.write_cell(place, value, self._status_style(str(value)))
            elif not (column.role is Role.SOURCE and value and self._write_link(place, str(value))):
                self.write_cell(place, value, self.styles[place])

    def write_about(self, facts: Sequence[tuple[str, str]]) -> None:
        """Whoever is handed the workbook has neither the job nor the manual."""
        tab, line = self.book.add_worksheet("about"), 0
        tab.hide_gridlines(2)
        for place, width in enumerate(_ABOUT_WIDTHS):
            tab.set_column(place, place, width)
        tab.set_landscape()
        tab.fit_to_pages(1, 0)
        header, cell = self.book.add_format(_HEADER), self.book.add_format(_CELL)
        questions = [(column.name, column.question) for column in self.table.columns if column.question]
        statuses = [(status, meaning_of(status)) for status in sorted(self._status_styles, key=_status_order)]
        for heading, *entries in (facts, [("Column", "Question"), *questions], [("Status", "Meaning"), *statuses]):
            for style, texts in [(header, heading), *((cell, entry) for entry in entries)]:
                tab.set_row(line, _height(texts, _ABOUT_WIDTHS))
                for place, text in enumerate(texts):
                    write_text(tab, line, place, self.cutter.fit(text), style)
                line += 1
            line += 1

    def _header_style(self, column: Column) -> Format:
        is_detail = column.role not in (Role.INPUT, Role.VALUE)
        return self.book.add_format(_HEADER | ({"bg_color": "#486581"} if is_detail else {}))

    def _status_style(self, status: str) -> Format:
        if status not in self._status_styles:
            fill = _FILLS.get(status, _GAP_FILL)
            self._status_styles[status] = self.book.add_format(_CELL | ({"bg_color": fill} if fill else {}))
        return self._status_styles[status]

    def _write_link(self, place: int, url: str) -> bool:
        if not url.startswith(("http://", "https://")):
            return False
        # XlsxWriter escapes brackets, and then each takes three characters.
        if self._links == LINKS_A_TAB or len(url) + 2 * (url.count("[") + url.count("]")) > _LONGEST_LINK:
            self._unlinked += 1
            return False
        self._links += 1
        self.tabs[-1].write_url(self.line, place, xml_safe(url), self._link)
        return True

    def _set_up_printing(self, frozen: int) -> None:
        """A question to a page, under the header and beside the columns that name the row."""
        tab = self.tabs[-1]
        starts = [place for place, column in enumerate(self.table.columns) if column.role is Role.VALUE]
        widest = sum(self._widths[:frozen]) + max((sum(self._widths[at : at + 4]) for at in starts), default=0)
        tab.set_landscape()
        tab.set_paper(9)  # A4
        tab.set_margins(0.4, 0.4, 0.5, 0.6)
        tab.set_footer("&C&P / &N")
        tab.set_print_scale(max(40, min(100, int(100 * _PRINTED_WIDTH / max(widest, 1)))))
        tab.repeat_rows(0)
        if frozen:
            tab.repeat_columns(0, frozen - 1)
        tab.set_v_pagebreaks([place for place in starts if place > frozen][:_MOST_PAGE_BREAKS])


def _width(column: Column, values: Sequence[object]) -> int:
    longest = max((_length(str(value)) for value in values if value is not None), default=0)
    widest = (
        _WIDEST_PASSAGE if column.role is Role.QUOTE and longest > _LONG_QUOTE else _WIDEST[column.role or Role.INPUT]
    )
    least = 12 if column.kind is not Kind.TEXT or column.role is Role.STATUS else 8
    return min(widest, max(least, longest + 2, _length(column.name) + _FILTER_BUTTON))


def _height(row: Sequence[object], widths: Sequence[int]) -> int:
    """LibreOffice does not fit a row to its text on opening. One that is taller than the window cannot be scrolled."""
    lines = (
        sum(
            1 if (length := _length(line)) < width else ceil(length / width / _LINE_FILLED) for line in text.split("\n")
        )
        for text, width in zip(row, widths, strict=True)
        if isinstance(text, str)
    )
    return min(max(lines, default=1), _MOST_LINES) * _LINE_POINTS + 3


def _length(text: str) -> int:
    """About its width on the screen: a Chinese character has three bytes, and takes the room of two letters."""
    return len(text) if text.isascii() else (len(text) + len(text.encode())) // 2


def _status_order(status: str) -> tuple[int, str]:
    order = list(_FILLS)
    return order.index(status) if status in order else len(order), status
