import csv
import json
import zipfile
from datetime import date
from decimal import Decimal
from hashlib import sha256

import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

from nightcrawl.errors import UsageError
from nightcrawl.output.tables.definitions import TABLES
from nightcrawl.output.tables.export import arrow_table, export
from nightcrawl.sandbox import failure, found, page, prose, result, tool_calls
from stage import WALL

FACT = "Borealis exports customer records as Parquet, up to ten gigabytes a file."
COLUMNS = {
    "results": """run query_id row query question rank url domain title state reason http_status alternative attempts
        attempts_left billed_calls score authority published site_name snippet summary excerpt content content_source
        content_sha256 rejected_text fetched_at reused change row_vendor
        final_url content_type found_on change_kind found_as""",
    "queries": """run query_id row query question results pages_read covered gap best_url excerpt answer verdict
        row_vendor value status passages""",
    "calls": "run kind target attempt started_at duration_ms http_status billing cost request_id error provider "
    "at_most",
    "corrections": "job row_key query_id status value replaced quote url note made_at",
    "pages": """run url final_url domain title state reason http_status content content_source content_type
        content_sha256 rejected_text fetched_at reused change change_kind""",
    "claims": "run query_id row query claim url quote accepted rejection fetched_at row_vendor",
    "sheet": "vendor 1 1_status 1_quote 1_url",
}


def url(name):
    return f"https://{name}.example/"


def stage(sandbox, searches, **pages):
    """Searches by query, and pages by the name of their site. Any other page is readable."""
    sandbox.search = lambda call: found(*(url(n) if isinstance(n, str) else n for n in searches[call.target]))
    sandbox.fetch = lambda call: pages.get(call.target[8:-9]) or page(prose(call.target))


def table(night, name="results", job="job"):
    with night.reading(job) as (tx, run, _):
        return arrow_table(tx, run, name)


def rows(night, name, columns):
    return [tuple(row[column] for column in columns.split()) for row in table(night, name).to_pylist()]


def exported(night, path, *options):
    with night.reading() as (tx, run, _):
        return export(tx, run, path, *options)


def test_every_table_has_its_columns_and_one_schema_whatever_the_data(night, sandbox):
    stage(sandbox, {"full": ["a"], "empty": []})
    for name in ("full", "empty"):
        night.run(name=name, rows=[{"vendor": name}], queries=["{vendor}"])
    assert set(TABLES) == set(COLUMNS)
    for name, columns in COLUMNS.items():
        full, empty = (table(night, name, job).schema for job in ("full", "empty"))
        assert full.names == columns.split() and full.equals(empty)


def test_a_readable_page_carries_its_text_and_what_the_search_said(night, sandbox):
    text = f"{prose('a')}\n\n{FACT}"
    hit = result(
        url("docs.a"), title="Found", rerank_score=1.5, authority=-1, site_name="A", date="2026-02-28T16:00:00Z"
    )
    stage(sandbox, {"Borealis Parquet export": [hit]}, **{"docs.a": page(text, "Own title")})
    night.run(queries=[{"query": "Borealis Parquet export", "id": "export", "question": "Can it?"}])
    (row,) = table(night).to_pylist()
    assert row.pop("fetched_at").utcoffset().total_seconds() == 0
    assert row == {
        **{"run": "job@1", "query_id": "export", "row": None, "query": "Borealis Parquet export"},
        **{"question": "Can it?", "rank": 1, "url": url("docs.a"), "domain": "a.example", "title": "Own title"},
        **{"state": "content_received", "reason": None, "http_status": 200, "alternative": False},
        **{"attempts": 1, "attempts_left": 4, "billed_calls": 1, "score": 1.5, "authority": -1},
        **{"published": date(2026, 3, 1), "site_name": "A", "snippet": hit["snippet"], "summary": hit["summary"]},
        **{"excerpt": FACT, "content": text, "content_source": "fetch", "rejected_text": None},
        **{"content_sha256": sha256(text.encode()).hexdigest(), "reused": False, "change": "new"},
        **dict.fromkeys(("final_url", "content_type", "found_on", "change_kind", "found_as")),
    }


def test_only_a_readable_page_has_content(night, sandbox):
    listed = [result(url("weak"), rerank_score=0.1), "wall", "lost", "busy", "open", "spare"]
    stage(sandbox, {"q": listed}, wall=page(WALL), lost=failure(404), busy=failure(504))
    night.run(queries=["q"], search={"min_score": 1}, fetch={"pages": 1}, retry={"attempts": 2, "backoff": "1ms"})
    assert rows(night, "results", "state reason http_status alternative attempts_left content rejected_text") == [
        ("discovered", "filtered", None, False, 2, None, None),
        ("unavailable", "login_wall", 200, False, 1, None, WALL),
        ("unavailable", "not_retrieved", 404, True, 1, None, None),
        ("unavailable", "retries_exhausted", 504, True, 0, None, None),
        ("content_received", None, 200, True, 1, prose(url("open")), None),
        ("discovered", "not_needed", None, False, 2, None, None),
    ]


def test_a_page_that_one_query_filters_has_no_content_there(night, sandbox):
    stage(sandbox, {"loose": ["a"], "strict": ["a"]})
    night.run(queries=["loose", {"query": "strict", "min_score": 3}])
    loose, strict = rows(night, "results", "reason content content_sha256 fetched_at change")
    assert all(loose[1:]) and strict == ("filtered", None, None, None, None)


def test_rows_come_in_job_order_with_their_cells_and_none_goes_missing(night, sandbox):
    stage(sandbox, {"Aster": ["a", "b"], "Borealis": []})
    sheet = [{"id": "007", "vendor": "Aster"}, {"id": "008", "vendor": "Borealis"}, {"id": "009", "vendor": "x" * 200}]
    night.run(rows=sheet, queries=["{vendor}"], urls=[url("direct")])
    assert rows(night, "results", "row query rank url reason attempts row_id") == [
        (1, "Aster", 1, url("a"), None, 1, "007"),
        (1, "Aster", 2, url("b"), None, 1, "007"),
        (2, "Borealis", None, None, "no_results", 1, "008"),
        (3, "x" * 200, None, None, "invalid", 0, "009"),
        (None, None, 1, url("direct"), None, 1, None),
    ]
    assert rows(night, "queries", "row_id gap") == [("007", None), ("008", "no_results"), ("009", "invalid")]


def test_each_page_keeps_its_own_text_across_batches_however_long(night, sandbox):
    texts = {url(f"s{n}"): prose(str(n), 200 if n % 50 == 7 else 6) for n in range(130)}
    sandbox.fetch = lambda call: page(texts[call.target])
    night.run(urls=list(texts))
    assert rows(night, "results", "url content") == list(texts.items())


def test_a_query_ends_with_its_best_evidence_or_its_gap(night, sandbox):
    weak = result(url("weak"), rerank_score=0.1)
    searches = {"Borealis Parquet": ["mute", "fits"], "zebra": ["lost", "mute"], "walled": [weak, "wall", "lost"]}
    searches |= {"sifted": [weak], "leads": [weak, "mute"]}
    stage(sandbox, searches, fits=page(f"{prose('a')}\n\n{FACT}"), wall=page(WALL), lost=failure(404))
    night.run(queries=[*list(searches)[:-1], {"query": "leads", "pages": 0}], search={"min_score": 1})
    assert rows(night, "queries", "results pages_read covered gap best_url excerpt verdict") == [
        (2, 2, True, None, url("fits"), FACT, None),
        (2, 1, True, None, url("mute"), None, None),
        (3, 0, False, "login_wall", None, None, None),
        (1, 0, False, "filtered", None, None, None),
        (2, 1, True, None, url("mute"), None, None),
    ]


def test_what_a_run_never_got_to_is_pending(night, sandbox):
    stage(sandbox, {name: [f"{name}-1", f"{name}-2"] for name in "abc"})
    night.run(queries=["a", "b", "c"], budget={"calls": 2})
    assert rows(night, "queries", "gap") == [(None,), ("pending",), ("pending",)]
    assert rows(night, "results", "state reason")[1:3] == [("discovered", "pending"), ("unavailable", "not_searched")]


def test_the_ledger_has_every_call_at_its_exact_cost(night, sandbox):
    sandbox.fetch = lambda call: failure(504) if call.attempt == 1 else page(prose("a"))
    night.run(urls=[url("a")], retry={"backoff": "1ms"})
    assert rows(night, "calls", "kind target attempt http_status billing cost") == [
        ("fetch", url("a"), 1, 504, "free", 0),
        ("fetch", url("a"), 2, 200, "billed", Decimal("0.00075")),
    ]


def test_answers_and_every_claim_are_exported(night, sandbox):
    stage(sandbox, {"a": ["a"], "b": ["b"]}, a=page(f"{prose('a')}\n\n{FACT}"))
    quotes = iter(["This quote is made up.", FACT])

    def chat(call):
        is_first = url("a") in call.body["messages"][1]["content"]
        claims = [{"claim": "It does", "url": url("a"), "quote": next(quotes)}] if is_first else []
        return tool_calls(("submit_answer", {"answer": "Yes", "claims": claims}))

    sandbox.chat = chat
    night.run(queries=[{"query": name, "question": "Does it?"} for name in "ab"], answer={"verify": False})
    assert rows(night, "queries", "answer verdict") == [("Yes", "cited"), (None, "unconfirmed")]
    assert rows(night, "claims", "query quote accepted rejection") == [
        ("a", "This quote is made up.", False, "The quote is not on that page."),
        ("a", FACT, True, None),
    ]


def test_every_format_holds_the_same_rows_and_says_when_it_cut(night, sandbox, tmp_path):
    text = prose("long", 120)
    stage(sandbox, {"导出": ["a", "b"]}, a=page(text, "=1+1"))
    night.run(queries=["导出"], fetch={"pages": 1})

    def first_of_csv(path):
        return next(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))

    def first_of_xlsx(path):
        return dict(
            zip(
                *CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()[:2],
                strict=True,
            )
        )

    for name, raw, first_of, title, is_cut in [
        ("out.CSV", False, first_of_csv, "'=1+1", True),
        ("raw.csv", True, first_of_csv, "=1+1", False),
        ("out.xlsx", False, first_of_xlsx, "=1+1", True),
        ("out.jsonl", False, lambda path: json.loads(path.read_bytes().splitlines()[0]), "=1+1", False),
        ("out.Parquet", False, lambda path: pyarrow.parquet.read_table(path).to_pylist()[0], "=1+1", False),
    ]:
        done = exported(night, tmp_path / name, "results", raw)
        row = first_of(tmp_path / name)
        assert (done.rows, row["query"], row["title"], row["content"] != text) == (2, "导出", title, is_cut)
        assert ["1 long text of a page was cut" in notice for notice in done.notices] == [True] * is_cut


@pytest.mark.on("sqlite")
def test_a_rehearsal_says_so_in_its_files(night, tmp_path):
    options = {"sandbox": True, "db": str(tmp_path / "sandbox.db")}
    night.run(urls=[url("a")], outputs=["out.parquet", "out.xlsx"], options=options)
    metadata = pyarrow.parquet.read_schema(tmp_path / "out.sandbox.parquet").metadata
    assert b"Rehearsal" in metadata[b"nightcrawl.sandbox"]
    with zipfile.ZipFile(tmp_path / "out.sandbox.xlsx") as book:
        assert b"Rehearsal" in book.read("docProps/core.xml")


@pytest.mark.on("sqlite")
def test_an_unknown_format_or_table_is_refused_before_anything_is_made(night, tmp_path):
    night.run(urls=[url("a")])
    with pytest.raises(UsageError, match=r"\.parquet"):
        exported(night, tmp_path / "new" / "out.xls")
    with pytest.raises(UsageError, match="queries"):
        exported(night, tmp_path / "new" / "out.csv", "query")
    assert not (tmp_path / "new").exists()
