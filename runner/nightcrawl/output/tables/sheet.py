"""The sheet: a row for each input row, with a value, a status, a quote and a source for each query."""

from collections.abc import Iterator, Mapping
from itertools import islice

from nightcrawl.cells.corrections import Decision, laid_over
from nightcrawl.cells.values import typed
from nightcrawl.errors import UsageError
from nightcrawl.job import Layout, SheetQuery, ValueKind, limits
from nightcrawl.job.stored import layout_of
from nightcrawl.output.tables.table import Column, Kind, Role, Row
from nightcrawl.text.passwords import hide_passwords
from nightcrawl_db.content import cells, rows
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap
from nightcrawl_db.runs import Run

_CELLS_AT_ONCE = 500
_VALUE_KINDS = {
    ValueKind.NUMBER: Kind.REAL,
    ValueKind.BOOLEAN: Kind.BOOLEAN,
    ValueKind.DATE: Kind.DATE,
    ValueKind.LIST: Kind.LIST,
}


def has_rows_and_queries(run: Run) -> bool:
    layout = layout_of(run)
    return not dict(layout.templates).keys().isdisjoint(query.id for query in layout.queries)


def read_sheet(tx: Transaction, run: Run, decisions: Mapping[int, Decision]) -> tuple[list[Column], Iterator[Row]]:
    layout = layout_of(run)
    if run.queries > limits.SHEET_QUERIES and not has_rows_and_queries(run):
        cause = f"{run.name} has {run.queries:,} queries, and a sheet has columns for {limits.SHEET_QUERIES:,}"
        raise UsageError(f"{cause}. Export the table `queries`, or put the queries in `rows`.")
    if not layout.queries:
        raise UsageError(f"{run.name} has no queries, so it has no sheet. Export the table `results`.")
    for query_id, other in layout.clashes():
        cause = f"In {run.name}, the id {query_id} gives the sheet a column with the same name as {other}"
        raise UsageError(f"{cause}. The table `queries` has this run's values.")
    inputs = [Column(header, Kind.TEXT, Role.INPUT) for header in layout.columns] if layout.templates else []
    answers = (column for query in layout.queries for column in _columns_of(query))
    return [*inputs, *answers], _rows(tx, run, layout, decisions)


def _columns_of(query: SheetQuery) -> Iterator[Column]:
    value, *others = query.headers
    yield Column(value, _VALUE_KINDS.get(query.value_type.kind, Kind.TEXT), Role.VALUE, query.question or query.query)
    for name, role in zip(others, (Role.STATUS, Role.QUOTE, Role.SOURCE), strict=True):
        yield Column(name, Kind.TEXT, role)


def _rows(tx: Transaction, run: Run, layout: Layout, decisions: Mapping[int, Decision]) -> Iterator[Row]:
    """In the input's order. A cell of no row stands in every row."""
    of_rows = dict(layout.templates)
    has_others = any(query.id not in of_rows for query in layout.queries)
    once = {cell.label: laid_over(cell, decisions) for cell in cells.of_no_row(tx, run.id)} if has_others else {}
    if not layout.templates:
        yield tuple(part for query in layout.queries for part in _parts(query, once.get(query.id)))
    inputs = rows.of_run(tx, run.id)
    while some := dict(islice(inputs, 1 + _CELLS_AT_ONCE // len(layout.queries))):
        found = {(cell.row, cell.label): laid_over(cell, decisions) for cell in cells.of_rows(tx, run.id, some)}
        for number, values in some.items():
            own = ((query, found.get((number, query.id)) or once.get(query.id)) for query in layout.queries)
            yield (*values, *(part for query, cell in own for part in _parts(query, cell)))


def _parts(query: SheetQuery, stored: Cell | None) -> Row:
    if stored is None:  # a trial stopped short of it
        return None, Gap.NOT_SEARCHED.value, None, None
    url = stored.url and hide_passwords(stored.url)
    return typed(stored.value, query.value_type), stored.status.value, stored.quote, url
