from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from sqlalchemy import event, func, select, update

from nightcrawl.cells.library import Narrowed, search_pages
from nightcrawl.sandbox import failure, found, page, prose, result
from nightcrawl_db import runs
from nightcrawl_db.content import texts
from nightcrawl_db.content.page_search import Everything, Scope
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


def names(database, text, most=10, *, every_term=True, scope=None, allows=None):
    """With any of the last three, it searches as the model does."""

    def text_of(page):
        with database.reading() as tx:
            return texts.body(tx, page.text_id) if allows is None or allows(page.url) else None

    narrowed = Narrowed(scope or Everything(), text_of, None) if scope or allows or not every_term else None
    return [match.url[8:-9] for match in search_pages(database, text, most, narrowed)]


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


def test_accents_and_traditional_characters_make_no_difference(read, database):
    read(marked="Société Boréale 將數據導出。", plain="Societe Boreale 将数据导出。")
    for typed in ("Societe", "Société", "Socie\u0301te\u0301", "数据导出", "數據導出"):
        assert sorted(names(database, typed)) == ["marked", "plain"], typed


@pytest.mark.on("sqlite")
def test_the_excerpt_holds_the_word_wherever_it_stands(read, database):
    places = {
        "label": "Moraine: 35",
        "heading": "## Moraine",
        "menu": "[Home](/) [Moraine](/m) [Jobs](/j)",
        "address": "The map is [here](https://maps.example/moraine) for all to see.",
        "accents": "Moraine a" + "\u0316\u0301" * 2000,
        "late": f"{'山谷' * 3000}moraine{'山谷' * 3000}",
    }
    read({"fetch": {"check_content": False}}, **places)
    matches = search_pages(database, "moraines", most=9)
    assert len(matches) == len(places) and all("moraine" in match.excerpt.lower() for match in matches)


def test_a_page_with_the_words_in_one_passage_comes_before_one_that_has_them_apart(read, database):
    apart = f"Glacier. Glacier.\n\n{prose('between', 4)}\n\nRetreat. Retreat."
    read(together=f"{prose('between', 4)}\n\nThe glacier retreats.", apart=apart)
    assert names(database, "glacier retreat") == ["together", "apart"]


@pytest.mark.parametrize("every_term", [True, False])
def test_the_best_page_is_found_among_more_matches_than_are_scored(read, database, monkeypatch, every_term):
    monkeypatch.setattr("nightcrawl_db.content.page_search._CANDIDATES", 4)
    monkeypatch.setattr("nightcrawl.cells.library._PAGES_READ", 1)
    before, after = ({f"{side}{n}": f"Glacier moraine {side} {n}." for n in range(12)} for side in "az")
    read(**before, most="Glacier moraine. " * 9, rare="Glacier serac.", **after)
    assert names(database, "glacier moraine", most=1, every_term=every_term) == ["most"]
    assert names(database, "glacier serac", most=1, every_term=every_term) == ["rare"]
    assert names(database, "glacier", most=1, every_term=every_term, allows=lambda url: "a7" in url) == ["a7"]
    assert len(set(names(database, "glacier", most=99, every_term=every_term))) == 26


def test_a_search_looks_for_new_pages_only_in_runs_that_have_read_some(read, database):
    def looks():
        statements.clear()
        found = sorted(names(database, "glacier"))
        return found, sum("indexed_texts.text_id = tasks.text_id" in statement for statement in statements)

    statements = []
    event.listen(database.engine, "before_cursor_execute", lambda *given: statements.append(given[2]))
    read(a="Glacier one.")
    assert (looks(), looks()) == ((["a"], 1), (["a"], 0))
    read(b="Glacier two.")
    assert looks() == (["a", "b"], 1)


def test_the_provider_keeps_to_phrases_and_exclusions_and_uses_the_question(read, night):
    read(near="The glacier tongue melts. 冰川正在消退。", far="A tongue of the glacier, by a moraine.", other="Serac.")

    def hosts(words, **keys):
        urls = [f"https://{name}.example/" for name in ("near", "far", "other")]
        night.run(urls=urls, queries=[{"query": words, "provider": "library", **keys}])
        return sorted(row["url"][8:-9] for row in night.rows() if row["query"] and row["url"])

    assert hosts("glacier") == ["far", "near"]
    assert hosts('"glacier tongue"') == hosts("serac", phrases=("glacier tongue",)) == ["near"]
    assert hosts("glacier -moraine") == hosts("glacier", exclude=("a moraine",)) == ["near"]
    assert hosts("glacier", phrases=("消退",)) == ["near"] and hosts("glacier -消退") == ["far"]
    assert hosts("unheard", question="Is there a serac?") == ["other"]
    assert (len(hosts("glacier", count=1)), hosts("unheard")) == (1, [])


def test_a_page_with_an_identifier_comes_before_one_with_more_of_its_parts(read, database):
    read(whole="Set ice_depth first.", parts="The depth of ice. " * 9)
    assert names(database, "ice_depth") == ["whole", "parts"]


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
    narrowed = Narrowed(Scope(run_id, Window(0, 1, False)), lambda page: "Glacier.", None)
    assert [(match.url, match.run) for match in search_pages(database, "glacier", 9, narrowed)] == [
        ("https://again.example/", "job@2")
    ]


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
