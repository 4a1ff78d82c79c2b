"""The commands that change a database without making a call."""

from collections.abc import Callable

from nightcrawl.api.store import Store, database_errors, open_store
from nightcrawl.settings import Settings
from nightcrawl_db import runs
from nightcrawl_db.content import pruning
from nightcrawl_db.content.pruning import Prunable
from nightcrawl_db.copying import Copied, Progress, copy_database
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
        return pruning.survey(tx, tx.now - older_than, _busy(store, tx))


def prune_old(store: Store, older_than: float) -> Prunable:
    with store.database.reading() as tx:
        before, busy = tx.now - older_than, _busy(store, tx)
    return pruning.prune(store.database, before, busy)


def _busy(store: Store, tx: Transaction) -> set[int]:
    return {run_id for run_id in {worker.run_id for worker in workers.present(tx)} if store.machine.alive(tx, run_id)}
