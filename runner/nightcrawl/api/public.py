"""The Python API. A run has a thread and an event loop of its own, so it leaves the caller's alone."""

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from decimal import Decimal
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from nightcrawl.api.observer import RunObserver
from nightcrawl.api.run import run_job
from nightcrawl.api.store import open_existing
from nightcrawl.errors import OutputError, UnknownRunError, UsageError
from nightcrawl.job import parse_cost
from nightcrawl.output.status import Status
from nightcrawl.output.tables.export import arrow_table
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where

if TYPE_CHECKING:
    import pyarrow

StrPath = str | PathLike[str]
JobSource = StrPath | Mapping[str, object]


class StoreOptions(TypedDict, total=False):
    """As the flags of the same names."""

    db: StrPath | None
    env_file: StrPath | None
    sandbox: bool


class RunOptions(StoreOptions, total=False):
    """As the flags of the same names."""

    new: bool
    first: int | None
    deadline: str | None
    max_cost: Decimal | float | str | None
    max_calls: int | None


def run(path: JobSource, **options: Unpack[RunOptions]) -> Status:
    """Start, join or continue the job's run, as `nightcrawl run` does, and give its status when it ends.

    `path` is a job file, or a mapping with the same keys and a `name`.

    A run that stops early is no error: see `Status.reason`. On KeyboardInterrupt the calls in flight are drained,
    or on a second one abandoned, before it is raised again.
    """
    future, observer = _launch(path, options)
    while not future.done():
        try:
            wait([future], timeout=0.2)  # an endless wait cannot be interrupted on Windows
        except KeyboardInterrupt:
            observer.interrupts.add()
    if observer.interrupts.count:
        raise KeyboardInterrupt
    return future.result()


async def run_async(path: JobSource, **options: Unpack[RunOptions]) -> Status:
    """As `run`. When it is cancelled the calls in flight are drained, or the second time abandoned."""
    future, observer = _launch(path, options)
    awaited = asyncio.wrap_future(future)
    while not awaited.done():
        try:
            await asyncio.wait([awaited])
        except asyncio.CancelledError:
            observer.interrupts.add()
    if observer.interrupts.count:
        with suppress(Exception):
            awaited.result()
        raise asyncio.CancelledError
    return awaited.result()


def table(run: Status | StrPath, name: str = "results", **options: Unpack[StoreOptions]) -> "pyarrow.Table":
    """A run's `results`, `sheet`, `queries`, `calls`, `claims` or `pages`. `run` is a status, or a run's name."""
    _refuse_others(options, StoreOptions.__optional_keys__)
    if isinstance(run, Status):
        options.setdefault("sandbox", run.sandbox)
    typed = run.run if isinstance(run, Status) else fspath(run)
    with open_existing(_where(options)) as store, store.reading_cells(typed) as (tx, found):
        # Every database has its own vendors@1.
        if isinstance(run, Status) and store.status(tx, found).started_at != run.started_at:
            raise UnknownRunError(f"The {typed} in {store.database.name} is another run. Give the `db` that it ran on.")
        return arrow_table(tx, found, name)


def _launch(path: JobSource, options: RunOptions) -> tuple[Future[Status], RunObserver]:
    _refuse_others(options, RunOptions.__optional_keys__)
    where, flags, observer = _where(options), _flags(options), RunObserver()
    source = path if isinstance(path, Mapping) else Path(path)
    future: Future[Status] = Future()

    def work() -> None:
        try:
            ended = run_job(source, where, flags, observer)
            for notice in ended.delivered.notices:
                observer.warn(notice)
            if ended.delivered.failures:
                raise OutputError("\n".join(ended.delivered.failures))
            future.set_result(ended.status)
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, name="nightcrawl").start()
    return future, observer


def _refuse_others(options: StoreOptions, known: frozenset[str]) -> None:
    # A misspelt cap must not become no cap.
    if unknown := options.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}; the options are {', '.join(sorted(known))}")


def _where(options: StoreOptions) -> Where:
    db, env_file = options.get("db"), options.get("env_file")
    return Where(
        Path(env_file) if env_file else None, None if db is None else fspath(db), options.get("sandbox", False)
    )


def _flags(options: RunOptions) -> Flags:
    first, max_cost, max_calls = options.get("first"), options.get("max_cost"), options.get("max_calls")
    for name, value, least in (("first", first, 1), ("max_calls", max_calls, 0)):
        if value is not None and not (isinstance(value, int) and least <= value <= 10**15):
            raise UsageError(f"{name} must be a whole number, at least {least}.")
    if not isinstance(options.get("deadline"), str | None):
        raise UsageError('deadline must be text, such as "90m", "06:30" or an ISO timestamp.')
    try:
        cost = (
            None
            if max_cost is None
            else parse_cost(f"{Decimal(str(max_cost)):f}" if isinstance(max_cost, float) else str(max_cost))
        )
    except ValueError as error:
        raise UsageError(f"max_cost: {error}") from None
    return Flags(options.get("deadline"), cost, max_calls, first, options.get("new", False))
