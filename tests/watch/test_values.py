import pytest

from nightcrawl.output.diff import format_diff
from nightcrawl.sandbox import failure, found, page, prose, tool_calls
from nightcrawl.watch.diff import compare
from nightcrawl_db.runs import MOST_RUNS_BACK

ASKED = {"id": "days", "query": "{vendor} backups", "question": "How long does {vendor} keep backups?"}


@pytest.fixture
def tonight(night, sandbox):
    """Runs a sheet whose vendors' pages give these values, or cannot be read, and gives its diff."""

    def run(values, kind="number", notes="", stated=None, **keys):
        def chat(call):
            vendor = next(name for name in values if f"does {name} keep" in str(call.body))
            claim = {"claim": "It says so", "url": f"https://{vendor}.example/", "quote": fact(vendor)}
            return tool_calls(("submit_answer", {"answer": "So", "value": values[vendor], "claims": [claim]}))

        def fact(vendor):
            return f"Backups are kept for {stated or values[vendor]} days."

        def fetch(call):
            vendor = call.target[8:-9]
            return failure(404) if values[vendor] is None else page(f"{prose('p')}\n\n{fact(vendor)}")

        sandbox.search = lambda call: found(f"https://{call.target.split()[0]}.example/")
        sandbox.fetch, sandbox.chat = fetch, chat
        rows = [{"id": n, "vendor": name, "notes": notes} for n, name in enumerate(values)]
        night.run(**{"rows": rows, "queries": [ASKED | {"type": kind}], "answer": {"max_steps": 1}} | keys)
        with night.reading() as (tx, stored, _):
            return compare(tx, stored)

    return run


def cells(changes):
    return [(cell.row_name, cell.before, cell.after, cell.since) for cell in changes]


def test_a_changed_value_comes_first_and_follows_its_row_when_the_sheet_is_edited(tonight):
    assert tonight({"aster": 30, "tern": 7}).values == []
    diff = tonight({"new": 1, "tern": 7, "aster": 90.5}, notes="checked")
    assert cells(diff.values) == [("aster", 30, 90.5, "job@1")]
    assert (diff.values[0].row, diff.values[0].query_id) == (3, "days")
    assert format_diff(diff).split("\n\n")[1].splitlines() == [
        "value    aster: How long does aster keep backups?",
        "  30 -> 90.5  https://aster.example/",
    ]


@pytest.mark.on("sqlite")
def test_a_gap_is_news_once_and_hides_no_change(tonight):
    tonight({"aster": 30, "tern": 7, "wren": None})
    diff = tonight({"aster": None, "tern": None, "wren": None})
    assert (diff.values, cells(diff.gaps)) == ([], [("aster", 30, None, "job@1"), ("tern", 7, None, "job@1")])
    assert not tonight({"aster": None, "tern": None, "wren": None}).counts.has_news
    diff = tonight({"aster": 30, "tern": 14, "wren": 5})
    assert cells(diff.values) == [("tern", 7, 14, "job@1"), ("wren", None, 5, "job@3")]


@pytest.mark.on("sqlite")
def test_a_cell_that_a_run_never_got_to_is_no_gap(tonight):
    tonight({"aster": 30})
    assert tonight({"aster": 90}, budget={"calls": 1}).gaps == []
    assert cells(tonight({"aster": 90}, options={"new": True}).values) == [("aster", 30, 90, "job@1")]


@pytest.mark.on("sqlite")
def test_another_type_or_another_capital_is_no_change(tonight):
    tonight({"aster": 30})
    assert tonight({"aster": "thirty"}, "text").values == []
    assert tonight({"aster": "Thirty"}, "text").values == []


@pytest.mark.on("sqlite")
def test_a_text_in_other_words_from_the_same_quote_is_no_change(tonight):
    stated = "the State of Delaware and Ohio"
    tonight({"aster": "Delaware"}, "text", stated=stated)
    assert tonight({"aster": "the State of Delaware"}, "text", stated=stated).values == []
    assert [each.after for each in tonight({"aster": "Ohio"}, "text", stated=stated).values] == ["Ohio"]


@pytest.mark.on("sqlite")
def test_a_cell_without_a_model_becomes_a_gap_too(night, sandbox):
    job = {"rows": [{"vendor": "aster"}], "queries": [ASKED]}
    night.run(**job)
    sandbox.search = lambda call: found()
    night.run(**job)
    with night.reading() as (tx, run, _):
        assert cells(compare(tx, run).gaps) == [("aster", None, None, "job@1")]


@pytest.mark.on("sqlite")
def test_a_value_is_compared_with_its_last_one_however_long_the_outage_was(tonight):
    tonight({"aster": 30, "tern": 7})
    for _ in range(MOST_RUNS_BACK + 1):
        tonight({"aster": None, "tern": None})
    assert cells(tonight({"aster": 90, "tern": 7}).values) == [("aster", 30, 90, "job@1")]


def test_a_value_is_compared_with_the_last_that_was_told(tonight, inbox, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", f"{inbox.url}/a {inbox.url}/b")
    tonight({"aster": 30, "tern": 7})
    inbox.replies = [(403, {})]
    tonight({"aster": 90, "tern": 14})
    values = tonight({"aster": 90, "tern": 7}).values
    assert cells(values) == [("aster", 30, 90, "job@1"), ("tern", 14, 7, "job@2")]
