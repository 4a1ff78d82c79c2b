"""The processes at work."""

from dataclasses import asdict

from sqlalchemy import bindparam, delete, insert, select, update

from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.queue.liveness import DEAD_AFTER as DEAD_AFTER
from nightcrawl_db.queue.liveness import LockFiles
from nightcrawl_db.queue.liveness import Presence as Presence
from nightcrawl_db.schema import workers

HEARTBEAT = 5.0

_ALL = select(workers)
_BEAT = update(workers).where(workers.c.id == bindparam("worker"))
_REMOVE = delete(workers).where(workers.c.id.in_(AMONG))


def present(tx: Transaction) -> list[Presence]:
    return [Presence(*row) for row in tx.rows(_ALL)]


def announce(tx: Transaction, presence: Presence) -> None:
    if not tx.run(_BEAT, worker=presence.id, seen_at=presence.seen_at, rates=presence.rates):
        tx.run(insert(workers), **asdict(presence))


def remove(tx: Transaction, worker_ids: list[str]) -> None:
    tx.among(_REMOVE, worker_ids)


class Machine(LockFiles):
    """A database's workers, as this machine sees them."""

    def __init__(self, database: Database) -> None:
        super().__init__(database.file)

    def alive(self, tx: Transaction, run_id: int) -> list[Presence]:
        return self.living((worker for worker in present(tx) if worker.run_id == run_id), tx.now)
