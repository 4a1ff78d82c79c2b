"""How many connections this process may hold. Each is an open file, and macOS starts a process with 256 of those."""

import sys
from contextlib import suppress
from typing import NamedTuple

_MOST = 5400
_FOR_OTHER_USES = 96  # the database, the parsers, DNS and the outputs


class Allowance(NamedTuple):
    in_use: int
    idle: int  # for each of the two sessions


def allowance() -> Allowance:
    files = _raise_limit(_MOST + _FOR_OTHER_USES) - _FOR_OTHER_USES
    return Allowance(max(files * 3 // 4, 3), max(files // 8, 1))


def _raise_limit(wanted: int) -> int:
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    wanted = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        return wanted
    return soft
