"""A database of every released format opens, whole, and its runs go on. formats/write.py tells what each holds."""

import json
import sqlite3
import time
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import psycopg
import pytest
from alembic import command
from alembic.config import Config
from click.testing import CliRunner
from sqlalchemy import text

from nightcrawl.api.maintenance import prune_old
from nightcrawl.cli import cli
from nightcrawl.job import Layout, load_job
from nightcrawl.job.stored import layout_of
from nightcrawl.providers.search import check_search
from nightcrawl_db import runs
from nightcrawl_db.content import cells
from nightcrawl_db.engine.database import Database
from nightcrawl_db.errors import StoreError
from nightcrawl_db.migrations import REVISIONS, open_database, version_table
from nightcrawl_db.queue.liveness import LockFiles
from nightcrawl_db.read import cell_history, origins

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


def test_the_first_run_after_an_upgrade_has_a_good_run_to_be_held_to_and_a_told_one_to_compare_with(night):
    with night.reading("watch") as (tx, run, _):
        assert runs.last_good(tx, "watch") == runs.last_told(tx, "watch") == run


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
    read_once = night.status("site").cells.doubtful
    status = night.resume("site", max_calls=20)
    assert (status.state, status.crawls.pages_found, sheet("site")) == ("finished", 2, answers)
    assert [call.lane for call in night.sandbox.calls] == ["chat"] * (2 + read_once)  # the open cell takes two
    assert sum(bool(row["found_on"]) for row in night.rows("results", "site")) == 1


@of_formats(*REVISIONS[:-1])
def test_no_upgrade_runs_under_a_worker_of_an_older_release(address):
    with closing(Database(address)) as old:

        def is_refused(worker_id, machine, seconds_ago):
            with old.writing() as tx:
                presence = text("UPDATE workers SET id = :id, machine = :machine, seen_at = :at")
                assert tx.run(presence, id=worker_id, machine=machine, at=tx.now - seconds_ago) == 1
            with pytest.raises(StoreError, match=r"older release.*still running killed@1"):
                open_database(address)
            with old.reading() as tx:
                return version_table.read(tx.connection) != REVISIONS[-1]

        assert is_refused("far", "another machine", 0)
        with (locks := LockFiles(old.file)).new_worker() as suspended:
            assert is_refused(suspended, locks.name, 3600)
        open_database(address).close()

        # An older release reads its column before any call, even if it opened the database just before the upgrade.
        for column in ("limits", "rate_limits"):
            with pytest.raises(StoreError, match=column), old.reading() as tx:
                tx.rows(text(f"SELECT workers.{column} FROM workers"))


def before_the_upgrade(address, *statements, **values):
    with closing(Database(address)) as old, old.writing() as tx:
        for statement in statements:
            tx.run(text(statement), **values)


def test_old_runs_get_their_cells_and_those_outlast_the_texts(night):
    assert night.status("watch@1").cells.read == 2
    with night.store() as store:
        prune_old(store, 0)
    aster, chinese = night.rows("sheet", "watch@1")
    assert (aster["1_status"], aster["1_url"]) == ("passage", "https://aster.example/") and "10 dollars" in aster[
        "1_quote"
    ]
    assert (chinese["vendor"], chinese["1_status"]) == ("北辰云", "no_passage")
    with night.reading("watch") as (tx, run, _):
        assert [cell.row_key for cell in cell_history.answered(tx, run.id)] == ["Aster", "北辰云"]


@of_formats("0001")
def test_the_first_format_gets_the_questions_and_the_columns_that_it_did_not_keep(night, address):
    before_the_upgrade(address, "UPDATE queries SET question = 'What does ' || text || '?' WHERE \"row\" > 0")
    with night.reading("watch") as (_, run, _):
        assert [query.question for query in layout_of(run).queries] == ["What does {vendor} prices?"]
    assert list(night.rows("sheet", "ask")[0]) == ["1", "1_status", "1_quote", "1_url"]


def test_run_continues_a_stopped_run_of_the_same_work(night, address):
    before_the_upgrade(address, "UPDATE runs SET active_at = :now, started_at = :now, path = ''", now=time.time())
    question = {"query": "Aster exports", "question": "Can Aster Data export Parquet?"}
    keys = {"queries": [question], "fetch": {"pages": 1}, "answer": {"concurrency": 2}, "budget": {"calls": 20}}
    status = night.run("ask", **keys)
    assert (status.run, status.state, status.cells.cited) == ("ask@1", "finished", 1)
    assert {call.lane for call in night.sandbox.calls} == {"chat"}


@of_formats(*REVISIONS[:-1])
def test_stored_sentences_become_codes_and_stored_passwords_are_hidden(night, address):
    url = "https://ann:hunter2@a.example/"
    before_the_upgrade(
        address,
        "UPDATE conversations SET verdict = 'unconfirmed', waiting_on = NULL, detail = :detail WHERE verdict IS NULL",
        "INSERT INTO claims SELECT 900 + query_id, query_id, 1, 'c', 'u', 'q', :rejection, NULL FROM conversations",
        "UPDATE sheet_rows SET cells = replace(cells, '007', :url)",
        "UPDATE queries SET text = :url WHERE text = 'Aster prices'",
        detail="The call to the model failed (invalid): HTTP 400 (no such model): sorry",
        rejection="The quote is not on that page. Copy the page's own words exactly, in one piece.",
        url=url,
    )
    status = night.status("ask")
    assert status.answer_failure == "The call to the model failed (invalid): HTTP 400 (no such model): sorry"
    assert night.rows("claims", "ask")[-1]["rejection"] == "The quote is not on that page."
    first = night.rows("queries", "watch")[0]
    assert first["query"] == first["row_code"] == "https://ann:***@a.example/"


@of_formats("0002")
def test_a_waiting_library_query_that_names_no_column_is_put_to_each_row(night, address):
    search = '{"provider":"library"}'
    before_the_upgrade(
        address,
        "UPDATE runs SET state = 'stopped', reason = 'deadline', queries = 3 WHERE id = 4",
        """UPDATE runs SET layout = replace(layout, '"templates": [[', '"templates": [["url1", "{code}"], [')""",
        """INSERT INTO tasks (id, run_id, lane, key, domain, target, request, price, state, tier, turn, priority,
            attempts, tries, waited, billed_calls, reused, doubtful, provider)
        VALUES (9000, 4, 'search', :key, '', 'Parquet', '[]', 0, 'ready', 0, 0, 0,
            0, 0, 0, 0, false, false, 'library')""",
        "INSERT INTO queues VALUES (4, 'search', 'library', '', 0)",
        "INSERT INTO tallies VALUES (4, 'search', 'library', 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)",
        """INSERT INTO queries (id, run_id, label, text, search_id, pages, turn, covered, search)
        VALUES (9000, 4, 'all', 'Parquet', 9000, 3, 0, false, :search)""",
        """INSERT INTO queries (id, run_id, label, "row", pages, turn, covered)
        VALUES (9001, 4, 'url1', 1, 1, 0, true)""",
        """INSERT INTO results SELECT 9001, 1, id, NULL, false, true, false, false FROM tasks
        WHERE run_id = 4 AND target = 'https://aster.example/'""",
        key=b"library",
        search=search,
    )
    assert night.resume("watch").state == "finished" and night.sandbox.calls == []
    assert [row["all_status"] for row in night.rows("sheet", "watch")] == ["passage", "no_results"]


@of_formats("0002")
@pytest.mark.parametrize(("cited", "value"), [("/plans", "30"), ("/", None)])
def test_an_answer_for_all_rows_of_a_stopped_run_stays_only_with_the_row_of_its_page(night, address, cited, value):
    layout = {
        "columns": ["plan"],
        "templates": [["url1", "https://{plan}.example/"]],
        "queries": [["days", "backups", "For how many days does Basic keep backups?", "number", []]],
    }
    before_the_upgrade(
        address,
        "UPDATE runs SET layout = :layout, queries = 1, queries_covered = 1 WHERE id = 2",
        "UPDATE tallies SET open = 0 WHERE run_id = 2",
        "DELETE FROM queues WHERE run_id = 2",
        "DELETE FROM conversations WHERE query_id = 6",
        "DELETE FROM results WHERE query_id = 6",
        "DELETE FROM queries WHERE id = 6",
        "DELETE FROM tasks WHERE run_id = 2 AND state = 'ready'",
        "UPDATE conversations SET url = replace(url, '/plans', :cited) WHERE query_id = 5",
        """UPDATE queries SET "row" = NULL, text = 'backups' WHERE id = 5""",
        'UPDATE queries SET "row" = 2 WHERE id = 8',
        layout=json.dumps(layout),
        cited=cited,
    )
    with night.reading("site") as (tx, run, _):
        assert {cell.row: cell.value for cell in cells.of_rows(tx, run.id, [1, 2])} == {1: None, 2: value}
    assert night.resume("site", max_calls=50).state == "finished"
    assert [row["days"] for row in night.rows("sheet", "site")] == [None, 30]
    assert night.status("site").queries.total == 2


@of_formats("0002")
@pytest.mark.parametrize(
    ("columns", "first", "second", "query", "sites"),
    [
        (["site", "vendor"], ["https://www.a.example/", "Aster"], ["b.example", "Birch"], "{vendor}", "{site}"),
        (["region", "vendor"], ["North", "Aster"], ["South", "Birch"], "{vendor} {region}", None),
        (["no", "厂商(全称)"], ["1", "Aster  Data\u200b"], ["2", "北辰\u3000云"], "{厂商（全称）}", None),
    ],
)
def test_old_rows_get_the_key_and_the_name_that_their_job_gives_them_now(
    night, address, columns, first, second, query, sites
):
    old = {"columns": columns, "templates": [["1", query]], "queries": [["1", query, None, "text", []]]}
    before_the_upgrade(
        address,
        "UPDATE runs SET layout = :layout WHERE id = 4",
        "UPDATE sheet_rows SET cells = CASE number WHEN 1 THEN :first ELSE :second END WHERE run_id = 4",
        """UPDATE queries SET search = CASE "row" WHEN 1 THEN :a ELSE :b END WHERE run_id = 4""",
        layout=json.dumps(old),
        first=json.dumps(first),
        second=json.dumps(second),
        **{host: sites and json.dumps({"sites": [f"{host}.example"]}) for host in "ab"},
    )
    rows = [dict(zip(columns, row, strict=True)) for row in (first, second)]
    job = load_job(night.job(rows=rows, queries=[{"query": query, "sites": sites}]), "USD", check_search)
    now = Layout.from_json(job.layout)
    with night.reading("watch") as (tx, run, _):
        assert (layout_of(run).key, layout_of(run).name) == (now.key, now.name)
        assert [cell.row_key for cell in cell_history.answered(tx, run.id)] == [now.key_of(first), now.key_of(second)]


@of_formats("0002")
def test_a_crawl_from_a_redirected_sitemap_gets_the_address_that_its_job_gave(night, address):
    before_the_upgrade(
        address,
        "INSERT INTO crawls SELECT 9, run_id, 'crawl2', NULL, :landing, bounds, 0, 0, '[]', 0, false FROM crawls",
        "UPDATE tasks SET state = 'sitemap', target = :given, final_url = :landing WHERE target LIKE 'http%/plans'",
        given="https://a.example/map",
        landing="https://a.example/sitemap.xml",
    )
    with night.reading("site") as (tx, run, _):
        first, second = (start for _, (_, start) in sorted(origins.crawls_asked(tx, run.id).items()))
    assert first.startswith("http://127.0.0.1:") and second == "https://a.example/map"


@of_formats("0002")
def test_an_old_search_of_shared_pages_is_made_again_for_its_row(night, address):
    before_the_upgrade(
        address,
        "UPDATE runs SET state = 'finished', reason = NULL, rules = :rules WHERE id = 2",
        "DELETE FROM claims",
        "DELETE FROM conversations",
        "UPDATE sheet_rows SET cells = replace(cells, 'Plus', 'Gold')",
        "UPDATE queries SET text = replace(text, 'Plus', 'Gold'), question = NULL",
        rules='{"crawls": true, "min_coverage": 0}',
    )
    assert [row["days_status"] for row in night.rows("sheet", "site")] == ["passage", "no_results"]
