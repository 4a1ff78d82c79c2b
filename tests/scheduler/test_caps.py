import errno
from dataclasses import replace
from decimal import Decimal

import pytest
from sqlalchemy import select

from nightcrawl.errors import OutputError
from nightcrawl.money import to_amount
from nightcrawl.output import files
from nightcrawl.scheduler.policy.budget import SharedCap
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl_db.enums import Lane
from nightcrawl_db.schema import shared_costs
from simulation import DOWN, REFUSED, succeed, text
from stage import WALL, sites, topics

pytestmark = pytest.mark.on("sqlite")


def played(simulation, service=succeed, **keys):
    hand = simulation.start(simulation.job(**keys))
    simulation.play([hand], service)
    return simulation.status(hand)


@pytest.mark.parametrize("budget", [{"calls": 60}, {"cost": 0.045}])
def test_a_tight_cap_is_all_spent_on_a_search_and_a_page_for_each_query(simulation, budget):
    status = played(simulation, queries=topics(100), budget=budget)
    assert (status.reason, status.calls.total, status.queries.covered) == ("budget", 60, 30)


def test_an_odd_call_left_over_buys_a_page_and_not_a_search(simulation):
    status = played(simulation, queries=topics(100), budget={"calls": 21})
    assert (status.calls.by_kind["search"].total, status.urls.content_received) == (10, 11)


def test_a_cap_that_just_fits_the_job_finishes_it(simulation):
    assert played(simulation, queries=topics(5), budget={"cost": 0.015}).state == "finished"


def test_money_is_kept_back_for_the_retry_of_a_first_page(simulation):
    seen = set()

    def fail_every_other_page_once(call):
        is_new = call.channel.lane is Lane.FETCH and call.payload not in seen
        seen.add(call.payload)
        return DOWN if is_new and len(seen) % 2 else succeed(call)

    status = played(simulation, fail_every_other_page_once, queries=topics(100), budget={"cost": 0.03})
    assert (status.cost.billed, status.queries.covered) == (Decimal("0.03"), 20)


def test_a_stand_in_for_a_first_page_comes_before_any_second_page(simulation):
    def service(call):
        return text(WALL) if call.payload.endswith("-0.example/") else succeed(call)

    assert played(simulation, service, queries=topics(10), budget={"calls": 30}).queries.covered == 10


def test_a_job_of_searches_alone_spends_its_whole_cap_on_them(simulation):
    assert played(simulation, queries=topics(30), fetch={"pages": 0}, budget={"calls": 7}).queries.covered == 7


def test_a_cap_of_nothing_sends_nothing(simulation):
    status = played(simulation, urls=sites(2), budget={"calls": 0})
    assert (status.reason, status.calls.total, status.pending) == ("budget", 0, 2)


def test_a_spent_retry_budget_makes_failures_final_and_first_tries_go_on(simulation):
    status = played(simulation, lambda _: DOWN, urls=sites(4), budget={"retries": 2})
    assert (status.state, status.calls.total, status.calls.retries, status.urls.unavailable) == ("finished", 6, 2, 4)


@pytest.mark.parametrize("edit", [{"budget": {"retries": 0}}, {"retry": {"attempts": 1}}])
def test_retries_that_an_edit_takes_away_are_not_made(simulation, edit):
    first = simulation.start(simulation.job(urls=sites(3)))
    simulation.play([first], lambda _: DOWN, seconds=0.5)
    first.life.close()
    second = simulation.start(simulation.job(urls=sites(3), **edit))
    assert simulation.play([second]) == []
    assert (simulation.status(second).run, simulation.status(second).urls.unavailable) == ("job@1", 3)


def test_queries_that_want_no_page_are_searched_before_any_second_page(simulation):
    queries = [*topics(2), *({"query": topic, "pages": 0} for topic in topics(40, "lead"))]
    status = played(simulation, queries=queries, budget={"calls": 44})
    assert (status.queries.covered, status.urls.content_received) == (42, 2)


def test_a_cost_cap_holds_back_nothing_that_is_free(simulation):
    simulation.prices = replace(simulation.prices, fetch=Decimal(0))
    status = played(simulation, queries=topics(9), budget={"cost": 0.003})
    assert (status.reason, status.queries.covered, status.urls.content_received) == ("budget", 4, 12)


@pytest.mark.on("sqlite", "postgres")
def test_the_daily_cap_holds_across_jobs_and_a_crash_and_is_new_each_day(simulation):
    simulation.caps = (SharedCap(None, 20 * 750_000, "The day's cap"),)
    jobs = [simulation.job(name, urls=sites(15, name)) for name in "abc"]
    killed, *hands = [simulation.start(job) for job in jobs]
    lost = len(simulation.tick(killed))
    killed.life.close()
    assert lost + len(simulation.play(hands)) == 20
    assert {(hand.ending.reason, hand.ending.detail) for hand in hands} == {("budget", "The day's cap")}
    assert simulation.play([simulation.start(jobs[1])]) == []
    simulation.now += 86_400
    assert len(simulation.play([simulation.start(jobs[0])])) == 15


def test_a_named_cap_counts_only_the_runs_that_are_given_it(simulation):
    played(simulation, urls=sites(9))
    simulation.caps = (SharedCap("agent", 5 * 750_000),)
    assert [played(simulation, name=name, urls=sites(3)).calls.billed for name in "ab"] == [3, 2]


def test_a_run_at_its_own_cap_does_not_blame_a_wider_one(simulation):
    simulation.caps = (SharedCap(None, 10**9),)
    status = played(simulation, urls=sites(9), budget={"calls": 2})
    assert (status.reason, status.detail) == ("budget", None)


def test_a_retry_loop_gets_no_new_cap_from_an_output_that_fails(night, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    night.job(urls=sites(2), budget={"calls": 3}, outputs=["pages.csv"])
    with monkeypatch.context() as disk:
        disk.setattr(files.os, "fsync", full)
        for _ in range(2):
            with pytest.raises(OutputError, match="No space"):
                night.run()
    assert (night.run().run, night.sandbox.bill, len(list(night.folder.rglob("pages*.csv")))) == ("job@1", 2, 1)
    assert night.run().run == "job@2"


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("name", [None, "agent"])
def test_runs_that_share_a_cap_cover_as_many_queries_as_one_job(simulation, name):
    simulation.caps = (SharedCap(name, 120 * 750_000),)
    flags, hands = Flags(shared_cap=simulation.caps[0] if name else None), []
    for job, count in zip("abcdefgh", (2, 3, 5, 10, 20, 40, 60, 60), strict=True):
        hands.append(simulation.start(simulation.job(job, queries=topics(count, job)), flags))
    assert len(simulation.play(hands)) == 120
    assert sum(simulation.status(hand).queries.covered for hand in hands) == 60


def test_nothing_is_kept_back_for_a_run_that_is_not_under_the_named_cap(simulation):
    other = simulation.start(simulation.job("other", urls=sites(50)))
    simulation.caps = (SharedCap("agent", 8 * 750_000),)
    hand = simulation.start(simulation.job(queries=topics(2)), Flags(shared_cap=simulation.caps[0]))
    assert len(simulation.play([hand], seconds=5)) == 8
    other.life.close()


def test_money_that_another_run_leaves_unused_is_still_spent(simulation):
    simulation.caps = (SharedCap(None, 10 * 750_000),)
    free = simulation.start(simulation.job("free", urls=sites(10, "refused")), fetch_qps=1000)
    paid = simulation.start(simulation.job(queries=topics(2)), fetch_qps=1000)
    simulation.play([free, paid], lambda call: REFUSED if "refused" in call.payload else succeed(call))
    assert simulation.status(paid).state == "finished"


def test_runs_do_not_wait_for_each_other_over_searches_that_neither_can_make(simulation):
    simulation.caps = (SharedCap(None, 11 * 750_000),)
    jobs = [simulation.job(name, queries=topics(9, name), budget={"calls": 5}) for name in "ab"]
    hands = [simulation.start(job) for job in jobs]
    simulation.play(hands, seconds=20)
    assert [(hand.ending.reason, simulation.status(hand).queries.covered) for hand in hands] == [("budget", 2)] * 2


def test_a_price_that_is_not_known_counts_in_full_against_every_cap_and_total(night, monkeypatch):
    monkeypatch.setattr("nightcrawl.money.is_peak", lambda _: None)
    status = night.run(queries=[{"query": "tides", "question": "When is high tide?"}], answer={})
    chat, calls = status.cost.by_kind["chat"], night.rows("calls")
    assert chat.billed * 2 == pytest.approx(chat.at_most) and chat.billed > 0 and status.calls.unknown == 0
    totals = tuple(sum(call[name] for call in calls) for name in ("cost", "at_most"))
    costs = night.command("costs", "--json").json["cost"]
    assert totals == (status.cost.billed, status.cost.at_most) == (Decimal(costs["billed"]), Decimal(costs["at_most"]))
    with night.reading() as (tx, _, _):
        assert to_amount(tx.value(select(shared_costs.c.cost))) == status.cost.at_most
