"""`nightcrawl review`, as a process of its own, used in a real browser."""

import json
import signal
import socket
import sys
import threading
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from browsers import PHONE
from nightcrawl.api.review import Action, Review
from nightcrawl.errors import DatabaseError
from nightcrawl.sandbox import failure, found, page, prose, tool_calls
from nightcrawl.settings import Where
from stage import until

sqlite = pytest.mark.on("sqlite")

MARKUP = "</textarea></div>\"><img src=x onerror=document.title='x'><script>document.title='x'</script>"


def serve(night, *flags):
    process = night.start("review", "job", "--no-open", *flags)
    return process, process.popen.stdout.readline().strip()


def open_cell(tab):
    """Waits until the open cell can be decided on, and gives its id."""
    is_ready = "return document.querySelector('#review') && !saved.textContent.endsWith('…')"
    until(lambda: tab.js(f"{is_ready} || false"))
    return tab.js("return document.querySelector('td.open').id")


def press(tab, *keys):
    tab.press(*keys)
    tab.settle()
    return open_cell(tab)


def cells(night, query):
    return [(row[query], row[f"{query}_status"]) for row in night.rows("sheet")]


def alert(tab):
    return until(lambda: tab.texts("#failure"))[0]


def test_it_opens_on_the_most_doubtful_cell_and_keys_accept_correct_and_undo(statuses, browser):
    night = statuses.night
    tab = browser.open(serve(night)[1])
    assert open_cell(tab) == "c3" and tab.texts("#foot b") == ["4 left to review"]
    assert tab.texts("#sheet tbody th") == ["Borealis", "Cinder", "Dunlin"]
    assert tab.texts(".stored mark") == ["We keep backups for 45 days, or 90 days on request."]
    assert "Until 2020" in tab.texts(".stored")[0] and tab.is_in_sight(".stored mark")

    assert press(tab, "a") == "c5" and cells(night, "days")[1] == (45, "accepted")
    tab.press("c", "3", "6", "0", "Tab", "a", "u")
    assert press(tab, "Enter") == "c7" and cells(night, "days")[2] == (360, "corrected")
    assert [row["note"] for row in night.rows("corrections")] == [None, "au"]
    assert tab.texts("#c3, #c5") == ["45 Accepted borealis.example", "360 Corrected"]
    assert tab.texts("#foot b, #figures .corrected") == ["1 corrected by a person", "2 left to review"]

    assert [press(tab, key) for key in "npuu"] == ["c8", "c7", "c5", "c3"]
    assert cells(night, "days")[1:3] == [(45, "doubtful"), (365, "inferred")]
    assert tab.texts("#foot b") == ["4 left to review"]


@sqlite
def test_each_type_is_corrected_in_an_input_of_its_own(market, sandbox, chromium):
    sandbox.search = lambda call: found()
    sandbox.chat = lambda call: tool_calls(("submit_answer", {"answer": "", "value": None, "claims": []}))
    types = [{"type": each} for each in ("number", "boolean", "date", "list")] + [{"choices": ["Irish", "Swiss"]}, {}]
    queries = [{"id": f"q{n}", "query": f"{{v}} {n}", "question": f"{{v}} {n}?"} | it for n, it in enumerate(types)]
    market.night.run(rows=[{"v": "Aster"}], queries=queries, answer={})
    tab = chromium.open(serve(market.night)[1])
    inputs = []
    for typed in ("1500.5", "false", "2026-03-04", "Tarn\nWren", "Swiss", "两年"):
        open_cell(tab)
        tab.press("c")
        inputs.append(tab.js("return document.activeElement.type"))
        (tab.choose if inputs[-1] == "select-one" else tab.type)("[name=value]", typed)
        press(tab, "Enter")
    assert inputs == ["number", "select-one", "date", "textarea", "select-one", "textarea"]
    values = [str(cells(market.night, f"q{n}")[0][0]) for n in range(6)]
    assert values == ["1500.5", "False", "2026-03-04", "['Tarn', 'Wren']", "Swiss", "两年"]
    assert tab.texts("#foot b, #figures .gap") == ["0 gaps", "0 left to review"]

    tab.click("#c1 a")
    open_cell(tab)
    tab.press("c", "1", "e", "Enter")  # no number, which must not be taken for an empty value
    assert press(tab, "Escape") == "c1" and cells(market.night, "q0") == [(1500.5, "corrected")]
    press(tab, "c", "Delete", "Enter")
    assert cells(market.night, "q0") == [(None, "accepted")] and tab.texts("#c1") == ["No value Accepted"]


def test_a_recheck_comes_first_shows_both_values_and_is_still_one_after_undo(market, chromium):
    night = market.night
    market.answers["Aster", "backups"] = {"value": 365}
    market.run(["Aster", "Borealis", "Cinder"], model=True)
    night.command("correct", "job", "--row", "Borealis", "--query", "backups", "--value", "35", "--note", "By contract")
    night.command("correct", "job", "--row", "Cinder", "--query", "backups", "--accept")
    market.days["Borealis", "backups"], market.answers["Cinder", "backups"] = 60, {"value": None, "claims": []}
    market.run(market.vendors, model=True)
    html, text = market.html(), market.markdown()
    assert html("#c2, #c3") == ["35 Check again the pages give 60 vendor1.example", "156 Accepted vendor2.example"]
    assert html("#q2 > div p")[1:3] == ["Note: By contract", "This run has: 60"]
    assert html("#q2 ul.accepted blockquote") == [market.fact("Borealis", "backups")]
    kept = f"The quote that was accepted: “{market.fact('Cinder', 'backups')}”"
    assert html("#q3 > div p")[1:] == ["This run has: Not stated", kept]
    assert all(words in text for words in ("**35** · *Check again* · the pages give 60", "By contract", "156 days"))

    tab = chromium.open(serve(night)[1])
    assert open_cell(tab) == "c2" and tab.texts("[data-action=accept]") == ["a Accept: 60"]
    for keys, outcome in [("a", (60, "accepted")), (["c", "Enter"], (35, "corrected")), ("x", (60, "cited"))]:
        press(tab, *keys)
        assert cells(night, "backups")[1] == outcome
        assert press(tab, "u") == "c2" and cells(night, "backups")[1] == (35, "recheck")
    assert "By contract" in tab.texts("#panel article > div")[0]


@sqlite
def test_a_failed_save_is_shown_and_keeps_what_was_typed(statuses, chromium):
    process, address = serve(statuses.night)
    tab = chromium.open(address)
    open_cell(tab)
    tab.press("c", "1", "e", "9", "9", "Enter")
    assert alert(tab).startswith('Not saved. The value "1e99" is not a number') and tab.is_in_sight("#failure")
    process.popen.send_signal(signal.SIGINT)
    process.wait(0)
    tab.type("[name=value]", "44")
    tab.press("Enter")
    until(lambda: "does not answer" in alert(tab))
    assert open_cell(tab) == "c3" and tab.page.input_value("[name=value]") == "44" and "Borealis" in alert(tab)
    assert cells(statuses.night, "days")[1] == (45, "doubtful")


@sqlite
def test_a_save_gives_up_on_a_database_that_stays_locked(market, monkeypatch):
    market.run(["Aster"], model=True)
    monkeypatch.setattr("nightcrawl.api.review.PATIENCE", 0)
    with market.night.store() as store, market.night.store() as other:
        review = Review(store, "job", Where())
        review.page()
        with other.database.writing(), pytest.raises(DatabaseError, match="locked"):
            review.act(1, Action.ACCEPT, "82", "", "")


@sqlite
def test_undo_leaves_a_decision_that_was_made_elsewhere_since(statuses, chromium):
    tab = chromium.open(serve(statuses.night)[1])
    open_cell(tab)
    press(tab, "a")
    statuses.night.command("correct", "job", "--row", "Borealis", "--query", "days", "--value", "7")
    tab.press("u")
    assert "decided elsewhere" in alert(tab) and cells(statuses.night, "days")[1] == (7, "corrected")


def test_a_decision_is_saved_while_the_run_works_and_only_on_the_value_that_was_seen(market, sandbox, chromium):
    night, may_go_on, read = market.night, threading.Event(), market.night.sandbox.fetch
    market.answers["Aster", "backups"] = {"value": 365}
    sandbox.fetch = lambda call: read(call) if "vendor0" in call.target or may_go_on.is_set() else failure(503)
    retry = {"attempts": 20, "backoff": "20ms"}
    running = night.start("run", night.job(**market.keys(["Aster", "Borealis"], model=True, retry=retry)))
    until(lambda: len(night.sent("chat")) == 2 and cells(night, "backups")[0][1] == "inferred")
    tab = chromium.open(serve(night)[1])
    assert open_cell(tab) == "c1" and tab.texts("header .state") == ["Still running"]
    press(tab, "a")
    tab.click("#clear")
    tab.click("#c2 a")
    assert open_cell(tab) == "c2" and running.popen.poll() is None
    may_go_on.set()
    running.wait()
    tab.press("a")
    assert "has changed this cell" in alert(tab)
    assert cells(night, "backups") == [(365, "accepted"), (119, "cited")]
    tab.click("#c2 a")
    assert open_cell(tab) == "c2" and tab.texts("#c2 b") == ["119"]


@sqlite
def test_nothing_of_a_page_or_a_value_is_run_and_a_long_page_shows_its_quote(market, chromium):
    market.vendors = ["Aster"]
    filling = "\n\n".join([prose("long", 3)] * 60)
    market.pages["Aster", "backups"] = page(f"{filling}\n\n{market.text('Aster', 'backups', MARKUP)}", MARKUP)
    keys = market.keys(["Aster"], model=True)
    del keys["queries"][0]["type"]
    market.answers["Aster", "backups"] = {"value": MARKUP}
    market.night.run(**keys)
    tab, asked = chromium.open(address := serve(market.night)[1], PHONE, is_mobile=True, has_touch=True), []
    tab.page.on("request", lambda request: asked.append(request.url))
    open_cell(tab)
    tab.page.tap("[data-action=correct]")
    tab.type("[name=note]", MARKUP)
    tab.page.tap("form button")
    until(lambda: tab.texts("#saved") == ["Saved."] and tab.texts("[data-action=clear]"))
    tab.js("document.querySelector('.stored').scrollIntoView({block: 'center'})")
    assert tab.is_in_sight(".stored mark") and "characters left out]" in tab.texts(".stored")[0]
    assert all(MARKUP in tab.texts(place)[0] for place in (".stored", "#review summary", "#panel .value", "#c1"))
    assert [tab.page.input_value(f"[name={name}]") for name in ("value", "note")] == [MARKUP] * 2
    assert tab.js("return [document.title, document.querySelectorAll('img, body script').length]") == [
        "job@1 · Nightcrawl review",
        0,
    ]
    assert set(asked) == {f"{address}cells/1"}


@sqlite
def test_a_cell_with_no_value_has_its_passage_marked(market, chromium):
    market.run(["Aster"])
    tab = chromium.open(serve(market.night)[1])
    open_cell(tab)
    assert market.fact("Aster", "backups") in tab.texts(".stored mark.first")[0]


@sqlite
def test_only_its_owner_is_served(market):
    market.run(["Aster"], model=True)
    address = urlsplit(serve(market.night)[1])

    def ask(path, body=None, **headers):
        connection = HTTPConnection(address.netloc)
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        with connection.getresponse() as reply:
            return reply.status, b"Aster" in reply.read()

    cell, accept = f"{address.path}cells/1", {"action": "accept", "seen": "82"}
    assert address.hostname == "127.0.0.1" and ask(address.path) == ask(cell) == (200, True)
    for path in ("/", "/guess/", "/%E9%9D%92/", "/guess/cells/1", address.path[:-2] + "/"):
        assert ask(path) == ask(path, accept) == (403, False)
    others = [{"Host": "other.example"}, {"Host": "127.0.0.1.other.example"}, {"Origin": "null"}]
    for headers in [*others, {"Origin": "http://other.example"}, {"Origin": "http://127.0.0.1:1"}]:
        assert ask(address.path, **headers) == ask(cell, accept, **headers) == (403, False)
    assert ask(cell, {"action": "drop"}) == ask(f"{address.path}cells/99", accept) == (400, False)
    assert market.night.rows("corrections") == []
    assert ask(cell, accept, Origin=f"http://{address.netloc}") == (200, True)


@sqlite
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_it_opens_a_browser_and_says_when_its_port_is_taken(market, monkeypatch):
    market.run(["Aster"])
    night, opened = market.night, market.night.folder / "opened"
    (script := night.folder / "browser").write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    script.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(script))
    assert night.start("review", "job").popen.stdout.readline() == until(lambda: opened.exists() and opened.read_text())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = night.command("review", "job", "--port", taken.getsockname()[1], code=2)
    assert "Give another --port" in said.err and said.out == ""
