"""Opens a database, bringing it to this release's format first."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import text

from nightcrawl_db.engine import sqlite
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.errors import BusyError, StoreError
from nightcrawl_db.migrations import text_index, version_table
from nightcrawl_db.queue.liveness import DEAD_AFTER, LockFiles, Presence
from nightcrawl_db.schema import metadata

REVISIONS = ("0001", "0002", "0003")
"""Oldest first. Listed here so that opening an up-to-date database need not import Alembic."""

# Only the columns that every format has.
_WORKERS = text("SELECT workers.id, run_id, machine, seen_at, job, number FROM workers JOIN runs ON runs.id = run_id")


def open_database(address: str, clock: Callable[[], float] | None = None) -> Database:
    database = Database(address, clock)

    def look() -> str | None:
        with database.reading() as tx:
            return _revision(database, tx)

    try:
        if database.file:
            sqlite.make_file(database.file)
        # Processes that start together race to switch a new file to WAL, which shows as a lock.
        if database.patiently(look, BusyError) != REVISIONS[-1]:
            database.write(lambda tx: _upgrade(database, tx))
    except BaseException:
        database.close()
        raise
    return database


def runs_at_work(database: Database, tx: Transaction) -> list[str]:
    """The names of the runs that have a worker, in any format. One that is suspended on this machine counts."""
    locks = LockFiles(database.file)
    return sorted(
        {
            f"{job}@{number}"
            for worker_id, run_id, machine, seen_at, job, number in tx.rows(_WORKERS)
            if (machine == locks.name or tx.now - seen_at < DEAD_AFTER)
            and not locks.has_exited(Presence(worker_id, run_id, machine, seen_at, ""))
        }
    )


def _revision(database: Database, tx: Transaction) -> str | None:
    revision = version_table.read(tx.connection)
    if revision is not None and revision not in REVISIONS:
        raise StoreError(
            f"The database {database.name} was written by a newer release of Nightcrawl (format {revision}). "
            "Upgrade Nightcrawl, or name another database with --db."
        )
    return revision


def _upgrade(database: Database, tx: Transaction) -> None:
    revision = _revision(database, tx)
    if revision == REVISIONS[-1]:
        return
    database.check_encoding(tx)
    if revision is None:
        # The migrations give the same tables, but Alembic takes a third of a second to start and run them.
        metadata.create_all(tx.connection, checkfirst=False)
        text_index.create(tx.connection)
        version_table.create(tx.connection, REVISIONS[-1])
        return
    if busy := runs_at_work(database, tx):
        raise StoreError(
            f"The database {database.name} must be upgraded, but an older release of Nightcrawl is still running "
            f"{', '.join(busy)} on it, and would fail. Let it end, or stop it with Ctrl-C or SIGTERM, and try "
            f"again. A worker that was killed on another machine counts for {DEAD_AFTER:.0f} seconds."
        )
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": tx.connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
