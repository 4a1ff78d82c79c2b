"""XLSX sheets, with each cell as the text that a person would have typed for it."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from nightcrawl.job import limits
from nightcrawl.job.faults import SheetError, shown
from nightcrawl.job.sheets.sheet import Header, Linked, Record, find_header
from nightcrawl.job.sheets.workbook_scan import SheetFacts, WorkbookScan
from nightcrawl.job.values.text import column_key
from nightcrawl.text.storable import storable

# zipfile raises RuntimeError for a password, and NotImplementedError, its subclass, for an unknown compression.
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    ExpatError,
    LookupError,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)


def read_workbook(
    data: bytes, tab: str | None, hidden: str | None, wanted: Set[str], warn: Callable[[str], None]
) -> tuple[Header | None, Iterator[Record]]:
    """The header and the records under it. `hidden` is the key `hidden_rows`."""
    with damage_as_a_fault():
        scan = WorkbookScan(zipfile.ZipFile(io.BytesIO(data)))
        chosen = _choose(CalamineWorkbook.from_filelike(io.BytesIO(data)), scan, tab, wanted, warn)
    if chosen is None:
        return None, iter(())
    header, sheet, facts = chosen
    texts = {column_key(cell) for column, cell in enumerate(header.cells, 1) if column not in facts.with_numbers}
    header = replace(header, tab=sheet.name, texts=texts)
    if facts.has_uncalculated_formulas:
        warn("some formulas have no saved value, and read as empty. Open the workbook and save it again.")
    body = _merged_down((record for record in _records(sheet, facts) if record[0] > header.line), sheet)
    return header, body if hidden == "keep" else _visible(body, facts.hidden, is_chosen=hidden == "skip")


def _choose(
    book: CalamineWorkbook, scan: WorkbookScan, tab: str | None, wanted: Set[str], warn: Callable[[str], None]
) -> tuple[Header, CalamineSheet, SheetFacts] | None:
    """The named sheet, or the first visible one with the wanted columns, or else the one that comes nearest."""
    best: tuple[Header, CalamineSheet, SheetFacts] | None = None
    # Opening a sheet costs as much for an empty cell as for a filled one, so all sheets share one allowance.
    spare_cells = limits.WORKBOOK_CELLS
    for name in {scan.parts[name]: name for name in _candidates(book, tab)}.values():
        try:
            facts = scan.facts(name)
            if (empty_cells := facts.rows * facts.columns - facts.filled) > spare_cells:
                cause = f"the workbook's sheets together pass the limit of {limits.WORKBOOK_CELLS:,} empty cells"
                raise SheetError(f"{cause}. Name the one to read, with rows: {{file: ..., sheet: ...}}.")
        except SheetError:
            if not (best and best[0].complete):
                raise
            continue
        spare_cells -= empty_cells
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        header = find_header(islice(_records(sheet, facts), limits.HEADER_SEARCH_ROWS), wanted)
        if best and best[0].complete:
            if header and header.complete:
                cause = f"only the sheet {shown(best[1].name)} is read, though {shown(name)} has the columns too"
                warn(f"{cause}. Choose with rows: {{file: ..., sheet: ...}}.")
        elif header and (best is None or header.rank < best[0].rank):
            best = (header, sheet, facts)
    return best


@contextmanager
def damage_as_a_fault(*others: type[Exception]) -> Iterator[None]:
    try:
        yield
    except _DAMAGE + others:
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


def _records(sheet: CalamineSheet, facts: SheetFacts) -> Iterator[Record]:
    if sheet.start is None:
        return
    # calamine gives the empty rows above the first cell, but not the empty columns left of it.
    margin: list[object] = [""] * sheet.start[1]
    with damage_as_a_fault():
        for line, values in enumerate(sheet.iter_rows(), 1):
            if values.count("") == len(values) and line not in facts.errors:
                continue
            formats, errors = facts.formats.get(line, {}), facts.errors.get(line, {})
            cells = [
                errors.get(column) or _as_typed(_formatted(value, formats[column]) if column in formats else value)
                for column, value in enumerate([*margin, *values], 1)
            ]
            for column, link in facts.links.get(line, {}).items():
                if column <= len(cells):
                    cells[column - 1] = linked = Linked(cells[column - 1])
                    linked.link = storable(link)
            yield line, cells


def _visible(records: Iterable[Record], hidden: Set[int], *, is_chosen: bool) -> Iterator[Record]:
    for line, cells in records:
        if line not in hidden:
            yield line, cells
        elif not is_chosen and any(map(str.strip, cells)):
            fix = "To leave such rows out, write rows: {file: ..., hidden_rows: skip}. To use them, hidden_rows: keep."
            raise SheetError(f"this row is hidden or filtered out, so it may not be meant. {fix}", line)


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
    if format == "boolean":
        return bool(value)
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
