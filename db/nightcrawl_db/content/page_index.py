"""Brings the full-text index up to date with the runs that a search looks at. A run itself indexes nothing."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial

from sqlalchemy import ColumnElement, Text, bindparam, cast, exists, func, select, update

from nightcrawl_db.content import texts
from nightcrawl_db.engine import fulltext
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.schema import HAS_TEXT, indexed_runs, indexed_texts, spelt_out, tallies, tasks

# A batch is one turn at the write lock, which a run may be waiting for.
_BATCH_TEXTS = 100
_BATCH_CHARACTERS = 250_000

BY_RUN = (tasks.c.run_id, tasks.c.fetched_at)
"""The order of `tasks_with_text`. Without it PostgreSQL, on stale statistics, reads every run's texts to find one's."""

_Runs = Callable[[ColumnElement[int]], ColumnElement[bool]]

# A run cannot gain a text without a change in one of these. A page that was turned down is indexed too, since
# `fetch.trust` can make it readable.
_CALLS, _ENDED = func.sum(tallies.c.calls), func.sum(tallies.c.received + tallies.c.unavailable)
_PROGRESS = cast(_CALLS, Text) + " " + cast(_ENDED, Text)
_INDEXED_AT = select(indexed_runs.c.progress).where(indexed_runs.c.run_id == tallies.c.run_id).scalar_subquery()
_BEHIND = (
    select(tallies.c.run_id, _PROGRESS)
    .where(spelt_out(tallies.c.lane, Lane.FETCH))
    .group_by(tallies.c.run_id)
    .having(func.coalesce(_INDEXED_AT, "") != _PROGRESS)
)
_BEGUN = select(indexed_runs.c.run_id).where(indexed_runs.c.run_id.in_(AMONG))
_MARKED = _BEGUN.where(indexed_runs.c.progress != "")
_MARK = update(indexed_runs).where(indexed_runs.c.run_id == bindparam("run"))
_LACKING = select(tasks.c.text_id).where(
    HAS_TEXT,
    tasks.c.run_id == bindparam("run_id"),
    exists().where(indexed_texts.c.text_id == tasks.c.text_id).is_(False),
    spelt_out(tasks.c.lane, Lane.FETCH),
)


@contextmanager
def up_to_date(database: Database, among: _Runs, tokens_of: Callable[[str], Collection[str]]) -> Iterator[Transaction]:
    """A snapshot whose index has all that these runs had read when it was asked for."""
    done: Collection[int] = ()
    while True:
        with database.reading() as tx:
            behind = {row[0]: row[1] for row in tx.rows(_BEHIND.where(among(tallies.c.run_id)))}
            # A run may store pages as fast as we index them, so the later ones wait for the next search.
            if not behind or (done and len(tx.among(_MARKED, done)) == len(done)):
                yield tx
                return
            is_begun = len(tx.among(_BEGUN, behind)) == len(behind)
        if not is_begun:
            # If a prune empties the index meanwhile, these rows go with it, and no run is marked as done.
            database.write(partial(_begin, run_ids=behind))
        for run_id, progress in behind.items():
            _index_run(database, run_id, tokens_of)
            database.write(partial(Transaction.run, statement=_MARK, run=run_id, progress=progress))
        done = behind


def _index_run(database: Database, run_id: int, tokens_of: Callable[[str], Collection[str]]) -> None:
    with database.reading() as tx:
        fulltext.prefer_indexes(tx)
        lacking = sorted({text_id for (text_id,) in tx.rows(_LACKING.order_by(*BY_RUN), run_id=run_id)}, reverse=True)
    while lacking:
        if bodies := _take_batch(database, lacking):
            fulltext.add(database, {text_id: tokens_of(body) for text_id, body in bodies.items()})


def _begin(tx: Transaction, run_ids: Collection[int]) -> None:
    new = set(run_ids) - {run_id for (run_id,) in tx.among(_BEGUN, run_ids)}
    tx.insert(indexed_runs, [{"run_id": run_id, "progress": ""} for run_id in new])


def _take_batch(database: Database, text_ids: list[int]) -> dict[int, str]:
    bodies: dict[int, str] = {}
    characters = 0
    with database.reading() as tx:
        while text_ids and len(bodies) < _BATCH_TEXTS and characters < _BATCH_CHARACTERS:
            text_id = text_ids.pop()
            if (body := texts.body(tx, text_id)) is not None:
                bodies[text_id] = body
                characters += len(body)
    return bodies
