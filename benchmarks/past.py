"""Gives a database a history: a job that has run every night for as long as a measure asks."""

from sqlalchemy import func, insert, literal, select, update

from nightcrawl_db import schema

_DAY = 86_400
# Parents first. Texts are left out, since runs share the text of a page that has not changed.
_TABLES = (schema.runs, schema.tallies, schema.tasks, schema.calls, schema.queries, schema.hits, schema.results)


def run_nightly(trial, searches, nights):
    """Run the job nightly.yaml once, on an empty database, and copy that run's rows for the other nights."""
    trial.read_everything("nightly", searches)
    with trial.opened() as database:
        with database.writing() as tx:
            last_ids = {table: tx.value(select(func.max(table.c.id))) for table in _TABLES if "id" in table.c}
            for table in _TABLES:
                if times := [column for column in table.c if column.name.endswith("_at")]:
                    tx.run(update(table).values({column: column - nights * _DAY for column in times}))
            for night in range(1, nights):
                for table in _TABLES:
                    tx.run(_copy(table, night, last_ids))
        if not database.file:
            # The statistics are those of last night, and stay so. A new run meets stale ones until autovacuum
            # comes round, and when that is must not decide what a measure finds.
            with database.engine.connect() as connection:
                for statement in ("VACUUM ANALYZE", "ALTER SYSTEM SET autovacuum = off", "SELECT pg_reload_conf()"):
                    connection.exec_driver_sql(statement)


def _copy(table, night, last_ids):
    def moved(column):
        if column.name.endswith("_at"):
            return column + night * _DAY
        if column is schema.runs.c.number:
            return literal(1 + night)
        return column + night * last_ids[_counted_in(column)] if _counted_in(column) in last_ids else column

    first = next(iter(table.primary_key))
    originals = select(*map(moved, table.c)).where(first <= last_ids[_counted_in(first)])
    return insert(table).from_select(table.c, originals)


def _counted_in(column):
    """The table whose ids the column holds, if any."""
    return column.table if column.name == "id" else next((key.column.table for key in column.foreign_keys), None)
