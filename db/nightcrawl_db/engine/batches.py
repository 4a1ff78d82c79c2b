"""Writes many rows at once.

SQLAlchemy would bind each value of each row in Python, which comes to a tenth of a run's CPU. Here the rows go to
SQLite's driver as they are. PostgreSQL gets them as one JSON value, since it spends more on beginning a statement than
on writing a row.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Date, Dialect, Table, literal
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Rows = Sequence[Mapping[str, Any]]
"""By column. Every row has the same columns."""


class TextsOf(FunctionElement[str]):
    """The strings of a JSON list. With `.table_valued("value")`, it is a table."""

    name, inherit_cache = "texts_of", True


@compiles(TextsOf)
def _texts_of(element: TextsOf, compiler: SQLCompiler, **options: Any) -> str:
    listed = compiler.process(element.clauses, **options)
    return f"json_each({listed})" if compiler.dialect.name == "sqlite" else f"json_array_elements_text({listed}::json)"


def insert(connection: Connection, table: Table, rows: Rows, same: Mapping[str, object]) -> None:
    names = tuple(rows[0])
    _send(connection, _insert(table, names, tuple(same.items()), connection.dialect), table, names, rows)


def update(connection: Connection, table: Table, rows: Rows) -> None:
    keys = tuple(column.name for column in table.primary_key)
    changed = tuple(name for name in rows[0] if name not in keys)
    _send(connection, _by_key(table, changed, keys, connection.dialect), table, changed + keys, rows)


def delete(connection: Connection, table: Table, rows: Rows) -> None:
    keys = tuple(column.name for column in table.primary_key)
    _send(connection, _by_key(table, (), keys, connection.dialect), table, keys, rows)


def _send(connection: Connection, sql: str, table: Table, names: tuple[str, ...], rows: Rows) -> None:
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(sql, (_as_json(rows),))
        return
    # sqlite3 takes every kind of value in the schema but a date.
    for name in _dates(table).intersection(names):
        rows = [{**row, name: row[name] and row[name].isoformat()} for row in rows]
    values = map(itemgetter(*names), rows)
    connection.exec_driver_sql(sql, list(values if len(names) > 1 else zip(values, strict=True)))


@lru_cache(maxsize=128)
def _insert(table: Table, names: tuple[str, ...], same: tuple[tuple[str, object], ...], dialect: Dialect) -> str:
    columns = ", ".join(map(dialect.identifier_preparer.quote, (*names, *dict(same))))
    spelt = "".join(
        f", {literal(value, table.c[name].type).compile(dialect=dialect, compile_kwargs={'literal_binds': True})}"
        for name, value in same
    )
    if dialect.name == "sqlite":
        return f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(names))}{spelt})"
    return f"INSERT INTO {table} ({columns}) SELECT *{spelt} FROM {_given(table, names, dialect)}"


@lru_cache(maxsize=128)
def _by_key(table: Table, changed: tuple[str, ...], keys: tuple[str, ...], dialect: Dialect) -> str:
    """An update or, with nothing to change, a deletion."""
    quote, is_sqlite = dialect.identifier_preparer.quote, dialect.name == "sqlite"
    given = {quote(name): "?" if is_sqlite else f"given.{quote(name)}" for name in changed + keys}
    changes = ", ".join(f"{name} = {given[name]}" for name in map(quote, changed))
    start, joining = (f"UPDATE {table} SET {changes}", "FROM") if changed else (f"DELETE FROM {table}", "USING")
    found = " AND ".join(f"{table}.{name} = {given[name]}" for name in map(quote, keys))
    if is_sqlite:
        return f"{start} WHERE {found}"
    # The last test is always true. The planner then expects one row, and so uses the index on a small table too.
    key, source = given[quote(keys[0])], _given(table, changed + keys, dialect)
    return f"{start} {joining} {source} WHERE {found} AND coalesce({key}, {key}) = {key}"


def _given(table: Table, names: tuple[str, ...], dialect: Dialect) -> str:
    kinds = (f"{dialect.identifier_preparer.quote(name)} {table.c[name].type.compile(dialect)}" for name in names)
    return f"json_to_recordset(%s::json) AS given({', '.join(kinds)})"


@lru_cache
def _dates(table: Table) -> frozenset[str]:
    return frozenset(column.name for column in table.c if isinstance(column.type, Date))


def _literal(value: bytes | date) -> str:
    return f"\\x{value.hex()}" if isinstance(value, bytes) else value.isoformat()


_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"), default=_literal).encode
