"""Gives a database a history: a job that has run every night for as long as a measure asks."""

from sqlalchemy import func, insert, select, update

from nightcrawl_db import schema
from nightcrawl_db.content import archiving, pruning, texts
from scene import is_changing, text_of

_DAY = 86_400
_PRUNE_EVERY = 7
# Parents first. Texts are left out, since runs share the text of a page that has not changed.
_TABLES = (
    schema.runs,
    schema.tallies,
    schema.tasks,
    schema.calls,
    schema.queries,
    schema.hits,
    schema.results,
    schema.cells,
)


def run_nightly(trial, searches, nights, days_kept=None):
    """Run the job nightly.yaml once, on an empty database, and copy each night's rows for the next.

    With `days_kept`, the changing pages have a new text every night, and it is pruned weekly and on the last night.
    """
    trial.read_everything("nightly", searches)
    with trial.opened() as database:
        with database.writing() as tx:
            began = tx.now - nights * _DAY
            last_ids = {table: tx.value(select(func.max(table.c.id))) for table in _TABLES if "id" in table.c}
            for table in _TABLES:
                if times := [column for column in table.c if column.name.endswith("_at")]:
                    tx.run(update(table).values({column: column - nights * _DAY for column in times}))
        for night in range(1, nights):
            with database.writing() as tx:
                for table in _TABLES:
                    tx.run(_copy(table, night, last_ids))
                if days_kept:
                    _revise(tx, night, last_ids[schema.tasks])
            if days_kept and (nights - 1 - night) % _PRUNE_EVERY == 0:
                cut = pruning.Cut(began + (night + 0.5 - days_kept) * _DAY, [])
                pruning.prune(database, cut)
                archiving.archive(database, cut, lambda *_: ())
                database.reclaim_space()
        if not database.file:
            # The statistics are those of last night, and stay so. A new run meets stale ones until autovacuum
            # comes round, and when that is must not decide what a measure finds.
            with database.engine.connect() as connection:
                for statement in ("VACUUM ANALYZE", "ALTER SYSTEM SET autovacuum = off", "SELECT pg_reload_conf()"):
                    connection.exec_driver_sql(statement)


def _copy(table, night, last_ids):
    def moved(column):
        if column.name.endswith("_at"):
            return column + _DAY
        if column is schema.runs.c.number:
            return column + 1
        return column + last_ids[_counted_in(column)] if _counted_in(column) in last_ids else column

    first = next(iter(table.primary_key))
    last_night = select(*map(moved, table.c)).where(first > (night - 1) * last_ids[_counted_in(first)])
    return insert(table).from_select(table.c, last_night)


def _revise(tx, night, tasks_a_night):
    tasks = schema.tasks
    pages = select(tasks.c.id, tasks.c.target).where(tasks.c.id > night * tasks_a_night, tasks.c.lane == "fetch")
    for page_id, url in tx.rows(pages):
        if is_changing(url):
            (text_id,) = texts.store(
                tx, [texts.Text.of(f"{text_of(url)}\n\nThese are notes of night {night}.")]
            ).values()
            tx.run(update(tasks).where(tasks.c.id == page_id).values(text_id=text_id))


def _counted_in(column):
    """The table whose ids the column holds, if any."""
    return column.table if column.name == "id" else next((key.column.table for key in column.foreign_keys), None)
