"""Results go to stdout; progress and notices go to stderr. Nothing that is printed can steer a terminal."""

import errno
import io
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO, TextIO

import click

from nightcrawl.errors import OutputError
from nightcrawl.output.printable import json_text, printable
from nightcrawl.text.passwords import hide_passwords

if TYPE_CHECKING:
    from nightcrawl.settings import Where


def prepare_streams() -> None:
    """A scheduler may close any of the three, and its locale may lack Chinese. Neither must end a run."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115 - open until the process ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def print_text(text: str) -> None:
    with _printing():
        click.echo(printable(text))


def print_json(value: object) -> None:
    is_utf8 = sys.stdout.encoding.lower().replace("-", "") == "utf8"
    print_text(json_text(value, ensure_ascii=not is_utf8, indent=2))


@contextmanager
def printing_bytes() -> Iterator[BinaryIO]:
    """A file or a pipe gets the exact bytes. A terminal gets them as harmless text."""
    if sys.stdout.isatty():
        yield (held := io.BytesIO())
        print_text(held.getvalue().decode().replace("\r\n", "\n").removesuffix("\n"))
        return
    with _printing():
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def print_facts(facts: Iterable[tuple[str, str]]) -> None:
    for label, text in facts:
        print_text(_fitted(text, sys.stdout, hang=12, label=f"  {label:<9} "))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print_text("  ".join(map(set_cell_size, row, widths)).rstrip())


def print_prose(text: str, hang: int = 2) -> None:
    print_text("\n".join(_fitted(line, sys.stdout, hang) for line in printable(text).split("\n")))


def mark_rehearsal(where: "Where", as_json: bool = False) -> None:
    """On stdout, so that a saved result carries the mark, unless that would spoil its JSON."""
    from nightcrawl.output.wording import REHEARSAL

    if where.sandbox:
        (notice if as_json else print_text)(REHEARSAL)


def notice(text: str, label: str = "", colour: str | None = None, *, wraps: bool = True) -> None:
    """Never fails: a closed terminal or a full log must not end a run."""
    lines = (label + hide_passwords(printable(text))).splitlines()
    if wraps:
        lines = [_fitted(line, sys.stderr, hang=4 if line.startswith(" ") else 2) for line in lines]
    try:
        click.echo(click.style(label, fg=colour) + "\n".join(lines).removeprefix(label), file=sys.stderr)
    except OSError:
        _discard(sys.stderr)


def warn(text: str) -> None:
    notice(text, "Warning: ", "yellow")


def complain(text: str) -> None:
    notice(text, "Error: ", "red")


@contextmanager
def _printing() -> Iterator[None]:
    """A reader that has had enough, as `head` has, is no fault, and leaves the exit code as it would have been."""
    try:
        yield
    except OSError as error:
        _discard(sys.stdout)
        # Windows reports a closed pipe as an invalid argument.
        if not (isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)):
            raise OutputError(f"The result cannot be printed: {error.strerror}. Send it elsewhere.") from None


def _fitted(line: str, stream: TextIO, hang: int, label: str = "") -> str:
    """Wrapped for a terminal. A command stays on one line, so that it can be copied."""
    if not stream.isatty() or line.startswith("  nightcrawl "):
        return label + line
    width = max(shutil.get_terminal_size().columns - 1, 40)
    return textwrap.TextWrapper(width, label, " " * hang, break_long_words=False, break_on_hyphens=False).fill(line)


def _discard(stream: TextIO) -> None:
    """Python flushes both streams as it exits, and a failure then would replace the exit code with 120."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
