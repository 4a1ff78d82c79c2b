"""Reads from a workbook's XML what calamine does not tell, and what must be known before calamine opens a sheet.

calamine leaves out errors, hidden rows, links, percent signs and leading zeros. It also holds a sheet as a full grid,
so a file of a few kilobytes with one cell in a far corner would take all the memory there is.
"""

import posixpath
import re
from array import array
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError
from xml.parsers import expat
from zipfile import ZipFile

from defusedxml import ElementTree

from nightcrawl.job import limits
from nightcrawl.job.faults import SheetError, shown

_BOOLEAN_FORMAT = '"TRUE";"TRUE";"FALSE"'  # LibreOffice may save a boolean as 1 or 0, with this format
_LIMIT = f"the limit of {limits.SHEET_BYTES // limits.MEGABYTE} MB"
_SMALLER = "Save the sheet as CSV, or in a workbook of its own."
_INDEX_BYTES = 20 * limits.MEGABYTE
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%", "46": "[h]"} | {str(n): "d" for n in (*range(14, 23), 45, 47)}
_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|;.*')
_LINK_FORMULA = re.compile(r'(?i)HYPERLINK\(\s*"([^"]+)"\s*[,)]')
# calamine fails on a date or a duration of about this many days.
_MOST_DAYS = 999_999_999


@dataclass(slots=True)
class SheetFacts:
    """Rows and columns count from 1."""

    rows: int = 0
    columns: int = 0
    filled: int = 0
    hidden: set[int] = field(default_factory=set)
    with_numbers: set[int] = field(default_factory=set)
    """The columns that hold a number or a date."""
    errors: dict[int, dict[int, str]] = field(default_factory=dict)
    formats: dict[int, dict[int, str]] = field(default_factory=dict)
    """`%`, `boolean`, or as many zeros as the number has digits."""
    links: dict[int, dict[int, str]] = field(default_factory=dict)
    has_uncalculated_formulas: bool = False


class WorkbookScan:
    def __init__(self, archive: ZipFile) -> None:
        if sum(member.file_size for member in archive.infolist()) > limits.SHEET_BYTES:
            raise SheetError(f"unpacked, the workbook is over {_LIMIT}. {_SMALLER}")
        self._archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        targets = self._targets("xl/workbook.xml")
        self.parts = {
            sheet.get("name"): "xl/" + targets[link].lower().lstrip("/").removeprefix("xl/")
            for sheet in self._tree("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and link in targets
        }
        self._formats: dict[str | None, str] = {}
        # Without its styles, a sheet still has its values.
        with suppress(KeyError, ParseError):
            self._formats = number_formats(self._tree("xl/styles.xml"))
        self._text_sizes = array("Q")
        if "xl/sharedstrings.xml" in self._members:
            self._parse("xl/sharedstrings.xml", self._start_text, None, self._add_text)

    def facts(self, sheet: str) -> SheetFacts:
        """Raises SheetError for a sheet that calamine must not open."""
        scan = _SheetScan(sheet, self._formats, self._text_sizes, self._targets(self.parts[sheet]))
        self._parse(self.parts[sheet], scan.start, scan.end, scan.text.append)
        return scan.facts

    def _parse(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None,
        text: Callable[[str], None],
    ) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
        parser.StartDoctypeDeclHandler = _refuse_entities
        with self._archive.open(self._members[part]) as file:
            while block := file.read(1 << 20):
                parser.Parse(block)

    def _start_text(self, tag: str, _attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "si":
            self._text_sizes.append(0)
            if len(self._text_sizes) > limits.WORKBOOK_CELLS:
                raise SheetError(f"the workbook passes the limit of {limits.WORKBOOK_CELLS:,} cells. {_SMALLER}")

    def _add_text(self, text: str) -> None:
        if self._text_sizes:
            self._text_sizes[-1] += len(text)

    def _tree(self, part: str) -> Element:
        with self._archive.open(self._members[part]) as file:
            return ElementTree.fromstring(file.read(_INDEX_BYTES))

    def _targets(self, part: str) -> dict[str | None, str]:
        folder, name = posixpath.split(part)
        if (index := f"{folder}/_rels/{name}.rels") not in self._members:
            return {}
        return {link.get("Id"): link.get("Target", "") for link in self._tree(index)}


def number_formats(styles: Element) -> dict[str | None, str]:
    """By style, the formats that change what a number says: `%`, zeros, `boolean`, `date` and `duration`."""
    formats: dict[str | None, str] = {}
    codes = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/{*}numFmt")}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        key = style.get("numFmtId", "")
        code = (codes.get(key) or _BUILT_IN_FORMATS.get(key, ""))[:255]
        if re.search(r"(?i)\[(?:h+|m+|s+)\]", code):
            formats[str(number)] = "duration"
        elif re.search("(?i)[dmyhs]", bare := _DECORATION.sub("", code)):
            formats[str(number)] = "date"
        elif code == _BOOLEAN_FORMAT:
            formats[str(number)] = "boolean"
        elif "%" in bare:
            formats[str(number)] = "%"
        elif zeros := re.fullmatch("(0{2,30})(?:_.)?(?:;.*)?", code):
            formats[str(number)] = zeros[1]
    return formats


class _SheetScan:
    def __init__(
        self, name: str, formats: dict[str | None, str], text_sizes: "array[int]", targets: dict[str | None, str]
    ) -> None:
        self._name, self._formats, self._text_sizes, self._targets = name, formats, text_sizes, targets
        self.facts = SheetFacts()
        self.text: list[str] = []
        self._cell: dict[str, str] = {}
        self._row = self._column = self._text_size = self._linked = 0
        self._value: str | None = None
        self._formula: str | None = None
        self._is_filled = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self.text.clear()
        # A row or cell that does not give its place comes next after the one before it.
        if tag == "c":
            self._row, self._column = place_of(attributes["r"]) if "r" in attributes else (self._row, self._column + 1)
            self._cell, self._value, self._formula, self._is_filled = attributes, None, None, False
        elif tag == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 1), 0
            if attributes.get("hidden") in ("1", "true") or attributes.get("ht") == "0":
                self.facts.hidden.add(self._row)
        elif tag == "hyperlink":
            self._add_link(attributes)
        else:
            self._is_filled = True

    def end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "v":
            self._value = "".join(self.text)
        elif tag == "f":
            self._formula = "".join(self.text)
        elif tag == "c" and self._is_filled:
            self._measure()
            self._note_cell()

    def _measure(self) -> None:
        facts = self.facts
        facts.filled += 1
        facts.rows, facts.columns = max(facts.rows, self._row), max(facts.columns, self._column)
        if facts.rows * facts.columns > limits.WORKBOOK_CELLS:
            reach = f"the sheet {shown(self._name)} reaches to row {facts.rows} and column {facts.columns}"
            fix = "Delete any stray cell far from the table, or save the sheet as CSV."
            raise SheetError(f"{reach}, past the limit of {limits.WORKBOOK_CELLS:,} cells. {fix}")
        if self._value and self._cell.get("t") == "s":
            self._text_size += self._text_sizes[int(self._value)]
            if self._text_size > limits.SHEET_BYTES:
                fix = "Remove the columns that are not needed."
                raise SheetError(f"the text of the sheet {shown(self._name)} is over {_LIMIT}. {fix}")

    def _note_cell(self) -> None:
        facts, kind, row, column = self.facts, self._cell.get("t", "n"), self._row, self._column
        if self._formula is not None:
            # A formula that comes to empty text has no value either, but it has a type.
            facts.has_uncalculated_formulas |= not self._value and kind != "str"
            if link := _LINK_FORMULA.match(self._formula):
                facts.links.setdefault(row, {})[column] = link[1]
        if self._value and kind in ("n", "d"):
            facts.with_numbers.add(column)
        if self._value and kind == "e":
            facts.errors.setdefault(row, {})[column] = self._value[:20]
        elif self._value and kind == "n" and (form := self._formats.get(self._cell.get("s", "0"))):
            if form not in ("date", "duration"):
                facts.formats.setdefault(row, {})[column] = form
            elif (days := float(self._value)) < -_MOST_DAYS or (days > _MOST_DAYS and form == "duration"):
                place = f"the cell {self._cell.get('r', column)} of the sheet {shown(self._name)}"
                fix = "Correct it, or give it the format of a number."
                raise SheetError(f"{place} has the format of a {form}, but holds {self._value[:30]}. {fix}", row)

    def _add_link(self, attributes: dict[str, str]) -> None:
        target = next((self._targets.get(link) for name, link in attributes.items() if name.endswith(":id")), None)
        if not target:
            return
        # A spreadsheet keeps what follows the # apart from the address.
        target += f"#{attributes['location']}" if attributes.get("location") else ""
        first, _, last = attributes["ref"].partition(":")
        (top, left), (bottom, right) = place_of(first), place_of(last or first)
        rows, columns = range(top, min(bottom, self.facts.rows) + 1), range(left, min(right, self.facts.columns) + 1)
        self._linked += len(rows) * max(1, len(columns))
        if self._linked > limits.WORKBOOK_CELLS:
            raise SheetError(f"the sheet's links pass the limit of {limits.WORKBOOK_CELLS:,} cells. Remove some.")
        for row in rows:
            self.facts.links.setdefault(row, {}).update(dict.fromkeys(columns, target))


def _refuse_entities(*_declaration: object) -> None:
    raise ValueError("no workbook declares a document type")


def place_of(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]), column_number(letters[:9])


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper().replace("$", ""):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
