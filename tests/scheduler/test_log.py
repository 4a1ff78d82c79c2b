"""The decisions that `-v` shows."""

import logging

import pytest

from simulation import REFUSED, TOO_MANY, succeed
from stage import sites, topics
from website import moved, page, plain

pytestmark = pytest.mark.on("sqlite")


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO, "nightcrawl")
    return lambda *words: sum(all(word in message for word in words) for message in caplog.messages)


def test_a_replacement_page_and_a_stop_at_the_cap_are_logged(simulation, logged):
    hand = simulation.start(simulation.job(queries=topics(1), budget={"calls": 2}))
    simulation.play([hand], lambda call: REFUSED if call.channel.lane == "fetch" else succeed(call))
    assert logged("-0.example", "Giving up: refused") == 1
    assert logged("-3.example", "in place of") == 1
    assert logged("budget", "Calls made: 2") == 1


def test_a_slower_pace_is_logged(simulation, logged):
    hand = simulation.start(simulation.job(urls=sites(2), retry={"attempts": 1}))
    simulation.play([hand], lambda _: TOO_MANY)
    assert (logged("its pace drops to 1 calls"), logged("the account's pace drops")) == (2, 1)


def test_why_a_crawl_left_a_link_is_logged_once(night, site, logged):
    links = ["/shop", "logo.png", "old", "staff", "away", "a", "b"]
    site.pages = {"/robots.txt": plain("User-agent: *\nDisallow: /docs/staff\nCrawl-delay: 0.01")}
    site.pages["/docs/away"], site.otherwise = moved("/shop"), lambda visit: page(visit.target, links)
    site.pages |= {"/docs/a": page("a", [*links, "deep"]), "/docs/b": page("b", ["deep"])}
    night.run(crawl=[{"url": f"{site.url}/docs/", "exclude": ["*/old"], "depth": 1}])
    reasons = [("/shop:", "folder"), ("logo.png", "kind of file"), ("/old", "exclude"), ("/staff", "disallowed")]
    reasons += [("/away", "it led to"), ("/docs/deep:", "depth"), ("robots.txt asks for 0.01 s",)]
    assert [logged(*words) for words in reasons] == [1] * len(reasons)
    night.run("small", crawl=[{"url": f"{site.url}/docs/", "include": ["/docs/[ab]"], "max_pages": 2}])
    assert (logged("/docs/b:", "max_pages"), logged("/away", "include does not match")) == (1, 1)
