"""CSV and JSON Lines."""

import codecs
import json
from collections.abc import Callable, Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import BinaryIO

from nightcrawl.money import amount_text
from nightcrawl.output.formats.cells import Cutter, defused
from nightcrawl.output.tables.table import Table, Value

# JSON lets these stand in a string, but some readers end a line at them.
_LINE_ENDS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def write_safe_csv(table: Table, file: BinaryIO, cutter: Cutter, *, with_bom: bool = True) -> int:
    file.write(codecs.BOM_UTF8 if with_bom else b"")
    return _write_csv(table, file, lambda text: cutter.fit(defused(text)))


def write_raw_csv(table: Table, file: BinaryIO) -> int:
    return _write_csv(table, file, str)


def write_jsonl(table: Table, file: BinaryIO) -> int:
    names = [column.name for column in table.columns]
    encode = json.JSONEncoder(ensure_ascii=False, default=spelt).encode
    count = 0
    for row in table.rows:
        line = encode(dict(zip(names, row, strict=True)))
        for character, escape in _LINE_ENDS.items():
            line = line.replace(character, escape)
        file.write(f"{line}\n".encode())
        count += 1
    return count


def _write_csv(table: Table, file: BinaryIO, cell_of: Callable[[str], str]) -> int:
    def write(row: Iterable[Value]) -> None:
        fields = (
            "" if v is None else _quoted(cell_of(spelt(v))) if isinstance(v, str | list) else spelt(v) for v in row
        )
        file.write(f"{','.join(fields)}\r\n".encode())

    write(column.name for column in table.columns)
    count = 0
    for row in table.rows:
        write(row)
        count += 1
    return count


def _quoted(text: str) -> str:
    """As in RFC 4180. The `csv` module goes a character at a time, which doubles the time of an export of pages."""
    # LibreOffice also splits at semicolons and tabs, and what follows one could be a formula.
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',"\r\n;\t') else text


def spelt(value: Value) -> str:
    match value:
        case str():
            return value
        case list():
            return "; ".join(value)
        case bool():
            return "true" if value else "false"
        case datetime():
            return value.isoformat(timespec="microseconds")
        case date():
            return value.isoformat()
        case Decimal():
            return amount_text(value)
        case _:
            return str(value)
