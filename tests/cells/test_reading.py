"""An empty cell, or a list, says whether its pages were read to their end."""

import json
import re

import pyarrow.parquet
import pytest

from nightcrawl.sandbox import Reply, failure, found, page, prose, tool_calls
from nightcrawl.sandbox.scenes import completion, usage
from nightcrawl.text.pdf_pages import join_pages
from stage import QUICK
from website import plain

sqlite = pytest.mark.on("sqlite")
READ = {"read_chars": 200_000}
NOTHING = ("submit_answer", {"claims": []})
FAR = "Its tables can be taken away in a columnar form."
LONG = "\n\n".join(f"{prose(str(n), 1)} The Acme export desk is open." for n in range(80))


def shown(call):
    return "\n".join(message["content"] for message in call.body["messages"])


def seeking(scene, words=FAR, url=None):
    return lambda call: scene.submit(url or scene.READ, words, value=True) if words in shown(call) else NOTHING


def play(scene, model, answer=READ, **keys):
    return scene.play(model, **{"queries": scene.asked(type="boolean"), "answer": answer} | keys)


def test_an_answer_that_the_passages_lack_is_found_in_the_whole_page(scene):
    scene.text = f"{LONG}\n\n{prose('x', 4)}\n\n{FAR}\n\n{prose('y', 4)}"
    play(scene, seeking(scene))
    assert scene.cell == ("true", "cited") and [FAR in shown(turn) for turn in scene.turns] == [False, True]


@pytest.mark.parametrize(
    ("text", "most", "status", "turns"),
    [("Short.", 200_000, "not_stated", 1), (LONG, 200_000, "not_stated", 2), (LONG, 9000, "unconfirmed", 2)],
    ids=["short", "long", "past the limit"],
)
def test_not_stated_follows_only_a_reading_to_the_end(scene, text, most, status, turns):
    scene.text = text
    play(scene, NOTHING, {"read_chars": most})
    assert (scene.cell, len(scene.turns)) == ((None, status), turns)


@sqlite
def test_a_pdf_with_scanned_pages_was_not_read_to_its_end(scene):
    scene.text = join_pages(["A typed cover.", ""], unread=[2])
    play(scene, NOTHING)
    assert scene.cell == (None, "unconfirmed")


@sqlite
def test_passages_alone_never_give_not_stated(scene):
    play(scene, NOTHING, {"read_chars": 0})
    assert scene.cell == (None, "unconfirmed")


@sqlite
@pytest.mark.parametrize(("others", "status"), [([], "unconfirmed"), (["https://b.example/"], "not_stated")])
def test_a_page_that_failed_counts_unless_another_was_read_in_its_place(scene, sandbox, others, status):
    sandbox.search = lambda call: found(scene.READ, "https://a.example/403", *others)
    play(scene, NOTHING, fetch={"pages": 2})
    assert scene.cell == (None, status)


@sqlite
@pytest.mark.parametrize("quote", ["Acme exports nothing at all.", None], ids=["rejected", "no quote"])
def test_a_model_that_had_an_answer_and_dropped_it_has_not_shown_silence(scene, quote):
    first = scene.submit(quote=quote, value=True) if quote else ("submit_answer", {"claims": [], "value": True})
    scene.play(first, NOTHING, queries=scene.asked(type="boolean"), answer=READ)
    assert scene.cell == (None, "unconfirmed")


@sqlite
@pytest.mark.parametrize(
    ("kind", "given", "status"),
    [
        ("text", {"value": "Delaware"}, "unconfirmed"),
        ("text", {"value": "新加坡"}, "unconfirmed"),
        ("number", {"value": "30 days"}, "unconfirmed"),
        ("number", {"value": 0}, "unconfirmed"),
        ("number", {"answer": "30"}, "unconfirmed"),
        ("text", {"value": "Not stated."}, "not_stated"),
        ("text", {"value": "未提及"}, "not_stated"),
        ("list", {"value": ["N/A"]}, "not_stated"),
        ("boolean", {"value": False}, "not_stated"),
        ("number", {"answer": "The pages are about boats."}, "not_stated"),
    ],
)
def test_a_value_without_a_quote_is_no_silence_unless_it_says_so(scene, kind, given, status):
    scene.play(("submit_answer", {"claims": []} | given), queries=scene.asked(type=kind), answer=READ)
    assert scene.cell == (None, status)


@sqlite
def test_a_part_that_is_cut_to_make_room_for_a_reminder_was_not_read_whole(scene, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_CHAT_CONTEXT", "3000")
    scene.text, musing = LONG, completion({"content": "Let me think about it. " * 40}, "stop")
    scene.play(lambda call: musing if "one part of" in shown(call) else NOTHING, NOTHING, answer=READ)
    assert scene.cell == (None, "unconfirmed")


@sqlite
def test_not_stated_ends_when_a_line_that_is_no_news_may_be_the_answer(scene, night):
    stamp, asked = "Last updated: March 3, 2026", [{"query": "Acme terms", "question": "When were they updated?"}]
    scene.play(
        lambda call: scene.submit(quote=stamp, value="March 3, 2026") if stamp in shown(call) else NOTHING,
        queries=asked,
        answer=READ | {"only_changed": True},
    )
    scene.text += "\n\n© 2026 Harbour Ltd"
    night.run()
    assert (scene.cell, len(scene.turns)) == ((None, "not_stated"), 1)
    scene.text += f"\n\n{stamp}"
    night.run()
    assert scene.cell == ("March 3, 2026", "cited")


@sqlite
def test_a_small_context_gets_every_row_of_a_table_under_its_header(scene, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_CHAT_CONTEXT", "3000")
    rows = [f"| Tier number {n} plan | {n + 20} |" for n in range(600)]
    scene.text = "## Limits\n\n| Plan | Days |\n|---|---|\n" + "\n".join(rows)
    play(scene, NOTHING)
    parts = [shown(turn) for turn in scene.turns[1:]]
    assert scene.cell == (None, "not_stated") and len(parts) > 3
    assert [row for part in parts for row in re.findall(r"^\| Tier.*", part, re.MULTILINE)] == rows
    assert all("## Limits\n" in part and "| Plan | Days |" in part for part in parts if "| Tier" in part)
    assert all(len(json.dumps(turn.body)) / 3.5 + turn.body["max_tokens"] < 3000 for turn in scene.turns)


@sqlite
@pytest.mark.parametrize("counted", [2050, 1500], ids=["half of a context", "far too few"])
def test_a_server_that_cuts_in_silence_does_not_make_the_pages_silent(scene, counted):
    def model(call):
        is_cut = len(shown(call)) > 4 * counted
        reply = tool_calls(NOTHING if is_cut else seeking(scene)(call))
        reply.body["usage"] = usage(counted if is_cut else len(shown(call)) // 4, 50)
        return reply

    scene.text = f"{LONG}\n\n{prose('x', 4)}\n\n{FAR}\n\n{prose('y', 4)}"
    play(scene, model)
    assert scene.cell == ("true", "cited")


@sqlite
def test_nor_does_one_that_counts_more_tokens_than_we_do(scene):
    def model(call):
        count = len(shown(call)) // 2
        reply = tool_calls(NOTHING if count > 4096 else seeking(scene)(call))
        reply.body["usage"] = usage(min(count, 4096), 50)
        return reply

    scene.text = f"{LONG[:6000]}.\n\n{prose('x', 4)}\n\n{FAR}\n\n{prose('y', 4)}"
    play(scene, model)
    assert scene.cell == ("true", "cited") and {turn.body["max_tokens"] for turn in scene.turns} == {8000}


@sqlite
def test_a_long_request_that_is_refused_in_unknown_words_is_sent_in_parts(scene):
    scene.text = f"{LONG}\n\n{prose('x', 4)}\n\n{FAR}"
    play(scene, lambda call: failure(400, "Nope.") if len(shown(call)) > 30_000 else seeking(scene)(call))
    assert scene.cell == ("true", "cited") and any(turn.status == 400 for turn in scene.turns)


@sqlite
def test_not_stated_is_kept_until_any_page_changes(scene, night):
    scene.text = LONG
    play(scene, seeking(scene), READ | {"only_changed": True})
    night.run()
    assert (scene.cell, len(scene.turns)) == ((None, "not_stated"), 2)
    scene.text += f"\n\n{FAR}"
    night.run()
    assert scene.cell == ("true", "cited")


def own_pages(night, site, questions, answer=READ):
    return night.run(
        rows=[{"vendor": "Acme"}],
        urls=[f"{site.url}{path}?of={{vendor}}" for path in ("/a", "/b")],
        queries=[
            {"query": "{vendor} parquet", "question": f"Can {{vendor}} do {n}?"} | it for n, it in enumerate(questions)
        ],
        search={"provider": "library"},
        fetch={"provider": "direct", "domain_qps": 500},
        answer={"verify": False} | answer,
        retry=QUICK,
    )


@pytest.mark.parametrize("words", [FAR, "None of this."])
def test_a_rows_own_pages_are_read_though_they_share_no_word_with_the_query(scene, night, new_site, words):
    site = new_site()
    site.pages = {"/a?of=Acme": plain(prose("a", 3)), "/b?of=Acme": plain(f"{prose('b', 3)}\n\n{words}")}
    scene.script(seeking(scene, url=f"{site.url}/b?of=Acme"))
    status = own_pages(night, site, [{"type": "boolean"}])
    assert scene.cell == (("true", "cited") if words == FAR else (None, "not_stated")) and status.queries.covered == 1


@sqlite
def test_a_row_with_a_page_that_was_not_read_has_no_not_stated(scene, night, new_site):
    site = new_site()
    site.pages = {"/a?of=Acme": plain(prose("a", 3))}
    scene.script(NOTHING)
    own_pages(night, site, [{}])
    assert scene.cell == (None, "unconfirmed")


def test_a_rows_questions_share_a_prefix_and_wait_until_two_have_sent_it(scene, night, new_site):
    site = new_site()
    site.pages = {"/a?of=Acme": plain(LONG), "/b?of=Acme": plain(prose("b", 3))}
    scene.script(Reply(tool_calls(NOTHING).body, delay=0.2))
    own_pages(night, site, [{"type": "number"}, {"type": "list"}, {"choices": ["a", "b"]}, {}, {"type": "date"}])
    sent = [json.dumps([turn.body["tools"], turn.body["messages"]]).partition("Question: ") for turn in scene.turns]
    assert len({before for before, _, _ in sent}) == 1 and max(len(after) for _, _, after in sent) < 200
    assert [turn.at - scene.turns[1].at >= 0.2 for turn in scene.turns] == [False, False, True, True, True]


ITEMS = [f"Supplier {name}" for name in ("Alder", "Birch", "Cedar")]


def listing(scene):
    def model(call):
        items = [item for item in ITEMS if item in shown(call)]
        claims = [{"claim": item, "url": scene.READ, "quote": item} for item in items]
        return "submit_answer", {"answer": "", "value": items, "claims": claims}

    return model


def test_a_list_is_an_array_where_the_format_has_them(scene, night):
    scene.text = "\n".join(f"- {item}" for item in ITEMS)
    scene.play(listing(scene), queries=scene.asked(id="who", type="list"), answer=READ)
    (row,) = night.rows("sheet")
    assert (row["who"], row["who_status"], row["who_quote"]) == (ITEMS, "cited", "\n".join(ITEMS))
    for ending in ("parquet", "csv", "xlsx"):
        night.command("export", "job", "--table", "sheet", "-o", f"s.{ending}")
    assert pyarrow.parquet.read_table(night.folder / "s.parquet")["who"].to_pylist() == [ITEMS]
    assert "; ".join(ITEMS) in (night.folder / "s.csv").read_text() and scene.cell[0] == "; ".join(ITEMS)


@sqlite
def test_an_item_that_no_quote_has_goes_back_to_the_model(scene):
    scene.text = "\n".join(f"- {item}" for item in ITEMS)
    wrong = scene.submit(quote=ITEMS[0], value=[ITEMS[0], "Made Up"])
    scene.play(wrong, listing(scene), queries=scene.asked(type="list"), answer=READ)
    assert '["Made Up"]' in scene.told()[0] and scene.cell == ("; ".join(ITEMS), "cited")


@sqlite
@pytest.mark.parametrize(("most", "items", "status"), [(200_000, ITEMS, "cited"), (9000, ITEMS[:1], "doubtful")])
def test_a_list_is_gathered_from_every_part_and_is_cited_only_if_all_were_read(
    scene, night, sandbox, monkeypatch, most, items, status
):
    monkeypatch.setenv("NIGHTCRAWL_CHAT_CONTEXT", "4000")
    sandbox.fetch = lambda call: page(f"\n\n{LONG[:12_000]}.\n\n".join(f"- {item}" for item in ITEMS))
    scene.play(listing(scene), queries=scene.asked(type="list"), answer={"read_chars": most, "only_changed": True})
    turns = len(scene.turns)
    night.run()
    assert (scene.cell, len(scene.turns)) == (("; ".join(items), status), turns)
