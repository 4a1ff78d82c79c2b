"""Alembic's entry point: on the connection that it is handed, or on `NIGHTCRAWL_DB` from the command line."""

import os
from contextlib import closing

from alembic import context
from sqlalchemy import Connection

from nightcrawl_db.engine import sqlite
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.places import default_file
from nightcrawl_db.migrations import version_table
from nightcrawl_db.schema import metadata


def _is_in_schema(name: str | None, kind: str, _parents: object) -> bool:
    # The full-text index is built differently on each engine, so the schema does not describe it.
    return not (kind == "table" and (name or "").startswith(("text_index", "alembic_version")))


def _migrate(connection: Connection) -> None:
    version_table.take_over(connection)
    context.configure(
        connection=connection,
        target_metadata=metadata,
        include_name=_is_in_schema,
        version_table=version_table.name(connection),
    )
    context.run_migrations()


if handed := context.config.attributes.get("connection"):
    _migrate(handed)
else:
    database = Database(os.environ.get("NIGHTCRAWL_DB") or str(default_file(sandbox=False)))
    if database.file:
        sqlite.make_file(database.file)
    with closing(database), database.writing() as tx:
        _migrate(tx.connection)
