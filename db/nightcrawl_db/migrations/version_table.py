"""Where Alembic keeps the database's format.

A SQLite file is ours alone, and uses Alembic's usual table. A PostgreSQL database may be shared with another program
that uses that one, so there we have our own.
"""

from sqlalchemy import Connection, inspect, text

_USUAL, _OWN = "alembic_version", "nightcrawl_version"


def name(connection: Connection) -> str:
    return _USUAL if connection.dialect.name == "sqlite" else _OWN


def read(connection: Connection) -> str | None:
    """None for a database without our tables."""
    if inspect(connection).has_table(name(connection)):
        revision: str | None = connection.scalar(text(f"SELECT version_num FROM {name(connection)}"))
        return revision
    return "0001" if _is_of_the_first_release(connection) else None


def create(connection: Connection, revision: str) -> None:
    table = name(connection)
    connection.execute(text(f"CREATE TABLE {table} (version_num varchar(32) CONSTRAINT {table}_pkc PRIMARY KEY)"))
    connection.execute(text(f"INSERT INTO {table} VALUES (:revision)"), {"revision": revision})


def take_over(connection: Connection) -> None:
    """Format 0001 used the usual table everywhere."""
    if not inspect(connection).has_table(name(connection)) and _is_of_the_first_release(connection):
        create(connection, "0001")
        connection.execute(text(f"DROP TABLE {_USUAL}"))


def _is_of_the_first_release(connection: Connection) -> bool:
    return all(map(inspect(connection).has_table, (_USUAL, "lane_throttles")))
