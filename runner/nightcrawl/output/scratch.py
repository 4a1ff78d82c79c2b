"""Temporary folders, and the removal of those that a killed process left behind.

A folder in use holds a locked file. The system frees the lock when its process dies, so a folder that can be locked is
left over. The lock is a file of its own because on an SMB share a lock also stops the owner's other writes to the file.
"""

import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_NAME = re.compile(r"\.nightcrawl-[0-9a-f]{12}\.tmp")
_LOCK = "lock"
_NO_LOCKS = (OSError, NotImplementedError)
# Without a lock, as on some network shares, only its age shows that nobody is writing it.
_SECONDS_UNTOUCHED = 3600


@contextmanager
def scratch_folder(parent: Path, mode: int = 0o777) -> Iterator[Path]:
    """A new folder, removed with its contents at the end of the block."""
    _sweep(parent)
    folder = parent / f".nightcrawl-{secrets.token_hex(6)}.tmp"
    folder.mkdir(mode)
    with ExitStack() as held:
        held.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(*_NO_LOCKS):
            held.enter_context(FileLock(folder / _LOCK, timeout=0))
        yield folder


def _sweep(parent: Path) -> None:
    with suppress(OSError):
        for path in [path for path in parent.iterdir() if _NAME.fullmatch(path.name) and not path.is_symlink()]:
            with suppress(OSError):
                if _is_left_over(path):
                    shutil.rmtree(path)


def _is_left_over(folder: Path) -> bool:
    contents = [path for path in folder.iterdir() if path.name != _LOCK]
    is_old = all(time.time() - path.lstat().st_mtime > _SECONDS_UNTOUCHED for path in (folder, *contents))
    if not contents and not is_old:
        return False  # its owner may be about to lock it
    try:
        with FileLock(folder / _LOCK, timeout=0):
            return True
    except Timeout:
        return False
    except _NO_LOCKS:
        return is_old
