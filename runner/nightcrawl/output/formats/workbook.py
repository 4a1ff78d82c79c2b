"""XLSX."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from traceback import walk_tb
from typing import BinaryIO
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from nightcrawl.output.formats.cells import Cutter
from nightcrawl.output.formats.sheet_rows import Captions
from nightcrawl.output.formats.sheet_tabs import SheetTabs
from nightcrawl.output.formats.tabs import Inputs, Tabs
from nightcrawl.output.scratch import scratch_folder
from nightcrawl.output.tables.table import Table
from nightcrawl.output.wording import REHEARSAL


def write_xlsx(
    tables: Sequence[Table], file: BinaryIO, cutter: Cutter, captions: Captions | None, inputs: Inputs
) -> tuple[int, list[str]]:
    """Gives the first table's rows, and any notices. With `captions` it is the sheet. `cutter` counts only its cuts."""
    first = tables[0]
    with _workbook(file) as book:
        book.set_properties({"title": f"{first.run} {first.name}", "comments": REHEARSAL if first.sandbox else ""})
        written = [(SheetTabs if captions else Tabs)(book, first, cutter, inputs)]
        written += [Tabs(book, table, Cutter(), inputs) for table in tables[1:]]
        for tabs in written:
            tabs.write()
            if captions and isinstance(tabs, SheetTabs):
                tabs.write_companions(captions)
    return written[0].rows, [notice for tabs in written for notice in tabs.notices()]


@contextmanager
def _workbook(file: BinaryIO) -> Iterator[Workbook]:
    with scratch_folder(Path(gettempdir()), 0o700) as scratch:
        options = {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True, "remove_timezone": True}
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
