"""Connections, the write lock and the clock. With `fulltext`, this is all that differs between the engines."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.errors import AddressError, AwayError, BusyError, StoreError

T = TypeVar("T")

PATIENCE = 600.0
"""Seconds for which a locked or absent database is waited out."""
_LEAST_PATIENCE = 2.0

_WRITE_LOCK = 0x6E69676874  # "night"
_PG_CLOCK = "SELECT extract(epoch FROM clock_timestamp())::float8"
_PG_WRITER = {
    # A frozen client must lose the lock, and a waiting one must come up for air.
    "idle_in_transaction_session_timeout": "20s",
    "lock_timeout": "2s",
    # Every statement of a writer has an index made for it. Tables grow far faster than their statistics, and
    # the planner would otherwise scan one that it believes to be empty.
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_sort": "off",
    "jit": "off",
}
_PG_BEGIN = "SELECT " + ", ".join(f"set_config('{name}', '{value}', true)" for name, value in _PG_WRITER.items())
_PG_CONNECT = {"connect_timeout": "10", "keepalives_idle": "15", "keepalives_interval": "5", "keepalives_count": "3"}
# Lost connections, rollbacks, shutdowns, our own idle timeout, too many clients, and a standby not yet promoted.
_PG_PASSING = ("08", "40", "57", "25P03", "53300", "25006")


def parse_address(address: str) -> URL:
    """Read a file path, or a `sqlite://`, `postgresql://` or `postgres://` URL."""
    if "://" in address:
        try:
            url = make_url(address)
        except (ArgumentError, ValueError):
            raise AddressError("The database URL cannot be read. Write postgresql://user:password@host/name.") from None
        engine = url.drivername.partition("+")[0]
        if engine in ("postgresql", "postgres"):
            if "@" in (url.host or ""):
                raise AddressError("The database URL has more than one @. Write an @ in the password as %40.")
            return url.set(drivername="postgresql+psycopg")
        if engine != "sqlite":
            raise AddressError(f"{engine} databases are not supported. Give a file path or a postgresql:// URL.")
        address = url.database or ""
    if address in ("", ":memory:"):
        raise AddressError("A database in memory would lose the run. Give a file path.")
    return URL.create("sqlite", database=str(Path(address).expanduser().resolve()))


class Database:
    """Safe to share between threads. Without a `clock`, PostgreSQL's own serves all its clients alike."""

    def __init__(self, address: str, clock: Callable[[], float] | None = None) -> None:
        url = parse_address(address)
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self._clock = clock or (time.time if self.file else None)
        self.give_up_at = inf
        """A run's deadline, by the monotonic clock. No long wait for the database goes past it."""
        if self.file:
            self.name = str(self.file)
            self.engine = create_engine(url, connect_args={"timeout": 2, "isolation_level": None}, hide_parameters=True)
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            self.name = url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
            defaults = {name: value for name, value in _PG_CONNECT.items() if name not in url.query}
            self.engine = create_engine(url, connect_args=defaults | {"client_encoding": "utf8"}, hide_parameters=True)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One snapshot, which holds up no writer."""
        with self._connect() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield Transaction(connection, self._now(connection))

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Hold the one write lock, and commit durably at the end."""
        with self._connect() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"{_PG_BEGIN}, pg_advisory_xact_lock({_WRITE_LOCK})")
            yield Transaction(connection, self._now(connection))
            connection.commit()

    def write(self, work: Callable[[Transaction], T], *, through: type[AwayError] = BusyError) -> T:
        """Do `work` in one transaction, from the start again for as long as `through` is in the way."""

        def once() -> T:
            with self.writing() as tx:
                return work(tx)

        return self.patiently(once, through)

    def patiently(self, attempt: Callable[[], T], through: type[AwayError]) -> T:
        since = time.monotonic()
        while True:
            try:
                return attempt()
            except through:
                if not self.is_worth_waiting(since):
                    raise
                time.sleep(0.1)

    def is_worth_waiting(self, since: float) -> bool:
        """For a database that has been locked or absent since then, by the monotonic clock."""
        return time.monotonic() < min(since + PATIENCE, max(self.give_up_at, since + _LEAST_PATIENCE))

    def reclaim_space(self) -> None:
        """Give a SQLite file's free pages back to the disk; let PostgreSQL reuse its own."""

        def once() -> None:
            with self._connect() as connection:
                if self.file:
                    connection.exec_driver_sql("VACUUM")
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                else:
                    connection.execution_options(isolation_level="AUTOCOMMIT")
                    connection.exec_driver_sql("VACUUM texts, tasks, text_index")

        self.patiently(once, BusyError)

    def check(self) -> None:
        """Take the write lock, and read a SQLite file from end to end. PostgreSQL looks after its own files."""
        self.write(self.check_encoding)
        if self.file:
            with self.reading() as tx:
                finding = tx.connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
            if finding != "ok":
                raise StoreError(f"The database {self.name} is damaged. Restore it from a backup.")

    def check_encoding(self, tx: Transaction) -> None:
        if not self.file:
            encoding = tx.connection.exec_driver_sql("SHOW server_encoding").scalar_one()
            if encoding not in ("UTF8", "SQL_ASCII"):
                raise StoreError(f"The database {self.name} stores {encoding} text. Use one made with ENCODING 'UTF8'.")

    def _now(self, connection: Connection) -> float:
        return self._clock() if self._clock else float(connection.exec_driver_sql(_PG_CLOCK).scalar_one())

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise (self._sqlite_error(error) if self.file else self._postgres_error(error)) from error

    def _sqlite_error(self, error: DBAPIError) -> StoreError:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
            return BusyError(f"The database {self.name} is locked by another process. Let it finish, or close it.")
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            mend = "Check that the disk is not full, then run again: what was committed is whole."
        elif code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            mend = "The file is damaged, or is no database. Restore it from a backup, or name another with --db."
        else:
            mend = "Check that the path names a Nightcrawl database that you may write to."
        return StoreError(f"The database {self.name} cannot be used: {error.orig}. {mend}")

    def _postgres_error(self, error: DBAPIError) -> StoreError:
        state: str | None = getattr(error.orig, "sqlstate", None)
        cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
        if state == "55P03":
            return BusyError(f"The database {self.name} is locked by another process. Let it finish, or stop it.")
        lost = error.connection_invalidated or (state is None and type(error.orig).__name__ == "OperationalError")
        if lost or (state or "").startswith(_PG_PASSING):
            return AwayError(f"The database {self.name} cannot be reached: {cause}. Check the URL and the server.")
        return StoreError(f"The database {self.name} cannot be used: {cause}. What was committed is whole.")


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # macOS does not reach the disk otherwise
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_size_limit = 67108864")
