import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.moves import read_move
from nightcrawl.sandbox import failure, tool_calls
from nightcrawl.sandbox.scenes import completion
from stage import sites

pytestmark = pytest.mark.on("sqlite")


def test_a_call_that_cannot_be_run_is_answered_with_what_to_do(scene, night):
    broken = [("fetch_page", "{not json"), ("fetch_page", "[]"), ("browse", {}), ("web_search", {"query": 7})]
    scene.play([*broken, ("fetch_page", {"url": "acme docs"})], ("submit_answer", {"answer": "Yes"}), scene.submit())
    expected = ["valid JSON", "valid JSON", "no such tool", "wrong type", "cannot be used", "missing"]
    assert [part for part, said in zip(expected, scene.told(), strict=True) if part in said] == expected
    assert (scene.outcome, night.targets("fetch")) == (("cited", "Yes"), [scene.READ])


def test_five_of_many_calls_are_run_and_every_one_is_answered(scene, night):
    scene.link_to(*sites(8))
    scene.play([("fetch_page", {"url": url}) for url in sites(8)], scene.submit())
    assert sorted(night.targets("fetch")) == [scene.READ, *sites(5)]
    assert ["at most 5" in said for said in scene.told()] == [False] * 5 + [True] * 3


def test_prose_is_no_answer(scene):
    scene.play(completion({"content": f"Yes: {scene.FACT}"}, "stop"), answer={"max_steps": 3})
    assert (scene.outcome, len(scene.turns)) == (("unconfirmed", None), 3)
    assert scene.turns[1].body["messages"][-1]["content"].startswith(prompt.USE_A_TOOL)


@pytest.mark.parametrize("finish_reason", ["length", "content_filter"])
def test_nothing_in_a_reply_that_was_cut_short_is_run_but_it_is_paid_for(scene, night, finish_reason):
    cut = tool_calls(("fetch_page", {"url": scene.EXTRA}), scene.submit())
    cut.body["choices"][0]["finish_reason"] = finish_reason
    status = scene.play(cut, answer={"max_steps": 2})
    assert (scene.outcome, night.rows("claims"), night.targets("fetch")) == (("unconfirmed", None), [], [scene.READ])
    assert prompt.CUT_SHORT in scene.told("user")[1] and status.calls.billed == 4


def test_a_model_that_never_stops_is_asked_to_submit_and_its_last_call_is_not_paid_for(scene, night):
    scene.link_to(*sites(9))
    scene.play(lambda call: ("fetch_page", {"url": sites(9)[call.attempt]}), answer={"max_steps": 3})
    assert [prompt.LAST_STEP in turn.body["messages"][-1]["content"] for turn in scene.turns] == [False, False, True]
    assert (scene.outcome, night.targets("fetch")) == (("unconfirmed", None), [scene.READ, *sites(3)[1:]])
    assert scene.turns[-1].body["messages"][-1]["role"] == "tool", "some servers refuse a user straight after a tool"


def test_an_interrupted_turn_is_sent_again_and_spends_no_step(scene, night):
    failures = {1: completion({}, "aborted"), 2: failure(503), 3: failure(429)}
    scene.play(lambda call: failures.get(call.attempt) or scene.submit(), answer={"max_steps": 1})
    billings = [call["billing"] for call in night.rows("calls") if call["kind"] == "chat"]
    assert (scene.outcome, billings) == (("cited", "Yes"), ["billed", "free", "free", "billed"])


def test_content_exists_risk_ends_one_question_at_an_unknown_cost(scene, night):
    status = scene.play(
        lambda call: failure(400, "Content Exists Risk") if call.target == "Risky?" else scene.submit(),
        queries=[{"query": "Acme", "question": question} for question in ("Risky?", "Safe?")],
    )
    assert [row["verdict"] for row in night.rows("queries")] == ["unconfirmed", "cited"]
    assert (status.state, status.calls.unknown, len(scene.turns)) == ("finished", 1, 2)


ODD = st.sampled_from([None, True, 7, "", "_1", "a", "\0", "{", "[" * 2000, '{"url": "\\ud800"}', [], [7], {}])
ARGUMENTS = st.fixed_dictionaries({}, optional=dict.fromkeys(["query", "url", "count", "answer", "claims"], ODD))
FUNCTION = st.fixed_dictionaries(
    {
        "name": ODD | st.sampled_from(["web_search", "fetch_page", "submit_answer"]),
        "arguments": ODD | ARGUMENTS | ARGUMENTS.map(json.dumps),
    }
)
CALLS = st.lists(ODD | st.fixed_dictionaries({"id": ODD, "function": ODD | FUNCTION}))


@given(st.fixed_dictionaries({}, optional={"content": ODD, "reasoning_content": ODD, "tool_calls": ODD | CALLS}))
def test_whatever_the_model_says_makes_a_history_that_a_strict_server_takes(said):
    move = read_move(json.dumps({"message": said, "finish_reason": "stop"}))
    calls = move.message.get("tool_calls", [])
    assert calls or move.message["content"]
    assert [call["id"] for call in calls] == list(move.actions) and json.dumps(
        move.message, ensure_ascii=False
    ).encode()
    assert all(call["id"] and isinstance(json.loads(call["function"]["arguments"]), dict) for call in calls)
    assert isinstance(move.message.get("reasoning_content"), str) == ("reasoning_content" in said)
