from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from sqlalchemy import func, select, update

from nightcrawl.library import Scope, search_pages
from nightcrawl.sandbox import failure, found, page, prose, result
from nightcrawl_db import runs
from nightcrawl_db.content.reuse import Window
from nightcrawl_db.engine import fulltext
from nightcrawl_db.schema import indexed_texts, tasks
from stage import WALL


@pytest.fixture
def database(night):
    with night.store() as store:
        yield store.database


@pytest.fixture
def read(night, sandbox, database):
    """Runs a job that reads a page for each name, with the given text amid filler, and gives the run's id."""

    def read(rules=None, **texts):
        def fetch(call):
            text = texts[call.target[8:-9]]
            return page(f"{prose('filler', 3)}\n\n{text}") if isinstance(text, str) else text

        sandbox.fetch = fetch
        night.run(urls=[f"https://{name}.example/" for name in texts], **rules or {})
        with database.reading() as tx:
            return runs.recent(tx, 1)[0].id

    return read


def names(database, text, most=10, **options):
    return [match.url[8:-9] for match in search_pages(database, text, most=most, **options)]


def indexed(database):
    with database.reading() as tx:
        return tx.value(select(func.count()).select_from(indexed_texts))


def test_a_match_gives_the_page_its_passage_and_when_it_was_read(read, database):
    began = datetime.now(UTC)
    read(ice="Glaciers retreat quickly in warm summers.", other="Nothing of the kind.")
    (match,) = search_pages(database, "retreating GLACIER", most=5)
    assert (match.url, match.title, match.run) == ("https://ice.example/", "An invented page", "job@1")
    assert match.excerpt == "Glaciers retreat quickly in warm summers."
    assert began <= match.fetched_at <= datetime.now(UTC)


def test_a_page_without_a_title_goes_by_the_searchs(night, sandbox, database):
    sandbox.search = lambda call: found(result("https://a.example/", title="From the search"))
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\nGlaciers.", "")
    night.run(queries=["q"])
    assert [match.title for match in search_pages(database, "glaciers", most=1)] == ["From the search"]


def test_pages_are_ranked_by_how_often_and_how_rare_the_words_are(read, database):
    read(once="Glacier.", often="Glacier. " * 6, rare="Moraine.", both="Glacier moraine.", a="Glacier!", b="Glacier?")
    assert names(database, "glacier", most=1) == ["often"]
    assert names(database, "glacier moraine") == ["both"]
    loose = names(database, "glacier moraine unheard", every_term=False)
    assert (set(loose[:2]), len(loose)) == ({"both", "rare"}, 6)


def test_chinese_words_of_any_length_match(read, database):
    read(export="企业版支持数据导出功能。", water="山谷里缺少淡水。")
    for word in ("导出", "数据导出", "企", "导", "能", "企业版 功能"):
        assert names(database, word) == ["export"], word
    assert names(database, "水") == ["water"]
    assert names(database, "出导") == []
    assert "淡水" in search_pages(database, "水", most=1)[0].excerpt


def test_chinese_words_typed_without_spaces_need_not_be_neighbours_on_the_page(read, database):
    read(apart="企业版支持导出，数据可存为表格。", together="企业版数据导出很方便。", half="企业版很贵，数据很多。")
    assert names(database, "企业版数据导出") == ["together", "apart"]
    assert names(database, "企业版如何导出表格和数据？") == ["apart"]
    assert names(database, "企业版数据备份") == []


def test_pages_that_the_caller_rules_out_take_no_place(read, database):
    read(often="Glacier. " * 6, once="Glacier.")
    assert names(database, "glacier", most=1, allows=lambda url: "often" not in url) == ["once"]


def test_what_is_typed_is_never_syntax(read, database):
    read(both="Glacier moraine, near the site of O'Brien's café.", one="Glacier.")
    for typed in ("glacier -moraine", 'glacier "moraine', "glacier OR moraine", "glacier & !moraine:*", "site:moraine"):
        (match,) = search_pages(database, typed, most=5)
        assert "moraine" in match.excerpt, typed
    assert names(database, "NEAR(o'brien CAFÉ\\) \0\ud800") == ["both"]
    for typed in ("", " ", '"*', "glac*", "%", " ".join(f"w{n}" for n in range(1500))):
        assert names(database, typed) == []


def test_a_url_is_listed_once_in_its_newest_copy_that_matches(read, database):
    read(a="Glacier, glacier, glacier. Moraine.", b="Glacier.")
    read(a="Glacier of tonight.", b="Glacier.")
    assert {(match.url[8], match.run) for match in search_pages(database, "glacier", most=9)} == {
        ("a", "job@2"),
        ("b", "job@2"),
    }
    assert [match.run for match in search_pages(database, "moraine", most=9)] == ["job@1"]


def test_walls_and_model_turns_are_never_found(read, database):
    read(wall=page(WALL, "Sign in"), turn="A password, said the model.", real="Choose a password.")
    database.write(lambda tx: tx.run(update(tasks).where(tasks.c.target.contains("turn")).values(lane="chat")))
    assert names(database, "password") == ["real"]
    assert indexed(database) == 2


def test_a_scope_holds_the_run_and_its_window_and_indexes_no_more(read, database):
    read(stale="Glacier one.")
    since = datetime.now(UTC).timestamp()
    fresh_id = read(fresh="Glacier two.")
    run_id = read(own="Glacier three.")
    assert (names(database, "glacier", scope=Scope(run_id, None)), indexed(database)) == (["own"], 1)
    within = Scope(run_id, Window(since, fresh_id, False))
    assert (sorted(names(database, "glacier", scope=within)), indexed(database)) == (["fresh", "own"], 2)
    assert len(names(database, "glacier")) == 3
    assert names(database, "glacier", scope=Scope(run_id, None)) == ["own"]


def test_within_a_scope_the_runs_own_outcome_stands(read, database):
    read(changed="Glacier.", refused="Glacier.")
    run_id = read(changed="Moraine.", refused=failure(403), again="Glacier of ours.")
    read(again="Glacier of a later run.")
    matches = search_pages(database, "glacier", most=9, scope=Scope(run_id, Window(0, 1, False)))
    assert [(match.url, match.run) for match in matches] == [("https://again.example/", "job@2")]


def test_an_unchecked_page_is_offered_only_to_a_run_that_takes_such_pages(read, database):
    read({"fetch": {"check_content": False}}, wall=page(WALL, "Sign in"))
    run_id = read(own="Glacier.")
    assert names(database, "password", scope=Scope(run_id, Window(0, 1, False))) == []
    assert names(database, "password", scope=Scope(run_id, Window(0, 1, True))) == ["wall"]


def test_without_a_scope_an_unchecked_page_is_found_since_its_run_calls_it_readable(read, database):
    read({"fetch": {"check_content": False}}, wall=page(WALL, "Sign in"))
    assert names(database, "password") == ["wall"]


def test_a_page_too_large_for_one_vector_is_found_by_its_first_and_last_words(read, database):
    read(huge=" ".join(f"entry{n:055}." for n in range(20_000)) + " Glacier.")
    assert names(database, f"entry{0:055} glacier") == ["huge"]


def test_the_ranking_goes_on_past_copies_that_newer_ones_replace(read, database, monkeypatch):
    monkeypatch.setattr("nightcrawl_db.content.page_search._TEXTS_AT_ONCE", 1)
    read(a="Glacier. " * 9, b="Glacier. " * 4)
    read(a="Glacier.")
    assert names(database, "glacier") == ["b", "a"]


def test_searches_that_build_the_index_at_once_index_each_text_once(read, database, monkeypatch):
    monkeypatch.setattr("nightcrawl_db.content.page_index._BATCH_TEXTS", 2)
    read(**{f"p{n}": f"Glacier number {n}." for n in range(12)})
    with ThreadPoolExecutor(3) as pool:
        assert [len(each) for each in pool.map(lambda _: names(database, "glacier", most=20), range(3))] == [12] * 3
    fulltext.add(database, {1: ["morain2"]})
    assert (indexed(database), names(database, "moraine")) == (12, [])
