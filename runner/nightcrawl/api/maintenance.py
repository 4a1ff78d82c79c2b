"""The commands that change a database without making a call."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from nightcrawl.api.store import Store, address_of, database_errors, open_store
from nightcrawl.errors import UsageError
from nightcrawl.job.stored import rules_of
from nightcrawl.settings import Settings, Where, load_settings
from nightcrawl_db import runs
from nightcrawl_db.content import archiving, pruning
from nightcrawl_db.content.pruning import Cut, Prunable
from nightcrawl_db.copying import Copied, Progress, copy_database
from nightcrawl_db.engine import disk
from nightcrawl_db.engine.database import parse_address
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.queue import workers
from nightcrawl_db.runs import Run


def request_stop(store: Store, typed: str) -> tuple[Run, int]:
    """Ask every process on the run to finish its calls and stop. Gives the run, and how many there are."""

    def request(tx: Transaction) -> tuple[Run, int]:
        run = store.find_run(tx, typed)
        asked = len(store.machine.alive(tx, run.id)) if run.state is RunState.RUNNING else 0
        if asked:
            runs.change(tx, run.id, stop_requested=True)
        return run, asked

    return store.database.write(request)


def check_database(settings: Settings) -> str:
    """Make the database if need be, and raise if it is damaged. Gives its name."""
    with open_store(settings) as store:
        store.database.check()
    return store.database.name


def copy(source: str, target: str, show: Callable[[Progress], None]) -> Copied:
    with database_errors():
        return copy_database(source, target, show)


def survey_old(store: Store, older_than: float) -> Prunable:
    with store.database.reading() as tx:
        cut = _cut(store, tx, older_than)
        return replace(pruning.survey(tx, cut), archived=len(archiving.due(tx, cut)))


@contextmanager
def room_to_prune(where: Where) -> Iterator[None]:
    """On a full disk a SQLite file cannot even be opened, so the room that was held back for this is released first."""
    with database_errors():
        url = parse_address(address_of(load_settings(where)))
    file = Path(url.database or "") if url.drivername == "sqlite" else None
    if file:
        disk.release_reserve(file)
    try:
        yield
    finally:
        if file:
            disk.keep_reserve(file)


def prune_old(store: Store, older_than: float) -> Prunable:
    database = store.database
    with database.reading() as tx:
        cut = _cut(store, tx, older_than)
        old = pruning.unmarked(tx, cut)
    store.fill(*old)  # while their texts are there
    freed = pruning.prune(database, cut)
    archived = archiving.archive(database, cut, _answers)
    return replace(freed, archived=archived, is_given_back=database.reclaim_space())


def _cut(store: Store, tx: Transaction, older_than: float) -> Cut:
    staffed = {worker.run_id for worker in workers.present(tx)}
    return Cut(tx.now - older_than, [run_id for run_id in staffed if store.machine.alive(tx, run_id)])


def _answers(tx: Transaction, run: Run) -> Iterator[tuple[str, Iterable[Sequence[object]]]]:
    from nightcrawl.output.tables.archived import ANSWER_TABLES, to_archive
    from nightcrawl.output.tables.definitions import open_table
    from nightcrawl.output.tables.sheet import has_rows_and_queries

    for name in ANSWER_TABLES if rules_of(run).answer else ("sheet",) if has_rows_and_queries(run) else ():
        # Not every run has a sheet.
        with suppress(UsageError):
            yield from to_archive(open_table(tx, run, name))
