"""Servers that are not DeepSeek's, each with a trait of its own."""

import json

import pytest

from nightcrawl.sandbox import failure, found, prose, tool_calls
from nightcrawl.sandbox.scenes import completion, usage
from stage import sites

pytestmark = pytest.mark.on("sqlite")
OTHER = {"model": "other", "max_steps": 3}


@pytest.fixture(autouse=True)
def _prices(night, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_INPUT_PRICE", "1")
    monkeypatch.setenv("NIGHTCRAWL_OUTPUT_PRICE", "1")


def verdicts(night):
    return [row["verdict"] for row in night.rows("queries")]


def tokens(call):
    return len(json.dumps([call.body["messages"], call.body.get("tools")])) // 3


def in_json(scene, **fields):
    return completion({"content": json.dumps(scene.submit(**fields)[1])}, "stop")


def long_pages(scene, sandbox):
    scene.text = f"{prose('a', 30)}\n\n{scene.text}\n\n{prose('b', 30)}"
    sandbox.search = lambda call: found(scene.READ, *sites(9))


def test_a_refusal_of_max_tokens_is_met_once_in_a_run_and_spends_no_step(scene, night):
    refusal = failure(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
    scene.play(
        lambda call: refusal if "max_tokens" in call.body else scene.submit(),
        queries=scene.asked(6),
        answer=OTHER | {"max_steps": 1},
    )
    assert (verdicts(night), len(scene.turns)) == (["cited"] * 6, 7)


@pytest.mark.parametrize(
    ("message", "most_refusals"),
    [("request ({} tokens) exceeds the available context size (4096 tokens)", 1), ("Context size exceeded.", 3)],
)
def test_the_evidence_and_the_conversation_are_fitted_to_the_context(scene, night, sandbox, message, most_refusals):
    def model(call):
        if tokens(call) + call.body["max_tokens"] > 4096:
            return failure(400, message.format(tokens(call)))
        assert scene.FACT in call.body["messages"][1]["content"]
        is_last = "last step" in call.body["messages"][-1]["content"]
        return scene.submit() if is_last else ("fetch_page", {"url": sites(9)[call.attempt % 9]})

    long_pages(scene, sandbox)
    scene.play(model, queries=scene.asked(3), fetch={"pages": 3}, answer=OTHER | {"max_steps": 5})
    assert verdicts(night) == ["cited"] * 3
    assert 0 < sum(turn.status == 400 for turn in scene.turns) <= most_refusals


def test_a_server_that_cuts_the_request_in_silence_is_noticed_by_its_count(scene, night, sandbox):
    def model(call):
        reply = tool_calls(scene.submit() if tokens(call) < 4096 else ("submit_answer", {"claims": []}))
        reply.body["usage"] = usage(min(tokens(call), 4096), 50)
        return reply

    long_pages(scene, sandbox)
    scene.play(model, queries=scene.asked(3), fetch={"pages": 3}, answer=OTHER | {"page_chars": 100_000})
    assert (verdicts(night), len(scene.turns)) == (["cited"] * 3, 6)


def test_a_context_that_nothing_fits_is_a_failed_answer(scene, night):
    status = scene.play(failure(400, "The maximum context length is 128 tokens."), answer=OTHER)
    assert "128 tokens" in status.answer_failure and len(scene.turns) < 6


def test_a_model_that_calls_no_tools_is_asked_with_a_schema_and_checked_as_ever(scene, night):
    def model(call):
        if "response_format" not in call.body:
            return completion({"content": "Yes, it can."}, "stop")
        is_told = "not on that page" in call.body["messages"][-1]["content"]
        return in_json(scene, value=True, quote=scene.FACT if is_told else "Acme also exports Avro.")

    scene.play(model, queries=scene.asked(6, type="boolean"), answer=OTHER)
    assert [row["value"] for row in night.rows("queries")] == ["true"] * 6
    assert sum("tools" in turn.body for turn in scene.turns) == 2
    schema = scene.turns[-1].body["response_format"]["json_schema"]["schema"]["properties"]
    assert schema["claims"]["items"]["properties"]["url"]["enum"] == [scene.READ]


def test_one_reply_in_prose_does_not_take_the_tools_from_the_other_questions(scene, night):
    prose_reply = completion({"content": "Yes, it can."}, "stop")
    scene.play(
        lambda call: (
            prose_reply if len(scene.turns) == 1 else scene.submit() if "tools" in call.body else in_json(scene)
        ),
        queries=scene.asked(4),
        answer=OTHER,
    )
    assert verdicts(night) == ["cited"] * 4
    assert ["tools" in turn.body for turn in scene.turns] == [True, False, True, True, True]


def test_a_server_that_refuses_tools_schemas_and_a_system_message_still_answers(scene, night):
    def model(call):
        if call.body["messages"][0]["role"] == "system":
            return failure(400, "System role not supported")
        if "tools" in call.body:
            return failure(500, "tools param requires --jinja flag")
        return failure(400, "Unknown response_format") if "response_format" in call.body else in_json(scene)

    scene.play(model, queries=scene.asked(3), answer=OTHER | {"max_steps": 1})
    assert (verdicts(night), len(scene.turns)) == (["cited"] * 3, 4 + 3)


def test_a_cap_stops_a_run_whose_other_questions_wait_for_the_first(scene, night):
    status = scene.play(scene.submit(), queries=scene.asked(3), answer=OTHER, budget={"cost": "0.005"})
    assert (status.reason, scene.turns) == ("budget", [])


def test_a_healthy_reply_shrinks_no_other_questions_request(scene, night, sandbox):
    def model(call):
        reply = tool_calls(("search_library", {"query": "Parquet"}) if len(scene.turns) == 1 else scene.submit())
        reply.body["usage"] = usage(2048, 50)
        return reply

    long_pages(scene, sandbox)
    scene.play(model, queries=scene.asked(3), fetch={"pages": 3}, answer=OTHER)
    first, last = (turn.body for turn in (scene.turns[0], scene.turns[-1]))
    assert last["max_tokens"] == first["max_tokens"] and tokens(scene.turns[-1]) >= tokens(scene.turns[0])


def test_every_request_ends_with_the_question(scene):
    scene.play(("search_library", {"query": "a"}), ("fetch_page", {"url": scene.EXTRA}), scene.submit())
    assert [scene.QUESTION in turn.body["messages"][-1]["content"][-200:] for turn in scene.turns] == [True] * 3


def test_a_model_that_takes_tools_only_without_reasoning_is_asked_so(scene, night):
    refusal = failure(400, "Function tools are not supported with this setting.")
    refusal.body["error"]["param"] = "reasoning_effort"
    scene.play(
        lambda call: scene.submit() if call.body.get("reasoning_effort") == "none" else refusal,
        queries=scene.asked(3),
        answer=OTHER,
    )
    assert (verdicts(night), len(scene.turns)) == (["cited"] * 3, 4)


@pytest.mark.parametrize("count", [5, 12])
@pytest.mark.parametrize("answer", [OTHER, {}], ids=["other", "DeepSeek's"])
def test_five_questions_refused_stop_the_run_and_are_asked_again_when_it_goes_on(scene, night, count, answer):
    status = scene.play(failure(400, "Your region is not served."), queries=scene.asked(count), answer=answer)
    assert status.reason == "model_refuses" and "Your region is not served" in status.detail
    scene.script(scene.submit())
    assert night.resume().state == "finished" and verdicts(night) == ["cited"] * count


def test_refusals_do_not_stop_a_run_whose_model_has_answered(scene):
    status = scene.play(
        lambda call: scene.submit() if len(scene.turns) == 1 else failure(400), queries=scene.asked(8), answer=OTHER
    )
    assert (status.state, status.failed_answers) == ("finished", 7)
