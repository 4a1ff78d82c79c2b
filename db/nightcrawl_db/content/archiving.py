"""Removes the rows of old runs, so that a database follows what is kept and not how long it has been in use.

An archived run keeps its own row, its totals, and compressed copies of its ledger and sheet. One transaction stores
those and marks the run. Nothing reads its other rows after that, so they go in short steps, which may be cut off.
"""

import json
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from sqlalchemy import ColumnElement, Select, case, delete, exists, func, select, update

from nightcrawl_db import runs, schema
from nightcrawl_db.content.pruning import Cut, write_and_pause, write_in_parts
from nightcrawl_db.engine import fulltext
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.queue import robots
from nightcrawl_db.read import archives, reads, spending, standing
from nightcrawl_db.runs import MOST_RUNS_BACK, Run
from nightcrawl_db.schema import calls, cells, claims, hits, indexed_texts, queries, results, tasks, texts

Tables = Callable[[Transaction, Run], Iterable[tuple[str, Iterable[Sequence[object]]]]]
"""Gives the name and the rows of each table to keep of a run, beside its ledger. The values are JSON's."""

_BATCH_ROWS = 500
_OF_A_RUN = (schema.queues, schema.crawls, schema.sheet_rows, schema.model_servers, schema.workers)
_IS_ARCHIVED = schema.runs.c.archived.is_not(None)


def due(tx: Transaction, cut: Cut) -> list[int]:
    """The old runs that no kept run is compared with."""
    facts = select(*schema.runs.c["id", "job"], runs.is_baseline(schema.runs), cut.is_old).where(~_IS_ARCHIVED)
    still_compared: Counter[str] = Counter()
    found = []
    for run_id, job, is_told, is_old in tx.rows(facts.order_by(schema.runs.c.number.desc())):
        if not is_old:
            still_compared[job] = MOST_RUNS_BACK
        elif still_compared[job] and is_told:
            still_compared[job] -= 1
        else:
            found.append(run_id)
    return sorted(found)


def archive(database: Database, cut: Cut, tables: Tables) -> int:
    """Archive the runs that are due, and count them. Their text must have been freed: only their rows lead to it."""
    with database.reading() as tx:
        run_ids, kept = due(tx, cut), {copy.task_id for copy in cut.kept(tx)}
    count = sum(_store(database, cut, run_id, tables) for run_id in run_ids)
    _remove(database, _left_in(queries.c.id), claims.c.query_id, cells.c.query_id, results.c.query_id, queries.c.id)
    _remove(database, _left_in(calls.c.id), calls.c.id)
    # In one step, since a run that reused a search without its hits would believe that it found nothing.
    _remove(database, _left_in(tasks.c.id).where(tasks.c.lane != Lane.FETCH), hits.c.search_id, tasks.c.id)
    _remove(database, _left_in(tasks.c.id).where(~_is_last_word()), tasks.c.id, but=kept)
    fulltext.sweep(database)
    _remove_unused_texts(database)
    database.write(robots.forget_expired)
    return count


def _store(database: Database, cut: Cut, run_id: int, tables: Tables) -> bool:
    with database.reading() as tx:
        run = runs.get(tx, run_id)
        totals = {
            "crawls": standing.crawled(tx, run),
            "failed_answers": standing.failed_answers(tx, run),
            "statuses": standing.statuses(tx, run),
            "spending": spending.add_up(reads.ledger(tx, run)),
        }
        parts = [
            {"run_id": run_id, "name": name, "part": part, "rows": packed}
            for name, rows in [(archives.LEDGER, reads.ledger(tx, run)), *tables(tx, run)]
            for part, packed in enumerate(archives.pack(rows))
        ]
    # It may have been resumed since, or archived by another process.
    is_as_read = (schema.runs.c.id == run_id) & (schema.runs.c.active_at == run.active_at) & ~_IS_ARCHIVED
    mark = update(schema.runs).where(is_as_read, cut.is_old).values(pruned=True, archived=json.dumps(totals))

    def write(tx: Transaction) -> bool:
        if not tx.run(mark):
            return False
        tx.insert(schema.archives, parts)
        for table in _OF_A_RUN:
            tx.run(delete(table).where(table.c.run_id == run_id))
        return True

    return write_and_pause(database, write)


def _left_in(key: ColumnElement[int]) -> Select[int]:
    archived = select(schema.runs.c.id).where(_IS_ARCHIVED)
    return select(key).where(key.table.c.run_id.in_(archived).is_(True))


def _is_last_word() -> ColumnElement[bool]:
    """Whether a page's `change` in a later run rests on this task: the last copy of it, or a failure since then."""
    mine, theirs, later = schema.runs.alias("mine"), schema.runs.alias("theirs"), tasks.alias("later")
    my_job = select(mine.c.job).where(mine.c.id == tasks.c.run_id, ~mine.c.trial).correlate(tasks).scalar_subquery()

    def is_in_later(is_such_run: ColumnElement[bool], *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        its_run = select((theirs.c.job == my_job) & is_such_run).where(theirs.c.id == later.c.run_id).correlate(later)
        same_page = (later.c.key == tasks.c.key, later.c.run_id > tasks.c.run_id)
        return exists().where(*same_page, its_run.scalar_subquery(), *conditions).correlate(tasks)

    says_as_much = (later.c.state == TaskState.RECEIVED) | (later.c.state == tasks.c.state)
    return case(
        (tasks.c.state.not_in([TaskState.RECEIVED.value, TaskState.UNAVAILABLE.value]), False),
        (is_in_later(theirs.c.archived.is_not(None) & runs.is_baseline(theirs), says_as_much), False),
        else_=is_in_later(theirs.c.archived.is_(None)),
    )


def _remove(database: Database, wanted: Select[int], *columns: ColumnElement[int], but: Container[int] = ()) -> None:
    """Delete the rows in which one of these columns holds a wanted id."""
    statements = [delete(column.table).where(column.in_(AMONG)) for column in columns]

    def write(tx: Transaction, ids: Sequence[int]) -> None:
        for statement in statements:
            tx.among(statement, ids)

    for batch in _batches(database, wanted, but):
        write_in_parts(database, write, batch)


def _remove_unused_texts(database: Database) -> None:
    is_unused = [
        texts.c.body.is_(None),
        *(
            exists().where(user == texts.c.id).is_(False)
            for user in (*tasks.c["text_id", "links_id"], indexed_texts.c.text_id)
        ),
        # An answer's basis names texts by id, so no id may be handed out a second time.
        texts.c.id < select(func.max(texts.alias().c.id)).scalar_subquery(),
    ]
    statement = delete(texts).where(texts.c.id.in_(AMONG), *is_unused)
    for batch in _batches(database, select(texts.c.id).where(*is_unused)):
        write_in_parts(database, lambda tx, ids: tx.among(statement, ids), batch)


def _batches(database: Database, wanted: Select[int], but: Container[int] = ()) -> Iterator[list[int]]:
    with database.reading() as tx:
        ids = sorted(row_id for (row_id,) in tx.stream(wanted) if row_id not in but)
    return (ids[start : start + _BATCH_ROWS] for start in range(0, len(ids), _BATCH_ROWS))
