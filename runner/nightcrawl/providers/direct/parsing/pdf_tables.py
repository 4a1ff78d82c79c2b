"""Finds the tables on a PDF's page by where its phrases stand. A file gives a table cell by cell, row after row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nightcrawl.providers.direct.parsing.pdf_lines import (
    LEADER,
    Phrase,
    Piece,
    Rule,
    cell_text,
    full_width,
    phrases,
    unwrapped,
)
from nightcrawl.providers.direct.parsing.tables import table_lines

_CLAUSE_NUMBER = re.compile(
    r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,3})*+\.?|\[\w{1,9}\]|第.{1,5}条|[☑☐]"
)
# Distances are in heights of a line.
_LINE_PITCH = 1.5
_ROW_PITCH = 4
_TALLEST_CELL = 15
_MOST_LONE_ROWS = 3
_MOST_COLUMNS = 40


@dataclass(slots=True)
class _Cell:
    lines: list[Phrase]
    left: float
    right: float

    def overlaps(self, other: "_Cell | Phrase") -> bool:
        return self.left < other.right and other.left < self.right

    def widen(self, other: "_Cell | Phrase") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)


_Row = list[_Cell]


def page_text(pieces: list[Piece], rules: list[Rule]) -> str:
    found = phrases(pieces, rules)
    full, blocks = full_width(found), []
    prose: list[Phrase] = []
    for rows in _runs(_rows(found)):
        if grid := _grid(rows):
            blocks += [unwrapped(prose, full), "\n".join(table_lines(grid))]
            prose = []
        else:
            prose += [line for row in rows for cell in row for line in cell.lines]
    return "\n\n".join(filter(None, [*blocks, unwrapped(prose, full)]))


def _top(row: _Row) -> float:
    return max(cell.lines[0].base for cell in row)


def _bottom(row: _Row) -> float:
    return min(cell.lines[-1].base for cell in row)


def _is_next_line(above: Phrase, below: Phrase) -> bool:
    return 0 < above.base - below.base < _LINE_PITCH * max(above.size, below.size)


def _rows(found: list[Phrase]) -> list[_Row]:
    """A line of prose is a row of one cell."""
    rows: list[_Row] = []
    for phrase in found:
        row = rows[-1] if rows else []
        is_beside = 0 < len(row) < _MOST_COLUMNS and phrase.left >= row[-1].right - 0.5 * phrase.size
        if is_beside and -0.7 * phrase.size < phrase.base - _bottom(row) < _TALLEST_CELL * phrase.size:
            row.append(_Cell([phrase], phrase.left, phrase.right))
        elif len(row) > 1 and _goes_on(row, phrase):
            row[-1].lines.append(phrase)
            row[-1].widen(phrase)
        else:
            _take_first_lines(rows)
            rows.append([_Cell([phrase], phrase.left, phrase.right)])
    _take_first_lines(rows)
    return rows


def _goes_on(row: _Row, phrase: Phrase) -> bool:
    return (
        phrase.left >= row[-2].right - 0.5 * phrase.size
        and row[-1].overlaps(phrase)
        and _is_next_line(row[-1].lines[-1], phrase)
    )


def _take_first_lines(rows: list[_Row]) -> None:
    """The upper lines of the last row's first cell came before anything showed that it is a cell."""
    if not rows or len(rows[-1]) == 1:
        return
    first, *others = row = rows.pop()
    last = first.lines[0]
    # If the other cells are centred beside it, it reaches as far above them as below.
    top = _top(others) + max(0, _bottom(others) - last.base) + 0.3 * last.size
    while rows and len(rows[-1]) == 1:
        line = rows[-1][0].lines[0]
        is_in_column = line.right <= others[0].left and first.overlaps(line)
        if not (is_in_column and line.base <= top and _is_next_line(line, first.lines[0])):
            break
        rows.pop()
        first.lines.insert(0, line)
        first.widen(line)
    rows.append(row)


def _has_cells(row: _Row) -> bool:
    """A clause with its number is no row, and nor is an entry of the contents."""
    if len(row) == 1 or (len(row) == 2 and _CLAUSE_NUMBER.fullmatch(row[0].lines[0].text)):
        return False
    return not any(LEADER.search(cell.lines[-1].text) for cell in row)


def _runs(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Rows that may be one table, and each other row by itself. Within a table, a row may have one cell filled."""
    start = 0
    while start < len(rows):
        last = start
        for at in range(start + 1, len(rows) if _has_cells(rows[start]) else 0):
            row, line = rows[at], rows[at][0].lines[0]
            if at - last > _MOST_LONE_ROWS + 1 or not 0 < _bottom(rows[at - 1]) - _top(row) < _ROW_PITCH * line.size:
                break
            if _has_cells(row):
                last = at
            elif (
                len(row) > 1
                or line.size > 1.1 * rows[last][0].lines[0].size
                or sum(map(row[0].overlaps, rows[last])) > 1
            ):
                break
        yield rows[start : last + 1]
        start = last + 1


def _grid(rows: list[_Row]) -> list[list[str]] | None:
    """None unless two rows or more keep to the same columns."""
    if len(rows) < 2:
        return None
    columns: list[_Cell] = []
    fitting = 0
    for row in sorted(rows, key=len, reverse=True):
        under = [[column for column in columns if column.overlaps(cell)] for cell in row]
        taken = [id(column) for found in under for column in found]
        if all(len(found) < 2 for found in under) and len(set(taken)) == len(taken):
            fitting += len(row) > 1 and (not columns or bool(taken))
            for cell, found in zip(row, under, strict=True):
                if found:
                    found[0].widen(cell)
                else:
                    columns.append(_Cell([], cell.left, cell.right))
        if len(columns) > _MOST_COLUMNS:
            return None
    if fitting < max(2, sum(len(row) > 1 for row in rows) / 2):
        return None
    columns.sort(key=lambda column: column.left)
    grid = [[""] * len(columns) for _ in rows]
    for texts, row in zip(grid, rows, strict=True):
        for cell in row:
            at = next((at for at, column in enumerate(columns) if column.right > cell.left), len(columns) - 1)
            texts[at] = f"{texts[at]} {cell_text(cell.lines)}".strip()
    return _under_headings(grid)


def _under_headings(grid: list[list[str]]) -> list[list[str]]:
    """A heading at the left and its figures at the right are one column, though neither is above the other."""
    columns: list[list[str]] = []
    for column in map(list, zip(*grid, strict=True)):
        pairs = [(column, columns[-1]), (columns[-1], column)] if columns else []
        for heading, values in pairs:
            if heading[0] and not any(heading[1:]) and not values[0]:
                columns[-1] = [heading[0], *values[1:]]
                break
        else:
            columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]
