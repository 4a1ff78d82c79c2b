"""The rows of a CSV or XLSX file, whichever its first bytes say that it is."""

from collections.abc import Callable, Iterator, Sequence, Set
from pathlib import Path
from typing import BinaryIO

from nightcrawl.job import limits
from nightcrawl.job.faults import SheetError
from nightcrawl.job.format.keys import RowsKeys
from nightcrawl.job.sheets.delimited import read_delimited
from nightcrawl.job.sheets.sheet import Header, Record
from nightcrawl.job.values.text import column_key

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(file: BinaryIO, path: Path) -> bool:
    return _signature(file) == _ZIP or path.suffix.lower() == ".xlsx"


def read_file(
    file: BinaryIO, path: Path, keys: RowsKeys, wanted: Set[str], warn: Callable[[str], None]
) -> tuple[Header | None, Iterator[Record]]:
    size = file.seek(0, 2)
    signature = _signature(file)
    limit = limits.WORKBOOK_BYTES if signature == _ZIP else limits.SHEET_BYTES
    if size > limit:
        fix = "Save the sheet as CSV." if signature == _ZIP else "Split it, or remove the columns that are not needed."
        raise SheetError(f"the file is over the limit of {limit // limits.MEGABYTE} MB. {fix}")
    if signature == _OLD_OFFICE:
        raise SheetError("this is an old .xls workbook, or one with a password. Save it as plain XLSX or as CSV.")
    if is_workbook(file, path):
        from nightcrawl.job.sheets.workbook import read_workbook

        return read_workbook(file.read(), keys.sheet, keys.hidden_rows, wanted, warn)
    if keys.sheet:
        warn("only a workbook has sheets, so `sheet` has no effect. Remove it.")
    return read_delimited(file, keys.encoding, wanted)


def read_records(path: Path, choices: Sequence[Set[str]], tab: str | None = None) -> tuple[list[str], list[Record]]:
    """The header, by `column_key`, and the rows under it, hidden ones too.

    Raises `LookupError` unless a header has all the columns of one of the `choices`.
    """
    with path.open("rb") as file:
        for wanted in choices:
            header, records = read_file(file, path, RowsKeys(sheet=tab, hidden_rows="keep"), wanted, lambda _: None)
            if header and header.complete:
                return list(map(column_key, header.cells)), list(records)
    raise LookupError(path)


def _signature(file: BinaryIO) -> bytes:
    file.seek(0)
    first = file.read(4)
    file.seek(0)
    return first
