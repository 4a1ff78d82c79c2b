"""PostgreSQL with the poolers, defaults, roles and neighbours that hosts give it."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest
from sqlalchemy import text

from cluster import find_pgbouncer
from nightcrawl.cells.library import search_pages
from nightcrawl.errors import DatabaseError
from nightcrawl_db import runs
from nightcrawl_db.errors import AwayError, StoreError
from nightcrawl_db.migrations import open_database
from nightcrawl_db.schema import texts
from stage import sites, topics, until

pytestmark = pytest.mark.on("postgres")


@pytest.fixture
def admin(address):
    with psycopg.connect(address, autocommit=True) as connection:
        yield connection


@pytest.fixture
def hosted(address, admin):
    """Opens the database, on a server that has these defaults."""

    def opened(**defaults):
        open_database(address).close()
        for name, value in defaults.items():
            admin.execute(f"ALTER DATABASE {admin.info.dbname} SET {name} = '{value}'")
        return stack.enter_context(closing(open_database(address)))

    with ExitStack() as stack:
        yield opened


def asked(database, statement):
    with database.reading() as tx:
        return tx.value(text(statement))


def test_two_workers_finish_a_run_behind_pgbouncer(night, cluster, address, monkeypatch):
    if not find_pgbouncer():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer is not installed.")
    with cluster.pgbouncer(address) as pooled:
        monkeypatch.setenv("NIGHTCRAWL_DB", pooled)
        monkeypatch.setenv("NIGHTCRAWL_FETCH_QPS", "30")
        jobs = [night.job(name, queries=topics(10, name)) for name in ("first", "second")]
        for worker in [night.start("run", job) for job in jobs]:
            worker.wait()
        assert [night.status(name).calls.billed for name in ("first", "second")] == [40, 40]
        assert (night.sandbox.bill, len(night.rows("calls", "first"))) == (80, 40)
        with night.store() as store:
            assert search_pages(store.database, "ferry", most=1)


def test_statements_are_still_prepared_on_a_direct_connection(hosted):
    with hosted().reading() as tx:
        for _ in range(10):
            runs.is_sandbox(tx)
        assert tx.value(text("SELECT count(*) FROM pg_prepared_statements")) == 1


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_a_writer_sees_what_was_written_while_it_waited_whatever_the_default_isolation(hosted, admin, level):
    database = hosted(default_transaction_isolation=level)

    def add(tx):
        new = tx.new_id(texts)
        tx.run(texts.insert(), id=new, sha256=bytes([new]), words_hash=b"")
        return new

    with ThreadPoolExecutor() as pool:
        with database.writing() as tx:
            waiting = pool.submit(database.write, add)
            until(lambda: admin.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
            first = add(tx)
        assert waiting.result() > first


@pytest.mark.parametrize(("default", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_a_commit_waits_for_the_disk_whatever_the_default(hosted, default, used):
    database = hosted(synchronous_commit=default)
    assert database.write(lambda tx: tx.value(text("SHOW synchronous_commit"))) == used
    assert asked(database, "SHOW synchronous_commit") == default


def test_a_statement_timeout_is_named_to_a_reader_and_stops_no_writer(hosted):
    database = hosted(statement_timeout="400ms")
    with pytest.raises(StoreError, match=r"cancelled a statement.*SET statement_timeout") as raised:
        asked(database, "SELECT pg_sleep(5)")
    assert not isinstance(raised.value, AwayError)
    with database.writing() as tx:
        assert tx.value(text("SELECT 1 FROM pg_sleep(0.6)")) == 1


def test_a_slow_export_is_not_cut_off_as_idle(hosted):
    database = hosted(idle_in_transaction_session_timeout="5s")
    assert asked(database, "SHOW idle_in_transaction_session_timeout") == "0"


def test_connections_that_the_server_closed_while_idle_are_replaced_unnoticed(hosted, admin):
    database = hosted()
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    for transaction in (database.reading, database.writing):
        with database.reading(), database.reading(), database.reading():
            pass
        admin.execute(f"SELECT pg_terminate_backend(pid, 10000) {others}")
        with transaction() as tx, database.reading() as second:
            assert runs.recent(tx, 1) == runs.recent(second, 1) == []


def test_a_connection_that_is_lost_within_a_transaction_is_an_outage(hosted):
    with pytest.raises(AwayError, match="cannot be reached"):
        asked(hosted(), "SELECT pg_terminate_backend(pg_backend_pid())")


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="only Linux has the option")
@pytest.mark.parametrize(("options", "milliseconds"), [("", 30_000), ("?tcp_user_timeout=5000", 5000)])
def test_the_socket_gives_up_on_a_server_that_stops_answering(address, options, milliseconds):
    with (
        closing(open_database(address + options)) as database,
        database.reading() as tx,
        socket.socket(fileno=os.dup(tx.connection.connection.driver_connection.fileno())) as same,
    ):
        assert same.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == milliseconds


@pytest.mark.parametrize("revoked", ["CREATE", "ALL"])
def test_a_role_that_may_not_make_tables_is_given_the_grant_that_works(address, admin, revoked):
    role = f"role_{admin.info.dbname}"
    admin.execute(f"CREATE ROLE {role} LOGIN; REVOKE {revoked} ON SCHEMA public FROM PUBLIC")
    as_role = address.replace("nightcrawl@", f"{role}@")
    with pytest.raises(StoreError) as raised:
        open_database(as_role)
    admin.execute(str(raised.value).partition("administrator run: ")[2].replace("the_role", role))
    open_database(as_role).close()


@pytest.mark.parametrize("theirs", ["1a2b3c4d5e6f", "0001"])
def test_another_programs_alembic_version_is_neither_read_nor_changed(night, admin, theirs):
    admin.execute(f"CREATE TABLE alembic_version AS SELECT '{theirs}' AS version_num")
    assert night.run(urls=sites(1)).state == "finished"
    assert admin.execute("SELECT * FROM alembic_version").fetchall() == [(theirs,)]


def test_another_programs_table_of_the_same_name_is_explained_and_a_schema_avoids_it(night, admin):
    admin.execute("CREATE TABLE tasks (title text)")
    with pytest.raises(DatabaseError, match=r'"tasks" already exists.*CREATE SCHEMA AUTHORIZATION'):
        night.run(urls=sites(1))
    admin.execute("CREATE SCHEMA AUTHORIZATION nightcrawl")
    assert night.run().state == "finished"
    assert admin.execute("SELECT count(*) FROM public.tasks").fetchone() == (0,)
