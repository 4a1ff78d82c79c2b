import json
from dataclasses import asdict

import pytest

from nightcrawl.output.diff import format_diff
from nightcrawl.output.tables.export import arrow_table
from nightcrawl.sandbox import failure, found, page, prose, result
from nightcrawl.watch.diff import compare, read_news
from nightcrawl_db import runs
from nightcrawl_db.schema import tasks, texts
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
            **{"change_kind": "substantive", "came_back": False, "shrunk_to": None, "same_as": None},
            "revisions": [
                {"old": "The plan costs $20 a month.", "new": "The plan costs $35 a month."}
                | {"section": None, "is_price": True}
            ],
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
    assert len(lines) < 50 and "80 more changes" in lines[-1]


def test_a_page_is_lost_once_comes_back_once_and_is_still_dropped_after_a_failure(night, tonight):
    def names(pages):
        return [name_of(listed.url) for listed in pages]

    tonight(dict.fromkeys(["back", "gone", "other"], SAME) | {"never": failure(404)})
    tonight({"back": page(WALL), "gone": failure(404), "other": failure(404), "never": failure(404)})
    lost = [(name_of(lost.url), lost.reason, lost.since) for lost in diff_of(night).unavailable]
    assert lost == [("back", "login_wall", "job@1"), *((name, "not_retrieved", "job@1") for name in ("gone", "other"))]
    assert "login_wall: it now asks for a login" in format_diff(diff_of(night))
    tonight({"back": page(WALL), "other": failure(404)})
    assert (diff_of(night).unavailable, names(diff_of(night).dropped)) == ([], ["gone"])
    assert names(diff_of(night, older=1).unavailable) == ["back", "other"]
    tonight({"back": SAME, "other": priced("$20")})
    diff = diff_of(night)
    assert (names(diff.returned), [page.came_back for page in diff.changed], diff.dropped) == (["back"], [True], [])
    assert format_diff(diff).count("other.example") == 1


@pytest.mark.on("sqlite")
def test_a_page_that_was_not_tried_in_between_is_lost_since_its_last_reading_and_does_not_come_back(night, tonight):
    tonight(dict.fromkeys("abc", SAME))
    tonight({"a": SAME})
    tonight({"a": SAME, "b": failure(404), "c": SAME})
    diff = diff_of(night)
    assert ([lost.since for lost in diff.unavailable], diff.returned) == (["job@1"], [])


@pytest.mark.on("sqlite")
def test_the_largest_change_is_first_noise_is_counted_and_a_short_list_keeps_the_price(night, tonight):
    tonight({"a": priced("$20"), "b": priced("$20"), "c": priced("$20"), "d": priced("$20\n7 left\n")})
    pages = {"a": priced("**$20**"), "b": priced("$35"), "c": priced("$20 and a fee"), "d": priced("$20\n6 left\n")}
    tonight(pages, watch={"ignore": [r"/^\d+ left/"]})
    diff = diff_of(night)
    kinds = [(name_of(page.url), page.change_kind) for page in diff.changed]
    assert kinds == [("c", "substantive"), ("b", "substantive"), ("a", "cosmetic"), ("d", "cosmetic")]
    assert sorted(kinds) == [(name_of(row["url"]), row["change_kind"]) for row in night.rows()]
    assert "2 cosmetic changes" in format_diff(diff) and "left" not in format_diff(diff)
    assert "[-7-]{+6+} left" in format_diff(diff, everything=True)
    with night.reading() as (tx, run, _):
        short = read_news(tx, run, most=1)
    assert ([name_of(page.url) for page in short.changed if page.change_kind == "substantive"], short.counts) == (
        ["b"],
        diff.counts,
    )


@pytest.fixture
def read_directly(night):
    """Marks the latest run's pages as read directly."""

    def mark():
        with night.store() as store, store.database.writing() as tx:
            latest = runs.named(tx, "job").id
            tx.run(tasks.update().where(tasks.c.run_id == latest, tasks.c.source == "fetch").values(source="direct"))

    return mark


@pytest.mark.on("sqlite")
def test_a_new_way_of_reading_is_no_news_but_hides_no_changed_figure(night, tonight, read_directly):
    tonight({"same": priced("$20"), "dearer": priced("$20")})
    more = "$X a month.\n\nOnly this reader keeps the fine print, at $5"
    tonight({"same": priced(more.replace("X", "20")), "dearer": priced(more.replace("X", "35"))})
    read_directly()
    diff = diff_of(night)
    assert differences(night) == {"dearer": "changed"}
    assert [(edit.removed, edit.added) for edit in diff.changed[0].edits] == [("$20", "$35")]
    assert [name_of(listed.url) for listed in diff.not_compared] == ["same"]


def test_a_page_that_goes_back_to_its_old_reader_is_compared_with_that_readers_copy(night, tonight, read_directly):
    tonight({"a": priced("little")})
    tonight({"a": SAME})
    read_directly()
    tonight({"a": priced("much")})
    assert [page.since for page in diff_of(night).changed] == ["job@1"]
