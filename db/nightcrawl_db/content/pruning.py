"""Frees the page text of old runs, and their requests to the model. `archiving` removes their rows later."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from time import monotonic, sleep
from typing import TypeVar

from sqlalchemy import ColumnElement, FromClause, Update, and_, exists, func, or_, select, update

from nightcrawl_db.content import last_copies
from nightcrawl_db.content.last_copies import Copy
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.errors import FullError
from nightcrawl_db.runs import Run, is_baseline, is_good
from nightcrawl_db.schema import runs, spelt_out, tasks, texts

T = TypeVar("T")

# A batch is one turn at the write lock, which a run may be waiting for.
_BATCH_ROWS = 500
_BATCH_CHARACTERS = 4_000_000
_LONGEST_PAUSE = 0.25


@dataclass(frozen=True)
class Prunable:
    """False when there is nothing to free. After a prune that was cut short, texts can be left without any run."""

    runs: int
    texts: int
    characters: int  # of the texts, and of the runs' requests to the model
    archived: int = 0  # runs
    is_given_back: bool = True  # to the disk; else the database only reuses the space

    def __bool__(self) -> bool:
        return bool(self.runs or self.texts or self.characters or self.archived)


class Cut:
    """What may go: the runs last active before then, but none that is busy or that its job still needs.

    Every write tests it again under the lock, since runs start and resume meanwhile.
    """

    def __init__(self, before: float, busy_run_ids: Collection[int]) -> None:
        later = runs.alias("later")
        # A job needs its latest run, its latest that is no trial, its last good one and its last that was told.
        kinds: list[Callable[[FromClause], ColumnElement[bool]]] = [lambda run: ~run.c.trial, is_good, is_baseline]
        has_later = exists().where(later.c.job == runs.c.job, later.c.number > runs.c.number)
        is_superseded = and_(has_later, *(~kind(runs) | has_later.where(kind(later)) for kind in kinds))
        self._kept: list[Copy] | None = None
        self.is_old = is_old = and_(runs.c.active_at < before, runs.c.id.not_in(sorted(busy_run_ids)), is_superseded)
        self.is_unmarked = and_(is_old, ~runs.c.pruned)
        # IS TRUE and IS FALSE keep PostgreSQL from making joins of these, which stale statistics can make quadratic.
        in_old_run = tasks.c.run_id.in_(select(runs.c.id).where(is_old))
        users = [select(tasks.c.id).where(user == texts.c.id) for user in tasks.c["text_id", "links_id"]]
        self.is_spare_text = and_(
            texts.c.body.is_not(None),
            *(exists(each.where(in_old_run.is_(False))).is_(False) for each in users),
            or_(*(exists(each).is_(True) for each in users)),
        )
        self.is_spare_request = and_(
            spelt_out(tasks.c.lane, Lane.CHAT), tasks.c.request.is_not(None), in_old_run.is_(True)
        )

    def kept(self, tx: Transaction) -> list[Copy]:
        """What old runs hold that must stay. It is read once, so that a text and its task stay or go together."""
        if self._kept is None:
            self._kept = last_copies.of_unread_pages(tx)
        return self._kept

    def sizes(self, tx: Transaction) -> tuple[Sequence[AnyRow], Sequence[AnyRow]]:
        """The id and length of each spare text, and of each spare request."""
        kept = {text_id for copy in self.kept(tx) for text_id in (copy.text_id, copy.links_id)}
        bodies = tx.rows(select(texts.c.id, func.length(texts.c.body)).where(self.is_spare_text).order_by(texts.c.id))
        return (
            [row for row in bodies if row.id not in kept],
            tx.rows(select(tasks.c.id, func.length(tasks.c.request)).where(self.is_spare_request).order_by(tasks.c.id)),
        )


def survey(tx: Transaction, cut: Cut) -> Prunable:
    """What `prune` would free."""
    bodies, requests = cut.sizes(tx)
    return Prunable(len(unmarked(tx, cut)), len(bodies), sum(size for _, size in [*bodies, *requests]))


def unmarked(tx: Transaction, cut: Cut) -> list[Run]:
    """The runs whose texts `prune` would begin to free."""
    return [Run.of(row) for row in tx.rows(select(runs).where(cut.is_unmarked))]


def prune(database: Database, cut: Cut) -> Prunable:
    # Runs are marked first, so that none lacks text without saying why.
    marked = database.write(lambda tx: tx.run(update(runs).where(cut.is_unmarked).values(pruned=True)))
    with database.reading() as tx:
        bodies, requests = cut.sizes(tx)
    free_texts = update(texts).where(texts.c.id.in_(AMONG), cut.is_spare_text).values(body=None)
    free_requests = update(tasks).where(tasks.c.id.in_(AMONG), cut.is_spare_request).values(request=None)
    freed_texts = _free(database, free_texts.returning(texts.c.id), bodies)
    freed_requests = _free(database, free_requests.returning(tasks.c.id), requests)
    return Prunable(marked, len(freed_texts), sum(freed_texts) + sum(freed_requests))


def write_and_pause(database: Database, work: Callable[[Transaction], T]) -> T:
    """SQLite keeps no queue for its lock, so a writer that took it straight back would starve a run."""
    began = monotonic()
    done = database.write(work)
    sleep(min(monotonic() - began, _LONGEST_PAUSE))
    return done


def write_in_parts(database: Database, work: Callable[[Transaction, Sequence[int]], T], ids: Sequence[int]) -> list[T]:
    """In one transaction or, where the disk has no room for that, in smaller ones."""
    try:
        return [write_and_pause(database, lambda tx: work(tx, ids))]
    except FullError:
        database.make_room()
        if len(ids) == 1:
            return [write_and_pause(database, lambda tx: work(tx, ids))]
    half = len(ids) // 2
    return [done for part in (ids[:half], ids[half:]) for done in write_in_parts(database, work, part)]


def _free(database: Database, statement: Update, sizes: Sequence[AnyRow]) -> list[int]:
    """Run the statement on a few rows at a time, and give the size of each that it freed."""
    return [
        batch[row_id]
        for batch in _batches(sizes)
        for rows in write_in_parts(database, lambda tx, ids: tx.among(statement, ids), list(batch))
        for (row_id,) in rows
    ]


def _batches(sizes: Sequence[AnyRow]) -> Iterator[dict[int, int]]:
    batch: dict[int, int] = {}
    characters = 0
    for row_id, size in sizes:
        batch[row_id] = size
        characters += size
        if len(batch) == _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = {}, 0
    if batch:
        yield batch
