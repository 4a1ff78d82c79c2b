"""Measures a workbook before it is opened.

calamine holds a sheet as a full grid with a copy of its text in every cell. So a file of a few kilobytes, with one
cell in a far corner, would take all the memory there is and end the process.
"""

import re
from array import array

from nightcrawl.job import limits
from nightcrawl.job.faults import SheetError, shown
from nightcrawl.job.sheets.workbook_xml import WorkbookXml, column_number

# The last group matches only where a tag has something in it: a cell that is merely formatted takes no memory.
_ROW_OR_CELL = re.compile(
    rb"""<(?:\w+:)?(row|c)(?=[\s/>])(?:[^<>]*?\sr=["']([A-Za-z]{0,9})([0-9]{1,12}))?[^<>]*+((?<!/)>(?!</))?"""
)
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]*v>([0-9]{1,12})<""")
_END_OF_TEXT = re.compile(rb"</(?:\w+:)?si>")
_LIMIT = f"the limit of {limits.SHEET_BYTES // limits.MEGABYTE} MB"
_SMALLER = "Save the sheet as CSV, or in a workbook of its own."


class WorkbookSize:
    def __init__(self, xml: WorkbookXml) -> None:
        self._xml = xml
        if xml.size > limits.SHEET_BYTES:
            raise SheetError(f"unpacked, the workbook is over {_LIMIT}. {_SMALLER}")
        self._text_sizes = array("Q")
        if "xl/sharedstrings.xml" in xml:
            for piece in xml.pieces("xl/sharedstrings.xml"):
                self._text_sizes.extend(map(len, _END_OF_TEXT.split(piece)[:-1]))
                if len(self._text_sizes) > limits.WORKBOOK_CELLS:
                    raise SheetError(f"the workbook passes the limit of {limits.WORKBOOK_CELLS:,} cells. {_SMALLER}")

    def excess(self, sheet: str) -> str | None:
        """Why the sheet is too large to open, if it is."""
        row = column = last_row = last_column = text = 0
        sizes = self._text_sizes
        for piece in self._xml.sheet(sheet):
            # A row or cell that does not give its place comes next after the one before it.
            for tag, letters, digits, filled in _ROW_OR_CELL.findall(piece):
                if tag == b"row":
                    row, column = int(digits or row + 1), 0
                    continue
                column = column_number(letters) if letters else column + 1
                if filled:
                    last_row, last_column = max(last_row, int(digits or row)), max(last_column, column)
            text += sum(sizes[index] for index in map(int, _SHARED_TEXT.findall(piece)) if index < len(sizes))
            if last_row * last_column > limits.WORKBOOK_CELLS:
                reach = f"the sheet {shown(sheet)} reaches to row {last_row} and column {last_column}"
                mend = "Delete any stray cell far from the table, or save the sheet as CSV."
                return f"{reach}, past the limit of {limits.WORKBOOK_CELLS:,} cells. {mend}"
            if text > limits.SHEET_BYTES:
                return f"the text of the sheet {shown(sheet)} is over {_LIMIT}. Remove the columns that are not needed."
        return None
