"""A provider that has no room for a call loses no question."""

import time
from dataclasses import replace

import pytest

import nightcrawl
from nightcrawl.providers import Failure, Reply
from nightcrawl.providers.replies import Turn
from nightcrawl.sandbox import failure
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.enums import Billing, Lane
from nightcrawl_db.queue.tasks import turn_key
from simulation import TOO_MANY, succeed
from stage import QUICK, sites, topics

pytestmark = pytest.mark.on("sqlite")
ANSWER = Reply(Turn("{}"), Billing.BILLED, status=200)
NO_ROOM = Reply(Failure.INVALID, Billing.FREE, "Context size has been exceeded.", status=500)
QUESTIONS = [{"query": f"tides {n}", "question": f"When is high tide at pier {n}?"} for n in range(4)]


def with_turns(simulation, count, name="job", **keys):
    """A run whose work is so many calls to a model, and one page."""
    hand = simulation.start(simulation.job(name, urls=sites(1), answer={"concurrency": 8}, **keys))
    with simulation.database.writing() as tx:
        work = RunWork(tx, runs.get(tx, hand.heartbeat.run_id))
        specs = [work.config.turn_spec(turn_key(n, 0), f"{name} {n}", f"{name} {n}", 1) for n in range(count)]
        for n, task in enumerate(work.store.add(specs)):
            work.store.want(task, 1, n)
        work.close()
    return hand


def chat_log(simulation, hands, chat, **options):
    log = simulation.play(hands, lambda call: (chat if call.channel.lane is Lane.CHAT else succeed)(call), **options)
    return [(call, reply) for call, _, reply in log if call.channel.lane is Lane.CHAT]


def answered(log):
    return {call.payload for call, reply in log if reply is ANSWER}


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("states_its_wait", [True, False])
def test_a_limit_per_minute_spends_no_attempt_in_any_run(simulation, states_its_wait):
    began, taken = simulation.now, []

    def three_a_minute(call):
        minute, second = divmod(call.send_at - began, 60)
        if taken.count(minute) == 3:
            return replace(TOO_MANY, retry_after=60 - second if states_its_wait else None)
        taken.append(minute)
        return ANSWER

    hands = [with_turns(simulation, 4, name, retry={"attempts": 1}) for name in "ab"]
    log = chat_log(simulation, hands, three_a_minute, step=0.5)
    assert len(answered(log)) == 8 and len(log) <= (20 if states_its_wait else 50)


def test_a_pause_outlasts_a_reply_that_was_on_its_way_and_a_restart(simulation):
    hand = with_turns(simulation, 20)
    refused, accepted, *_ = [call for call in simulation.tick(hand) if call.channel.lane is Lane.CHAT]
    simulation.answer(hand, refused, replace(TOO_MANY, retry_after=38))
    simulation.answer(hand, accepted, ANSWER)
    assert simulation.tick(hand) == []
    hand.life.close()
    again = simulation.start(simulation.job(urls=sites(1), answer={"concurrency": 8}))
    log = chat_log(simulation, [again], lambda _: ANSWER, step=0.5)
    assert len(log) == 19 and min(call.send_at for call, _ in log) >= refused.send_at + 38


def test_a_pause_ends_at_the_deadline(simulation):
    hand = with_turns(simulation, 3, deadline="10s")
    assert len(chat_log(simulation, [hand], lambda _: replace(TOO_MANY, retry_after=300), seconds=12, step=0.5)) == 3
    assert hand.ending.reason == "deadline"


def test_a_question_that_always_draws_a_429_does_not_hold_up_the_others(simulation):
    hand = with_turns(simulation, 20)
    log = chat_log(simulation, [hand], lambda c: TOO_MANY if c.payload == "job 0" else ANSWER, seconds=10, step=0.1)
    assert len(answered(log)) == 19


def test_a_search_providers_wait_holds_every_search(simulation):
    hand, replies = (
        simulation.start(simulation.job(queries=topics(40), fetch={"pages": 0}), search_qps=2),
        iter([replace(TOO_MANY, retry_after=30)]),
    )
    first, second, *_ = simulation.play([hand], lambda call: next(replies, None) or succeed(call), step=0.25)
    assert second[0].send_at >= first[0].send_at + 30 and simulation.status(hand).queries.covered == 40


@pytest.mark.parametrize(
    ("lane", "wait", "said"),
    [("chat", None, "failed for 0.5 s"), ("chat", 7200, "A wait of 7,200 s"), ("search", 7200, "A wait of 7,200 s")],
)
def test_a_limit_that_outlasts_outage_wait_stops_the_run_and_loses_nothing(night, lane, wait, said):
    usual = getattr(night.sandbox, lane)
    setattr(night.sandbox, lane, lambda _: failure(429, headers={"Retry-After": str(wait or "")}))
    status = night.run(queries=QUESTIONS, answer={}, retry=QUICK | {"attempts": 1, "outage_wait": "500ms"})
    assert status.reason == "outage" and said in status.detail
    setattr(night.sandbox, lane, usual)
    status = nightcrawl.run(night.folder / "job.yaml")
    assert (status.run, status.state, status.failed_answers, status.queries.covered) == ("job@1", "finished", 0, 4)


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("room", [1, 3])
def test_a_server_whose_calls_share_a_context_gets_fewer_at_once_from_all_runs(simulation, room):
    hands, log = [with_turns(simulation, 25, name, retry={"attempts": 1}) for name in "ab"], []
    while working := [hand for hand in hands if not hand.ending]:
        for hand in working:
            simulation.tick(hand)
        simulation.now += 1
        flying = [(hand, call) for hand in working for call in hand.flying]
        fits = sum(call.channel.lane is Lane.CHAT for _, call in flying) <= room
        for hand, call in flying:
            log.append((call, succeed(call) if call.channel.lane is Lane.FETCH else ANSWER if fits else NO_ROOM))
            simulation.answer(hand, call, log[-1][1])
    assert len(answered(log)) == 50 and sum(reply is NO_ROOM for _, reply in log) <= 35
    assert "answer.concurrency" in simulation.notices["crowded"]


def test_a_request_that_does_not_fit_even_alone_is_refused_once_it_has_been_alone(simulation):
    hand = with_turns(simulation, 6)
    log = chat_log(simulation, [hand], lambda call: NO_ROOM if call.payload == "job 0" else ANSWER)
    assert (hand.ending.reason, len(answered(log))) == (None, 5) and len(log) <= 9


def test_a_shared_context_does_not_shrink_any_request(night):
    usual, busy_until = night.sandbox.chat, [0.0]

    def one_at_a_time(call):
        if time.monotonic() < busy_until[0]:
            return failure(500, "Context size has been exceeded.")
        busy_until[0] = time.monotonic() + 0.05
        return replace(usual(call), delay=0.05)

    night.sandbox.chat = one_at_a_time
    status = night.run(queries=QUESTIONS, answer={}, retry={"attempts": 1})
    assert status.failed_answers == 0 and any(call.status == 500 for call in night.sent("chat"))
    refused, taken = ([call.body for call in night.sent("chat") if call.status == code] for code in (500, 200))
    assert all(body in taken for body in refused)
