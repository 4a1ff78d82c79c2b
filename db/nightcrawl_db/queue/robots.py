"""Each site's robots.txt, kept so that one process reads it for all."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, insert, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.schema import robots

READING, REDIRECTED, READ = "reading", "redirected", "read"
"""Any other state of a file is the name of the failure that kept it from being read."""
HELD = "held"
"""Not a file, but a site's own wish for no requests. It is kept under the site's name, with no scheme."""


@dataclass(frozen=True)
class StoredRobots:
    origin: str
    state: str
    until: float
    body: str | None
    crawl_delay: float | None
    worker_id: str


_CURRENT = select(robots).where(robots.c.origin.in_(AMONG), robots.c.until > bindparam("now"))
_REMOVE = delete(robots).where(robots.c.origin.in_(AMONG))
_RELEASE = _REMOVE.where(robots.c.state == READING, robots.c.worker_id == bindparam("worker"))
_EXPIRE = delete(robots).where(robots.c.until <= bindparam("now"))
_ADD = insert(robots)


def current(tx: Transaction, origins: Collection[str]) -> dict[str, StoredRobots]:
    return {row.origin: StoredRobots(*row) for row in tx.among(_CURRENT, origins, now=tx.now)}


def store(tx: Transaction, files: Collection[StoredRobots]) -> None:
    tx.among(_REMOVE, [file.origin for file in files])
    tx.each(_ADD, [vars(file) for file in files])


def release(tx: Transaction, origins: Collection[str], worker_id: str) -> None:
    """The worker will not read these after all."""
    tx.among(_RELEASE, origins, worker=worker_id)


def forget_expired(tx: Transaction) -> None:
    tx.run(_EXPIRE, now=tx.now)
