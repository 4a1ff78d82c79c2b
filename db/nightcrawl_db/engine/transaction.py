"""One transaction, with the few ways in which statements are run."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import BindParameter, Connection, Executable, Row, Table, bindparam, func, select

from nightcrawl_db.engine import batches

AMONG: BindParameter[Any] = bindparam("among", expanding=True, value=[])
"""Stands for the values given to `Transaction.among`."""

# Well under either engine's limit on bound parameters.
_MOST_VALUES = 2000

AnyRow = Row[*tuple[Any, ...]]


class Transaction:
    def __init__(self, connection: Connection, now: float) -> None:
        self.connection = connection
        self.now = now
        self._last_ids: dict[Table, int] = {}

    def rows(self, statement: Executable, **values: object) -> Sequence[AnyRow]:
        return self.connection.execute(statement, values).all()

    def row(self, statement: Executable, **values: object) -> AnyRow | None:
        return self.connection.execute(statement, values).first()

    def value(self, statement: Executable, **values: object) -> Any:
        return self.connection.scalar(statement, values)

    def stream(self, statement: Executable, **values: object) -> Iterator[AnyRow]:
        """Read any number of rows in little memory."""
        with self.connection.execute(statement, values, execution_options={"yield_per": 100}) as rows:
            yield from rows

    def among(self, statement: Executable, among: Collection[object], **values: object) -> list[AnyRow]:
        """Run a statement that uses `AMONG` for any number of values, and give its rows, if it has any."""
        listed = list(among)
        found: list[AnyRow] = []
        for start in range(0, len(listed), _MOST_VALUES):
            result = self.connection.execute(statement, {"among": listed[start : start + _MOST_VALUES], **values})
            if result.returns_rows:
                found += result.all()
        return found

    def run(self, statement: Executable, **values: object) -> int:
        """Run a statement, and count the rows that it changed."""
        return self.connection.execute(statement, values).rowcount

    def each(self, statement: batches.Statement, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            batches.execute(self.connection, statement, rows)

    def new_id(self, table: Table) -> int:
        """Hand out the table's next id. Only the holder of the write lock may."""
        last = self._last_ids.get(table)
        if last is None:
            last = self.value(select(func.max(table.c.id))) or 0
        self._last_ids[table] = last + 1
        return last + 1
