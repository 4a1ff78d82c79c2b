"""One bad call must not stop a run, and a bad route must not turn every page into a gap."""

import sqlite3
from contextlib import closing

import pytest

import nightcrawl
from nightcrawl.sandbox import Reply
from nightcrawl.scheduler import prepare
from stage import plain_fetch, sites

pytestmark = pytest.mark.on("sqlite")
BLOCKED = "https://blocked.example/"


def gateway(call):
    return Reply(b"<html>403 Forbidden</html>", 403) if "blocked" in call.target else plain_fetch(call)


@pytest.mark.parametrize("place", [0, 5, 10])
def test_a_url_that_a_gateway_blocks_is_one_gap_wherever_it_stands(night, place):
    night.sandbox.fetch, urls = gateway, sites(10)
    status = night.run(urls=[*urls[:place], BLOCKED, *urls[place:]])
    assert (status.state, status.urls.content_received, night.rows()[place]["reason"]) == ("finished", 10, "refused")
    assert night.targets("fetch").count(BLOCKED) == 1


def test_many_blocked_urls_of_one_domain_are_gaps_once_other_calls_have_succeeded(night):
    night.sandbox.fetch = gateway
    status = night.run(urls=[*sites(1), *(f"{BLOCKED}{n}" for n in range(8))], fetch={"domain_qps": 20})
    assert (status.state, status.urls.unavailable) == ("finished", 8)


@pytest.mark.parametrize("count", [1, 30])
def test_a_gateway_that_blocks_every_call_stops_the_run_and_makes_no_gap(night, count):
    night.sandbox.fetch = gateway
    status = night.run(urls=sites(count, "blocked"))
    assert (status.reason, status.urls.unavailable, status.pending) == ("bad_base_url", 0, count)


def test_a_page_that_breaks_the_content_check_is_one_gap_and_is_still_billed(night, monkeypatch):
    check = prepare.check_content
    monkeypatch.setattr(prepare, "check_content", lambda title, text: 1 / 0 if "boom" in text else check(title, text))
    night.sandbox.fetch = lambda call: (
        Reply({"title": "", "content": "boom"}) if "1" in call.target else plain_fetch(call)
    )
    assert night.run(urls=sites(3)).calls.billed == 3
    assert [row["reason"] for row in night.rows()] == [None, "unreadable", None]


def test_a_locked_database_is_not_waited_on_past_the_deadline(night, address):
    night.run(urls=sites(1))
    with closing(sqlite3.connect(address)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(nightcrawl.DatabaseError, match="locked"):
            night.run(urls=sites(1), deadline="1s")
