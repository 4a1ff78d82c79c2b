"""Questions to the person at the terminal, if there is one."""

import sys
import time

import click

from nightcrawl.cli.printing import notice

_WINDOWS_WAIT = 60.0


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str) -> bool | None:
    """The answer, or None when nobody is there."""
    if not has_terminal():
        return None
    if sys.platform != "win32":
        return click.confirm(question, default=False, err=True)
    # Task Scheduler gives its tasks a console too, so only a key press shows that somebody is there.
    import msvcrt

    notice(f"{question} [y/N]")
    give_up = time.monotonic() + _WINDOWS_WAIT
    while not msvcrt.kbhit():
        if time.monotonic() > give_up:
            notice("Nobody answered.")
            return None
        time.sleep(0.05)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
