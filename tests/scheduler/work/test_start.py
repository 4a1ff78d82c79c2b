"""Join, continue or start anew."""

from dataclasses import replace
from decimal import Decimal

import pytest

from nightcrawl import UsageError
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.scheduler.work.start import StartMode
from nightcrawl_db.enums import Billing
from simulation import REFUSED, hits
from stage import sites, topics

pytestmark = pytest.mark.on("sqlite")
URLS = sites(100)


def killed(simulation, flags=None, **keys):
    hand = simulation.start(simulation.job(urls=URLS, **keys), flags or Flags())
    simulation.play([hand], seconds=0.3)
    hand.life.close()
    return hand


def stopped(simulation, flags=None, **keys):
    hand = simulation.start(simulation.job(urls=URLS, **keys), flags or Flags())
    simulation.play([hand], step=0.1)
    return hand


def test_a_running_run_of_the_same_work_is_joined_and_other_work_is_not(simulation):
    hand = simulation.start(simulation.job(urls=URLS))
    assert simulation.decide(simulation.job(urls=URLS, retry={"attempts": 2})).mode is StartMode.JOIN
    assert simulation.decide(simulation.job(urls=URLS[1:])).why_not == "the job asks for different work now"
    assert simulation.decide(simulation.job(urls=URLS), Flags(new=True)).mode is StartMode.START
    hand.life.close()


def test_a_killed_run_shows_as_interrupted_and_is_continued_for_twelve_hours(simulation):
    status = simulation.status(killed(simulation))
    assert (status.state, status.reason) == ("stopped", "interrupted")
    simulation.now += 11.9 * 3600
    assert simulation.decide(simulation.job(urls=URLS)).mode is StartMode.CONTINUE
    simulation.now += 0.2 * 3600
    assert "12 hours" in simulation.decide(simulation.job(urls=URLS)).why_not


def test_a_finished_run_is_followed_by_a_new_one(simulation):
    job = simulation.job(urls=sites(1))
    simulation.play([simulation.start(job)])
    decision = simulation.decide(job)
    assert (decision.mode, decision.why_not) == (StartMode.START, None)


def test_a_run_killed_before_its_outputs_is_continued_and_not_paid_for_again(simulation):
    job = simulation.job(urls=sites(1))
    hand = simulation.start(job)
    simulation.play([hand], seconds=0.01)
    simulation.tick(hand, lose_the_answer=True)
    assert simulation.run_of(hand).state == "finished"
    assert simulation.decide(job).mode is StartMode.START
    hand.life.close()
    assert simulation.decide(job).mode is StartMode.CONTINUE


def test_a_worker_that_never_heard_that_it_ended_the_run_still_delivers_it(simulation):
    hand = simulation.start(simulation.job(urls=sites(1)))
    simulation.play([hand], seconds=0.01)
    simulation.tick(hand, lose_the_answer=True)
    simulation.tick(hand)
    assert simulation.run_of(hand).delivered


def test_a_trial_is_never_continued_and_hides_no_run(simulation):
    killed(simulation)
    trial = simulation.start(simulation.job(urls=URLS), Flags(first=2))
    assert simulation.status(trial).direct_urls.total == 2
    assert simulation.decide(simulation.job(urls=URLS)).run.name == "job@1"
    trial.life.close()


def test_a_spent_cap_is_renewed_the_next_night_and_not_by_a_retry_loop(simulation):
    stopped(simulation, budget={"calls": 5})
    job = simulation.job(urls=URLS, budget={"calls": 5})
    for wait, mode in [(1, StartMode.NOTHING), (3600, StartMode.NOTHING), (20 * 3600, StartMode.START)]:
        simulation.now += wait
        assert simulation.decide(job).mode is mode
        assert simulation.decide(job, Flags(new=True)).mode is StartMode.START


def test_a_retry_loop_after_a_deadline_stays_under_one_cap(simulation):
    hands = [stopped(simulation, deadline="1s", budget={"calls": 40}) for _ in range(3)]
    status = simulation.status(hands[-1])
    assert (status.run, status.reason, status.calls.total) == ("job@1", "budget", 40)


def test_runs_that_end_under_their_coverage_share_one_cap_for_a_night(simulation):
    job, count = simulation.job(urls=sites(4), min_coverage=0.5, budget={"calls": 10}), 0
    while simulation.decide(job).mode is StartMode.START and count < 5:
        simulation.play([simulation.start(job)], lambda _: REFUSED)
        count += 1
    assert count == 2
    simulation.now += 86_400
    assert simulation.decide(job).mode is StartMode.START


@pytest.mark.parametrize("budget", [{"calls": 20}, {"cost": 0.015}])
def test_a_retry_loop_spends_one_cap_in_all_when_a_cheap_failure_is_followed_by_a_dear_run(simulation, budget):
    job = simulation.job(queries=topics(8), min_coverage=0.5, budget=budget)
    spent = len(simulation.play([simulation.start(job)], lambda _: replace(hits(), billing=Billing.BILLED)))
    while simulation.decide(job).mode is not StartMode.NOTHING:
        spent += len(simulation.play([simulation.start(job)]))
    assert (spent, simulation.decide(job).run.name) == (20, "job@2")
    assert len(simulation.play([simulation.start(job, Flags(new=True))])) == 20


def test_a_spent_cap_that_is_raised_continues_its_run(simulation):
    stopped(simulation, budget={"calls": 5})
    assert simulation.decide(simulation.job(urls=URLS, budget={"calls": 6})).mode is StartMode.CONTINUE
    assert simulation.decide(simulation.job(urls=URLS, budget={"calls": 5}), Flags(max_calls=9)).run.cap_calls == 9


def test_a_cap_given_by_flag_survives_a_crash_and_a_run_without_it(simulation):
    killed(simulation, Flags(max_cost=(Decimal("0.03"), None)))
    assert simulation.decide(simulation.job(urls=URLS)).run.cap_cost == 30_000_000


def test_a_deadline_stays_put_until_it_is_changed_and_then_counts_from_now(simulation):
    began = simulation.now
    killed(simulation, deadline="1h")
    simulation.now += 600
    assert simulation.decide(simulation.job(urls=URLS, deadline="1h")).run.deadline_at == pytest.approx(began + 3600)
    simulation.now += 3600
    assert simulation.decide(simulation.job(urls=URLS, deadline="1h")).why_not == "its deadline has passed"
    for job, flags in [({"deadline": "2h"}, Flags()), ({"deadline": "1h"}, Flags(deadline="2h"))]:
        decision = simulation.decide(simulation.job(urls=URLS, **job), flags)
        assert (decision.mode, decision.run.deadline_at) == (StartMode.CONTINUE, pytest.approx(simulation.now + 7200))


def test_resume_renews_a_passed_deadline_and_keeps_the_caps(simulation):
    hand = stopped(simulation, deadline="1s", budget={"calls": 70})
    simulation.now += 86_400
    resumed = simulation.start(simulation.job(urls=URLS), run_id=hand.heartbeat.run_id)
    run = simulation.run_of(resumed)
    assert (run.deadline_at, run.cap_calls) == (pytest.approx(simulation.now + 1), 70)
    resumed.life.close()


def test_a_past_timestamp_and_a_cap_in_another_currency_are_refused(simulation):
    with pytest.raises(UsageError, match="deadline"):
        simulation.start(simulation.job(queries=topics(1), deadline="2020-01-01T00:00:00Z"))
    with pytest.raises(UsageError, match="CNY"):
        simulation.start(simulation.job(queries=topics(1)), Flags(max_cost=(Decimal(5), "CNY")))
