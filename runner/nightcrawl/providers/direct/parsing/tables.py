"""Tables as rows of text, in which each value stands under its own heading."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from nightcrawl.providers.direct.parsing.numerals import whole_number

_LONGEST_CELL = 1500
_MOST_GROWTH = 20  # short rows are filled up and spanned cells are repeated, but only so far
_ALWAYS_ALLOWED = 20_000  # characters

Rows = list[list[LexborNode]]


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def rows_of(table: LexborNode) -> Rows:
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in table.iter() if group.tag == tag]
    rows = [row for group in groups for row in group.iter() if row.tag == "tr"]
    return [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def is_grid(rows: Rows) -> bool:
    """Whether a table holds data, and does not only arrange the page."""
    cells = [cell for row in rows for cell in row]
    if len(cells) < 2 or len(rows) * max(map(len, rows)) >= _MOST_GROWTH * len(cells):
        return False
    return any(cell.tag == "th" for cell in cells) or not any(map(holds_a_page, cells))


def holds_a_page(cell: LexborNode) -> bool:
    return bool(cell.css_first("table,h1,pre")) or (
        len(cell.text()) > _LONGEST_CELL and bool(cell.css_first("p,br,div"))
    )


def spread(rows: Rows, texts: list[list[str]]) -> list[list[str]]:
    """The texts of an HTML table's cells, by row and column."""
    cells: list[list[Cell]] = []
    group, rows_left = None, 0  # no cell reaches out of its group, such as the head
    for row, own in zip(reversed(rows), reversed(texts), strict=True):
        parent = row[0].parent.parent.mem_id if row and row[0].parent and row[0].parent.parent else group
        group, rows_left = parent, rows_left + 1 if parent == group else 1
        cells.append([_spanned(cell, text, rows_left) for cell, text in zip(row, own, strict=True)])
    return lay_out(cells[::-1])


def _spanned(cell: LexborNode, text: str, rows_left: int) -> Cell:
    attributes = cell.attributes
    if "colspan" not in attributes and "rowspan" not in attributes:
        return Cell(text)
    columns, rows = (max(0, whole_number(attributes.get(name), 1)) for name in ("colspan", "rowspan"))
    return Cell(text, columns or 1, min(rows or rows_left, rows_left))


def lay_out(rows: Sequence[Sequence[Cell]]) -> list[list[str]]:
    """A cell holds for each column and row that it spans. But one that has a row to itself is a title, written once."""
    as_written = [[cell.text for cell in row] for row in rows]
    most_slots = _MOST_GROWTH * sum(map(len, rows))
    places: list[list[tuple[int, Cell]]] = []
    above: list[tuple[int, Cell]] = []
    slots = 0
    for row in rows:
        places.append(_placed(row, above))
        above = [(column, cell._replace(rows=cell.rows - 1)) for column, cell in places[-1] if cell.rows > 1]
        if (slots := slots + len(above)) > most_slots:
            return as_written
    # A column in which no cell starts has no width, which is how colspan=100 comes to mean "the rest".
    starts = sorted({column for placed in places for column, _ in placed})
    if len(starts) * len(rows) > most_slots:
        return as_written
    grid = [[""] * len(starts) for _ in rows]
    for texts, placed in zip(grid, places, strict=True):
        for column, cell in placed:
            first = bisect_left(starts, column)
            end = first + 1 if len(placed) == 1 else bisect_left(starts, column + cell.columns, first)
            texts[first:end] = [cell.text] * (end - first)
    return grid if _size(grid) <= _ALWAYS_ALLOWED + _MOST_GROWTH * _size(as_written) else as_written


def _size(grid: list[list[str]]) -> int:
    return sum(sum(map(len, row)) for row in grid)


def _placed(row: Sequence[Cell], above: list[tuple[int, Cell]]) -> list[tuple[int, Cell]]:
    """Each cell of a row with its first column, among the cells that reach down from above."""
    placed: list[tuple[int, Cell]] = []
    column, waiting = 0, above[::-1]
    for cell in row:
        while waiting and waiting[-1][0] <= column:
            placed.append(waiting.pop())
            column = placed[-1][0] + placed[-1][1].columns
        if waiting and column + cell.columns > waiting[-1][0]:
            cell = cell._replace(columns=waiting[-1][0] - column)  # it would cover the other
        placed.append((column, cell))
        column += cell.columns
    return placed + waiting[::-1]


def table_lines(grid: Sequence[Sequence[str]]) -> list[str]:
    """Markdown, whose first row is always the header. Within a cell, a bare | would start another."""
    lines = [" | ".join([cell.replace("|", "\\|") for cell in row]) for row in grid if row]
    lines.insert(1, " | ".join(["---"] * max(map(len, grid))))
    return [f"| {line} |" for line in lines]
