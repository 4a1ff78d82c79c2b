"""Temporary folders, and the removal of those that a killed process left behind.

A folder in use holds a locked file. The system frees the lock when its process dies, so a folder that can be locked is
left over. The lock is a file of its own because on an SMB share a lock also stops the owner's other writes to the file.
"""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NAME = re.compile(r"\.nightcrawl-[0-9a-f]{12}\.tmp")
# Without a lock, as on some network shares, only its age shows that nobody is writing it.
_SECONDS_UNTOUCHED = 3600
_TRIES = 5


@contextmanager
def scratch_folder(parent: Path, mode: int = 0o777) -> Iterator[Path]:
    """An empty folder, removed with its contents at the end of the block."""
    _sweep(parent)
    for tries_left in reversed(range(_TRIES)):
        folder = parent / f".nightcrawl-{secrets.token_hex(6)}.tmp"
        try:
            folder.mkdir(mode)
            with _locked(folder) as is_locked:
                # Another process's sweep can come between the making and the locking.
                if (is_locked is not False and folder.exists()) or not tries_left:
                    yield folder
                    return
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _sweep(parent: Path) -> None:
    with suppress(OSError):
        for path in [path for path in parent.iterdir() if _NAME.fullmatch(path.name) and not path.is_symlink()]:
            with suppress(OSError):
                _remove_if_left_over(path)


def _remove_if_left_over(path: Path) -> None:
    is_old = all(time.time() - each.lstat().st_mtime > _SECONDS_UNTOUCHED for each in (path, *path.glob("*")))
    if not path.is_dir():  # version 1.0 made a file, with no lock
        if is_old:
            path.unlink()
        return
    with _locked(path) as is_locked:
        if is_locked or (is_locked is None and is_old):
            shutil.rmtree(path, ignore_errors=True)
        else:
            return
    shutil.rmtree(path, ignore_errors=True)  # NFS and Windows keep the lock's file until it is closed


@contextmanager
def _locked(folder: Path) -> Iterator[bool | None]:
    """False when another holds the lock, and None where there are no locks."""
    descriptor, is_locked = None, None
    try:
        try:
            descriptor = os.open(folder / "lock", os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
            _lock(descriptor)
            is_locked = True
        except OSError as error:
            if descriptor is not None and isinstance(error, BlockingIOError | PermissionError):
                is_locked = False
        yield is_locked
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
