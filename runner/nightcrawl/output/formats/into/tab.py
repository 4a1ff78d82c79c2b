"""The cells and columns of one tab. Lines and columns count from 1."""

import re
from copy import deepcopy
from datetime import date
from typing import NamedTuple, Self
from xml.sax.saxutils import escape

from xlsxwriter.utility import xl_col_to_name

from nightcrawl.job.faults import SheetError, shown
from nightcrawl.job.sheets.workbook_scan import place_of
from nightcrawl.output.formats.cells import xml_safe
from nightcrawl.output.formats.into.package import WORKBOOK, Element, Package, add_child, child

Content = str | int | float | bool | date | None

_LAST_COLUMN = 16_384
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_FIRST_DAY, _FIRST_DAY_OF_1904 = date(1900, 3, 1), date(1904, 1, 1)  # Excel's calendar is wrong before March 1900
_DAY_ZERO = date(1899, 12, 30)


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, name: str) -> Self:
        first, _, last = name.partition(":")
        return cls(*place_of(first), *place_of(last or first))

    def __str__(self) -> str:
        return f"{name_of(self.top, self.left)}:{name_of(self.bottom, self.right)}"


def name_of(line: int, column: int) -> str:
    return f"{xl_col_to_name(column - 1)}{line}"


def text_xml(text: str) -> str:
    return f'<t xml:space="preserve">{escape(_LOOKS_ESCAPED.sub("_x005F_", xml_safe(text)))}</t>'


def cell_xml(name: str, value: Content, style: str, day_zero: date) -> str:
    """Text is typed as a string, so that it is never taken for a formula, a number or a link."""
    if isinstance(value, date):
        value = (value - day_zero).days if value >= max(day_zero, _FIRST_DAY) else value.isoformat()
    if isinstance(value, str):
        return f'<c r="{name}" s="{style}" t="inlineStr"><is>{text_xml(value)}</is></c>'
    if isinstance(value, bool):
        return f'<c r="{name}" s="{style}" t="b"><v>{value:d}</v></c>'
    return f'<c r="{name}" s="{style}"/>' if value is None else f'<c r="{name}" s="{style}"><v>{value}</v></c>'


def day_zero_of(package: Package) -> date:
    is_1904 = any(each.get("date1904") in ("1", "true") for each in package.book.iterfind("{*}workbookPr"))
    return _FIRST_DAY_OF_1904 if is_1904 else _DAY_ZERO


def tabs_of(package: Package) -> dict[str, tuple[int, str]]:
    """By name: each one's place among all tabs, and its part."""
    parts = package.linked(WORKBOOK, "worksheet")
    tabs = enumerate(package.book.find("{*}sheets"))
    return {tab.get("name"): (n, parts[link]) for n, tab in tabs if (link := tab.get(package.link_id)) in parts}


class Tab:
    def __init__(self, package: Package, name: str) -> None:
        self._package, self._day_zero = package, day_zero_of(package)
        self._place, self.part = tabs_of(package)[name]
        self.root = package.edit(self.part)
        self.merged = [Area.of(each.get("ref")) for each in self.root.iterfind("{*}mergeCells/{*}mergeCell")]
        self._rows: dict[int, Element] = {}
        line = 0
        # A row or cell that does not give its place comes next after the one before it.
        for row in self.root.iterfind("{*}sheetData/{*}row"):
            self._rows[line := int(row.get("r") or line + 1)] = row
        self._columns = {
            column: each
            for each in self.root.iterfind("{*}cols/{*}col")
            for column in range(int(each.get("min")), min(int(each.get("max")), _LAST_COLUMN) + 1)
        }

    def is_hidden(self, line: int) -> bool:
        return self._rows[line].get("hidden") in ("1", "true")

    def cells(self, line: int, columns: set[int]) -> dict[int, Element]:
        """A row's cells. Those of `columns` that it lacks are added, in the style that they would show."""
        row, cells, column = self._rows[line], {}, 0
        for cell in row.iterchildren("{*}c"):
            cells[column := place_of(cell.get("r"))[1] if cell.get("r") else column + 1] = cell
            cell.set("r", name_of(line, column))
        for column in columns - cells.keys():
            owner = row if row.get("customFormat") in ("1", "true") else self._columns.get(column, {})
            style = owner.get("s") or owner.get("style") or "0"
            cells[column] = add_child(row, "c", r=name_of(line, column), s=style)
        row[:] = [*(cells[column] for column in sorted(cells)), *row.iterchildren("{*}extLst")]
        row.attrib.pop("spans", None)
        return cells

    def write(self, cell: Element, value: Content, style: str) -> None:
        cell.getparent().replace(cell, self._package.element(cell_xml(cell.get("r"), value, style, self._day_zero)))

    def choices(self, column: int) -> list[str]:
        """Those that a validation of the column lists in itself."""
        return [
            choice
            for rule in self.root.iterfind("{*}dataValidations/{*}dataValidation[@type='list']")
            if any(area.left <= column <= area.right for area in map(Area.of, rule.get("sqref").split()))
            for choice in rule.findtext("{*}formula1", "").strip('"').split(",")
        ]

    def add_column(self, line: int, column: int, header: str, width: int) -> None:
        """A table, a filter and a print area that end beside it take it in. Else a sort would part it from its rows."""
        if column > _LAST_COLUMN:
            raise SheetError(f"the tab has no room at its right for the column {shown(header)}. Insert one for it.")
        self._set_width(column, width)
        for size in self.root.iterfind("{*}dimension"):
            area = Area.of(size.get("ref"))
            size.set("ref", str(area._replace(right=max(area.right, column))))
        _widen(self.root.find("{*}autoFilter"), line, column)
        for table in map(self._package.edit, self._package.linked(self.part, "table").values()):
            is_typed = table.get("tableType", "worksheet") == "worksheet" and table.get("headerRowCount") != "0"
            if is_typed and _widen(table, line, column):
                _widen(table.find("{*}autoFilter"), line, column)
                names = table.find("{*}tableColumns")
                add_child(names, "tableColumn", id=str(max(int(name.get("id")) for name in names) + 1), name=header)
                names.set("count", str(len(names)))
        end = rf"(?<=:\$){xl_col_to_name(column - 2)}(?=(?:\$\d+)?$)"
        for name in self._package.book.iterfind(f"{{*}}definedNames/*[@localSheetId='{self._place}']"):
            if name.get("name") in ("_xlnm._FilterDatabase", "_xlnm.Print_Area"):
                name.text = re.sub(end, xl_col_to_name(column - 1), name.text or "")

    def _set_width(self, column: int, width: int) -> None:
        """One entry may stand for many columns, and may hide them all."""
        entries = child(self.root, "cols", before="sheetData")
        if (shared := self._columns.get(column)) is not None:
            first, last = int(shared.get("min")), int(shared.get("max"))
            if first < column:
                entries.append(before := deepcopy(shared))
                before.set("max", str(column - 1))
            shared.set("min", str(column + 1))
            if last == column:
                entries.remove(shared)
        add_child(entries, "col", min=str(column), max=str(column), width=str(width), customWidth="1")
        entries[:] = sorted(entries, key=lambda entry: int(entry.get("min")))


def _widen(owner: Element, line: int, column: int) -> bool:
    if owner is None or not re.fullmatch(r"[A-Z]+\d+(?::[A-Z]+\d+)?", owner.get("ref", "")):
        return False
    area = Area.of(owner.get("ref"))
    if is_beside := (area.top, area.right) == (line, column - 1):
        owner.set("ref", str(area._replace(right=column)))
    return is_beside
