"""A run that covers too little fails, says so, and leaves the last good run's files alone."""

import pytest

from nightcrawl.sandbox import failure, page, prose, tool_calls
from nightcrawl.sandbox.scenes import completion
from stage import QUICK, plain_fetch, sites, topics
from website import page as web_page
from website import plain

ASKED = {"id": "days", "query": "{vendor} backups", "question": "How long does {vendor} keep backups?"}
VENDORS = [{"vendor": name} for name in ("Aster", "Birch", "Cedar", "Dune", "Elm", "Fern")]
on_sqlite = pytest.mark.on("sqlite")


@pytest.fixture
def only(sandbox):
    """Lets only these pages be read."""

    def stage(urls):
        sandbox.fetch = lambda call: plain_fetch(call) if call.target in urls else failure(404)

    return stage


def files(night):
    return {path.name: path.read_bytes() for path in night.folder.glob("*.csv")}


def with_pages(site, count):
    site.pages = {f"/{n}": web_page(f"Backups are kept for {n} days.") for n in range(1, count)}
    site.pages["/"] = web_page(links=list(site.pages))
    return f"{site.url}/"


def test_every_night_of_an_outage_is_held_to_the_last_good_run(night, only):
    night.run(urls=sites(10), outputs=["out.csv"])
    good = files(night)["out.csv"]
    for readable in (4, 3, 2, 2, 2, 2, 2, 2, 2, 0):
        only(sites(readable))
        status = night.run()
        assert status.under_min_coverage and "half of what job@1 did" in status.detail
        assert files(night).pop("out.csv") == good and status.run.encode() in files(night)["out.unfinished.csv"]
    only(sites(5))
    assert not night.run().under_min_coverage
    assert list(files(night)) == ["out.csv"] and b"job@12" in files(night)["out.csv"]
    assert night.status("job@2").under_min_coverage


@on_sqlite
def test_the_command_exits_5_and_says_how_to_accept_a_smaller_site(night, only):
    night.run(urls=sites(6))
    only(sites(2))
    said = night.command("run", "job.yaml", code=5)
    assert "under half of its last good run" in said.out and "min_coverage: 0" in said.err
    assert not night.run(urls=sites(6), min_coverage=0).under_min_coverage
    assert not night.run(urls=sites(6)).under_min_coverage


@on_sqlite
def test_a_run_under_its_min_coverage_writes_beside_the_good_file(night, only):
    night.run(urls=sites(4), min_coverage=0.8, outputs=["out.csv"])
    only(sites(3))
    assert night.run().under_min_coverage
    assert b"job@1" in files(night)["out.csv"] and b"job@2" in files(night)["out.unfinished.csv"]


@on_sqlite
def test_a_retry_loop_under_the_mark_of_the_last_good_run_shares_one_cap(night, only):
    night.run(urls=sites(10), budget={"calls": 25})
    only(sites(2))
    assert [night.run().run for _ in range(4)] == ["job@2", "job@3", "job@3", "job@3"]
    assert len(night.sent("fetch")) == 10 + 20


@on_sqlite
def test_a_small_job_has_no_mark_but_a_night_that_got_nothing_still_keeps_its_file(night, only):
    night.run(queries=topics(4), outputs=["out.csv"])
    only([])
    assert not night.run().under_min_coverage
    assert b"job@1" in files(night)["out.csv"] and b"job@2" in files(night)["out.unfinished.csv"]


@pytest.mark.parametrize("key", ["urls", "queries"])
def test_work_that_has_left_the_job_does_not_count(night, sandbox, key):
    work = sites(30) if key == "urls" else topics(30)
    night.run(**{key: work})
    assert not night.run(**{key: work[20:]}).under_min_coverage
    sandbox.fetch = lambda call: failure(404)
    assert night.run(**{key: work[24:]}).under_min_coverage
    assert not night.run(**{key: work[:10]}).under_min_coverage


@on_sqlite
def test_a_trial_is_neither_held_to_a_run_nor_a_run_to_a_trial(night, only):
    night.run(urls=sites(10))
    assert not night.run(options={"first": 1}).under_min_coverage
    only(sites(1))
    assert night.run().under_min_coverage


@pytest.mark.parametrize("keys", [{}, {"queries": ["backups kept"], "search": {"provider": "library"}}])
def test_a_crawl_that_dies_is_under_the_mark_and_one_that_was_narrowed_is_not(night, site, keys):
    keys, start = keys | {"retry": QUICK | {"attempts": 1}}, with_pages(site, 20)
    night.run(crawl=[start], **keys)
    with_pages(site, 2)
    assert night.run().under_min_coverage
    with_pages(site, 20)
    assert not night.run(crawl=[{"url": start, "max_pages": 6}], **keys).under_min_coverage
    site.pages["/"] = plain("Down", 503)
    assert night.run(crawl=[start], **keys).under_min_coverage


def test_the_pages_of_one_vendor_do_not_hide_that_the_others_are_down(night, new_site):
    some = [new_site() for _ in VENDORS]
    rows = [vendor | {"site": with_pages(site, 2)} for vendor, site in zip(VENDORS, some, strict=True)]
    with_pages(some[0], 40)
    job = {"rows": rows, "crawl": ["{site}"], "queries": ["backups kept"], "search": {"provider": "library"}}
    assert night.run(**job).queries.covered == 6
    for site in some[1:]:
        site.pages.clear()
    assert night.run(**job).under_min_coverage and night.run(**job, min_coverage=0.8).under_min_coverage


@pytest.mark.parametrize(
    ("count", "keys", "is_under"), [(6, {}, True), (2, {"min_coverage": 0.5}, True), (2, {}, False)]
)
def test_a_question_on_which_the_model_failed_is_not_covered(night, sandbox, count, keys, is_under):
    sandbox.fetch = lambda call: page(f"{prose(call.target)}\n\nBackups are kept for a while.")
    sandbox.chat = lambda call: tool_calls(("submit_answer", {"answer": "Not said", "value": None, "claims": []}))
    job = {"rows": VENDORS[:count], "queries": [ASKED], "answer": {}, "retry": {"attempts": 1}} | keys
    assert night.run(**job, outputs=[{"path": "out.csv", "table": "sheet"}]).queries.covered == count
    good = files(night)["out.csv"]
    sandbox.chat = lambda call: completion({"role": "assistant", "content": ""}, "length")
    status = night.run()
    assert (status.failed_answers, status.queries.covered, status.under_min_coverage) == (count, 0, is_under)
    assert files(night)["out.csv"] == good and "out.unfinished.csv" in files(night)


@on_sqlite
def test_a_job_that_never_finishes_keeps_its_fuller_file_too(night):
    for calls in (9, 8, 2):
        night.run(urls=sites(12), outputs=["out.csv"], options={"max_calls": calls, "new": True})
    assert b"job@2" in files(night)["out.csv"] and b"job@3" in files(night)["out.unfinished.csv"]


@on_sqlite
def test_a_finished_runs_currency_does_not_stop_the_next_run(night, monkeypatch):
    night.run(urls=sites(1), budget={"cost": "1 USD"})
    monkeypatch.setenv("NIGHTCRAWL_CURRENCY", "CNY")
    assert night.run(urls=sites(1), budget={"cost": "7 CNY"}).run == "job@2"
