"""Takes the saved result from each formula that may depend on a filled cell, so that it is worked out on opening.

To ask for that in the workbook's settings is not enough: LibreOffice and every preview would show the old result.
"""

import re
from collections import defaultdict
from collections.abc import Set

from nightcrawl.job.sheets.workbook_scan import column_number, place_of
from nightcrawl.output.formats.into.package import Element, Package
from nightcrawl.output.formats.into.tab import Area, tabs_of

_HAS_A_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_TEXT = re.compile('"[^"]*"')
_CELLS = re.compile(r"(?<![\w.])\$?([A-Z]{1,3})\$?\d+(?::\$?([A-Z]{1,3})\$?\d+)?(?![\w.(])")
_NO_CELL = re.compile(r"(?<![\w.])(?:(?!INDIRECT|OFFSET)[A-Z_][\w.]*\(|TRUE\b|FALSE\b)")
_OTHER_CELLS = re.compile(r"[^\W\d]|[:\[!]")  # as by a name, in a table or on another tab


def forget_results(package: Package, filled_part: str, filled_columns: Set[int]) -> None:
    for _, part in tabs_of(package).values():
        if _HAS_A_FORMULA.search(package.read(part)):
            _forget_on_tab(package.edit(part), filled_columns if part == filled_part else set())
    for settings in package.book.iterfind("{*}calcPr"):
        settings.set("fullCalcOnLoad", "1")


def _forget_on_tab(tab: Element, filled: Set[int]) -> None:
    """A column's formulas go together."""
    cells, reads = defaultdict[int, list[Element]](list), defaultdict[int, set[tuple[int, int]]](set)
    stale, spills = set(filled), defaultdict[int, list[Area]](list)
    for formula in tab.iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
        cell, text = formula.getparent(), _TEXT.sub("", formula.text or "")
        cells[column := place_of(cell.get("r", "0"))[1]].append(cell)
        area = Area.of(formula.get("ref") or cell.get("r", "0"))
        if formula.get("t") == "array" and (area.top, area.left) != (area.bottom, area.right):
            for each in range(area.left, area.right + 1):
                spills[each].append(area)
        if not column or area.left < area.right or _OTHER_CELLS.search(_NO_CELL.sub("", _CELLS.sub("", text))):
            stale.update(range(area.left, area.right + 1))
        reads[column].update(
            (column_number(left), column_number(right or left)) for left, right in _CELLS.findall(text)
        )
    # Only the first cell of an array has its formula.
    for cell in tab.iterfind("{*}sheetData/{*}row/{*}c") if spills else ():
        line, column = place_of(cell.get("r", "0"))
        if any(area.top <= line <= area.bottom for area in spills.get(column, ())):
            cells[column].append(cell)
    unseen = list(stale)
    while unseen:
        changed = unseen.pop()
        for cell in cells.pop(changed, ()):
            cell[:] = cell.findall("{*}f")
            cell.attrib.pop("t", None)
        for column in [column for column, spans in reads.items() if any(a <= changed <= b for a, b in spans)]:
            unseen.append(column)
            del reads[column]
