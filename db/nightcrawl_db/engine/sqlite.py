"""A SQLite file: private, durable, and never another program's."""

import os
import sqlite3
import threading
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from nightcrawl_db.errors import BusyError, FullError, StoreError

SHRINKABLE = "PRAGMA auto_vacuum = INCREMENTAL"
"""Lets a file give pages back without being rewritten. It takes effect in a new file, or with a VACUUM."""

# Closing a file drops every lock that the process has on it, so no thread may connect while another makes it.
_MAKING = threading.Lock()
_WAIT = 2
_OLDEST = (3, 35)  # for RETURNING
_EXTENSIONS = {"FTS5": "CREATE VIRTUAL TABLE trial USING fts5(terms)", "JSON functions": "SELECT json('1')"}
_IS_ANOTHER_PROGRAMS = "SELECT count(*) > 0 AND total(name = 'lane_throttles') = 0 FROM sqlite_master"


def make_engine(url: URL) -> Engine:
    _check_library()
    engine = create_engine(url, connect_args={"timeout": _WAIT, "isolation_level": None}, hide_parameters=True)
    event.listen(engine, "connect", partial(_prepare, url.database or ""))
    return engine


def begin_writing(connection: Connection) -> None:
    """SQLite's own wait slows to ten tries a second, and then misses the pauses of a job that is being stored."""
    connection.begin()
    driver: Any = connection.connection.driver_connection
    give_up_at = time.monotonic() + _WAIT
    driver.execute("PRAGMA busy_timeout = 20")
    try:
        while not driver.in_transaction:
            try:
                driver.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_at:
                    raise
    finally:
        driver.execute(f"PRAGMA busy_timeout = {_WAIT * 1000}")


def make_file(file: Path) -> None:
    """Unless it exists. SQLite gives the -wal and -shm files the same permissions."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(
            f"The database's folder {file.parent} cannot be made: {error.strerror}. Name another."
        ) from error
    # Opening the file explains any other fault.
    with _MAKING, suppress(OSError):
        os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def explain(error: BaseException, name: str) -> StoreError:
    """For an error of the driver's."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
        return BusyError(f"The database {name} is locked by another process. Let it finish, or close it.")
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        fix = "Check that the disk is not full, then run again: what was committed is whole."
        return FullError(f"The database {name} cannot be used: {error}. {fix}")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        fix = "The file is damaged, or is no database. Restore it from a backup, or name another with --db."
    else:
        fix = "Check that the path names a Nightcrawl database that you may write to."
    return StoreError(f"The database {name} cannot be used: {error}. {fix}")


def _check_library() -> None:
    """Python brings its own SQLite or uses the system's. What that lacks would show only in the middle of a run."""
    lacks = [] if sqlite3.sqlite_version_info >= _OLDEST else ["is older than {}.{}".format(*_OLDEST)]
    with closing(sqlite3.connect(":memory:")) as trial:
        for extension, statement in _EXTENSIONS.items():
            try:
                trial.execute(statement)
            except sqlite3.OperationalError:
                lacks.append(f"has no {extension}")
    if lacks:
        raise StoreError(
            f"This Python's SQLite, {sqlite3.sqlite_version}, {' and '.join(lacks)}, so it cannot hold the database. "
            "Install Nightcrawl with a Python that has a newer SQLite, or set NIGHTCRAWL_DB to a PostgreSQL database."
        )


def _prepare(name: str, connection: sqlite3.Connection, _record: object) -> None:
    # Even the change of journal mode is a write.
    if connection.execute(_IS_ANOTHER_PROGRAMS).fetchone()[0]:
        connection.close()
        raise StoreError(f"{name} is another program's database, and was left as it is. Name another with --db.")
    if not connection.execute("PRAGMA page_count").fetchone()[0]:
        connection.execute(SHRINKABLE)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # macOS does not reach the disk otherwise
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = FAST")  # some builds write every freed page, which a full disk forbids
    connection.execute("PRAGMA journal_size_limit = 67108864")
