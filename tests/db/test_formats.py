"""A database of every released format opens, whole, and its runs go on. formats/write.py tells what each holds."""

import json
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import psycopg
import pytest
from alembic import command
from alembic.config import Config
from click.testing import CliRunner
from sqlalchemy import text

from nightcrawl.cli import cli
from nightcrawl_db.engine.database import Database
from nightcrawl_db.errors import StoreError
from nightcrawl_db.migrations import REVISIONS, open_database, version_table
from nightcrawl_db.queue.liveness import LockFiles

DUMPS = Path(__file__).parent / "formats"


@pytest.fixture(params=REVISIONS, autouse=True)
def revision(request, address):
    if address.startswith("postgresql://"):
        with psycopg.connect(address) as connection:
            connection.execute((DUMPS / f"{request.param}.postgres.sql").read_text(encoding="utf-8"))
    else:
        Path(address).parent.mkdir()
        with closing(sqlite3.connect(address)) as connection:
            connection.executescript((DUMPS / f"{request.param}.sqlite.sql").read_text(encoding="utf-8"))


def of_formats(*revisions):
    return pytest.mark.parametrize("revision", revisions, indirect=True)


def printed(*words):
    result = CliRunner().invoke(cli, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_finished_runs_keep_their_pages_their_bill_and_their_history(night):
    status = night.status("watch@1")
    assert (status.state, status.queries.covered, status.cost.billed) == ("finished", 2, Decimal("0.00375"))
    assert [call["billing"] for call in night.rows("calls", "watch@1")].count("billed") == 5

    wall, gone, read, spare, *_, chinese, _ = night.rows("results", "watch@2")
    assert [row["reason"] for row in (wall, gone, read, spare)] == ["login_wall", "not_retrieved", None, "not_needed"]
    assert "You must sign in" in wall["rejected_text"]
    assert (read["row_code"], read["alternative"], read["change"]) == ("007", True, "changed")
    assert "20 dollars" in read["content"]
    assert (chinese["row_vendor"], chinese["change"]) == ("北辰云", "unchanged")

    assert "[-10-]{+20+} dollars" in printed("diff", "watch")
    found = json.loads(printed("find", "备份", "--json"))
    assert [match["url"] for match in found] == ["https://beichen.example/"]
    printed("report", "watch", "-o", str(night.folder / "watch.md"))
    assert "aster.example" in (night.folder / "watch.md").read_text(encoding="utf-8")


def test_unfinished_runs_resume_without_paying_again(night):
    assert night.status("killed").reason == "interrupted"
    status = night.resume("killed")
    assert (status.state, status.calls.unknown, status.calls.retries) == ("finished", 1, 1)
    assert status.urls.content_received == 2

    assert night.status("ask").reason == "budget"
    assert night.resume("ask", max_calls=20).state == "finished"
    assert [row["verdict"] for row in night.rows("queries", "ask")] == ["cited"]
    assert (len(night.sent("search")), len(night.sent("fetch"))) == (0, 2)


@pytest.mark.usefixtures("night")
def test_a_dump_comes_to_the_schema(address):
    """If the newest format has been edited, run formats/write.py again."""
    open_database(address).close()
    command.check(Config(DUMPS.parents[2] / "alembic.ini"))


@of_formats(*REVISIONS[1:])
def test_a_crawl_and_its_typed_answers_go_on_and_an_archived_run_is_read(night):
    def sheet(run):
        return [(row["plan"], row["days"], row["days_status"]) for row in night.rows("sheet", run)]

    answers = [("Basic", 30, "cited"), ("Plus", 90, "cited")]
    assert (sheet("site@1"), night.rows("results", "site@1")) == (answers, [])
    assert len(night.rows("calls", "site@1")) == night.status("site@1").calls.total > 0

    assert night.status("site").reason == "budget"
    status = night.resume("site", max_calls=20)
    assert (status.state, status.crawls.pages_found, sheet("site")) == ("finished", 2, answers)
    assert [call.lane for call in night.sandbox.calls] == ["chat"]
    assert sum(bool(row["found_on"]) for row in night.rows("results", "site")) == 1


@of_formats("0001")
def test_no_upgrade_runs_under_a_worker_of_the_older_release(address):
    with closing(Database(address)) as old:

        def is_refused(worker_id, machine, seconds_ago):
            with old.writing() as tx:
                presence = text("UPDATE workers SET id = :id, machine = :machine, seen_at = :at")
                assert tx.run(presence, id=worker_id, machine=machine, at=tx.now - seconds_ago) == 1
            with pytest.raises(StoreError, match=r"older release.*still running killed@1"):
                open_database(address)
            with old.reading() as tx:
                return version_table.read(tx.connection) == "0001"

        assert is_refused("far", "another machine", 0)
        with (locks := LockFiles(old.file)).new_worker() as suspended:
            assert is_refused(suspended, locks.name, 3600)
        open_database(address).close()

        # These two statements are 1.0.0's. The first makes it refuse the database, and the second precedes any call.
        with old.reading() as tx:
            assert tx.value(text("SELECT version_num FROM alembic_version")) == "0002"
        with pytest.raises(StoreError, match="limits"), old.reading() as tx:
            tx.rows(text("SELECT workers.limits FROM workers"))
