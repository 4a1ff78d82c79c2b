"""Replacing a file so that a reader, or a crash, finds the old one or the new one and never a part."""

import errno
import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from nightcrawl.errors import OutputError
from nightcrawl.output.scratch import scratch_folder

_NO_ROOM = "Free some space on that disk, or choose another."
_NOT_A_FOLDER = "A file stands where the path needs a folder. Move it, or choose another path."
_NOT_ALLOWED = "Check the permissions and close any program that has it open, or choose another path."
_FIXES: dict[int | None, str] = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.ENOTDIR: _NOT_A_FOLDER,
    errno.EEXIST: _NOT_A_FOLDER,
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
    errno.ENAMETOOLONG: "Choose a shorter name.",
}
# A virus scanner or a sync client lets go of a file within seconds. Excel does not.
_PAUSES = (0.1, 0.4, 1.0, 2.0)
_HELD_OPEN = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY)


class Draft:
    """A new file, which has no name of its own until it is whole."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self.file = path, file

    def finish(self) -> bytes:
        """Make the contents durable, and give their SHA-256."""
        self.file.flush()
        os.fsync(self.file.fileno())
        self.file.close()
        return sha256_of(self._path)

    def replace(self, path: Path) -> bool:
        """Take the place of `path`. False when another program keeps it open."""
        target = _target(path)
        mode = _mode_to_keep(path, target)
        _set_mode(self._path, mode)
        for pause in (0, *_PAUSES):
            time.sleep(pause)
            try:
                self._path.replace(target)
            except OSError as error:
                if mode is None or error.errno not in _HELD_OPEN:
                    raise
            else:
                _sync(target.parent)
                return True
        return False

    def add(self, path: Path) -> bool:
        """Take the name `path`. False when it is taken."""
        target = _target(path)
        try:
            os.link(self._path, target)  # unlike a rename, it fails if another process was first
        except OSError:
            if os.path.lexists(target):
                return False
            self._path.rename(target)  # FAT and some network shares have no hard links
        _sync(target.parent)
        return True


@contextmanager
def drafting(path: Path) -> Iterator[Draft]:
    """A draft in the folder of `path`. It is removed at the end of the block, unless it has been given a name."""
    with explained(path):
        target = _target(path)
        mode = _mode_to_keep(path, target)
        target.parent.mkdir(parents=True, exist_ok=True)
        # Opened like any new file, so the umask applies; `tempfile` would make it private.
        with scratch_folder(target.parent) as folder, (folder / "draft").open("xb") as file:
            _set_mode(folder / "draft", mode)  # what replaces a private file is private from its first byte
            yield Draft(folder / "draft", file)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, durably, if the block ends without an error."""
    with drafting(path) as draft:
        yield draft.file
        draft.finish()
        if not draft.replace(path):
            other = next(name for name in second_names(path) if draft.add(name))
            raise OutputError(f"{path} is open in another program, so the new file is {other}. Close it next time.")


def marked(path: Path, mark: str) -> Path:
    """Such as out.trial.csv."""
    return path.with_name(f"{path.stem}.{mark}{path.suffix}")


def second_names(path: Path) -> Iterator[Path]:
    """out.2.csv, out.3.csv and so on."""
    return (marked(path, str(number)) for number in count(2))


def marked_names(path: Path, mark: str) -> Iterator[Path]:
    """out.edited.csv, out.edited.2.csv and so on."""
    return chain([first := marked(path, mark)], second_names(first))


def sha256_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def is_same_file(path: Path, other: str | None) -> bool:
    try:
        return other is not None and path.samefile(other)
    except OSError:
        return False


def check_writable(path: Path) -> None:
    """Raise now the `OutputError` that `drafting` would raise later. Makes no folder and leaves no file."""
    with explained(path):
        target = _target(path)
        _mode_to_keep(path, target)
        folder = next((parent for parent in target.parents if parent.exists()), target.parent)
        for name in target.relative_to(folder).parts:
            with suppress(FileNotFoundError):  # any other error is the file system refusing the name
                (folder / name).lstat()
        with scratch_folder(folder):
            pass


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _mode_to_keep(path: Path, target: Path) -> int | None:
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        what = "a folder" if stat.S_ISDIR(mode) else "not an ordinary file"
        raise OutputError(f"{path} cannot be written: it is {what}. Move it, or choose another path.")
    # Renaming needs only the folder's permission, and would go over a file that its owner has protected.
    if not os.access(target, os.W_OK):
        raise OutputError(f"{path} cannot be written: it is read-only. Make it writable, or choose another path.")
    return stat.S_IMODE(mode)


def _set_mode(path: Path, mode: int | None) -> None:
    if mode is not None:
        with suppress(OSError):  # FAT and some network shares keep no modes
            path.chmod(mode)


def _sync(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and the file is in place by now
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = _FIXES.get(error.errno, "Choose another path.")
        raise OutputError(f"{path} cannot be written: {error.strerror or error}. {fix}") from error
