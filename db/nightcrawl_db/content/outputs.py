"""Which run wrote each of the files that jobs name as their `outputs`."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import outputs


class WrittenFile(NamedTuple):
    path_hash: bytes
    run_id: int
    sha256: bytes
    is_complete: bool


_AT_PATH = outputs.c.path_hash == bindparam("of_path")
_LAST = select(*(outputs.c[name] for name in WrittenFile._fields)).where(_AT_PATH)
_FORGET = delete(outputs).where(_AT_PATH)


def last_written(tx: Transaction, path_hash: bytes) -> WrittenFile | None:
    row = tx.row(_LAST, of_path=path_hash)
    return WrittenFile(*row) if row else None


def record(tx: Transaction, file: WrittenFile) -> None:
    tx.run(_FORGET, of_path=file.path_hash)
    tx.run(insert(outputs), **file._asdict())
