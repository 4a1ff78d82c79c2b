"""What is left of an archived run: a few tables, compressed."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import bindparam, select

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import archives

LEDGER = "calls"

_ROWS_A_PART = 5000
_PART = select(archives.c.rows).where(*(key == bindparam(f"of_{key.name}") for key in archives.primary_key))


def pack(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Column by column, since like values side by side compress far better."""
    rest = iter(rows)
    while some := list(islice(rest, _ROWS_A_PART)):
        yield zlib.compress(json.dumps(list(zip(*some, strict=True)), separators=(",", ":")).encode())


def rows(tx: Transaction, run_id: int, name: str) -> Iterator[tuple[Any, ...]]:
    """There are none of a table that was not archived."""
    part = 0
    while packed := tx.value(_PART, of_run_id=run_id, of_name=name, of_part=part):
        yield from zip(*json.loads(zlib.decompress(packed)), strict=True)
        part += 1
