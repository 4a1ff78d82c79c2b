"""A value is `cited` only once its quotes, read again by themselves, give the same."""

import json

import pytest

from nightcrawl.sandbox import failure, tool_calls
from nightcrawl.sandbox.scenes import completion

sqlite = pytest.mark.on("sqlite")
VERIFY = {"verify": True}


def again(value):
    return "submit_answer", {"value": value}


def readings(first, second):
    def model(call):
        is_second = "a few sentences" in call.body["messages"][0]["content"]
        turn = second if is_second else first
        return turn(call) if callable(turn) else turn

    return model


def play(scene, second, **keys):
    model = readings(scene.submit(value=True, answer="FIRST", claim="CLAIM"), second)
    return scene.play(model, **{"queries": scene.asked(type="boolean"), "answer": VERIFY} | keys)


@pytest.mark.parametrize(("second", "status"), [(True, "cited"), (False, "doubtful"), (None, "doubtful")])
def test_the_value_stays_and_its_status_follows_the_second_reading(scene, second, status):
    counts = play(scene, again(second)).cells
    assert (scene.cell, len(scene.turns)) == (("true", status), 2)
    assert scene.outcome[0] == ("cited" if second else "unconfirmed") and getattr(counts, status) == 1


@sqlite
def test_it_has_the_quote_in_its_place_and_nothing_else(scene):
    rows = "".join(f"| Plan number {n} | {n + 20} |\n" for n in range(30))
    scene.text = f"# Acme\n\nFar words.\n\n## Limits\n\nOur plans differ:\n\n| Plan | Days |\n|---|---|\n{rows}"
    first = scene.submit(quote="Plan number 25 | 45", value=45, answer="FIRST", claim="CLAIM")
    scene.play(readings(first, again(45)), queries=scene.asked(type="number"), answer=VERIFY)
    (shown,) = scene.told("user")
    lines = ["# Acme", "## Limits", "Our plans differ:", "| Plan | Days |", "|---|---|", "| Plan number 25 | 45 |"]
    assert shown.splitlines()[1:7] == lines and scene.READ in shown and scene.QUESTION in shown
    assert not any(word in json.dumps(scene.turns[-1].body) for word in ("FIRST", "CLAIM", "Far words", "number 24"))


@sqlite
@pytest.mark.parametrize(
    "second",
    [
        failure(400),
        failure(500),
        completion({"content": "I would say so."}, "stop"),
        ("fetch_page", {"url": "https://lead.example/"}),
        again({"a": 1}),
        [again(True), again(False)],
    ],
)
def test_a_second_reading_that_fails_costs_the_cell_its_cited_and_nothing_else(scene, night, second):
    status = play(scene, second)
    assert (scene.cell, status.state, status.failed_answers) == (("true", "doubtful"), "finished", 0)
    assert status.queries.covered == 1 and night.targets("fetch") == [scene.READ]


@sqlite
def test_a_model_that_calls_no_tools_reads_again_in_json(scene, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_INPUT_PRICE", "1")
    monkeypatch.setenv("NIGHTCRAWL_OUTPUT_PRICE", "1")
    first = {"value": True, "claims": [{"quote": scene.FACT, "url": scene.READ}]}
    model = readings(*(completion({"content": json.dumps(each)}, "stop") for each in (first, {"value": True})))
    scene.play(
        lambda call: failure(400, "tiny does not support tools") if "tools" in call.body else model(call),
        queries=scene.asked(type="boolean"),
        answer=VERIFY | {"model": "tiny"},
    )
    asked, again = (turn.body["response_format"]["json_schema"]["schema"]["properties"] for turn in scene.turns[1:])
    assert scene.cell == ("true", "cited") and list(again) == ["value"]
    assert scene.FACT in asked["claims"]["items"]["properties"]["quote"]["enum"]


def test_a_cap_between_the_readings_shows_the_value_as_doubtful_until_the_run_goes_on(scene, night):
    assert play(scene, again(True), budget={"calls": 3}).reason == "budget"
    assert scene.cell == ("true", "doubtful")
    night.resume(max_calls=9)
    assert (scene.cell, len(scene.turns)) == (("true", "cited"), 2)


@sqlite
def test_retry_failed_pays_for_the_second_reading_alone(scene, night):
    play(scene, failure(500))
    scene.script(again(True))
    before = len(scene.turns)
    night.resume(retry_failed=True)
    assert (scene.cell, len(scene.turns)) == (("true", "cited"), before + 1)


@sqlite
@pytest.mark.parametrize(("second", "status"), [(True, "cited"), (False, "doubtful"), (None, "doubtful")])
def test_only_changed_keeps_both_readings(scene, night, second, status):
    play(scene, again(second), answer=VERIFY | {"only_changed": True})
    night.run(), night.run()
    assert (scene.cell, len(scene.turns)) == (("true", status), 2)


@sqlite
def test_a_kept_value_that_was_read_once_gets_only_its_second_reading(scene):
    play(scene, again(True), answer={"only_changed": True})
    play(scene, again(False), answer=VERIFY | {"only_changed": True})
    assert (scene.cell, len(scene.turns)) == (("true", "doubtful"), 2)


@sqlite
def test_show_and_the_report_give_both_readings(scene, night):
    scene.text += " Backups last 30 days."
    first = scene.submit(quote="Backups last 30 days.", value=30)
    scene.play(readings(first, tool_calls(again(45))), queries=scene.asked(type="number"), answer=VERIFY)
    night.command("report", "job", "-o", "r.html")
    both = "The first reading gave 30. The second, from the quote alone, gave 45."
    assert both in " ".join(night.command("show", "job", scene.QUESTION).out.split())
    assert both in (night.folder / "r.html").read_text()


@sqlite
@pytest.mark.parametrize(("value", "status"), [("Parquet", "cited"), ("Avro", "inferred")])
@pytest.mark.parametrize("keys", [{}, {"choices": ["Parquet", "Avro"]}])
def test_a_choice_or_a_text_is_cited_only_if_its_quote_states_it(scene, keys, value, status):
    scene.play(readings(scene.submit(value=value), again(value)), queries=scene.asked(**keys), answer=VERIFY)
    assert scene.cell == (value, status)
