"""A run's rows and what each query gave for them, to be compared with another run's."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, select

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import conversations, queries, sheet_rows


class Answered(NamedTuple):
    label: str
    row: int | None
    text: str
    question: str | None
    value_type: str | None
    covered: bool
    verdict: str | None
    value: str | None
    url: str | None


_ANSWERED = (
    select(
        *(
            queries.c[name]
            if name in queries.c
            else select(conversations.c[name]).where(conversations.c.query_id == queries.c.id).scalar_subquery()
            for name in Answered._fields
        )
    )
    .where(queries.c.run_id == bindparam("run_id"), queries.c.text.is_not(None))
    .order_by(queries.c.id)
)
_ROWS = select(sheet_rows.c.number, sheet_rows.c.cells).where(sheet_rows.c.run_id == bindparam("run_id"))


def answered(tx: Transaction, run_id: int) -> Iterator[Answered]:
    """In job order."""
    return (Answered(*row) for row in tx.stream(_ANSWERED, run_id=run_id))


def rows(tx: Transaction, run_id: int) -> dict[int, tuple[str, ...]]:
    return {number: tuple(json.loads(cells)) for number, cells in tx.stream(_ROWS, run_id=run_id)}
