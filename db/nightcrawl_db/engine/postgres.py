"""PostgreSQL, on whatever settings its host has chosen, and through a pooler too.

Nothing is set for longer than a transaction, since a pooler gives the next one another session.
"""

from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event

from nightcrawl_db.errors import AwayError, BusyError, CancelledError, StoreError

_CONNECT = {
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    # Keepalives notice a vanished server only while nothing that we sent is unacknowledged. This covers the rest.
    "tcp_user_timeout": "30000",
}
_WRITER = {
    # A paid reply must be stored however long that takes.
    "statement_timeout": "0",
    # A frozen client must lose the lock, and a waiting one must be able to heed a stop.
    "idle_in_transaction_session_timeout": "20s",
    "lock_timeout": "2s",
    # Every statement of a writer has an index made for it. Tables grow far faster than their statistics, and
    # the planner would otherwise scan one that it believes to be empty.
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_sort": "off",
    "jit": "off",
}
# Every other value reaches the disk, and says how long the host wants us to wait for its standbys.
_DURABLY = "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'"

# At a stricter level, a writer would see the tables as they were before it got its lock.
BEGIN_WRITING = "; ".join(
    ("BEGIN ISOLATION LEVEL READ COMMITTED", *(f"SET LOCAL {name} = '{to}'" for name, to in _WRITER.items()), _DURABLY)
)
# An export waits between statements for as long as its file or pipe makes it.
BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0"
# Some hosts round floating-point numbers on their way out, and our times are such numbers.
_CLOCK = "SET LOCAL extra_float_digits = 1; SELECT extract(epoch FROM clock_timestamp())::float8"

# Lost connections, rollbacks, shutdowns, our own idle timeout, too many clients, and a standby not yet promoted.
_PASSING = ("08", "40", "57", "25P03", "53300", "25006")
# A row that is locked, a key that another has just taken, and a deadlock.
CONFLICTS = ("55P03", "23505", "40P01")
IDS_IN_BLOCK = 1024
_RESERVE = (
    f"SELECT block * {IDS_IN_BLOCK} FROM (SELECT greatest(max(id), %s) / {IDS_IN_BLOCK} AS last FROM {{table}}) "
    "AS used, generate_series(last + 1, last + 1000) AS block WHERE pg_try_advisory_xact_lock({key} # block) LIMIT 1"
)
_GRANT = (
    "The role must be able to make, change and use Nightcrawl's tables. Connect as their owner or, before the first "
    "use, have the administrator run: GRANT USAGE, CREATE ON SCHEMA public TO the_role"
)
_FIXES = {
    "42501": _GRANT,
    "3F000": _GRANT,
    "42P07": (
        "Another program has a table of that name. Give Nightcrawl a database of its own, or a role with a schema "
        "of its own: CREATE SCHEMA AUTHORIZATION the_role"
    ),
}


def make_engine(url: URL) -> Engine:
    options: dict[str, object] = {name: value for name, value in _CONNECT.items() if name not in url.query}
    # We begin each transaction ourselves, which spares the round trip of the driver's BEGIN.
    options |= {"client_encoding": "utf8", "autocommit": True}
    engine = create_engine(url, connect_args=options, hide_parameters=True, use_native_hstore=False)
    event.listen(engine, "connect", _prepare_only_if_direct, insert=True)
    return engine


def begin(connection: Connection, statements: str) -> float:
    """Send the statements that begin a transaction and read the server's clock after them, in one round trip."""
    connection.begin()
    return clock_after(connection, statements)


def reserve_ids(connection: Connection, table: Table, above: int) -> int:
    """Gives the id after which a block of ids is this transaction's alone.

    Unlike a sequence, it has no state that a copy, a restored dump or a migration could leave behind.
    """
    sql = _RESERVE.format(table=table.name, key=crc32(table.name.encode()) << 31)
    return int(connection.exec_driver_sql(sql, (above,)).scalar_one())


def clock_after(connection: Connection, statements: str) -> float:
    driver: Any = connection.connection.driver_connection
    try:
        cursor = driver.execute(f"{statements}; {_CLOCK}", prepare=False)
    except driver.Error:
        if driver.closed:
            # The other idle connections have most likely gone the same way.
            connection.invalidate()
            connection.engine.pool.dispose()
        raise
    while cursor.nextset():
        pass
    return float(cursor.fetchone()[0])


def lift_time_limits(connection: Connection) -> None:
    """For a transaction that works through a whole database."""
    connection.exec_driver_sql("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")


def load(connection: Connection, table: Table, batches: Iterable[Sequence[tuple[Any, ...]]]) -> None:
    """Fill an empty table. No id comes from a sequence, so there is none to set."""
    quoted = connection.dialect.identifier_preparer.quote
    name, columns = quoted(table.name), ", ".join(quoted(column.name) for column in table.c)
    driver: Any = connection.connection.driver_connection
    with driver.cursor() as cursor, cursor.copy(f"COPY {name} ({columns}) FROM STDIN") as copy:
        for batch in batches:
            for row in batch:
                copy.write_row(row)
    connection.exec_driver_sql(f"ANALYZE {name}")


def explain(error: BaseException, name: str) -> StoreError:
    """For an error of the driver's."""
    state: str | None = getattr(error, "sqlstate", None)
    cause = str(error).strip().partition("\n")[0].rstrip(".")
    if state == "55P03":
        return BusyError(f"The database {name} is locked by another process. Let it finish, or stop it.")
    if state == "57014":
        return CancelledError(
            f"The database {name} cancelled a statement: {cause}. Nothing is lost. If its statement_timeout is too "
            "short, lift it: ALTER ROLE the_role SET statement_timeout = 0"
        )
    if state.startswith(_PASSING) if state else type(error).__name__ == "OperationalError":
        return AwayError(f"The database {name} cannot be reached: {cause}. Check the URL and the server.")
    fix = _FIXES.get(state or "", "What was committed is whole.")
    return StoreError(f"The database {name} cannot be used: {cause}. {fix}")


def _prepare_only_if_direct(connection: Any, _record: object) -> None:
    """A prepared statement lives in one session. A pooler shows itself by greeting us with a process id of its own."""
    if connection.execute("SELECT pg_backend_pid()").fetchone()[0] != connection.info.backend_pid:
        connection.prepare_threshold = None
