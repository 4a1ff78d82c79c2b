import csv
import io
import json
from datetime import date
from math import inf

import pytest
from python_calamine import CalamineWorkbook

import nightcrawl
from nightcrawl.errors import UsageError
from nightcrawl.job import limits
from nightcrawl.output.status import CellCounts
from nightcrawl.output.tables.export import export, write_table
from nightcrawl.output.words import meaning_of
from nightcrawl.sandbox import failure, found, page, prose, tool_calls
from nightcrawl_db.content.pruning import Cut, prune
from nightcrawl_db.enums import CellStatus, Gap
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
    return night.status(run).cells


def statuses(night, column="days_status", run="job"):
    return [row[column] for row in night.rows("sheet", run)]


def answer_with(sandbox, **values):
    """The model gives the value for the first of these words that its question has, and else finds nothing."""

    def chat(call):
        question = next(line for line in call.body["messages"][1]["content"].splitlines() if "Question:" in line)
        value = next((value for word, value in values.items() if word in question), None)
        claims = [] if value is None else [{"claim": "It says so", "url": ASTER, "quote": FACT}]
        return tool_calls(("submit_answer", {"answer": "In words", "value": value, "claims": claims}))

    sandbox.chat = chat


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


def test_a_status_follows_the_answer_and_the_counts_agree(night, sandbox):
    answer_with(sandbox, days=30, months=-0.5)
    rows = [*(row | {"Unit": "days" if row is ROWS[0] else "weeks"} for row in ROWS[:3]), ROWS[0] | {"Unit": "months"}]
    night.run(rows=rows, queries=[DAYS | {"question": "How many {Unit}?", "type": "number"}], answer={})
    assert [(row["days"], row["days_status"], row["days_quote"]) for row in night.rows("sheet")] == [
        (30, "cited", FACT),
        (None, "not_stated", None),
        (None, "login_wall", None),
        (-0.5, "inferred", FACT),
    ]
    assert str(counts(night)) == "1 cited, 1 inferred, 1 not_stated, 0 unconfirmed, 1 gap"
    assert [row["value"] for row in night.rows("queries")] == ["30", None, None, "-0.5"]


@on_sqlite
def test_every_format_has_the_values_in_their_types(night, sandbox, tmp_path):
    kinds = {"n": {"type": "number"}, "b": {"type": "boolean"}, "d": {"type": "date"}, "c": {"choices": ["=a", "b"]}}
    answer_with(sandbox, Qn=30, Qb=False, Qd="2026-03-04", Qc="=a")
    queries = [DAYS | {"id": key, "question": f"Q{key}?", **kind} for key, kind in kinds.items()]
    night.run(rows=ROWS[:1], queries=queries, answer={})
    with night.reading() as (tx, run, _):
        for extension in ("csv", "jsonl", "xlsx"):
            assert export(tx, run, tmp_path / f"out.{extension}", "sheet").rows == 1
    table = nightcrawl.table("job", "sheet")
    assert [str(kind) for kind in table.schema.types[2::4]] == ["double", "bool", "date32[day]", "string"]
    assert list(table.to_pylist()[0].values())[2::4] == [30, False, date(2026, 3, 4), "=a"]
    in_workbook = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()[1]
    )
    assert [in_workbook[1], *in_workbook[2::4]] == ["000", 30, False, date(2026, 3, 4), "=a"]
    assert list(json.loads((tmp_path / "out.jsonl").read_text()).values())[2::4] == [30, False, "2026-03-04", "=a"]
    _, in_csv = csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert in_csv[2::4] == ["30", "false", "2026-03-04", "'=a"]


@on_sqlite
def test_a_job_without_rows_has_one_row(night, sandbox):
    answer_with(sandbox, long="thirty days")
    night.run(
        queries=[{"id": "days", "query": "Aster backup retention", "question": "How long?"}, "Dune news"], answer={}
    )
    assert night.rows("sheet") == [
        {"days": "thirty days", "days_status": "cited", "days_quote": FACT, "days_url": ASTER}
        | {"2": None, "2_status": "not_retrieved", "2_quote": None, "2_url": None}
    ]


def test_a_passage_outlasts_the_text_of_its_page(night, sandbox):
    night.run(rows=ROWS[:1], queries=[DAYS])
    before = night.rows("sheet")
    sandbox.fetch = lambda call: page(prose("other"))
    night.run()
    with night.store() as store:
        prune(store.database, Cut(inf, []))
    assert night.rows("results", "job@1")[0]["content"] is None
    assert (night.rows("sheet", "job@1"), statuses(night)) == (before, ["no_passage"])


@on_sqlite
def test_a_stopped_run_has_every_row_and_a_trial_whole_rows(night):
    night.run(rows=ROWS, queries=[DAYS, "{Vendor} news"], options={"max_calls": 0})
    assert statuses(night) == ["pending"] * 4
    night.run(options={"first": 3})
    assert statuses(night, "2_status") == ["no_passage", "no_passage"]


def test_results_that_were_never_read_are_no_passage_and_no_evidence(night):
    night.run(rows=ROWS[:1], queries=[DAYS], fetch={"pages": 0})
    assert (statuses(night), counts(night)) == (["not_needed"], CellCounts(gaps=1))


@on_sqlite
def test_rows_keep_their_cells_across_batches(night, sandbox):
    sandbox.search = lambda call: found()
    night.run(rows=[{"n": str(n)} for n in range(105)], queries=["a {n}", "b {n}"])
    assert [(row["n"], row["2_status"]) for row in night.rows("sheet")] == [(str(n), "no_results") for n in range(105)]


@on_sqlite
def test_a_workbook_starts_with_the_sheet_unless_a_table_is_named(night):
    def tabs(name):
        return CalamineWorkbook.from_path(night.folder / name).sheet_names

    named = [{"path": f"{table}.xlsx", "table": table} for table in ("results", "sheet")]
    night.run(rows=ROWS[:1], queries=[DAYS], outputs=["plain.xlsx", *named])
    night.run("no rows", queries=["Aster"], outputs=["no rows.xlsx"])
    assert [tabs(f"{name}.xlsx") for name in ("plain", "sheet", "results", "no rows")] == [
        ["sheet", "overview", "about", "results"],
        ["sheet", "overview", "about"],
        ["results"],
        ["results"],
    ]


@on_sqlite
def test_a_run_that_can_have_no_sheet_says_why(night, monkeypatch):
    night.run("urls", urls=[ASTER])
    night.run("many", queries=["Aster a", "Aster b"])
    monkeypatch.setattr(limits, "SHEET_QUERIES", 1)
    for job, words in (("urls", "no queries"), ("many", "2 queries")):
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
    assert all(meaning_of(word) for words in (CellStatus, Gap) for word in words)
