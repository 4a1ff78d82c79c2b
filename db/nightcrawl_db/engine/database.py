"""Connections, the write lock and the clock, on either engine."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from os.path import expanduser
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from nightcrawl_db.engine import disk, postgres, sqlite
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.errors import AddressError, AwayError, BusyError, CancelledError, StoreError
from nightcrawl_db.schema import metadata

T = TypeVar("T")

PATIENCE = 600.0
"""Seconds for which a locked or absent database is waited out."""
_LEAST_PATIENCE = 2.0

WRITE_LOCK = 0x6E69676874  # "night"
TICK_LOCK = WRITE_LOCK + 1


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
    path = Path(expanduser(address))  # noqa: PTH111 - Path's own raises on "~data/a.db"
    return URL.create("sqlite", database=str(path.resolve()))


class Database:
    """Safe to share between threads. Without a `clock`, PostgreSQL's own serves all its clients alike."""

    def __init__(self, address: str, clock: Callable[[], float] | None = None) -> None:
        url = parse_address(address)
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self._clock = clock
        self.give_up_at = inf
        """A run's deadline, by the monotonic clock. No long wait for the database goes past it."""
        if self.file:
            self.name, self.engine = str(self.file), sqlite.make_engine(url)
        else:
            self.name = url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
            self.engine = postgres.make_engine(url)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One snapshot, which holds up no writer."""
        with self._begin(lambda connection: connection.exec_driver_sql("BEGIN"), postgres.BEGIN_READING) as tx:
            yield tx

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Hold the one write lock, and commit durably at the end."""
        with self._writing("pg_advisory_xact_lock") as tx:
            yield tx

    def write_beside_others(self, tick: Callable[[Transaction], T]) -> T:
        """On PostgreSQL ticks share the write lock, and take turns only from `Transaction.lock` to their commit.

        One that meets a row of another's is undone, and done again with the write lock to itself.
        """

        def lock() -> float:
            now = postgres.clock_after(begun.connection, f"SELECT pg_advisory_xact_lock({TICK_LOCK})")
            return self._clock() if self._clock else now

        if not self.file:
            with self._writing("pg_advisory_xact_lock_shared") as begun:
                try:
                    return tick(Transaction(begun.connection, begun.now, lock))
                except DBAPIError as error:
                    if getattr(error.orig, "sqlstate", None) not in postgres.CONFLICTS:
                        raise
                    begun.connection.rollback()
        with self.writing() as tx:
            return tick(tx)

    @contextmanager
    def _writing(self, lock: str) -> Iterator[Transaction]:
        locking = f"{postgres.BEGIN_WRITING}; SELECT {lock}({WRITE_LOCK})"
        try:
            with self._begin(sqlite.begin_writing, locking) as tx:
                yield tx
                tx.connection.commit()
        except CancelledError as error:
            # A writer has no time limit, so this is an administrator's doing, and the next try may pass.
            raise BusyError(str(error)) from error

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

    def reclaim_space(self) -> bool:
        """Give a SQLite file's free pages back to the disk, and say whether it could. PostgreSQL reuses its own."""

        def once() -> bool:
            with self._connect() as connection:
                if self.file:
                    return disk.rewrite(connection, self.file)
                connection.exec_driver_sql(f"VACUUM {', '.join(metadata.tables)}, text_index")
                return True

        # Where the server's time limit stops it, autovacuum does the same later.
        with suppress(CancelledError):
            return self.patiently(once, BusyError)
        return True

    def make_room(self) -> None:
        """Give back what a SQLite file can without any free disk."""
        if self.file:
            with suppress(BusyError), self._connect() as connection:
                disk.shrink(connection)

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

    @contextmanager
    def _begin(self, on_sqlite: Callable[[Connection], object], on_postgres: str) -> Iterator[Transaction]:
        with self._connect() as connection:
            if self.file:
                on_sqlite(connection)
                now = time.time()
            else:
                try:
                    now = postgres.begin(connection, on_postgres)
                except self.engine.dialect.loaded_dbapi.Error:
                    if not connection.invalidated:
                        raise
                    # The server closed the connection while it was idle. Nothing was done on it, so begin again.
                    connection.rollback()
                    now = postgres.begin(connection, on_postgres)
            yield Transaction(connection, self._clock() if self._clock else now)

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = getattr(error, "orig", error)
            raise (sqlite if self.file else postgres).explain(cause, self.name) from error
