import json

import pytest

from nightcrawl.sandbox import failure, found, tool_calls
from website import plain

KEEP = {"only_changed": True}
sqlite = pytest.mark.on("sqlite")


def test_an_answer_is_kept_free_night_after_night_with_its_claims(scene, night):
    scene.play(scene.submit(value=True), queries=scene.asked(type="boolean"), answer=KEEP)
    scene.text = scene.text.replace("Acme exports", "**Acme** exports")
    night.run(), night.run()
    (claim,) = night.rows("claims")
    assert (len(scene.turns), scene.cell, scene.outcome) == (1, ("true", "cited"), ("cited", "Yes"))
    assert claim["accepted"] and claim["fetched_at"] == night.rows()[0]["fetched_at"]


@sqlite
@pytest.mark.parametrize("change", ["words", "new page", "question", "type", "instructions", "model", "off", "job"])
def test_an_answer_is_bought_again_when_what_it_rests_on_changes(scene, night, sandbox, change):
    scene.play(scene.submit(), answer=KEEP)
    keys = {
        "question": {"queries": scene.asked(2)[1:]},
        "type": {"queries": scene.asked(type="boolean")},
        "instructions": {"answer": KEEP | {"instructions": "Be brief."}},
        "model": {"answer": KEEP | {"model": "deepseek-v4-pro"}},
        "off": {"answer": {}},
        "new page": {"fetch": {"pages": 2}},
    }
    scene.text += " Exports now cost $5 each." * (change == "words")
    night.run("other" if change == "job" else "job", **scene.keys(answer=KEEP) | keys.get(change, {}))
    assert len(scene.turns) == 2


@sqlite
@pytest.mark.parametrize(("quote", "turns"), [("Acme exports its records", 1), ("Visitors this week: 10", 2)])
def test_an_ignored_change_keeps_the_answer_only_while_its_quote_is_on_the_page(scene, night, quote, turns):
    scene.text += "\n\nVisitors this week: 10"
    scene.play(scene.submit(quote=quote), answer=KEEP | {"max_steps": 1}, watch={"ignore": ["Visitors"]})
    scene.text += "5"
    night.run()
    assert (len(scene.turns), scene.outcome[0]) == (turns, "cited" if turns == 1 else "unconfirmed")


@sqlite
def test_a_page_that_the_model_opened_is_read_again_and_its_loss_ends_the_answer(scene, night, sandbox):
    scene.play(("fetch_page", {"url": scene.EXTRA}), scene.submit(scene.EXTRA), answer=KEEP | {"max_steps": 2})
    night.run()
    assert (len(scene.turns), night.targets("fetch").count(scene.EXTRA), scene.outcome) == (2, 2, ("cited", "Yes"))
    usual = sandbox.fetch
    sandbox.fetch = lambda call: failure(404) if call.target == scene.EXTRA else usual(call)
    night.run()
    assert (len(scene.turns), scene.outcome) == (4, ("unconfirmed", None))


@sqlite
def test_finding_nothing_is_kept_until_the_model_gets_more_steps_but_a_failure_is_not(scene, night, sandbox):
    sandbox.search = lambda call: found(scene.READ)
    scene.play(failure(400), answer=KEEP)
    scene.play(("submit_answer", {"claims": []}), answer=KEEP)
    night.run()
    assert len(scene.turns) == 2
    scene.play(scene.submit(), answer=KEEP | {"max_steps": 9})
    assert (len(scene.turns), scene.outcome) == (3, ("cited", "Yes"))


@sqlite
@pytest.mark.parametrize(
    ("moves", "files", "asked"),
    [(False, "aa", 1), (True, "aa", 1), (False, "ab", 2), (False, (None, None), 1), (True, (None, None), 2)],
)
def test_a_models_name_does_not_stand_for_another_server_or_file(
    scene, night, new_site, monkeypatch, moves, files, asked
):
    name, arguments = scene.submit()
    reply = json.dumps(tool_calls((name, arguments)).body)
    servers = [new_site(), new_site()]
    for server, file in zip(servers if moves else servers[:1] * 2, files, strict=True):
        listing = json.dumps({"data": [{"id": "local", "created": len(server.visits), "meta": {"file": file}}]})
        server.pages = {"/v1/chat/completions": plain(reply)} | ({"/v1/models": plain(listing)} if file else {})
        monkeypatch.setenv("NIGHTCRAWL_CHAT_URL", f"{server.url}/v1")
        night.run(**scene.keys(answer=KEEP | {"model": "local"}))
        assert scene.outcome == ("cited", "Yes")
    assert sum("chat" in visit.target for server in servers for visit in server.visits) == asked
