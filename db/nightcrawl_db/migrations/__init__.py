"""Opens a database, bringing it to this release's format first."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import inspect, text

from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.errors import BusyError, StoreError

REVISIONS = ("0001", "0002")
"""Oldest first. Listed here so that opening an up-to-date database need not import Alembic."""


def open_database(address: str, clock: Callable[[], float] | None = None) -> Database:
    database = Database(address, clock)
    try:
        if database.file:
            _make_folder(database.file.parent)
        # Processes that start together race to switch a new file to WAL, which shows as a lock.
        if database.patiently(lambda: _revision(database), BusyError) != REVISIONS[-1]:
            database.write(lambda tx: _upgrade(database, tx))
    except BaseException:
        database.close()
        raise
    return database


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The database's folder {folder} cannot be made: {error.strerror}. Name another.") from error


def _revision(database: Database) -> str | None:
    with database.reading() as tx:
        if not inspect(tx.connection).has_table("alembic_version"):
            return None
        revision: str | None = tx.value(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in REVISIONS:
        raise StoreError(
            f"The database {database.name} was written by a newer release of Nightcrawl, or by another program "
            f"(format {revision}). Upgrade Nightcrawl, or name another database with --db."
        )
    return revision


def _upgrade(database: Database, tx: Transaction) -> None:
    from alembic import command
    from alembic.config import Config

    database.check_encoding(tx)
    config = Config(attributes={"connection": tx.connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
