"""What a spreadsheet shows and calamine leaves out: errors, hidden rows, percent signs and leading zeros."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from nightcrawl.job.sheets.workbook_xml import WorkbookXml, column_number

_MARKED = re.compile(
    rb'<(?:\w+:)?(?:c|row)(?=\s)(?=[^<>]*?\sr="(?P<letters>[A-Z]{0,3})(?P<line>[0-9]{1,7})")(?:'
    rb'[^<>]*?\shidden="(?P<hidden>1|true)"'
    rb'|[^<>]*?\st="e"[^<>]*>(?:<[\w:]*f\b[^<>]*>(?:[^<>]*</[\w:]*f>)?)?<[\w:]*v>(?P<error>[^<>]{1,20})<'
    rb'|[^<>]*?\ss="(?P<style>[0-9]{1,9})")'
)
# A formula that comes to empty text has no value either, but it has a type.
_UNCALCULATED = re.compile(rb'<c\s(?![^<>]*t="str")[^<>]*><f>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>')
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|;.*')


class Mark(NamedTuple):
    line: int
    column: int = 0
    """From 1. A mark without a column says that its row is hidden."""
    error: str = ""
    format: str = ""
    """`%`, or as many zeros as the number has digits."""


def read_marks(xml: WorkbookXml, sheet: str) -> Iterator[Mark]:
    """In row order."""
    formats = _formats(xml)
    for piece in xml.sheet(sheet):
        for found in _MARKED.finditer(piece):
            line, column = int(found["line"]), column_number(found["letters"])
            if found["hidden"]:
                yield Mark(line)
            elif found["error"]:
                yield Mark(line, column, error=found["error"].decode())
            elif column and (kind := formats.get(int(found["style"]))):
                yield Mark(line, column, format=kind)


def has_uncalculated_formulas(xml: WorkbookXml, sheet: str) -> bool:
    """Programs that write a workbook leave its formulas for a spreadsheet to work out."""
    return any(b"<f>" in piece and _UNCALCULATED.search(piece) for piece in xml.sheet(sheet))


def _formats(xml: WorkbookXml) -> dict[int, str]:
    """By style, the formats that change what a number says."""
    formats = {}
    # Without its styles, a sheet still has its values.
    with suppress(KeyError, ParseError):
        styles = xml.tree("xl/styles.xml")
        codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            key = style.get("numFmtId", "")
            code = codes.get(key) or _BUILT_IN_FORMATS.get(key, "")
            if "%" in _DECORATION.sub("", code):
                formats[number] = "%"
            elif zeros := re.fullmatch("(0{2,30})(?:_.)?(?:;.*)?", code):
                formats[number] = zeros[1]
    return formats
