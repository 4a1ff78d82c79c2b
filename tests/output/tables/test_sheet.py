import csv
import io
import json
from dataclasses import replace
from datetime import date
from math import inf

import pytest
from nightcrawl.output.tables.words import meaning_of
from nightcrawl_db.read.cells import CellCounts, count_cells
from nightcrawl_db.read.plain import asking
from python_calamine import CalamineWorkbook
from sqlalchemy import insert, select

import nightcrawl
from nightcrawl.errors import UsageError
from nightcrawl.job import limits
from nightcrawl.output.findings import Lead
from nightcrawl.output.tables.export import arrow_table, export, write_table
from nightcrawl.output.tables.sheet import Support
from nightcrawl.sandbox import failure, found, page, prose
from nightcrawl_db import schema
from nightcrawl_db.content.pruning import Cut, prune
from nightcrawl_db.enums import Gap
from stage import WALL

FACT = "Backup retention lasts for thirty days, and backups are then deleted."
ROWS = [{"Vendor": name, "Code": f"00{n}"} for n, name in enumerate(("Aster", "Borealis", "Cirrus", "Dune"))]
DAYS = {"id": "days", "query": "{Vendor} backup retention"}
ASTER = "https://aster.example/"
on_sqlite = pytest.mark.on("sqlite")


@pytest.fixture(autouse=True)
def vendors(sandbox):
    """Aster has the fact, Borealis has other text, Cirrus has a login page and Dune has no page."""
    pages = {"aster": page(f"{prose('a')}\n\n{FACT}"), "borealis": page(prose("b")), "cirrus": page(WALL)}
    sandbox.search = lambda call: found(f"https://{call.target.split()[0].lower()}.example/")
    sandbox.fetch = lambda call: pages.get(call.target[8:-9], failure(404))


def counts(night, run="job"):
    with night.reading(run) as (tx, stored, _):
        return count_cells(asking(tx), stored.id)


def statuses(night, column="days_status", run="job"):
    return [row[column] for row in night.rows("sheet", run)]


def conclude(night, *conclusions):
    """Store what the model ended with for each query, in order."""
    with night.store() as store, store.database.writing() as tx:
        queries = tx.rows(select(schema.queries.c.id, schema.queries.c.run_id).order_by(schema.queries.c.id))
        for (query_id, run_id), columns in zip(queries, conclusions, strict=True):
            tx.run(insert(schema.conversations), query_id=query_id, run_id=run_id, version=1, steps=1, **columns)


def cited(value, status="cited"):
    return {"verdict": "cited", "answer": "In words", "value": value, "status": status, "quote": FACT, "url": ASTER}


def test_without_a_model_each_cell_has_a_passage_or_says_why_not(night):
    night.run(rows=ROWS, queries=[DAYS, "Aster in no row"], urls=["https://{Vendor}.example/"])
    aster, *others = night.rows("sheet")
    assert FACT in aster.pop("days_quote")
    assert aster == {"Vendor": "Aster", "Code": "000", "days": None, "days_status": "passage", "days_url": ASTER}
    assert [tuple(row.values())[2:] for row in others] == [
        (None, status, None, None) for status in ("no_passage", "login_wall", "not_retrieved")
    ]
    assert counts(night) == CellCounts(read=2, gaps=2) and str(counts(night)) == "2 with pages read, 2 gaps"
    assert [row["status"] for row in night.rows("queries")][1:] == statuses(night)


def test_a_status_follows_the_verdict_and_the_counts_agree(night):
    night.run(rows=[*ROWS, *ROWS[:2]], queries=[DAYS | {"question": "How long?", "type": "number"}])
    unconfirmed = {"verdict": "unconfirmed"}
    conclude(night, cited("30"), unconfirmed, unconfirmed, {}, cited("-0.5", "inferred"), {})
    assert [(row["days"], row["days_status"], row["days_quote"]) for row in night.rows("sheet")] == [
        (30, "cited", FACT),
        (None, "unconfirmed", None),
        (None, "login_wall", None),
        (None, "pending", None),
        (-0.5, "inferred", FACT),
        (None, "pending", None),
    ]
    assert str(counts(night)) == "1 cited, 1 inferred, 1 unconfirmed, 3 gaps"
    assert [row["value"] for row in night.rows("queries")] == ["30", None, None, None, "-0.5", None]


@on_sqlite
def test_every_format_has_the_values_in_their_types(night, tmp_path):
    kinds = {"n": {"type": "number"}, "b": {"type": "boolean"}, "d": {"type": "date"}, "c": {"choices": ["=a", "b"]}}
    night.run(rows=ROWS[:1], queries=[DAYS | {"id": key, "question": "What?", **kind} for key, kind in kinds.items()])
    conclude(night, *map(cited, ("30", "false", "2026-03-04", "=a")))
    with night.reading() as (tx, run, _):
        for extension in ("csv", "jsonl", "xlsx"):
            assert export(tx, run, tmp_path / f"out.{extension}", "sheet").rows == 1
    table = nightcrawl.table("job", "sheet")
    assert [str(kind) for kind in table.schema.types[2::4]] == ["double", "bool", "date32[day]", "string"]
    assert list(table.to_pylist()[0].values())[2::4] == [30, False, date(2026, 3, 4), "=a"]
    in_workbook = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()[1]
    assert [in_workbook[1], *in_workbook[2::4]] == ["000", 30, False, date(2026, 3, 4), "=a"]
    assert list(json.loads((tmp_path / "out.jsonl").read_text()).values())[2::4] == [30, False, "2026-03-04", "=a"]
    _, in_csv = csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert in_csv[2::4] == ["30", "false", "2026-03-04", "'=a"]


@on_sqlite
def test_a_job_without_rows_has_one_row_also_when_version_one_ran_it(night):
    night.run(queries=[{"id": "days", "query": "Aster backup retention", "question": "How long?"}, "Dune news"])
    conclude(night, {"verdict": "cited", "answer": "Thirty days"}, {"verdict": "unconfirmed"})
    with night.store() as store, store.database.writing() as tx:
        for step, quote, rejection in ((1, "an earlier quote", None), (1, "made up", "not there"), (2, FACT, None)):
            claim = {"step": step, "claim": "c", "url": ASTER, "quote": quote, "rejection": rejection}
            tx.run(insert(schema.claims), id=tx.new_id(schema.claims), query_id=1, **claim)
    with night.reading() as (tx, run, _):
        for layout in (run.layout, '{"columns": [], "templates": []}'):
            assert arrow_table(tx, replace(run, layout=layout), "sheet").to_pylist() == [
                {"days": "Thirty days", "days_status": "cited", "days_quote": FACT, "days_url": ASTER}
                | {"2": None, "2_status": "not_retrieved", "2_quote": None, "2_url": None}
            ]


@on_sqlite
def test_a_pruned_run_does_not_claim_that_its_pages_had_no_passage(night, sandbox):
    night.run(rows=ROWS[:1], queries=[DAYS])
    sandbox.fetch = lambda call: page(prose("other"))
    night.run()
    with night.store() as store:
        prune(store.database, Cut(inf, []))
    assert (statuses(night, run="job@1"), statuses(night)) == (["pruned"], ["no_passage"])


@on_sqlite
def test_a_stopped_run_has_every_row_and_a_trial_the_rows_that_it_began(night):
    night.run(rows=ROWS, queries=[DAYS, "{Vendor} news"], options={"max_calls": 0})
    assert statuses(night) == ["pending"] * 4
    night.run(options={"first": 3})
    assert statuses(night, "2_status") == ["no_passage", "not_searched"]


def test_results_that_were_never_read_are_no_passage_and_no_evidence(night):
    night.run(rows=ROWS[:1], queries=[DAYS], fetch={"pages": 0})
    assert (statuses(night), counts(night)) == (["not_needed"], CellCounts(gaps=1))


@on_sqlite
def test_rows_keep_their_cells_across_batches(night, sandbox):
    sandbox.search = lambda call: found()
    night.run(rows=[{"n": str(n)} for n in range(105)], queries=["a {n}", "b {n}"])
    assert [(row["n"], row["2_status"]) for row in night.rows("sheet")] == [(str(n), "no_results") for n in range(105)]


@on_sqlite
def test_a_workbook_opens_on_the_sheet_unless_a_table_is_named(night):
    def tabs(name):
        return CalamineWorkbook.from_path(night.folder / name).sheet_names

    named = [{"path": f"{table}.xlsx", "table": table} for table in ("results", "sheet")]
    night.run(rows=ROWS[:1], queries=[DAYS], outputs=["plain.xlsx", *named])
    night.run("no rows", queries=["Aster"], outputs=["no rows.xlsx"])
    assert [tabs(f"{name}.xlsx") for name in ("plain", "sheet", "results", "no rows")] == [
        ["sheet", "about", "results"],
        ["sheet", "about"],
        ["results"],
        ["results"],
    ]


@on_sqlite
def test_a_run_that_can_have_no_sheet_says_why_and_keeps_its_other_tables(night, monkeypatch, caplog):
    night.run("clash", rows=ROWS[:1], queries=[DAYS | {"id": "code"}], outputs=["out.xlsx"])
    assert CalamineWorkbook.from_path(night.folder / "out.xlsx").sheet_names == ["results"]
    assert "no tab for the sheet" in caplog.text
    night.run("urls", urls=[ASTER])
    night.run("many", queries=["Aster a", "Aster b"])
    monkeypatch.setattr(limits, "SHEET_QUERIES", 1)
    for job, words in (("clash", "Code"), ("urls", "no queries"), ("many", "2 queries")):
        with pytest.raises(UsageError, match=words):
            night.rows("sheet", job)


@on_sqlite
def test_a_stream_takes_csv_without_a_byte_order_mark_or_jsonl(night):
    night.run(rows=ROWS[:1], queries=[DAYS])
    with night.reading() as (tx, run, _):
        for format, opening in (("csv", b"Vendor,Code"), ("jsonl", b'{"Vendor"')):
            assert write_table(tx, run, stream := io.BytesIO(), format, "sheet").rows == 1
            assert stream.getvalue().startswith(opening)
        with pytest.raises(UsageError, match="-o"):
            write_table(tx, run, io.BytesIO(), "xlsx")


def test_every_status_has_a_meaning():
    assert all(meaning_of(word) for words in (Support, Gap, Lead) for word in words)
