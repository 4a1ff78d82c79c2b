"""One transaction, with the few ways in which statements are run."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Any

from sqlalchemy import BindParameter, Connection, Executable, Row, Select, Table, bindparam, func, select

from nightcrawl_db.engine import batches, postgres

AMONG: BindParameter[Any] = bindparam("among", expanding=True, value=[])
"""Stands for the values given to `Transaction.among`."""

# Well under either engine's limit on bound parameters.
_MOST_VALUES = 2000

AnyRow = Row[*tuple[Any, ...]]


class Transaction:
    def __init__(self, connection: Connection, now: float, lock: Callable[[], float] | None = None) -> None:
        """With `lock`, which takes the ticks' lock and then gives the time, other ticks write beside this one."""
        self.connection, self._lock = connection, lock
        self.is_shared = lock is not None
        self.now, self.now_monotonic = now, time.monotonic()
        self._last_ids: dict[Table, int] = {}

    def lock(self) -> None:
        """From here on, a shared transaction may use what all ticks use: tallies, queues, throttles, the run's row."""
        if self._lock:
            self.now, self.now_monotonic = self._lock(), time.monotonic()

    def locking(self, statement: Select[*tuple[Any, ...]]) -> Executable:
        """The statement, made to keep its rows from other ticks. It fails at once on a row that another has."""
        return _locking(statement) if self.is_shared else statement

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

    def each(self, statement: Executable, rows: batches.Rows) -> None:
        if rows:
            self.connection.execute(statement, rows)

    def insert(self, table: Table, rows: batches.Rows, **same: object) -> None:
        """`same` has any columns whose value is one for all rows, and is none of the user's or the web's text."""
        if rows:
            batches.insert(self.connection, table, rows, same)

    def update(self, table: Table, rows: batches.Rows) -> None:
        """Each row has its primary key, and the columns to change."""
        if rows:
            batches.update(self.connection, table, rows)

    def delete(self, table: Table, keys: batches.Rows) -> None:
        if keys:
            batches.delete(self.connection, table, keys)

    def new_id(self, table: Table) -> int:
        """Hand out the table's next id. Only the holder of the write lock may."""
        last = self._last_ids.get(table)
        if last is None:
            last = self.value(_last_id(table)) or 0
        self._last_ids[table] = last + 1
        return last + 1

    def new_unlocked_id(self, table: Table) -> int:
        """The same, for a table that ticks add to before they have the lock."""
        last = self._last_ids.get(table, 0)
        if self.is_shared and last % postgres.IDS_IN_BLOCK == 0:
            self._last_ids[table] = postgres.reserve_ids(self.connection, table, last)
        return self.new_id(table)

    def new_ids(self, table: Table, count: int) -> range:
        """For the holder of the write lock alone."""
        first = self.new_id(table)
        self._last_ids[table] = first + count - 1
        return range(first, first + count)


@cache
def _last_id(table: Table) -> Executable:
    return select(func.max(table.c.id))


@cache
def _locking(statement: Select[*tuple[Any, ...]]) -> Executable:
    return statement.with_for_update(key_share=True, nowait=True)
