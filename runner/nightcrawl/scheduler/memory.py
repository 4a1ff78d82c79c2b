"""Keeps a run within the limits on its process's memory: `ulimit -v`, `ulimit -d`, or a container's."""

import sys
from contextlib import suppress
from math import inf
from pathlib import Path

_ALWAYS_FITS = 1_000_000
_BYTES_A_CHARACTER = 100  # ranking the passages of a table takes about 80
_M_ARENA_MAX = -8


def spare_address_space() -> None:
    """glibc sets 64 MB of addresses aside for each thread's own heap, and `ulimit -v` counts them as used."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            with suppress(ImportError, AttributeError):  # another C library has no such heaps
                import ctypes

                ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def has_room_for(text: str) -> bool:
    """A text that is stored must be ranked, compared and exported, so one that cannot be would end every later try."""
    return len(text) <= _ALWAYS_FITS or len(text) * _BYTES_A_CHARACTER <= _room()


def _room() -> float:
    room = inf
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):  # a container with no limit has no number there
            pages = Path("/proc/self/statm").read_text().split()
            mapped, resident, _, _, _, data, _ = (int(count) * resource.getpagesize() for count in pages)
            for kind, used in ((resource.RLIMIT_AS, mapped), (resource.RLIMIT_DATA, data)):
                if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                    room = min(room, limit - used)
            room = min(room, int(Path("/sys/fs/cgroup/memory.max").read_text()) - resident)
    return room
