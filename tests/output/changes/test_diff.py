import json
from dataclasses import asdict

import pytest

from nightcrawl.output.changes.diff import compare, read_news
from nightcrawl.output.changes.terminal import format_diff
from nightcrawl.output.tables.export import arrow_table
from nightcrawl.sandbox import failure, found, page, prose, result
from nightcrawl_db import runs
from nightcrawl_db.schema import texts
from stage import WALL

SAME = page(prose("same"))


def priced(price, title="Pricing"):
    return page(f"{prose('p')}\n\nThe plan costs {price} a month.", title)


def name_of(url):
    return url.removeprefix("https://").removesuffix(".example/")


@pytest.fixture
def tonight(night, sandbox):
    """Runs the job with one search that lists these pages, by the name of their site."""

    def run(pages, **job):
        sandbox.search = lambda call: found(*(f"https://{name}.example/" for name in pages))
        sandbox.fetch = lambda call: pages[name_of(call.target)]
        night.run(**{"queries": ["q"], "fetch": {"pages": 9}} | job)

    return run


def diff_of(night, older=None):
    with night.reading() as (tx, run, _):
        return compare(tx, run, older and runs.named(tx, "job", older))


def differences(night):
    """The latest run's changes by site, once the diff, the counts and the `change` column are seen to agree."""
    diff = diff_of(night)
    listed = {name_of(page.url): kind for kind in ("new", "changed", "dropped") for page in getattr(diff, kind)}
    with night.reading() as (tx, run, _):
        news = read_news(tx, run)
        column = {
            name_of(row["url"]): row["change"] for row in arrow_table(tx, run, "results").to_pylist() if row["url"]
        }
    assert news == (diff if diff.older and not run.trial else None)
    unchanged = {name: change for name, change in column.items() if change == "unchanged"}
    assert len(unchanged) == diff.unchanged
    assert {n: c for n, c in column.items() if c} == {n: c for n, c in listed.items() if c != "dropped"} | unchanged
    return listed | unchanged


def test_pages_are_new_changed_unchanged_or_dropped(night, tonight):
    tonight({"price": priced("$20"), "stays": SAME, "leaves": SAME})
    assert differences(night) == {"price": "new", "stays": "new", "leaves": "new"}
    assert "no earlier run" in format_diff(diff_of(night))
    tonight({"price": priced("$35"), "stays": SAME, "comes": SAME})
    assert differences(night) == {"price": "changed", "stays": "unchanged", "comes": "new", "leaves": "dropped"}
    assert json.loads(json.dumps(asdict(diff_of(night))))["changed"] == [
        {
            **{"url": "https://price.example/", "title": "Pricing", "since": "job@1", "pruned": False},
            **{"removed": ["The plan costs $20 a month."], "added": ["The plan costs $35 a month."]},
            **{"change_kind": "substantive", "came_back": False},
            "edits": [
                {"removed": "$20", "added": "$35", "before": "The plan costs ", "after": " a month.", "section": None}
            ],
            "places": [{"row": None, "row_name": None, "query_id": "1", "question": "q"}],
        }
    ]
    assert format_diff(diff_of(night)).splitlines() == [
        "job@2 against job@1: 1 price changed, 1 new page",
        "Also: 1 page no longer listed, 1 page unchanged",
        "",
        "changed  https://price.example/  Pricing",
        "  The plan costs [-$20-]{+$35+} a month.",
        "",
        "new      https://comes.example/  An invented page",
        "",
        "dropped  https://leaves.example/  An invented page",
    ]


def test_a_failure_a_wall_a_lead_and_whitespace_are_no_change(night, tonight):
    tonight(dict.fromkeys(["lost", "walled", "spaced", "lead"], SAME))
    respaced = page(prose("same").replace(". ", ".  \n"))
    tonight({"lost": failure(404), "walled": page(WALL), "spaced": respaced, "lead": SAME}, fetch={"pages": 1})
    assert differences(night) == {"spaced": "unchanged"}


def test_a_page_is_compared_with_its_last_readable_copy_unless_a_run_is_named(night, tonight):
    for reply in (priced("$10"), priced("$20"), failure(404), failure(404), priced("$35")):
        tonight({"price": reply})
    assert differences(night) == {"price": "changed"}
    assert "(since job@2)" in format_diff(diff_of(night))
    assert [page.removed for page in diff_of(night, older=1).changed] == [["The plan costs $10 a month."]]
    assert len(diff_of(night, older=3).new) == 1


def test_neither_a_trial_nor_another_job_is_a_baseline(night, tonight):
    tonight({"price": priced("$20")})
    tonight({"price": priced("$35"), "other": SAME}, options={"first": 1})
    tonight({"price": priced("$35"), "other": SAME}, name="another")
    tonight({"price": failure(404)})
    tonight({"price": priced("$35"), "other": SAME})
    assert differences(night) == {"price": "changed", "other": "new"}


@pytest.mark.on("sqlite")
def test_one_reused_copy_is_not_compared_with_itself(night, tonight):
    tonight({"a": SAME})
    tonight({"a": SAME}, reuse="1h")
    assert differences(night) == {}


@pytest.mark.on("sqlite")
def test_text_from_a_search_is_not_compared_with_text_from_a_fetch(night, sandbox, tonight):
    tonight({"a": SAME})
    sandbox.search = lambda call: found(result("https://a.example/", content=prose("other")))
    night.run(queries=["q"], search={"need_content": True})
    assert differences(night) == {}


@pytest.fixture
def three_queries(night, sandbox):
    """A first night on which each query finds the site of its own name, and a page that they share."""
    sandbox.search = lambda call: found(f"https://{call.target}.example/", "https://shared.example/")
    sandbox.fetch = lambda call: SAME
    night.run(queries=["a", "b", "c"], urls=["https://direct.example/"])


@pytest.mark.usefixtures("three_queries")
def test_a_page_is_dropped_by_an_answered_search_or_by_the_job_but_not_by_a_failed_search(night, sandbox):
    sandbox.search = lambda call: failure(504) if call.target == "b" else found()
    night.run(queries=["a", "b"], retry={"attempts": 1})
    assert differences(night) == {"a": "dropped", "c": "dropped", "direct": "dropped"}


@pytest.mark.usefixtures("three_queries")
@pytest.mark.parametrize("limit", [{"budget": {"calls": 1}}, {"options": {"first": 1}}], ids=["cap", "trial"])
def test_what_a_run_never_got_to_is_not_dropped(night, limit):
    night.run(queries=["a", "b", "c"], urls=["https://direct.example/"], **limit)
    assert "dropped" not in differences(night).values()


def test_a_night_cut_short_hides_no_drop_and_none_is_told_twice(night, sandbox, tonight):
    tonight(dict.fromkeys(["stays", "early", "late"], SAME))
    tonight(dict.fromkeys(["stays", "late"], SAME), budget={"calls": 2})
    assert differences(night) == {"stays": "unchanged", "early": "dropped"}
    sandbox.search = lambda call: failure(402)
    night.run(queries=["q"], fetch={"pages": 9}, options={"new": True})
    assert differences(night) == {}
    tonight({"stays": SAME}, options={"new": True})
    assert differences(night) == {"stays": "unchanged", "late": "dropped"}
    assert diff_of(night, older=3).dropped == []
    tonight({"stays": SAME})
    assert differences(night) == {"stays": "unchanged"}


def test_a_change_outlasts_pruning_and_says_why_it_has_no_lines(night, tonight):
    tonight({"price": priced("$20")})
    with night.store() as store, store.database.writing() as tx:
        tx.run(texts.update().values(body=None))
    tonight({"price": priced("$35")})
    assert differences(night) == {"price": "changed"}
    assert "pruned" in format_diff(diff_of(night))


@pytest.mark.on("sqlite")
def test_the_terminal_gets_no_control_characters_and_no_flood(night, tonight):
    tonight({"price": priced("\n".join(f"Line {n} is as it was" for n in range(100)))})
    flood = "\n".join(f"Line {n} is as it was \x1b[2J\x9b\u202e" for n in range(100))
    tonight({"price": priced(flood, title="\x1b]0;title\x07\nnew  forged")})
    lines = format_diff(diff_of(night)).split("\n")
    assert all(line.isprintable() and not line.startswith("new") for line in lines)
    assert len(lines) < 50 and "80 more edits" in lines[-1]
