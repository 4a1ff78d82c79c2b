"""The tab for someone who wants only the answers: the values side by side, under their questions."""

from collections.abc import Sequence
from math import ceil
from typing import cast

from xlsxwriter import Workbook

from nightcrawl.output.formats import looks
from nightcrawl.output.formats.cells import Cutter
from nightcrawl.output.formats.sheet_rows import Captions, SheetCell, split_row
from nightcrawl.output.formats.tabs import Style, Tab
from nightcrawl.output.report.text import clipped
from nightcrawl.output.tables.table import Row, Value
from nightcrawl.output.words import Words

MOST_CELLS = 10_000

_HEADER_LINE, _FONT_SIZE = 2, 11
_NAME: Style = {"bold": True}
_NARROWEST, _WIDEST = 16, 44
_LONGEST_TEXT = 300
_CHECK_MARK = " *"  # a colour may not survive the printer
_POINTS_A_CHARACTER = 5.6
_PAPERS = ((780, 510), (535, 755))  # what the margins leave of A4, on its side and upright
_SMALLEST_PRINT = 0.45


def write_overview(book: Workbook, rows: Sequence[Row], captions: Captions, cutter: Cutter) -> None:
    words, tab = captions.words, Tab(book, "overview", cutter)
    headers, lines = [*captions.names.values(), *captions.questions], []
    for inputs, cells in (split_row(row, len(captions.questions)) for row in rows):
        lines.append(([inputs[place] for place in captions.names], cells))
    if not captions.names and lines:
        headers = [words("table.question"), words("table.found")]
        lines = [([question], [cell]) for question, cell in zip(captions.questions, lines[0][1], strict=True)]
    named = len(captions.names) or 1
    shown = [[*((name, _NAME) for name in names), *(_shown(it, words) for it in own)] for names, own in lines]
    widths = [_width(header, [row[place][0] for row in shown]) for place, header in enumerate(headers)]
    for place, width in enumerate(widths):
        tab.sheet.set_column(place, place, width)

    def write_note(text: str, style: Style, mark: str = "", fill: str | None = None) -> int:
        """Across the table, or beside a mark in its first column."""
        first, last = bool(mark), len(widths) - 1
        if mark:
            tab.write(0, mark, tab.style(style | {"valign": "top"} | ({"bg_color": fill} if fill else {})))
        if first < last:
            tab.sheet.merge_range(tab.line, int(first), tab.line, last, None, None)
        tab.write(int(first), text, tab.style(style | {"text_wrap": True, "valign": "top"}))
        size = cast(int, style.get("font_size", _FONT_SIZE)) / _FONT_SIZE
        room = [int(width / size) for width in (widths[0], sum(widths[first:]))]
        return tab.end_row(ceil(size * looks.height_of([mark, text], room)))

    height = write_note(captions.title, {"bold": True, "font_size": 16})
    height += write_note(captions.subtitle, {"font_color": looks.DETAIL_HEADER})
    for place, header in enumerate(headers):
        tab.write(place, header, tab.style(looks.HEADER_STYLE | {"align": "left" if place < named else "center"}))
    height += tab.end_row(looks.height_of(headers, [width - 3 for width in widths]) + 6)
    for row in shown:
        for place, (value, style) in enumerate(row):
            tab.write(place, value, tab.style(looks.CELL_STYLE | {"valign": "vcenter"} | style))
        height += tab.end_row(looks.height_of([value for value, _ in row], widths) + 4)
    height += tab.end_row(10)
    for status in looks.in_order(cell.status for _, cells in lines for cell in cells):
        mark = words.status(status) + _CHECK_MARK * (status in looks.TO_CHECK)
        height += write_note(words.meaning(status), {"font_size": 9}, mark, looks.fill_of(status))
    height += write_note(words("workbook.see_sheet"), {"font_size": 9, "italic": True})

    tab.sheet.hide_gridlines(2)
    tab.sheet.freeze_panes(_HEADER_LINE + 1, 0)
    tab.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    # Only an edit in the tab `sheet` becomes a correction.
    tab.sheet.protect("", {"format_cells": True, "format_columns": True, "format_rows": True})
    tab.sheet.activate()
    _set_up_printing(tab, named, sum(widths) * _POINTS_A_CHARACTER, height)


def _shown(cell: SheetCell, words: Words) -> tuple[Value, Style]:
    fill, value = looks.fill_of(cell.status), cell.value
    style: Style = {"align": "center", "left": 1, "left_color": "#FFFFFF"} | ({"bg_color": fill} if fill else {})
    if value is None and cell.quote:
        return clipped(f"“{cell.quote}”", _LONGEST_TEXT), style | {"align": "left"}
    if value is None:
        return words.status(cell.status), style | {"italic": True, "font_color": "#52606D"}
    mark = _CHECK_MARK * (cell.status in looks.TO_CHECK)
    if isinstance(value, str | list | bool):
        return clipped(words.value(value), _LONGEST_TEXT) + mark, style
    form = "General" if isinstance(value, int | float) else looks.DATE
    return value, style | {"num_format": f'{form}"{mark}"' if mark else form}


def _width(header: str, values: Sequence[Value]) -> int:
    """A header takes up to four lines."""
    longest = max((looks.length_of(str(value)) for value in values), default=0)
    return min(_WIDEST, max(_NARROWEST, longest + 3, looks.length_of(header) // 3))


def _set_up_printing(tab: Tab, named: int, width: float, height: int) -> None:
    """On one page, unless that would be too small to read."""
    on_its_side, upright = (min(1, across / width, down / height) for across, down in _PAPERS)
    tab.set_paper(is_upright=upright > max(on_its_side, _SMALLEST_PRINT))
    tab.sheet.center_horizontally()
    if max(on_its_side, upright) >= _SMALLEST_PRINT:
        tab.sheet.fit_to_pages(1, 1)
    else:
        tab.sheet.fit_to_pages(ceil(width * _SMALLEST_PRINT / _PAPERS[0][0]), 0)
        tab.sheet.repeat_rows(_HEADER_LINE)
        tab.sheet.repeat_columns(0, named - 1)
