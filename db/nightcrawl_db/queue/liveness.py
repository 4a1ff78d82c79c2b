"""How to tell that a worker has died.

A worker writes a heartbeat, and holds a file lock for as long as it lives. The lock tells at once on its own
machine; from another machine, and for a frozen process, only the heartbeat tells.
"""

import socket
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from nightcrawl_db.engine.places import data_folder
from nightcrawl_db.errors import StoreError

DEAD_AFTER = 30.0


@dataclass(frozen=True, slots=True)
class Presence:
    id: str
    run_id: int
    machine: str
    seen_at: float
    rates: str


def _folder_beside(database_file: Path) -> Path:
    """It is hidden, so that `cp nightcrawl.db*` meets only files. A database that has an unhidden one keeps it."""
    unhidden = Path(f"{database_file}.workers")
    return unhidden if unhidden.is_dir() else unhidden.with_name(f".{unhidden.name}")


class LockFiles:
    """The lock files of the workers on this machine."""

    def __init__(self, database_file: Path | None) -> None:
        self._folder = _folder_beside(database_file) if database_file else data_folder() / "workers"
        # Open to those who may open the database, and to nobody else.
        self._mode = 0o600
        if database_file:
            with suppress(OSError):
                self._mode |= database_file.stat().st_mode & 0o666

    @cached_property
    def name(self) -> str:
        """Equal for processes that see the same locks. A host name alone is shared by too many containers."""
        try:
            with self._lock("machine"):
                mark = self._folder / "machine"
                if not (mark.exists() and mark.read_text()):
                    mark.touch(self._mode)
                    mark.write_text(uuid.uuid4().hex)
                return f"{socket.gethostname()} {mark.read_text()}"
        except OSError as error:
            raise self._unusable(error) from error

    @contextmanager
    def new_worker(self) -> Iterator[str]:
        """An id that counts as alive until the block or the process ends."""
        worker_id = uuid.uuid4().hex[:16]
        try:
            lock = self._lock(worker_id)
            lock.acquire()
        except OSError as error:
            raise self._unusable(error) from error
        try:
            yield worker_id
        finally:
            self._discard(lock)

    def has_exited(self, worker: Presence) -> bool:
        if worker.machine != self.name:
            return False
        try:
            lock = self._lock(worker.id)
            lock.acquire(blocking=False)
        except (Timeout, OSError):
            return False
        self._discard(lock)
        return True

    def living(self, workers: Iterable[Presence], now: float) -> list[Presence]:
        return [worker for worker in workers if now - worker.seen_at < DEAD_AFTER and not self.has_exited(worker)]

    def _lock(self, name: str) -> FileLock:
        if not self._folder.is_dir():
            self._folder.mkdir(self._mode | (self._mode & 0o444) >> 2, parents=True, exist_ok=True)
        return FileLock(self._folder / f"{name}.lock", mode=self._mode, thread_local=False)

    def _discard(self, lock: FileLock) -> None:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()

    def _unusable(self, error: OSError) -> StoreError:
        return StoreError(f"No lock file can be made in {self._folder}: {error.strerror}. Make that folder writable.")
