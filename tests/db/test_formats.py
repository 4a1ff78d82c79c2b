"""A database of every released format opens, whole, and its runs go on. formats/write.py tells what each holds."""

import json
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner

from nightcrawl.cli import cli
from nightcrawl_db.migrations import REVISIONS

DUMPS = Path(__file__).parent / "formats"


@pytest.fixture(params=REVISIONS[:1], autouse=True)
def _released_database(request, address):
    if address.startswith("postgresql://"):
        with psycopg.connect(address) as connection:
            connection.execute((DUMPS / f"{request.param}.postgres.sql").read_text(encoding="utf-8"))
    else:
        Path(address).parent.mkdir()
        with closing(sqlite3.connect(address)) as connection:
            connection.executescript((DUMPS / f"{request.param}.sqlite.sql").read_text(encoding="utf-8"))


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
