"""What people have decided about a job's cells. `prune` never touches it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, select, update

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.schema import corrections


class Correction(NamedTuple):
    id: int
    job: str
    first_run: int
    row_key: str | None
    row_cells: str
    label: str
    wording: str
    made_at: float
    ended_at: float | None
    value: str | None  # None says that the cell should be empty
    note: str | None
    seen_value: str | None
    seen_quote: str | None
    seen_url: str | None


_OF_JOB = select(*corrections.c[Correction._fields]).where(corrections.c.job == bindparam("of_job"))
_EVER = _OF_JOB.order_by(corrections.c.id)
_IN_FORCE = _EVER.where(corrections.c.ended_at.is_(None))


def of_job(tx: Transaction, job: str, *, ended_too: bool = False) -> list[Correction]:
    """The oldest first."""
    return [Correction(*row) for row in tx.rows(_EVER if ended_too else _IN_FORCE, of_job=job)]


def add(tx: Transaction, made: Sequence[Correction]) -> None:
    tx.insert(corrections, [each._asdict() | {"id": tx.new_id(corrections)} for each in made])


def end(tx: Transaction, ids: Collection[int]) -> None:
    tx.among(update(corrections).where(corrections.c.id.in_(AMONG)).values(ended_at=tx.now), ids)
