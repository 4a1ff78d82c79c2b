"""The room that a SQLite file takes on its disk. Even a deletion needs some, for the write-ahead log."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from nightcrawl_db.engine.sqlite import SHRINKABLE, explain
from nightcrawl_db.errors import FullError

_MOST_RESERVED = 8_000_000  # twice the log's usual size, since a full disk may have kept it from being written back
_LEAST_RESERVED = 500_000
_PAGES_A_STEP = 64
_INCREMENTAL = 2


def keep_reserve(file: Path) -> None:
    """Hold a little of the disk back, for `prune` to work in once the rest is full."""
    with suppress(OSError):
        stat, reserve = file.stat(), _reserve(file)
        lacking = min(_MOST_RESERVED, _LEAST_RESERVED + stat.st_size // 2)
        lacking -= reserve.stat().st_size if reserve.exists() else 0
        if 0 < 2 * lacking < shutil.disk_usage(file).free:
            reserve.touch(stat.st_mode & 0o666)
            with reserve.open("ab") as opened:
                opened.write(os.urandom(lacking))  # zeros take no room on a disk that compresses


def release_reserve(file: Path) -> None:
    with suppress(OSError):
        _reserve(file).unlink()


def shrink(connection: Connection) -> bool:
    """Cut free pages off the file, a few at a time. Says whether none is left."""
    driver: Any = connection.connection.driver_connection
    can_shrink = driver.execute("PRAGMA auto_vacuum").fetchone()[0] == _INCREMENTAL
    _write_back(driver)
    with _unless_full():
        while (free := driver.execute("PRAGMA freelist_count").fetchone()[0]) and can_shrink:
            driver.executescript(f"PRAGMA incremental_vacuum({_PAGES_A_STEP})")
            _write_back(driver)
        return not free
    return False


def rewrite(connection: Connection, file: Path) -> bool:
    """Pack the file if the disk has room for that, and else shrink it. Says whether no free page is left."""
    driver: Any = connection.connection.driver_connection
    pages, free, size = (
        driver.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size")
    )
    # To fill the disk, even for a moment, would stop other programs.
    if shutil.disk_usage(file).free > 2 * (pages - free) * size:
        with _unless_full():
            driver.execute(SHRINKABLE)
            driver.execute("VACUUM")
    return shrink(connection)


def _write_back(driver: sqlite3.Connection) -> None:
    with _unless_full():
        driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def _unless_full() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if not isinstance(explain(error, ""), FullError):
            raise


def _reserve(file: Path) -> Path:
    return Path(f"{file}.reserve")
