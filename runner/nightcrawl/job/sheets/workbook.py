"""XLSX sheets, with each cell as the text that a person would have typed for it."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from nightcrawl.job import limits
from nightcrawl.job.faults import SheetError, shown
from nightcrawl.job.sheets.sheet import Header, Record, find_header
from nightcrawl.job.sheets.workbook_marks import Mark, has_uncalculated_formulas, read_marks
from nightcrawl.job.sheets.workbook_size import WorkbookSize
from nightcrawl.job.sheets.workbook_xml import WorkbookXml
from nightcrawl.job.values.text import column_key
from nightcrawl.text import storable

# zipfile raises RuntimeError for a password, and NotImplementedError, its subclass, for an unknown compression.
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)


def read_workbook(
    data: bytes, tab: str | None, wanted: Set[str], warn: Callable[[str], None]
) -> tuple[Header | None, Iterator[Record]]:
    """The header and the records under it, from the named sheet or the first visible one with the wanted columns."""
    with _damage_as_a_fault():
        xml = WorkbookXml(zipfile.ZipFile(io.BytesIO(data)))
        size = WorkbookSize(xml)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        best: tuple[Header, CalamineSheet] | None = None
        for name in _candidates(book, tab):
            settled = best is not None and best[0].complete
            if excess := size.excess(name):
                if settled:
                    continue
                raise SheetError(excess)
            sheet = book.get_sheet_by_name(name)
            header = find_header(islice(_records(sheet, iter(()), warn), limits.HEADER_SEARCH_ROWS), wanted)
            if best and settled and header and header.complete:
                cause = f"only the sheet {shown(best[1].name)} is read, though {shown(name)} has the columns too"
                warn(f"{cause}. Choose with rows: {{file: ..., sheet: ...}}.")
            elif header and (best is None or header.rank < best[0].rank):
                best = (header, sheet)
        if best is None:
            return None, iter(())
        header, sheet = best
        if has_uncalculated_formulas(xml, sheet.name):
            warn("some formulas have no saved value, and read as empty. Open the workbook and save it again.")
    body = (record for record in _records(sheet, read_marks(xml, sheet.name), warn) if record[0] > header.line)
    return header, _merged_down(body, sheet)


@contextmanager
def _damage_as_a_fault() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise SheetError("the file is damaged, or is no XLSX workbook. Save it again as XLSX or CSV.") from None


def _candidates(book: CalamineWorkbook, tab: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if tab is None:
        return visible
    if named := [sheet.name for sheet in sheets if column_key(sheet.name) == column_key(tab)]:
        return named[:1]
    if numbered := [name for number, name in enumerate(visible, 1) if str(number) == tab]:
        return numbered
    raise SheetError(f"the workbook has no sheet {shown(tab)}. Name one of: {', '.join(visible)}.")


def _records(sheet: CalamineSheet, marks: Iterator[Mark], warn: Callable[[str], None]) -> Iterator[Record]:
    if sheet.start is None:
        return
    # calamine gives the empty rows above the first cell, but not the empty columns left of it.
    margin: list[object] = [""] * sheet.start[1]
    hidden = []
    with _damage_as_a_fault():
        mark = next(marks, None)
        for line, values in enumerate(sheet.iter_rows(), 1):
            row, is_hidden = [*margin, *values], False
            while mark and mark.line <= line:
                if mark.line == line and not mark.column:
                    is_hidden = True
                elif mark.line == line and mark.column <= len(row):
                    row[mark.column - 1] = mark.error or _formatted(row[mark.column - 1], mark.format)
                mark = next(marks, None)
            if row.count("") < len(row):
                if is_hidden:
                    hidden.append(line)
                yield line, [_as_typed(value) for value in row]
    if hidden:
        cause = f"rows that are hidden or filtered out are read too ({len(hidden):,}, from row {hidden[0]})"
        warn(f"{cause}. To leave them out, copy the visible rows to a new sheet.")


def _merged_down(records: Iterable[Record], sheet: CalamineSheet) -> Iterator[Record]:
    """A cell that is merged over several rows belongs to each of them."""
    starts: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom > top:
            starts[top + 1].append((column, bottom + 1))
    spans: dict[int, tuple[int, str]] = {}
    for line, cells in records:
        spans = {column: span for column, span in spans.items() if span[0] >= line}
        spans |= {column: (last, cells[column]) for column, last in starts.get(line, ()) if column < len(cells)}
        yield line, [spans[n][1] if n in spans else cell for n, cell in enumerate(cells)] if spans else cells


def _formatted(value: object, format: str) -> object:
    if not isinstance(value, float):
        return value
    if format == "%":
        return f"{_as_typed(value * 100)}%"
    return _as_typed(value).zfill(len(format)) if value.is_integer() and value >= 0 else value


def _as_typed(value: object) -> str:
    if isinstance(value, str):
        return storable(value).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the 4 at the end of 0.1 + 0.2.
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{Decimal(f'{value:.15g}'):f}"
    if isinstance(value, datetime) and value.time() == time(0):
        return str(value.date())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)
