"""What reads a run or the whole database. Each function reads one snapshot, and imports only what it uses."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from nightcrawl.api.store import Store
from nightcrawl.errors import UsageError
from nightcrawl.output.status import Status
from nightcrawl.settings import Where
from nightcrawl_db import runs
from nightcrawl_db.content import outputs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.errors import StoreError
from nightcrawl_db.runs import Run

if TYPE_CHECKING:
    from nightcrawl.cells.library import Match
    from nightcrawl.output.costs import Costs
    from nightcrawl.output.score import Score
    from nightcrawl.output.show import Shown
    from nightcrawl.output.tables.export import Exported
    from nightcrawl.output.tables.paging import RowsPage
    from nightcrawl.watch.news import Diff

_RECENT_RUNS = 20


def status(store: Store, typed: str) -> Status:
    with store.reading(typed) as (tx, run):
        return store.status(tx, run)


def recent(store: Store) -> list[Status]:
    with store.database.reading() as tx:
        return [store.status(tx, run) for run in runs.recent(tx, _RECENT_RUNS)]


def unread_pages(store: Store, run: Run) -> list[tuple[str, int]]:
    """Why pages could not be read: each reason with its count, the commonest first."""
    from nightcrawl_db.read.history import failures

    with store.database.reading() as tx:
        return Counter(sorted(failure.reason for failure in failures(tx, run))).most_common()


def show(store: Store, typed: str, subject: str, where: Where) -> str:
    from nightcrawl.output.show import tell

    with store.reading_cells(typed) as (tx, run):
        return tell(tx, run, subject, where)


def describe(store: Store, typed: str, subject: str, where: Where) -> "Shown":
    from nightcrawl.output import show

    with store.reading_cells(typed) as (tx, run):
        return show.describe(tx, run, subject, where)


def export(
    store: Store,
    typed: str,
    target: Path | BinaryIO,
    table: str | None,
    format: str | None,
    *,
    raw: bool,
    into: Path | None = None,
) -> tuple[str, "Exported"]:
    """Gives the run's name too."""
    from nightcrawl.output.files import is_same_file
    from nightcrawl.output.tables import export

    with store.reading_cells(typed) as (tx, run):
        if isinstance(target, Path):
            if any(is_same_file(target, f"{store.database.file}{end}") for end in ("", "-wal", "-shm")):
                raise UsageError(f"{target} is the database itself, and is left as it is. Name another file.")
            with _keeping_edits(store, tx, run, target) as notices:
                exported = export.export(tx, run, target, table, raw, format, into)
            return run.name, replace(exported, notices=(*notices, *exported.notices))
        return run.name, export.write_table(tx, run, target, format or "", table, raw)


@contextmanager
def _keeping_edits(store: Store, tx: Transaction, run: Run, path: Path) -> Iterator[list[str]]:
    """For a file that is written over one of the job's own outputs."""
    from nightcrawl.output.placement import Placement, kept_notice

    placement = Placement(tx, run, path, run.state is RunState.FINISHED, is_unique=False)
    if outputs.last_written(tx, placement.key) is None or not path.is_file():
        yield []
        return
    kept = placement.keep_if_edited()
    advice = f"To take a sheet's edits, run `nightcrawl correct {run.job} {kept}`."
    yield [f"{kept_notice(path, kept)} {advice}"] if kept else []
    with suppress(StoreError):  # without its record a file is only better protected
        store.database.write(partial(outputs.record, file=placement.record()))


def some_rows(store: Store, typed: str, table: str, offset: int, most_bytes: int) -> "RowsPage":
    from nightcrawl.output.tables.paging import page_of_rows

    with store.reading_cells(typed) as (tx, run):
        return page_of_rows(tx, run, table, offset, most_bytes)


def report(store: Store, typed: str, path: Path, where: Where) -> str:
    """Gives the run's name."""
    from nightcrawl.output.report import write_report

    with store.reading_cells(typed) as (tx, run):
        write_report(tx, run, store.status(tx, run), path, where)
        return run.name


def diff(store: Store, typed: str, older: str | None) -> tuple["Diff", bool]:
    """Also says whether the `older` run is in fact the later one."""
    from nightcrawl.watch.diff import compare

    baseline = None
    if older is not None:
        with store.reading_cells(older) as (_, baseline):
            pass
    with store.reading_cells(typed) as (tx, run):
        return compare(tx, run, baseline), baseline is not None and baseline.started_at > run.started_at


def find(store: Store, text: str, most: int) -> list["Match"]:
    from nightcrawl.cells.library import search_pages

    return search_pages(store.database, text, most, private_too=store.allow_files)


def costs(store: Store, since: float | None) -> "Costs":
    """`since` is in seconds before now."""
    from nightcrawl.output.costs import read_costs

    with store.database.reading() as tx:
        return read_costs(tx, store.settings.currency, None if since is None else tx.now - since)


def score(store: Store, typed: str, path: Path | None) -> "Score":
    from nightcrawl.output.score import score

    with store.reading_cells(typed) as (tx, run):
        return score(tx, run, path)
