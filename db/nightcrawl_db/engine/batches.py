"""Runs one statement for many rows.

SQLAlchemy would bind each value of each row in Python, which comes to a tenth of a run's CPU. Here it compiles the
statement, and the rows go to the driver as they are.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Date, Dialect, TextClause, UpdateBase
from sqlalchemy.sql.compiler import SQLCompiler

Statement = UpdateBase | TextClause


def execute(connection: Connection, statement: Statement, rows: Sequence[Mapping[str, Any]]) -> None:
    """Every row has the same names."""
    compiled = _compiled(statement, tuple(rows[0]), connection.dialect)
    # sqlite3 takes every kind of value in the schema but a date, and `itemgetter` makes no tuple of one value.
    if len(rows[0]) == 1 or any(isinstance(bind.type, Date) for bind in compiled.binds.values()):
        connection.execute(statement, rows)
        return
    if constants := {name: value for name, value in compiled.params.items() if name not in rows[0]}:
        rows = [{**constants, **row} for row in rows]
    order = compiled.positiontup
    connection.exec_driver_sql(compiled.string, list(map(itemgetter(*order), rows)) if order else rows)


@lru_cache(maxsize=128)
def _compiled(statement: Statement, names: tuple[str, ...], dialect: Dialect) -> SQLCompiler:
    return dialect.statement_compiler(dialect, statement, column_keys=names, for_executemany=True)
