"""A job that is stored a part at a time."""

import pytest

import nightcrawl
from nightcrawl.scheduler.work import intake
from nightcrawl_db.enums import Lane
from stage import sites, topics

pytestmark = pytest.mark.on("sqlite")


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    monkeypatch.setattr(intake, "PART", 4)


@pytest.mark.on("sqlite", "postgres")
def test_calls_go_out_before_all_is_stored_and_a_kill_loses_no_row(simulation):
    job = simulation.job(rows=[{"n": n} for n in range(15)], urls=["https://a{n}.example/", "https://b{n}.example/"])
    first = simulation.start(job)
    assert simulation.tick(first)
    assert simulation.run_of(first).direct_urls == 8
    first.life.close()
    second = simulation.start(job)
    simulation.play([second])
    status = simulation.status(second)
    assert (status.run, status.state, status.direct_urls.total, status.direct_urls.covered) == (
        "job@1",
        "finished",
        30,
        30,
    )


def test_two_workers_store_each_part_once(simulation):
    job = simulation.job(urls=sites(30))
    log = simulation.play([simulation.start(job), simulation.start(job)])
    assert sorted(call.payload for call, _, _ in log) == sorted(sites(30))


def test_a_cap_still_buys_first_pages_alone(simulation):
    hand = simulation.start(simulation.job(queries=topics(80), budget={"calls": 60}), search_qps=10, fetch_qps=1000)
    simulation.play([hand])
    assert (simulation.status(hand).queries.covered, simulation.status(hand).queries.total) == (30, 80)


def test_the_urls_that_the_last_night_did_not_reach_go_first_though_they_are_stored_last(simulation):
    job, nights = simulation.job(urls=sites(20), budget={"calls": 10}), []
    for _ in range(2):
        nights.append(
            [call.payload for call, _, _ in simulation.play([simulation.start(job)]) if call.channel.lane is Lane.FETCH]
        )
        simulation.now += 86_400
    assert nights == [sites(20)[:10], sites(20)[10:]]


def test_resume_stores_the_rest_from_the_job_file_unless_the_stored_part_has_changed(night, simulation):
    simulation.start(simulation.job(urls=sites(10))).life.close()
    simulation.job(urls=sites(10)[1:])
    with pytest.raises(nightcrawl.UsageError, match="same job again"):
        night.resume()
    simulation.job(urls=sites(10))
    assert night.resume().direct_urls.covered == 10
