"""The sheet, laid out for a reader: its tab of values, an overview, and a tab that explains it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice

from xlsxwriter import Workbook
from xlsxwriter.format import Format

from nightcrawl.output.formats import looks, overview
from nightcrawl.output.formats.cells import MOST_UNITS, Cutter, xml_safe
from nightcrawl.output.formats.sheet_rows import Captions
from nightcrawl.output.formats.tabs import Inputs, Style, Tab, Tabs
from nightcrawl.output.formats.text import spelt
from nightcrawl.output.tables.table import Column, Kind, Role, Row, Table, Value
from nightcrawl.output.words import meaning_of

_MOST_PAGE_BREAKS = 1_023  # Excel calls a file that has more damaged

# Widths come from the first rows, since a row cannot be changed once it is written.
_ROWS_MEASURED = 200
_WIDEST = {Role.INPUT: 30, Role.VALUE: 40, Role.STATUS: 20, Role.QUOTE: 48, Role.SOURCE: 24}
_WIDEST_PASSAGE, _LONG_QUOTE = 80, 400
_ABOUT_WIDTHS = (22, 110)
_FILTER_BUTTON = 4
_WIDEST_FROZEN = 80  # more would leave a laptop's window no room to scroll
_PRINTED_WIDTH = 105

_FIRST_OF_A_QUESTION = {"left": 1, "left_color": "#829AB1"}
_LINK = looks.CELL_STYLE | {"font_color": looks.LINK, "underline": 1}


class SheetTabs(Tabs):
    def __init__(self, book: Workbook, table: Table, cutter: Cutter, inputs: Inputs) -> None:
        self._rows_in_overview = overview.MOST_CELLS // sum(column.role is Role.VALUE for column in table.columns)
        self._first_rows = list(islice(table.rows, max(_ROWS_MEASURED, self._rows_in_overview)))
        super().__init__(book, replace(table, rows=chain(self._first_rows, table.rows)), cutter, inputs)
        measured = self._first_rows[:_ROWS_MEASURED]
        self._widths = [_width(column, [row[n] for row in measured]) for n, column in enumerate(table.columns)]
        self._roles = [column.role for column in table.columns]
        self._link = book.add_format(_LINK)
        self._status_styles: dict[str, Format] = {}
        self._links = self._unlinked = 0

    def notices(self) -> list[str]:
        limit = f"Excel allows {looks.LINKS_A_TAB:,} links in a tab, each of about {looks.LONGEST_LINK:,} characters"
        unlinked = f"{self._unlinked:,} of the sources are written as plain text, since {limit}."
        return super().notices() + [unlinked] * bool(self._unlinked)

    def style_of(self, place: int) -> Style:
        column, style = self.table.columns[place], looks.CELL_STYLE | super().style_of(place)
        if column.role is Role.VALUE:
            style |= _FIRST_OF_A_QUESTION
            style |= {} if column.kind in (Kind.TEXT, Kind.LIST) else {"align": "center", "bold": True}
        return style

    def write_header(self) -> None:
        tab, sheet, columns = self.tab, self.tab.sheet, self.table.columns
        self._links = 0
        sheet.hide_gridlines(2)
        for place, (column, width) in enumerate(zip(columns, self._widths, strict=True)):
            sheet.set_column(place, place, width)
            fill = looks.HEADER if column.role in (Role.INPUT, Role.VALUE) else looks.DETAIL_HEADER
            tab.write(place, column.name, tab.style(looks.HEADER_STYLE | {"bg_color": fill}))
            if column.question:
                sheet.write_comment(0, place, xml_safe(column.question[: MOST_UNITS // 2]), {"width": 320})
        tab.end_row(24)
        inputs = [width for column, width in zip(columns, self._widths, strict=True) if column.role is Role.INPUT]
        frozen = sum(width <= _WIDEST_FROZEN for width in accumulate(inputs))
        sheet.freeze_panes(1, frozen)
        # 007 is text on purpose.
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._set_up_printing(frozen)

    def write_row(self, row: Row) -> None:
        texts: list[Value] = []
        for place, (role, value) in enumerate(zip(self._roles, row, strict=True)):
            if role is Role.STATUS:
                self.tab.write(place, value, self._status_style(str(value)))
            elif not (role is Role.SOURCE and value and self._write_link(place, str(value))):
                self.write_cell(place, value)
            # A link is clicked, not read, so it gets no lines of its own.
            texts.append(None if role is Role.SOURCE else spelt(value) if isinstance(value, list) else value)
        self.tab.end_row(looks.height_of(texts, self._widths))

    def write_companions(self, captions: Captions) -> None:
        """The overview, unless the sheet is too large for one, and the tab that explains the sheet."""
        if self.rows <= self._rows_in_overview:
            overview.write_overview(self.book, self._first_rows, captions, self.cutter)
        tab = Tab(self.book, "about", self.cutter)
        tab.sheet.hide_gridlines(2)
        for place, width in enumerate(_ABOUT_WIDTHS):
            tab.sheet.set_column(place, place, width)
        tab.set_paper()
        tab.sheet.fit_to_pages(1, 0)
        facts = [("Run", self.table.run), *captions.facts]
        questions = [(column.name, column.question) for column in self.table.columns if column.question]
        statuses = [(status, meaning_of(status)) for status in looks.in_order(self._status_styles)]
        for heading, *entries in (facts, [("Column", "Question"), *questions], [("Status", "Meaning"), *statuses]):
            for style, texts in [(looks.HEADER_STYLE, heading), *((looks.CELL_STYLE, entry) for entry in entries)]:
                for place, text in enumerate(texts):
                    tab.write(place, text, tab.style(style))
                tab.end_row(looks.height_of(texts, _ABOUT_WIDTHS))
            tab.end_row()

    def _status_style(self, status: str) -> Format:
        if status not in self._status_styles:
            fill = looks.fill_of(status)
            self._status_styles[status] = self.tab.style(looks.CELL_STYLE | ({"bg_color": fill} if fill else {}))
        return self._status_styles[status]

    def _write_link(self, place: int, url: str) -> bool:
        if self._links == looks.LINKS_A_TAB or not looks.can_link(url):
            self._unlinked += url.startswith("http")
            return False
        self._links += 1
        self.tab.sheet.write_url(self.tab.line, place, xml_safe(url), self._link)
        return True

    def _set_up_printing(self, frozen: int) -> None:
        """A question to a page, under the header and beside the columns that name the row."""
        sheet = self.tab.sheet
        starts = [place for place, role in enumerate(self._roles) if role is Role.VALUE]
        widest = sum(self._widths[:frozen]) + max((sum(self._widths[at : at + 4]) for at in starts), default=0)
        self.tab.set_paper()
        sheet.set_print_scale(max(40, min(100, int(100 * _PRINTED_WIDTH / max(widest, 1)))))
        sheet.repeat_rows(0)
        if frozen:
            sheet.repeat_columns(0, frozen - 1)
        sheet.set_v_pagebreaks([place for place in starts if place > frozen][:_MOST_PAGE_BREAKS])


def _width(column: Column, values: Sequence[Value]) -> int:
    longest = max((looks.length_of(spelt(value)) for value in values if value is not None), default=0)
    widest = (
        _WIDEST_PASSAGE if column.role is Role.QUOTE and longest > _LONG_QUOTE else _WIDEST[column.role or Role.INPUT]
    )
    least = 12 if column.kind is not Kind.TEXT or column.role is Role.STATUS else 8
    return min(widest, max(least, longest + 2, looks.length_of(column.name) + _FILTER_BUTTON))
