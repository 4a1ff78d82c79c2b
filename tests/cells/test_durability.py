import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from sqlalchemy import select

import nightcrawl
from nightcrawl.sandbox import KEY, Sandbox, failure, tool_calls
from nightcrawl.sandbox.scenes import completion, usage
from nightcrawl_db.schema import calls, workers
from stage import until

SEARCH = ("web_search", {"query": "more"})


def questions(count):
    return [{"query": "Acme", "question": f"Question {n}?"} for n in range(count)]


@pytest.mark.on("sqlite")
def test_a_turn_is_in_the_ledger_with_its_tokens_and_their_price(scene, night):
    reply = tool_calls(scene.submit())
    reply.body["usage"] = usage(3000, 500) | {"prompt_cache_hit_tokens": 1000}
    scene.play(reply)
    turn = night.rows("calls")[-1]
    assert (turn["kind"], turn["target"], turn["at_most"]) == ("chat", scene.QUESTION, Decimal("0.001206"))
    with night.reading() as (tx, _, _):
        tokens = select(calls.c.input_tokens, calls.c.cached_input_tokens, calls.c.output_tokens)
        assert tx.rows(tokens.where(calls.c.lane == "chat")) == [(3000, 1000, 500)]


@pytest.mark.on("sqlite")
def test_a_turn_outside_peak_hours_is_booked_at_half(night, monkeypatch):
    job, costs = night.job(queries=questions(1), answer={}), {}
    for is_peak in (True, False):
        monkeypatch.setattr("nightcrawl.money.is_peak", lambda _, is_peak=is_peak: is_peak)
        turns = nightcrawl.table(nightcrawl.run(job, sandbox=True), "calls").to_pylist()
        costs[is_peak] = sum(turn["cost"] for turn in turns if turn["kind"] == "chat")
    assert costs[False] > 0 and costs[False] == pytest.approx(costs[True] / 2, rel=Decimal("0.01"))


@pytest.mark.on("sqlite")
def test_a_turn_is_not_sent_unless_its_worst_case_fits_the_cap(scene, night):
    # The turn would cost 0.00042, but its 8,000 tokens of output could cost 0.0096.
    status = scene.play(scene.submit(), budget={"cost": "0.011"})
    assert (status.reason, scene.turns, scene.outcome) == ("budget", [], ("unconfirmed", None))
    assert night.resume(max_cost=(Decimal(1), None)).state == "finished"
    assert (scene.outcome, night.sandbox.bill) == (("cited", "Yes"), 2)


@pytest.mark.parametrize("cached_price", ["0.006", "3"])
@pytest.mark.on("sqlite")
def test_turns_in_flight_together_that_each_cost_the_most_stay_within_the_cap(scene, monkeypatch, cached_price):
    def dearest(call):
        reply, size = tool_calls(SEARCH, delay=0.02), len(json.dumps(call.body, ensure_ascii=False).encode())
        reply.body["usage"] = usage(size, 8000) | {"prompt_cache_hit_tokens": size if cached_price == "3" else 0}
        return reply

    monkeypatch.setenv("NIGHTCRAWL_CACHED_INPUT_PRICE", cached_price)
    status = scene.play(dearest, queries=questions(8), budget={"cost": "0.06"})
    assert status.reason == "budget" and scene.turns and status.cost.at_most <= Decimal("0.06")


@pytest.mark.on("sqlite")
def test_the_call_cap_counts_the_models_turns_and_its_searches(scene, night):
    status = scene.play(lambda call: ("web_search", {"query": f"more {call.attempt}"}), budget={"calls": 5})
    assert (status.reason, [call.lane for call in night.sandbox.calls][2:]) == ("budget", ["chat", "search", "chat"])


@pytest.mark.on("sqlite")
def test_questions_run_together_up_to_the_concurrency(scene, night):
    in_flight = []

    def count(call):
        in_flight.append(night.status().calls.unknown)
        return scene.submit()

    scene.play(count, queries=questions(7), answer={"concurrency": 3})
    assert (len(in_flight), max(in_flight)) == (7, 3)


def test_a_kill_repeats_only_the_turn_in_flight(scene, night):
    def stalled(call):
        return tool_calls(scene.submit(scene.EXTRA), delay=600 if call.attempt == 3 else 0)

    scene.script([SEARCH, ("search_library", {"query": "Acme"})], ("fetch_page", {"url": scene.EXTRA}), stalled)
    running = night.start("run", night.job(**scene.keys()))
    until(lambda: len(scene.turns) == 3)
    running.kill()
    status = night.run()
    assert len(scene.turns) == 4 and scene.turns[3].body == scene.turns[2].body
    assert (scene.outcome, night.sandbox.bill, status.calls.unknown) == (("cited", "Yes"), 4, 1)


@pytest.mark.on("postgres")
def test_two_workers_on_one_run_take_each_turn_once(scene, night, sandbox):
    def are_both_there():
        with night.reading() as (tx, _, _):
            return len(tx.rows(select(workers.c.id))) == 2

    usual = sandbox.search
    sandbox.search = lambda call: until(lambda: call.target == "more" or are_both_there()) and usual(call)
    scene.script(SEARCH, scene.submit())
    night.job(**scene.keys(queries=questions(10)))
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(night.run)
        until(lambda: sandbox.calls)
        assert pool.submit(night.run).result().run == first.result().run
    assert len(scene.turns) == 20 and [claim["accepted"] for claim in night.rows("claims")] == [True] * 10


@pytest.mark.parametrize(("lane", "status", "reason"), [("chat", 401, "bad_key"), ("fetch", 402, "no_balance")])
@pytest.mark.on("sqlite")
def test_a_fault_of_the_account_stops_the_run_and_the_model_never_hears_of_it(scene, night, lane, status, reason):
    scene.script(("fetch_page", {"url": scene.EXTRA}), scene.submit(scene.EXTRA))
    usual = getattr(night.sandbox, lane)
    setattr(night.sandbox, lane, lambda call: usual(call) if call.target == scene.READ else failure(status))
    assert (night.run(**scene.keys()).reason, len(scene.turns)) == (reason, 1)
    setattr(night.sandbox, lane, usual)
    night.resume()
    assert scene.outcome == ("cited", "Yes") and scene.FACT in scene.told()[0]


@pytest.mark.parametrize("lane", ["search", "chat"])
def test_retry_failed_takes_up_a_question_that_ended_for_want_of_retries(scene, night, sandbox, lane):
    scene.script(("fetch_page", {"url": scene.EXTRA}), scene.submit())
    usual = getattr(sandbox, lane)
    setattr(sandbox, lane, lambda call: failure(504))
    assert night.run(**scene.keys(retry={"attempts": 1})).state == "finished"
    assert scene.outcome == ("unconfirmed", None)
    setattr(sandbox, lane, usual)
    night.resume(retry_failed=True)
    assert scene.outcome == ("cited", "Yes")
    assert [row["url"] for row in night.rows()] == [scene.READ, scene.LEAD, scene.EXTRA]


@pytest.mark.on("sqlite")
def test_another_server_can_answer_at_its_own_prices(scene, night, monkeypatch):
    with Sandbox(record=True).in_thread() as local:
        local.chat = lambda call: tool_calls(scene.submit())
        settings = {"CHAT_URL": f"{local.url}/v1", "CHAT_KEY": KEY, "INPUT_PRICE": "0", "OUTPUT_PRICE": "0"}
        for name, value in settings.items():
            monkeypatch.setenv(f"NIGHTCRAWL_{name}", value)
        status = night.run(**scene.keys(answer={"model": "local"}))
    assert ([call.body["model"] for call in local.calls], scene.turns) == (["local"], [])
    assert (scene.outcome, status.cost.billed) == (("cited", "Yes"), Decimal("0.0015"))


@pytest.mark.parametrize("fault", [failure(400, "No such model"), completion({"content": "Hello."}, "stop")])
def test_a_failed_answer_is_counted_and_retry_failed_asks_it_again_and_no_other(scene, night, fault):
    replies = {"Question 0?": fault, "Question 1?": ("submit_answer", {"claims": []})}
    scene.script(lambda call: replies.get(call.target) or scene.submit())
    assert night.run(**scene.keys(queries=questions(3), answer={"max_steps": 1})).failed_answers == 1
    replies.clear()
    status = night.resume(retry_failed=True)
    assert [row["verdict"] for row in night.rows("queries")] == ["cited", "unconfirmed", "cited"]
    assert (status.failed_answers, status.answer_failure, len(scene.turns)) == (0, None, 4)
