"""Opens the database that the settings name, and finds a run by what the user typed."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from nightcrawl.errors import DatabaseError, SettingsError, UnknownRunError, UsageError
from nightcrawl.output.status import Status, read_status
from nightcrawl.settings import Settings, Where, load_settings
from nightcrawl.text.storable import storable
from nightcrawl_db import runs
from nightcrawl_db.content import cells
from nightcrawl_db.engine.database import Database, parse_address
from nightcrawl_db.engine.places import default_file
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.errors import AddressError, StoreError, UnsuitableError
from nightcrawl_db.migrations import open_database
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.runs import Run


@dataclass(frozen=True)
class Store:
    settings: Settings
    database: Database
    machine: Machine
    absent: Path | None = None  # the file that this empty database stands in for
    allow_files: bool = True  # False for an agent, which can name no run by its file and read no private one

    def status(self, tx: Transaction, run: Run) -> Status:
        return read_status(tx, run, self.machine)

    def find_run(self, tx: Transaction, typed: str) -> Run:
        """`vendors@3`, or a job's name or file for its latest run."""
        name = storable(typed)
        if self.absent:
            raise UnknownRunError(f"No run {name} is in {self.absent}, which does not exist. Check --db.")
        numbered = re.fullmatch(r"(.+)@([0-9]{1,9})", name)
        job, number = (numbered[1], int(numbered[2])) if numbered else (name, None)
        if run := runs.named(tx, job, number):
            if not self.allow_files and runs.has_private_run(tx, job):
                raise UsageError(f"{job} has pages that were read with the user's own login, so no agent can see it.")
            return run
        if self.allow_files:
            from nightcrawl.api.history import run_of_file

            if run := run_of_file(tx, Path(job), number, self.settings.currency):
                return run
        if number is not None and (latest := runs.named(tx, job, None)):
            raise UnknownRunError(f"No run is named {name} in {self.database.name}. The job's latest is {latest.name}.")
        flag = " --sandbox" if self.settings.sandbox else ""
        hint = "" if self.settings.sandbox else "; for a rehearsal, add --sandbox"
        listing = f"`nightcrawl status{flag}` lists the runs{hint}."
        raise UnknownRunError(f"No run is named {name} in {self.database.name}. {listing}")

    @contextmanager
    def reading(self, typed: str) -> Iterator[tuple[Transaction, Run]]:
        with self.database.reading() as tx:
            yield tx, self.find_run(tx, typed)

    @contextmanager
    def reading_cells(self, typed: str) -> Iterator[tuple[Transaction, Run]]:
        """As `reading`, for what prints the run's cells or compares them with those of the run before."""
        with self.reading(typed) as (tx, run):
            before = runs.last_told(tx, run.job, before=run.number)
        self.fill(run, before)
        with self.database.reading() as tx:
            yield tx, self.find_run(tx, run.name)

    def fill(self, *some: Run | None) -> None:
        """Work out the cells whose pages are in and that no process is at, as after a kill."""
        for run in filter(None, some):
            with self.database.reading() as tx:
                is_due = not run.archived and cells.due_for_pages(tx, run.id, 1) and not self.machine.alive(tx, run.id)
            if is_due:
                from nightcrawl.cells.fill import Filler

                Filler(self.database, run, self.settings).fill_the_rest(waiting_too=False)

    def check_service(self, tx: Transaction) -> bool:
        """A database is real or sandbox for life. Says whether it has been dedicated yet."""
        is_sandbox = runs.is_sandbox(tx)
        if is_sandbox and not self.settings.sandbox:
            raise SettingsError(f"{self.database.name} holds sandbox runs. Add --sandbox, or name another database.")
        if is_sandbox is False and self.settings.sandbox:
            raise SettingsError(
                f"{self.database.name} holds real runs, and invented pages must stay out of it. Drop --db or --sandbox."
            )
        return is_sandbox is not None


def address_of(settings: Settings) -> str:
    return settings.db if settings.db is not None else str(default_file(sandbox=settings.sandbox))


@contextmanager
def open_store(settings: Settings) -> Iterator[Store]:
    """Within the block, the database's own errors become ours."""
    with database_errors(), closing(open_database(address_of(settings))) as database:
        store = Store(settings, database, Machine(database))
        with database.reading() as tx:
            store.check_service(tx)
        yield store


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except AddressError as error:
        raise SettingsError(str(error)) from None
    except UnsuitableError as error:
        raise UsageError(str(error)) from None
    except StoreError as error:
        raise DatabaseError(str(error)) from None


@contextmanager
def open_existing(where: Where) -> Iterator[Store]:
    """For what starts no run. A file that `--db` names and that is not there reads as empty, and is not made."""
    settings = load_settings(where)
    if absent := _absent_file(where.db or ""):
        with TemporaryDirectory() as folder, open_store(settings.model_copy(update={"db": f"{folder}/db"})) as store:
            yield replace(store, absent=absent)
    else:
        with open_store(settings) as store:
            yield store


def has_database(settings: Settings) -> bool:
    return not _absent_file(address_of(settings))


def _absent_file(address: str) -> Path | None:
    """Any other fault of the address is left for opening it to explain."""
    try:
        url = parse_address(address)
        if url.drivername == "sqlite":
            Path(url.database or "").stat()
    except FileNotFoundError as error:
        return Path(error.filename)
    except (AddressError, OSError):
        pass
    return None
