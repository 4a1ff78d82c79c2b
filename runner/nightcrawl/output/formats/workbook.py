"""XLSX."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import BinaryIO
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from nightcrawl.output.formats.cells import Cutter
from nightcrawl.output.tables.definitions import Row, Table
from nightcrawl.output.wording import REHEARSAL

ROWS_A_SHEET = 1_048_575  # and the header

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FIRST_YEAR = 1900
_WIDE = frozenset({"query", "question", "url", "best_url", "target", "title", "excerpt", "answer", "claim", "quote"})


def write_xlsx(table: Table, file: BinaryIO, cutter: Cutter) -> int:
    """Rows past a sheet's limit go on in further sheets."""
    count = 0
    with _workbook(file) as book:
        book.set_properties({"title": f"{table.run} {table.name}", "comments": REHEARSAL if table.sandbox else ""})
        sheets = _Sheets(book, table, cutter)
        for row in table.rows:
            sheets.add(row)
            count += 1
    return count


@contextmanager
def _workbook(file: BinaryIO) -> Iterator[Workbook]:
    with TemporaryDirectory(prefix="nightcrawl-", ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True, "remove_timezone": True}
        book = Workbook(file, options | {"nan_inf_to_errors": True})
        try:
            yield book
            book.close()
        except FileCreateError as error:
            cause: OSError = error.args[0]
            _close_archive(cause)
            raise cause from None
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()


def _close_archive(cause: OSError) -> None:
    """XlsxWriter leaves its zip file open when a write fails, and collecting it later would print a traceback."""
    for frame, _ in walk_tb(cause.__traceback__):
        for value in frame.f_locals.values():
            if isinstance(value, ZipFile):
                with suppress(OSError, ValueError):
                    value.close()


class _Sheets:
    def __init__(self, book: Workbook, table: Table, cutter: Cutter) -> None:
        self._book, self._table, self._cutter = book, table, cutter
        self._bold = book.add_format({"bold": True})
        self._date = book.add_format({"num_format": "yyyy-mm-dd"})
        self._time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._begin(table.name)

    def add(self, row: Row) -> None:
        if self._line == ROWS_A_SHEET:
            self._begin(f"{self._table.name} {len(self._book.worksheets()) + 1}")
        self._line += 1
        sheet, line = self._sheet, self._line
        for place, value in enumerate(row):
            match value:
                case None | "":
                    pass
                case str():
                    self._write_text(place, value)
                case bool():
                    sheet.write_boolean(line, place, value)
                case datetime():
                    sheet.write_datetime(line, place, value, self._time)
                case date() if value.year < _FIRST_YEAR:
                    self._write_text(place, value.isoformat())
                case date():
                    sheet.write_datetime(line, place, value, self._date)
                case _:
                    sheet.write_number(line, place, value)

    def _begin(self, name: str) -> None:
        self._sheet: Worksheet = self._book.add_worksheet(name)
        self._line = 0
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._bold)
        for place, column in enumerate(self._table.columns):
            self._sheet.set_column(place, place, 48 if column.name in _WIDE else 19)
            self._write_text(place, column.name)

    def _write_text(self, place: int, text: str) -> None:
        """Typed as a string, so that it is never taken for a formula, a number or a link."""
        text = _NOT_XML.sub("\ufffd", self._cutter.fit(text))
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup and write it unescaped, but it escapes the pieces.
            self._sheet.write_rich_string(self._line, place, text[0], text[1], text[2:])
        else:
            self._sheet.write_string(self._line, place, text)
