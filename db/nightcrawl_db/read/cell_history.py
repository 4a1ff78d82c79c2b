"""A run's cells, to be compared with another run's."""

from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import cells, queries

Wordings = dict[tuple[str | None, str], str]  # by row key and label


class Answered(NamedTuple):
    query_id: int
    label: str
    row: int | None
    row_key: str | None
    status: str
    stage: str | None
    value: str | None
    quote: str | None
    url: str | None
    wording: str  # its question, or else its query
    value_type: str | None


_OF_QUERY = (func.coalesce(queries.c.question, queries.c.text), queries.c.value_type)
_ANSWERED = select(
    *cells.c[Answered._fields[:-2]],
    *(select(column).where(queries.c.id == cells.c.query_id).scalar_subquery() for column in _OF_QUERY),
).where(cells.c.run_id == bindparam("run_id"))


def answered(tx: Transaction, run_id: int, query_id: int | None = None) -> list[Answered]:
    """In job order, or that of one query."""
    statement = _ANSWERED if query_id is None else _ANSWERED.where(cells.c.query_id == query_id)
    return sorted(Answered(*row) for row in tx.stream(statement, run_id=run_id))


def wordings(tx: Transaction, run_id: int) -> Wordings:
    return {(cell.row_key, cell.label): cell.wording for cell in reversed(answered(tx, run_id))}
