import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from nightcrawl_db.engine.database import Database
from nightcrawl_db.errors import StoreError
from nightcrawl_db.migrations import REVISIONS, open_database, version_table
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.schema import metadata

ALEMBIC_INI = Path(__file__).parents[2] / "alembic.ini"


def indexes(database):
    """With their conditions, which `alembic check` does not compare."""
    with database.reading() as tx:
        found = inspect(tx.connection).get_multi_indexes()
    return {
        index["name"]: (index["column_names"], {name: str(value) for name, value in index["dialect_options"].items()})
        for (_, table), listed in found.items()
        for index in listed
        if table in metadata.tables
    }


def test_the_listed_revisions_are_the_migrations():
    scripts = ScriptDirectory.from_config(Config(ALEMBIC_INI))
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == REVISIONS


def test_the_migrations_give_the_schema(address, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_DB", address)
    command.upgrade(Config(ALEMBIC_INI), "head")
    command.check(Config(ALEMBIC_INI))

    database = Database(address)
    migrated = indexes(database)
    with database.writing() as tx:
        metadata.drop_all(tx.connection)
        metadata.create_all(tx.connection)
    assert migrated == indexes(database)
    assert "'ready'" in str(migrated["tasks_ready"])
    database.close()


def test_a_database_from_a_newer_release_is_refused(address):
    database = open_database(address)
    database.write(lambda tx: tx.run(text(f"UPDATE {version_table.name(tx.connection)} SET version_num = '9999'")))
    database.close()
    with pytest.raises(StoreError, match=r"newer release.*9999.*Upgrade"):
        open_database(address)


def test_processes_that_start_together_on_a_new_database_all_open_it(night):
    with ThreadPoolExecutor() as pool:
        said = pool.map(lambda _: night.command("status", "--json"), range(3))
    assert [each.json for each in said] == [[]] * 3


@pytest.mark.on("postgres")
def test_a_database_that_cannot_hold_chinese_is_refused(address, cluster):
    with pytest.raises(StoreError, match=r"LATIN1.*UTF8"):
        open_database(cluster.create_database("ENCODING 'LATIN1' TEMPLATE template0"))


@pytest.mark.on("sqlite")
def test_a_file_that_is_no_database_is_named_and_left_as_it_is(address):
    file = Path(address)
    file.parent.mkdir()
    file.write_text("vendor,domain\n" * 100)
    with pytest.raises(StoreError, match=r"test\.db.*damaged, or is no database"):
        open_database(address)
    assert file.read_text() == "vendor,domain\n" * 100


@pytest.mark.on("sqlite")
@pytest.mark.parametrize("table", ["recipes (name)", "alembic_version AS SELECT '0001' AS version_num", "runs (id)"])
def test_another_programs_file_is_refused_before_anything_is_written(address, table):
    file = Path(address)
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as other:
        other.execute(f"CREATE TABLE {table}")
    before = file.read_bytes()
    with pytest.raises(StoreError, match=r"test\.db is another program's"):
        open_database(address)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


@pytest.mark.on("sqlite")
def test_a_new_database_and_the_files_beside_it_are_their_owners_alone(address):
    with closing(open_database(address)) as database, (machine := Machine(database)).new_worker():
        assert machine.name
        made = [database.file.parent, *database.file.parent.rglob("*")]
        assert {"test.db", "test.db-wal", "test.db-shm", "machine"} < {path.name for path in made}
        assert [path for path in made if path.stat().st_mode & 0o077] == []


@pytest.mark.on("sqlite")
def test_permissions_that_the_owner_has_widened_are_left(address):
    open_database(address).close()
    Path(address).chmod(0o660)
    open_database(address).close()
    assert Path(address).stat().st_mode & 0o777 == 0o660
