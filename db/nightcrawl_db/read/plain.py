"""Reading in plain SQL that both engines take, for `status`: importing SQLAlchemy is most of that command's time."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nightcrawl_db.engine.transaction import Transaction

# As in `migrations`, whose import is slow. A test fails when they differ.
_VERSION_TABLE, _FORMAT = "alembic_version", "0002"

Ask = Callable[[str, Mapping[str, object]], Sequence[Sequence[Any]]]
"""Gives the rows of a statement whose parameters are written as `:name`."""


def asking(tx: "Transaction") -> Ask:
    from sqlalchemy import text

    return lambda statement, values: tx.rows(text(statement), **values)


@contextmanager
def asking_file(file: Path) -> Iterator[Ask]:
    """One snapshot of a SQLite file, which is neither made nor migrated. It raises SQLite's own errors."""
    # A read-only connection could not remove the -wal and -shm files as it closes.
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=2, isolation_level=None)) as connection:
        connection.execute("BEGIN")
        yield lambda statement, values: connection.execute(statement, values).fetchall()


def has_this_format(ask: Ask) -> bool:
    """Whether a SQLite file is Nightcrawl's, and needs no migration."""
    return [tuple(row) for row in ask(f"SELECT version_num FROM {_VERSION_TABLE}", {})] == [(_FORMAT,)]
