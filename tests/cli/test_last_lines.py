"""What the last lines of a run, `status` and the progress line say of crawls, answers, providers and wider caps."""

import pytest

from nightcrawl.output.progress import Progress
from nightcrawl.sandbox import KEY, failure, found, prose, tool_calls
from nightcrawl.sandbox import page as fetched
from nightcrawl_db import runs
from stage import QUICK, sites
from website import Answer, Site, page

pytestmark = pytest.mark.on("sqlite")
EVERY_ENGINE = pytest.mark.on("sqlite", "postgres")


def progress(night):
    with night.store() as store:
        return Progress(store.database, 1, store.settings).line()


@EVERY_ENGINE
def test_a_crawl_gives_its_pages_found_and_read_and_names_the_key_that_cut_it_short(night, shell, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "127.0.0.1")
    with Site() as site:
        site.pages |= {"/": page(links=["/a", "/gone", "/b"]), "/a": page("Another page.")}
        cut = shell("run", night.job(crawl=[{"url": f"{site.url}/", "max_pages": 3}]))
        whole = shell("run", night.job("whole", crawl=[f"{site.url}/"]))
    assert "2 of 3 pages read" in cut.out and "max_pages" in cut.out and "max_pages" in shell("status", "job").out
    assert whole.err.startswith("Starting whole@1: 1 crawl.")
    assert "2 of 4 pages read" in whole.out and "max_pages" not in whole.out
    assert shell("status", "job", "--json").json["crawls"] == {"total": 1, "cut_short": 1, "pages_found": 3}
    assert progress(night).startswith("3 pages found, 2 read, 1 unavailable, ")


@EVERY_ENGINE
def test_answers_that_failed_are_counted_with_the_command_that_tries_them_again(night, shell):
    answering, night.sandbox.chat = night.sandbox.chat, lambda call: failure(422)
    asked = [{"query": "{vendor} tides", "question": "When is high tide at {vendor}?"}]
    said = shell("run", night.job(rows=[{"vendor": "Aster"}], queries=asked, answer={}, retry=QUICK))
    assert "0 cited, 0 inferred, 1 unconfirmed, 0 gaps" in said.out and "1 question got no answer" in said.out
    assert "The request could not be completed" in " ".join(said.out.split())
    assert "  nightcrawl resume job@1 --retry-failed\n" in said.err
    night.sandbox.chat = answering
    assert shell("resume", "job", "--retry-failed", "--json").json["failed_answers"] == 0


def test_the_last_lines_say_why_pages_were_not_read(night, shell):
    night.sandbox.fetch = lambda call: failure(403 if "site0" in call.target else 404)
    assert "  Reasons   2 not_retrieved, 1 refused\n" in shell("run", night.job(urls=sites(3))).out
    said = shell("run", night.job("own", urls=[f"{night.sandbox.url}/wiki"], fetch={"provider": "direct"}))
    assert "1 private_address" in said.out and "NIGHTCRAWL_PRIVATE_HOSTS" in said.err


def test_a_page_that_scripts_fill_is_named_with_the_key_that_reads_it(night, shell, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "127.0.0.1")
    with Site() as site:
        site.pages["/"] = Answer('<div id="app"></div><script src="/app.js"></script>')
        said = shell("run", night.job(crawl=[f"{site.url}/"]))
    assert "1 needs_browser" in said.out and "browser: auto" in said.err


@pytest.mark.parametrize(("value", "status", "is_offered"), [(30, "cited", False), (1, "inferred", True)])
def test_review_is_offered_when_a_value_needs_a_check(night, shell, value, status, is_offered):
    claim = {"claim": "It says so", "url": "https://a.example/", "quote": "Aster keeps backups for 30 days."}
    night.sandbox.search = lambda call: found(claim["url"])
    night.sandbox.fetch = lambda call: fetched(f"{prose('backups')} {claim['quote']}")
    night.sandbox.chat = lambda call: tool_calls(("submit_answer", {"answer": "So", "value": value, "claims": [claim]}))
    asked = {"query": "{vendor} backups", "question": "How long does {vendor} keep backups?", "type": "number"}
    said = shell("run", night.job(rows=[{"vendor": "Aster"}], queries=[asked], answer={"verify": False}))
    assert f"1 {status}" in said.out and ("  nightcrawl review job@1\n" in said.err) == is_offered


def test_a_plan_counts_the_last_runs_gaps_with_the_new_cells_and_says_so(night, shell):
    night.sandbox.search = lambda call: found("https://a.example/") if "Aster" in call.target else found()
    shell("run", night.job(rows=[{"vendor": "Aster"}, {"vendor": "Eider"}], queries=["{vendor} backups"]))
    assert "1 of 2 cells: new since job@1, or gaps in it" in shell("plan", "job.yaml").out


def test_work_that_a_stopped_run_has_left_is_told_apart_from_gaps_and_from_pages_that_nobody_needs(night, shell):
    job = night.job(rows=[{"vendor": "Aster"}, {"vendor": "Eider"}], queries=["{vendor} reliable backups"])
    stopped = shell("run", job, "--max-calls", "2", code=3).out
    assert "2 gaps or still pending" in stopped and "not fetched" in stopped
    finished = shell("resume", "job", "--max-calls", "100").out
    assert "0 gaps\n" in finished and "not needed" in finished


def test_a_run_that_is_still_being_stored_says_so(night, shell):
    night.run(urls=sites(2))
    with night.store() as store, store.database.writing() as tx:
        runs.reopen(tx, 1)
        runs.change(tx, 1, intake_at=2)
    assert "2 queries and URLs so far" in shell("status", "job").out
    assert progress(night).endswith("still storing the job")


def test_the_daily_cap_is_named_and_no_flag_is_offered_for_it(night, shell, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_DAILY_COST", "0.001")
    said = shell("run", night.job(urls=sites(3)), code=3)
    assert "NIGHTCRAWL_DAILY_COST" in said.err and "--max-" not in said.err
    assert "NIGHTCRAWL_DAILY_COST" in shell("status", "job").out


def test_costs_are_given_for_each_provider(night, shell, monkeypatch):
    settings = {"BRAVE_API_KEY": KEY, "NIGHTCRAWL_BRAVE_URL": f"{night.sandbox.url}/brave"}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    said = shell("run", night.job(queries=["tides"], search={"provider": "brave"}, fetch={"pages": 0}, urls=sites(1)))
    assert "USD 0.00575: brave USD 0.005, deepseek USD 0.00075" in said.out
    assert "  to brave     USD 0.005\n" in shell("costs").out
    assert shell("costs", "--json").json["cost"] == shell("status", "job", "--json").json["cost"]
