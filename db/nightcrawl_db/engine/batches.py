"""Runs one statement for many rows.

SQLAlchemy would bind each value of each row in Python, which comes to a tenth of a run's CPU. Here it compiles the
statement, and the rows go to the driver as they are. PostgreSQL gets them as one JSON value where the statement allows,
since it spends more on beginning a statement than on writing a row.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    BinaryExpression,
    BindParameter,
    ColumnElement,
    Connection,
    Date,
    Dialect,
    Insert,
    Table,
    TextClause,
    Update,
    UpdateBase,
    bindparam,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Statement = UpdateBase | TextClause


class TextsOf(FunctionElement[str]):
    """The strings of a JSON list. With `.table_valued("value")`, it is a table."""

    name, inherit_cache = "texts_of", True


@compiles(TextsOf)
def _texts_of(element: TextsOf, compiler: SQLCompiler, **options: Any) -> str:
    listed = compiler.process(element.clauses, **options)
    return f"json_each({listed})" if compiler.dialect.name == "sqlite" else f"json_array_elements_text({listed}::json)"


def execute(connection: Connection, statement: Statement, rows: Sequence[Mapping[str, Any]]) -> None:
    """Every row has the same names."""
    names, dialect = tuple(rows[0]), connection.dialect
    if dialect.name == "postgresql" and (sql := _from_json(statement, names, dialect)):
        connection.exec_driver_sql(sql, (_as_json(rows),))
        return
    compiled = _compiled(statement, names, dialect)
    if len(names) == 1:  # `itemgetter` makes no tuple of one value
        connection.execute(statement, rows)
        return
    if constants := {name: value for name, value in compiled.params.items() if name not in names}:
        rows = [{**constants, **row} for row in rows]
    # sqlite3 takes every kind of value in the schema but a date.
    for name in (name for name in names if isinstance(compiled.binds[name].type, Date)):
        rows = [{**row, name: row[name] and row[name].isoformat()} for row in rows]
    order = compiled.positiontup
    connection.exec_driver_sql(compiled.string, list(map(itemgetter(*order), rows)) if order else rows)


@lru_cache(maxsize=128)
def _compiled(statement: Statement, names: tuple[str, ...], dialect: Dialect) -> SQLCompiler:
    return dialect.statement_compiler(dialect, statement, column_keys=names, for_executemany=True)


@lru_cache(maxsize=128)
def _from_json(statement: Statement, names: tuple[str, ...], dialect: Dialect) -> str | None:
    """For a plain insert, or an update by one key, whose values are all in the rows."""
    quote = dialect.identifier_preparer.quote

    def given(columns: Mapping[str, ColumnElement[Any]]) -> str:
        kinds = ", ".join(f"{quote(name)} {columns[name].type.compile(dialect)}" for name in names)
        return f"json_to_recordset(%s::json) AS given({kinds})"

    match statement:
        case Insert(table=Table() as table) if statement.compare(table.insert()):
            return f"INSERT INTO {table} ({', '.join(map(quote, names))}) SELECT * FROM {given(dict(table.c.items()))}"
        case Update(table=Table() as table, whereclause=BinaryExpression(left=key, right=BindParameter(key=bound))) if (
            statement.compare(table.update().where(key == bindparam(bound)))
        ):
            changes = ", ".join(f"{quote(name)} = given.{quote(name)}" for name in names if name != bound)
            # The last test is always true. The planner then expects one row, and uses the index on a small table too.
            found = f"{key} = given.{bound} AND coalesce(given.{bound}, given.{bound}) = given.{bound}"
            return f"UPDATE {table} SET {changes} FROM {given(dict(table.c.items()) | {bound: key})} WHERE {found}"
    return None


def _literal(value: bytes | date) -> str:
    return f"\\x{value.hex()}" if isinstance(value, bytes) else value.isoformat()


_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"), default=_literal).encode
