"""A worker's place among the others: its heartbeat, and taking over from the dead."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf

from nightcrawl_db import runs
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.errors import StoreError
from nightcrawl_db.queue import clock, workers
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.workers import DEAD_AFTER, HEARTBEAT, Machine, Presence

# After a long lock or a restart of the database every heartbeat is old. The living get this long to show it.
_BENEFIT_OF_DOUBT = 3.0
_CHECK_EVERY = 0.5
_REVIEW_EVERY = 60.0


@dataclass
class Heartbeat:
    worker_id: str
    run_id: int
    machine: Machine
    rates: Mapping[str, float]  # calls a second, by channel
    _ticked_at: float = -inf
    _steady_since: float = inf
    _checked_at: float = -inf
    _reviewed: tuple[float, frozenset[int]] = (-inf, frozenset())

    @property
    def is_newcomer(self) -> bool:
        return self._ticked_at == -inf

    def announce(self, tx: Transaction) -> Presence:
        clock.follow_step_back(tx)
        presence = Presence(self.worker_id, self.run_id, self.machine.name, tx.now, json.dumps(self.rates))
        workers.announce(tx, presence)
        runs.change(tx, self.run_id, active_at=tx.now)
        return presence

    @contextmanager
    def beating(self, database: Database) -> Iterator[None]:
        """Without ticks. Large outputs take minutes, and another process would take them for abandoned."""
        is_over = threading.Event()

        def beat() -> None:
            while not is_over.wait(HEARTBEAT):
                with suppress(StoreError), database.writing() as tx:
                    self.announce(tx)

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def leave(self, tx: Transaction, *, has_delivered: bool = False) -> None:
        workers.remove(tx, [self.worker_id])
        # It may have been resumed while the outputs were being written.
        if has_delivered and runs.get(tx, self.run_id).state is not RunState.RUNNING:
            runs.change(tx, self.run_id, delivered=True)

    def beat(self, tx: Transaction) -> list[Presence]:
        """Show that this worker lives, and give all those present, of any run."""
        if tx.now - self._ticked_at > 2 * HEARTBEAT:
            self._steady_since = tx.now
        self._ticked_at = tx.now
        present = {worker.id: worker for worker in workers.present(tx)}
        me = present.get(self.worker_id)
        if me is None or not 0 <= tx.now - me.seen_at < HEARTBEAT:
            present[self.worker_id] = self.announce(tx)
        return list(present.values())

    def rescue(self, tx: Transaction, store: TaskStore, present: list[Presence]) -> list[Presence]:
        """Strike off the dead, queue again what they left in flight on this run, and give the living."""
        if abs(tx.now - self._checked_at) < _CHECK_EVERY:
            return present
        self._checked_at = tx.now
        dead = [worker.id for worker in present if worker.id != self.worker_id and self._is_dead(worker, tx.now)]
        workers.remove(tx, dead)
        living = [worker for worker in present if worker.id not in dead]
        # Even when none has died just now: a worker of another run may have struck them off.
        for task in store.sent_by_none_of([worker.id for worker in living]):
            store.release(task)
        return living

    def is_review_due(self, now: float, present: list[Presence]) -> bool:
        """Whether to look at the domains' paces again: when this worker starts, when a run leaves, and now and then."""
        (at, before), run_ids = self._reviewed, frozenset(worker.run_id for worker in present)
        is_due = abs(now - at) >= _REVIEW_EVERY or not before <= run_ids
        self._reviewed = (now if is_due else at, run_ids)
        return is_due

    def _is_dead(self, worker: Presence, now: float) -> bool:
        can_judge = now - self._steady_since >= _BENEFIT_OF_DOUBT
        return (can_judge and now - worker.seen_at >= DEAD_AFTER) or self.machine.has_exited(worker)
