"""The throttles, by a clock that the test moves."""

from collections import Counter, deque
from dataclasses import replace
from itertools import pairwise

import pytest

from nightcrawl.output.status import UrlCounts
from nightcrawl.providers import Failure, Reply
from nightcrawl_db.enums import Billing, Lane
from simulation import DOWN, REFUSED, TOO_MANY, succeed
from stage import sites, topics

pytestmark = pytest.mark.on("sqlite")
ONE_SITE = [f"https://one.example/{n}" for n in range(12)]


def times(log, having=""):
    return [call.send_at for call, _, _ in log if having in call.payload]


def gaps(moments):
    return [later - earlier for earlier, later in pairwise(moments)]


def limited_to(qps):
    window = deque(maxlen=qps)

    def service(call):
        if len(window) == qps and call.send_at - window[0] < 1:
            return TOO_MANY
        window.append(call.send_at)
        return succeed(call)

    return service


def test_workers_share_one_evenly_spaced_lane_and_the_lowest_setting_holds(simulation):
    job = simulation.job(urls=sites(40))
    log = simulation.play([simulation.start(job, fetch_qps=qps) for qps in (25, 10, 25)])
    assert len(log) == 40
    assert gaps(times(log)) == pytest.approx([1 / 9.73] * 39, rel=1e-3)


@pytest.mark.on("sqlite", "postgres")
def test_a_slow_domain_is_spaced_while_the_others_fill_the_lane(simulation):
    slow = [f"https://h{n}.slow.example/" for n in range(30)]
    hand = simulation.start(simulation.job(urls=slow + sites(100), fetch={"domains": {"slow.example": 1}}))
    log = simulation.play([hand], seconds=4)
    assert min(gaps(times(log, "slow"))) >= 1
    assert len(times(log, "slow")) == 4
    assert len(log) >= 0.94 * 25 * 4


def test_one_429_leaves_more_room_for_jitter_from_then_on(simulation):
    replies = iter([TOO_MANY])
    hand = simulation.start(simulation.job(urls=sites(40)), fetch_qps=10)
    log = simulation.play([hand], lambda call: next(replies, None) or succeed(call))
    assert gaps(times(log))[10:30] == pytest.approx([1 / 9.6] * 20, rel=1e-3)


def test_one_fast_domain_gets_its_whole_limit(simulation):
    job = simulation.job(urls=[f"https://one.example/{n}" for n in range(200)], fetch={"domain_qps": 100})
    log = simulation.play([simulation.start(job, fetch_qps=1000)])
    assert gaps(times(log)) == pytest.approx([1 / 96] * 199, rel=1e-3)


def test_the_lowest_domain_limit_of_any_run_holds_for_all(simulation):
    def job(name, qps):
        urls = [f"https://one.example/{name}{n}" for n in range(20)]
        return simulation.job(name, urls=urls, fetch={"domains": {"one.example": qps}})

    log = simulation.play([simulation.start(job("quick", 20)), simulation.start(job("gentle", 1))], seconds=5)
    shared = [moment for moment in times(log) if moment >= times(log, "gentle")[0]]
    assert 4 <= len(shared) <= 5
    assert min(gaps(shared)) >= 1


def test_a_slow_pace_binds_only_the_domains_that_its_job_calls(simulation):
    def job(name, qps):
        return simulation.job(name, urls=[f"https://{name}.example/{n}" for n in range(40)], fetch={"domain_qps": qps})

    log = simulation.play([simulation.start(job("gentle", 0.2)), simulation.start(job("quick", 10))], seconds=4.9)
    assert (len(times(log, "gentle")), len(times(log, "quick"))) == (1, 40)


@pytest.mark.on("sqlite", "postgres")
def test_an_edit_of_a_domains_pace_holds_at_once(simulation):
    urls = [f"https://one.example/{n}" for n in range(4)]
    slow = simulation.start(simulation.job(urls=urls, fetch={"domain_qps": 0.001}))
    simulation.play([slow], seconds=1)
    slow.life.close()
    assert len(simulation.play([simulation.start(simulation.job(urls=urls, fetch={"domain_qps": 10}))], seconds=1)) == 3


def test_a_slow_pace_ends_with_its_run(simulation):
    urls = [f"https://one.example/{n}" for n in range(4)]
    gentle = simulation.start(simulation.job("gentle", urls=urls, fetch={"domain_qps": 0.001}, deadline="2s"))
    simulation.play([gentle], seconds=1)
    quick = simulation.start(simulation.job("quick", urls=urls, fetch={"domain_qps": 10}))
    assert simulation.play([gentle, quick], seconds=0.8) == []
    assert len(simulation.play([gentle, quick], seconds=3)) == 4


def test_runs_get_equal_shares_however_many_workers_each_has(simulation):
    jobs = {name: simulation.job(name, urls=sites(60, name)) for name in "abc"}
    log = simulation.play([simulation.start(jobs[name]) for name in "aaabc"], seconds=5)
    shares = Counter(hand.heartbeat.run_id for _, hand, _ in log)
    assert len(log) >= 0.94 * 25 * 5
    assert min(shares.values()) > 0.25 * len(log)


def test_a_run_that_needs_little_leaves_the_rest_to_the_other(simulation):
    small = simulation.job("small", urls=[f"https://one.example/{n}" for n in range(100)])
    log = simulation.play([simulation.start(simulation.job(urls=sites(150))), simulation.start(small)], seconds=5)
    assert len(log) >= 0.92 * 25 * 5
    assert len(times(log, "one.example")) >= 8


def test_a_lower_real_limit_is_found_and_left_behind_when_it_lifts(simulation):
    hand = simulation.start(simulation.job(urls=sites(1000)))
    replies = Counter(reply.status for _, _, reply in simulation.play([hand], limited_to(5), seconds=20))
    assert replies[200] >= 0.8 * 5 * 20
    assert replies[429] <= 0.2 * replies.total()
    assert 4 <= simulation.slowed[Lane.FETCH, "deepseek"] <= 6

    assert len(simulation.play([hand], seconds=2)) < 15
    simulation.play([hand], seconds=40, step=0.15)
    assert len(simulation.play([hand], seconds=2)) >= 47


def test_a_domain_that_pushes_back_is_slowed_alone(simulation):
    job = simulation.job(urls=[f"https://cross.example/{n}" for n in range(50)] + sites(500))
    log = simulation.play(
        [simulation.start(job)], lambda c: TOO_MANY if "cross" in c.payload else succeed(c), seconds=15, step=0.1
    )
    assert gaps(times(log, "cross"))[-1] == pytest.approx(8 / 1.92, abs=0.1)
    assert len(log) >= 0.94 * 25 * 15
    assert list(simulation.notices) == ["domain"]


@pytest.mark.on("sqlite", "postgres")
def test_a_cooldown_and_a_backoff_outlast_a_crash(simulation):
    job = simulation.job(urls=["https://one.example/a", "https://one.example/b"])
    first = simulation.start(job)
    ((refused, _, _),) = simulation.play([first], lambda _: replace(TOO_MANY, retry_after=20), seconds=1)
    first.life.close()
    log = simulation.play([simulation.start(job)], step=0.5)
    assert len(log) == 2
    assert min(times(log)) >= refused.send_at + 20


def test_an_outage_is_probed_ever_more_rarely_and_costs_no_page(simulation):
    hand = simulation.start(simulation.job(urls=sites(60), retry={"attempts": 2}))
    probes = times(simulation.play([hand], lambda _: DOWN, seconds=100, step=0.1))
    assert len(probes) <= 22
    assert max(gaps(probes)) == pytest.approx(30, abs=0.2)
    simulation.play([hand], step=0.1)
    assert simulation.status(hand).urls.content_received == 60


@pytest.mark.on("sqlite", "postgres")
def test_pages_that_time_out_after_later_ones_were_read_are_no_outage(simulation):
    hand = simulation.start(simulation.job(urls=[*sites(8, "stuck"), *sites(1)], retry={"attempts": 2}))
    while len(hand.flying) < 9:
        simulation.tick(hand)
        simulation.now += 0.1
    simulation.answer(hand, hand.flying[-1], succeed(hand.flying[-1]))
    simulation.tick(hand)
    simulation.now += 30
    for call in hand.flying[:]:
        simulation.answer(hand, call, DOWN)
    assert len(simulation.play([hand], lambda _: DOWN, seconds=2)) == 8


@pytest.mark.parametrize(
    "work",
    [{"queries": topics(1)}, {"queries": topics(3)}, {"urls": sites(1)}, {"urls": sites(4)}, {"urls": ONE_SITE}],
    ids=["a search", "three searches", "a page", "four domains", "one domain"],
)
def test_a_small_job_loses_nothing_to_an_outage(simulation, work):
    hand = simulation.start(simulation.job(**work, retry={"attempts": 2}))
    assert len(simulation.play([hand], lambda _: DOWN, seconds=120, step=0.25)) <= 45
    simulation.play([hand], step=0.25)
    status = simulation.status(hand)
    assert (status.state, status.urls.unavailable) == ("finished", 0)
    assert status.queries.covered == status.queries.total


@pytest.mark.on("sqlite", "postgres")
def test_an_outage_in_the_middle_of_a_job_on_one_domain_costs_no_page(simulation):
    hand = simulation.start(simulation.job(urls=ONE_SITE, retry={"attempts": 2}))
    simulation.play([hand], seconds=2)
    simulation.play([hand], lambda _: DOWN, seconds=60, step=0.25)
    simulation.play([hand], step=0.25)
    assert simulation.status(hand).urls.content_received == len(ONE_SITE)


def test_a_domain_that_is_left_failing_when_the_others_are_read_is_no_outage(simulation):
    hand = simulation.start(simulation.job(urls=sites(3) + ONE_SITE, retry={"attempts": 2}))
    simulation.play(
        [hand], lambda call: DOWN if "one.example" in call.payload else succeed(call), seconds=30, step=0.25
    )
    assert (hand.ending.reason, simulation.status(hand).urls.unavailable) == (None, len(ONE_SITE))


def test_the_end_of_an_outage_hurries_no_call_past_a_low_limit(simulation):
    replies = iter([Reply(Failure.UNREACHABLE, Billing.FREE)])
    hand = simulation.start(simulation.job(urls=sites(2)), fetch_qps=0.2)
    assert min(gaps(times(simulation.play([hand], lambda call: next(replies, succeed(call)), step=0.1)))) >= 5


def test_a_limit_that_is_raised_between_runs_holds_at_once(simulation):
    job = simulation.job(urls=sites(3))
    slow = simulation.start(job, fetch_qps=0.001)
    simulation.play([slow], seconds=1)
    slow.life.close()
    assert len(simulation.play([simulation.start(job)], seconds=1)) == 2


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("restarts", [False, True])
def test_a_clock_that_is_set_back_neither_stalls_a_run_nor_ends_its_waits(simulation, restarts):
    job = simulation.job(urls=["https://one.example/a", "https://one.example/b"])
    hand = simulation.start(job)
    simulation.play([hand], lambda _: replace(TOO_MANY, retry_after=20), seconds=1)
    simulation.now -= 3600
    if restarts:
        hand.life.close()
        hand = simulation.start(job)
    assert simulation.play([hand], seconds=18, step=2) == []
    assert len(simulation.play([hand], seconds=8, step=0.5)) == 2


def test_a_twin_in_flight_when_its_page_is_refused_is_not_tried_again(simulation):
    urls = ["https://a.example/", "http://a.example/", "https://www.a.example/"]
    hand = simulation.start(simulation.job(urls=urls, fetch={"domain_qps": 100}))
    refused, failed, read = simulation.tick(hand)
    for call, reply in [(refused, REFUSED), (failed, DOWN), (read, succeed(read))]:
        simulation.answer(hand, call, reply)
    assert simulation.play([hand]) == []
    assert simulation.status(hand).urls == UrlCounts(content_received=1, discovered=0, unavailable=2)


def test_calls_that_never_connect_spend_no_attempt(simulation):
    hand = simulation.start(simulation.job(urls=sites(1), retry={"attempts": 1}))
    failed = simulation.play([hand], lambda _: Reply(Failure.UNREACHABLE, Billing.FREE), seconds=5)
    simulation.play([hand])
    status = simulation.status(hand)
    assert (status.urls.content_received, status.calls.free, status.calls.retries) == (1, len(failed), 0)
    assert 3 <= len(failed) <= 8


def test_first_pages_go_before_second_pages_and_none_after_the_deadline(simulation):
    began = simulation.now
    hand = simulation.start(simulation.job(queries=topics(200), deadline="4s"))
    log = simulation.play([hand])
    status = simulation.status(hand)
    assert max(times(log)) <= began + 4
    assert status.reason == "deadline"
    assert status.queries.covered == sum(call.channel.lane is Lane.FETCH for call, _, _ in log) > 85


@pytest.mark.on("sqlite", "postgres")
def test_a_frozen_workers_call_is_taken_over_and_its_late_reply_is_only_charged(simulation):
    job = simulation.job(urls=sites(1))
    frozen, other = simulation.start(job), simulation.start(job)
    (call,) = simulation.tick(frozen)
    assert simulation.play([other], seconds=28, step=1) == []
    assert len(simulation.play([other], step=1)) == 1

    simulation.answer(frozen, call, replace(succeed(call), content=Failure.NOT_RETRIEVED))
    simulation.tick(frozen)
    status = simulation.status(other)
    assert (status.state, status.urls.content_received, status.calls.billed) == ("finished", 1, 2)
    assert frozen.ending == other.ending


def test_calls_are_taken_over_from_a_worker_that_came_and_went_unseen(simulation):
    job = simulation.job(urls=sites(1))
    frozen = simulation.start(job)
    simulation.tick(frozen, room=0)
    killed = simulation.start(job)
    simulation.tick(killed)
    killed.life.close()
    simulation.play([simulation.start(simulation.job("other", urls=sites(1, "other")))])
    assert len(simulation.play([frozen], seconds=5)) == 1


def test_workers_are_not_taken_for_dead_when_the_database_was_away(simulation):
    job = simulation.job(urls=sites(1))
    busy, other = simulation.start(job), simulation.start(job)
    simulation.tick(busy)
    simulation.tick(other)
    simulation.now += 120
    assert simulation.tick(other) == []
