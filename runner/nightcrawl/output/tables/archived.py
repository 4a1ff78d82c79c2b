"""The tables that hold a run's answers, which `prune` keeps as they would be exported."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal

from nightcrawl.output.formats.text import spelt
from nightcrawl.output.tables.table import Column, Kind, Role, Row, Table
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import archives
from nightcrawl_db.runs import Run

ANSWER_TABLES = ("queries", "claims", "sheet")

_READ_AS: dict[Kind, Callable[[str], date | Decimal]] = {
    Kind.DATE: date.fromisoformat,
    Kind.TIME: datetime.fromisoformat,
    Kind.MONEY: Decimal,
}


def to_archive(table: Table) -> Iterator[tuple[str, Iterable[Row]]]:
    columns = [(each.name, each.kind.name, each.role and each.role.name, each.question) for each in table.columns]
    yield f"{table.name} columns", columns
    yield table.name, (tuple(spelt(at) if isinstance(at, date | Decimal) else at for at in row) for row in table.rows)


def from_archive(tx: Transaction, run: Run, name: str) -> tuple[list[Column], Iterator[Row]] | None:
    columns = [
        Column(header, Kind[kind], role and Role[role], question)
        for header, kind, role, question in archives.rows(tx, run.id, f"{name} columns")
    ]
    readers = [_READ_AS.get(column.kind) for column in columns]
    rows = (
        tuple(read(value) if read and value is not None else value for read, value in zip(readers, row, strict=True))
        for row in archives.rows(tx, run.id, name)
    )
    return (columns, rows) if columns else None
