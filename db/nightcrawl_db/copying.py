"""Copies a whole database into an empty one, on either engine. The schema alone says what there is to copy.

The target gets one transaction, which commits only once every table has been read back and compared. So a copy that
fails or is killed leaves it empty.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Table, func, literal, select

from nightcrawl_db.engine import postgres
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.errors import StoreError, UnsuitableError
from nightcrawl_db.migrations import open_database, runs_at_work, version_table
from nightcrawl_db.schema import calls, corrections, indexed_runs, indexed_texts, metadata, runs, workers

# Each engine has a full-text index of its own kind, which a search builds as it needs it. No worker is alive.
TABLES = [table for table in metadata.sorted_tables if table not in (indexed_texts, indexed_runs, workers)]

_ROWS_AT_ONCE = 200
_LATEST = [select(func.max(each)).scalar_subquery() for each in (calls.c.id, *corrections.c["id", "ended_at"])]
_ACTIVITY = select(func.count(), func.max(runs.c.active_at), *_LATEST).select_from(runs)


class Progress(NamedTuple):
    is_verifying: bool
    rows: int
    total: int


class Copied(NamedTuple):
    source: str
    target: str
    runs: int
    rows: int


@dataclass
class _Checksum:
    """Of rows in any order, since the engines sort text differently."""

    rows: int = 0
    sum: int = 0

    def add(self, rows: Sequence[tuple[Any, ...]]) -> None:
        self.rows += len(rows)
        self.sum += sum(map(hash, rows))


def copy_database(source_address: str, target_address: str, show: Callable[[Progress], None]) -> Copied:
    # Opening would make or upgrade a database, and one that is refused must be left as it is.
    with closing(Database(source_address)) as source, closing(Database(target_address)) as target:
        if not _has_runs(source):
            raise UnsuitableError(f"{source.name} holds no runs, so there is nothing to copy. The source comes first.")
        if _has_runs(target):
            raise _not_empty(target)
    with closing(open_database(source_address)) as source, source.reading() as reader:
        if busy := runs_at_work(source, reader):
            raise StoreError(
                f"{', '.join(busy)} is still running on {source.name}, and the copy would lack what it pays for. "
                "Let it end, or use `nightcrawl stop`, and copy then."
            )
        with closing(open_database(target_address)) as target, target.writing() as writer:
            if any(writer.value(select(literal(1)).select_from(table).limit(1)) for table in TABLES):
                raise _not_empty(target)
            activity = reader.rows(_ACTIVITY)
            rows = _copy(reader, writer, show)
            with source.reading() as later:
                if later.rows(_ACTIVITY) != activity:
                    raise StoreError(f"{source.name} changed during the copy, so no copy was kept. Copy again.")
    return Copied(source.name, target.name, activity[0][0], rows)


def _copy(reader: Transaction, writer: Transaction, show: Callable[[Progress], None]) -> int:
    for tx in filter(_is_postgres, (reader, writer)):
        postgres.lift_time_limits(tx.connection)
    total = sum(reader.value(select(func.count()).select_from(table)) for table in TABLES)

    def read(tx: Transaction, table: Table, sums: dict[Table, _Checksum]) -> Iterator[list[tuple[Any, ...]]]:
        before, checksum = sum(each.rows for each in sums.values()), sums.setdefault(table, _Checksum())
        rows = map(tuple, tx.stream(select(table)))
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            checksum.add(batch)
            show(Progress(tx is writer, before + checksum.rows, total))
            yield batch

    sent: dict[Table, _Checksum] = {}
    found: dict[Table, _Checksum] = {}
    for table in TABLES:
        _load(writer, table, read(reader, table, sent))
    for table in TABLES:
        for _ in read(writer, table, found):
            pass
        if found[table] != sent[table]:
            raise StoreError(f"The copy of the table {table.name} differs from the source, so no copy was kept.")
    return int(total)


def _load(tx: Transaction, table: Table, batches: Iterable[Sequence[tuple[Any, ...]]]) -> None:
    if _is_postgres(tx):
        postgres.load(tx.connection, table, batches)
        return
    names = table.c.keys()
    for batch in batches:
        tx.insert(table, [dict(zip(names, row, strict=True)) for row in batch])


def _is_postgres(tx: Transaction) -> bool:
    return tx.connection.dialect.name == "postgresql"


def _has_runs(database: Database) -> bool:
    if database.file and not database.file.exists():
        return False
    with database.reading() as tx:
        return bool(version_table.read(tx.connection) and tx.value(select(func.count()).select_from(runs)))


def _not_empty(target: Database) -> UnsuitableError:
    return UnsuitableError(f"{target.name} is not empty, and was left as it is. Copy into a new file or database.")
