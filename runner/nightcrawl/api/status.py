"""`status`, which people and scripts call again and again.

The usual case, a run that is in an up-to-date SQLite file, is read without importing SQLAlchemy. Every other case,
and every fault, goes to the store, which explains it.
"""

import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nightcrawl.api.run_names import split_run_name, stored_path
from nightcrawl.output.status import Status, status_of
from nightcrawl.settings import Settings, Where, load_settings
from nightcrawl_db.engine.places import default_file
from nightcrawl_db.errors import StoreError
from nightcrawl_db.read import plain, standing
from nightcrawl_db.read.plain import Ask
from nightcrawl_db.read.standing import Summary

_RECENT_RUNS = 20


@dataclass(frozen=True)
class Listing:
    statuses: list[Status]
    database: str
    is_absent: bool = False


def list_statuses(where: Where, typed: str | None) -> Listing:
    """The status of the run that was named, or of the recent ones."""
    with suppress(sqlite3.Error, StoreError, OSError, ValueError, RuntimeError):
        if listing := _from_file(load_settings(where), typed):
            return listing
    from nightcrawl.api.store import open_existing

    with open_existing(where) as store, store.database.reading() as tx:
        ask = plain.asking(tx)
        if typed is None:
            found = standing.recent(ask, _RECENT_RUNS)
        else:
            found = [standing.summary(ask, store.find_run(tx, typed).id)]
        statuses = [status_of(ask, run, lambda run_id: bool(store.machine.alive(tx, run_id))) for run in found]
        return Listing(statuses, str(store.absent or store.database.name), store.absent is not None)


def _from_file(settings: Settings, typed: str | None) -> Listing | None:
    if settings.db and "://" in settings.db:
        return None
    named = default_file(sandbox=settings.sandbox) if settings.db is None else Path(settings.db)
    file = named.expanduser().resolve()
    with plain.asking_file(file) as ask:
        if not plain.has_this_format(ask) or standing.service(ask) != ("sandbox" if settings.sandbox else "real"):
            return None

        def has_workers(run_id: int) -> bool:
            from nightcrawl_db.queue.liveness import LockFiles, Presence

            return bool(LockFiles(file).living((Presence(*row) for row in standing.workers(ask, run_id)), time.time()))

        found = standing.recent(ask, _RECENT_RUNS) if typed is None else _plainly_meant(ask, typed)
        return Listing([status_of(ask, run, has_workers) for run in found], str(file)) if found else None


def _plainly_meant(ask: Ask, typed: str) -> list[Summary]:
    job, number = split_run_name(typed)
    if run := standing.named(ask, job, number):
        return [run]
    own = standing.latest_from(ask, stored_path(Path(job)))
    return [own] if own and own == standing.named(ask, own.job, number) else []
