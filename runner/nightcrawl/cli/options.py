"""The flags that several commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nightcrawl.cli.printing import warn
from nightcrawl.errors import NightcrawlError, UsageError

if TYPE_CHECKING:
    from nightcrawl.api.store import Store
    from nightcrawl.job import JobText
    from nightcrawl.settings import Where

Command = Callable[..., None]
Cost = tuple[Decimal, str | None]

FILE = click.Path(path_type=Path, readable=False)
# As text, since a Path would take ./- for -.
FILE_OR_DASH = click.Path(readable=False, allow_dash=True)
job = click.argument("job", type=FILE_OR_DASH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def job_source(typed: str) -> "Path | JobText":
    from nightcrawl.job import JobText, limits

    if typed != "-":
        return Path(typed)
    try:
        # One byte more is enough for it to be refused, however much is coming.
        return JobText(sys.stdin.buffer.read(limits.JOB_BYTES + 1))
    except OSError as error:
        raise UsageError(f"The job cannot be read from stdin: {error.strerror}. Name its file.") from None


def duration(text: str) -> float:
    from nightcrawl.job import parse_duration

    return parse_duration(text)


def whole(least: int, most: int = 2_000_000_000) -> Callable[[str], int]:
    """Unlike click's own range, it keeps its bounds out of `--help`."""

    def parse(text: str) -> int:
        from nightcrawl.job.values import quantities

        return quantities.whole(least, most)(str(text))

    return parse


def cost(text: str) -> Cost:
    from nightcrawl.job import parse_cost

    return parse_cost(text)


def run_name(name: str = "name", metavar: str = "RUN", *, required: bool = True) -> Callable[[Command], Command]:
    return click.argument(name, metavar=metavar, required=required, shell_complete=_recent_runs)


def _recent_runs(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from nightcrawl.api.read import recent
    from nightcrawl.api.store import open_existing
    from nightcrawl.settings import Where

    where = Where(ctx.params.get("env_file"), ctx.params.get("db"), bool(ctx.params.get("sandbox")))
    with suppress(NightcrawlError), open_existing(where) as store:
        runs = [status.run for status in recent(store)]
        jobs = dict.fromkeys(run.rpartition("@")[0] for run in runs)
        return [name for name in (*jobs, *runs) if name.startswith(typed)]
    return []


def verbose(*flags: str) -> Callable[[Command], Command]:
    help_text = "Log decisions to stderr; twice, every call too."
    return click.option(*flags, count=True, expose_value=False, callback=_start_log, help=help_text)


def _start_log(ctx: click.Context, _: click.Parameter, count: int) -> None:
    if count:
        from nightcrawl.cli import log

        ctx.meta["verbosity"] = ctx.meta.get("verbosity", 0) + count
        log.show_log(ctx.meta["verbosity"])
        ctx.call_on_close(log.hide_log)


def on_runs(command: Command) -> Command:
    """Add `-v`, and the flags that reach the command as `where`."""
    return located(verbose("-v", "--verbose")(command))


def located(command: Command) -> Command:
    """Add `--db`, `--env-file` and `--sandbox`, which reach the command as `where`."""

    @wraps(command)
    def gathered(*, db: str | None, env_file: Path | None, sandbox: bool, **others: Any) -> None:
        from nightcrawl.settings import Where

        command(where=Where(env_file, db, sandbox), **others)

    return _with(
        gathered,
        click.option("--db", metavar="DB", help="A SQLite file or a postgresql:// URL."),
        click.option("--env-file", type=FILE, metavar="FILE", help="Read settings from this file first."),
        click.option("--sandbox", is_flag=True, help="Rehearse: no key, no network, no charge."),
    )


def limited(command: Command) -> Command:
    return _with(
        command,
        click.option("--deadline", metavar="D", help="When to stop: 90m, 06:30 or an ISO timestamp."),
        click.option("--max-cost", type=cost, metavar="X", help="Cap the run's total cost."),
        click.option("--max-calls", type=whole(0), metavar="N", help="Cap the run's total calls."),
    )


@contextmanager
def opened(where: "Where") -> Iterator["Store"]:
    from nightcrawl.api.store import open_existing

    with open_existing(where) as store:
        yield store
    if store.absent:
        warn(f"{store.absent} does not exist, so it holds nothing. Check --db.")


def _with(command: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
