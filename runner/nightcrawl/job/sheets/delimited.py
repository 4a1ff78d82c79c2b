"""CSV and TSV sheets, read by `csv`. The header decides the delimiter.

`csv.Sniffer` is not used: it finds no delimiter in a sheet that has a title above its header, or only one column.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Set
from itertools import chain, filterfalse, islice
from typing import BinaryIO

from nightcrawl.job import limits
from nightcrawl.job.faults import SheetError
from nightcrawl.job.sheets.sheet import Header, Record, find_header
from nightcrawl.job.values.text import UndecodableError, decode
from nightcrawl.text.storable import storable

_DELIMITERS = ",;\t"
# No line holds NUL, so with it each line is one cell, commas and all.
_NO_DELIMITER = "\0"
_DECLARATION = re.compile(r'"?sep=([,;\t|:^~])"?[,;\t ]*\n', re.IGNORECASE)
_HEAD_CHARS = 2 * limits.SHEET_LINE_CHARS


def read_delimited(file: BinaryIO, encoding: str, wanted: Set[str]) -> tuple[Header | None, Iterator[Record]]:
    """The header and the records under it."""
    lines = chain.from_iterable(_lines(file, encoding))
    head: list[str] = []
    room = _HEAD_CHARS
    for line in islice(lines, limits.HEADER_SEARCH_ROWS):
        head.append(line)
        if (room := room - len(line)) < 0:
            break
    delimiters = _DELIMITERS
    if head and (declared := _DECLARATION.fullmatch(head[0])):
        head[0], delimiters = "\n", declared[1]
    found = [(header, mark) for mark in delimiters if (header := find_header(_head_records(head, mark), wanted))]
    if not found:
        return None, iter(())
    header, delimiter = min(found, key=lambda pair: pair[0].rank)
    body: Iterable[str] = chain(head[header.line - 1 :], lines)
    if len(header.cells) == 1:
        delimiter = _NO_DELIMITER
        body = (line if line.strip(_DELIMITERS + " \n") else "\n" for line in body)
    return header, islice(_records(body, delimiter, header.line), 1, None)


def _lines(file: BinaryIO, encoding: str) -> Iterator[list[str]]:
    rest, count = "", 0
    try:
        for piece in decode(file, encoding):
            if not count and "\0" in piece[:8]:
                raise UndecodableError(1)
            # DOS programs end a file with Ctrl-Z.
            *lines, rest = (rest + storable(piece.replace("\0", "").replace("\x1a", ""))).split("\n")
            count += len(lines)
            if len(rest) > limits.SHEET_LINE_CHARS:
                cause = f"this line passes the limit of {limits.SHEET_LINE_CHARS:,} characters"
                raise SheetError(f"{cause}. Save the sheet as CSV, with a line for each row.", count + 1)
            if count > limits.SHEET_LINES:
                raise SheetError(f"the sheet passes the limit of {limits.SHEET_LINES:,} lines. Split it.")
            # A table pasted from a chat comes between code fences.
            yield ["\n" if line == "```" else line + "\n" for line in lines]
    except UndecodableError as error:
        raise SheetError(
            f"this line is not {encoding.upper()} text. Save the sheet as CSV UTF-8 or XLSX, or name its encoding: "
            "rows: {file: ..., encoding: gb18030} for Chinese Windows, windows-1252 for Western, or utf-16.",
            error.line,
        ) from None
    if rest:
        yield [rest + "\n"]


def _head_records(head: list[str], delimiter: str) -> Iterator[Record]:
    """Broken quoting is no fault yet: it may be a title's, or come of trying the wrong delimiter."""
    start = 0
    while start < len(head):
        try:
            yield from _records(head[start:], delimiter, start + 1)
            return
        except SheetError as error:
            start = error.line or len(head)


def _records(lines: Iterable[str], delimiter: str, line: int) -> Iterator[Record]:
    taken: list[str] = []
    # Without `strict`, one stray quote would silently swallow the rows after it.
    reader = csv.reader(filterfalse(taken.append, lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            for cells in reader:
                yield line, cells
                line += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield line, _loosely_quoted("".join(taken).removesuffix("\n"), delimiter, line)
            line += len(taken)
            taken.clear()


def _loosely_quoted(record: str, delimiter: str, line: int) -> list[str]:
    """The cells of a record typed by hand, with a space after a quoted cell or a cell such as `"Acme" pricing`.

    `csv` refuses these when it is strict, and otherwise drops the quotes that make a phrase.
    """
    mark = re.escape(delimiter)
    cells = []
    for quoted, bare in re.findall(f' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', record + delimiter):
        if "\n" in bare or (bare.lstrip().startswith('"') and bare.count('"') % 2):
            fix = 'Close it; a quote inside a quoted cell is typed twice ("").'
            raise SheetError(f"a quote opens a cell here and is not closed. {fix}", line)
        if len(quoted or bare) > limits.VALUE_CHARS:
            raise SheetError(f"a cell passes the limit of {limits.VALUE_CHARS:,} characters. Shorten it.", line)
        cells.append(bare or quoted.replace('""', '"'))
    return cells
