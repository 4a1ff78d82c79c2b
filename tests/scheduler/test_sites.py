"""Pages that are read directly: robots.txt, redirects, validators and dead hosts."""

import socket
from itertools import pairwise

import pytest

from nightcrawl.sandbox import failure
from nightcrawl.text.urls import parse_url
from stage import QUICK
from website import Answer, moved, page, plain

pytestmark = pytest.mark.on("sqlite")
DIRECT = {"provider": "direct"}


def read(night, *urls, name="job", **keys):
    night.run(name, **{"urls": list(urls), "fetch": DIRECT, "retry": QUICK | {"attempts": 3}} | keys)
    return night.rows(run=name)


def reasons(rows):
    return [row["reason"] for row in rows]


@pytest.mark.on("sqlite", "postgres")
def test_robots_txt_is_read_once_for_all_jobs_and_binds_every_hop(night, site, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    site.pages = {"/robots.txt": plain("User-agent: *\nDisallow: /staff/"), "/jump": moved("/staff/b")}
    site.otherwise = page()
    assert reasons(read(night, *(f"{site.url}/{path}" for path in ("a", "staff/a", "jump")))) == [
        None,
        *["disallowed"] * 2,
    ]
    read(night, f"{site.url}/b", name="other")
    assert sorted(visit.target for visit in site.visits) == ["/a", "/b", "/jump", "/robots.txt"]
    assert [(call["provider"], call["billing"]) for call in night.rows("calls")] == [("direct", "free")] * 3


def test_nothing_is_asked_of_a_site_while_its_robots_txt_fails(night, site):
    site.pages, site.otherwise = {"/robots.txt": plain("down", 503)}, page()
    urls = [f"{site.url}/{n}" for n in range(20)]
    assert reasons(read(night, *urls, retry={"backoff": "100ms", "attempts": 2})) == ["retries_exhausted"] * 20
    assert (site.targets, len(site.visits) < 10) == ([], True)
    site.pages = {}
    assert night.resume(retry_failed=True).urls.content_received == 20


@pytest.mark.on("sqlite", "postgres")
def test_each_hop_of_robots_txt_is_a_call_at_its_domains_pace_and_the_rules_bind_the_first_host(night, site, new_site):
    other = new_site()
    other.pages = {f"/{n}": moved(f"/{n + 1}") for n in range(5)} | {"/5": plain("User-agent: *\nDisallow: /staff")}
    site.pages, site.otherwise = {"/robots.txt": moved(f"{other.url}/0")}, page()
    other_domain = parse_url(other.url).domain
    rows = read(night, f"{site.url}/a", f"{site.url}/staff", fetch=DIRECT | {"domains": {other_domain: 10}})
    assert [(row["reason"], row["domain"]) for row in rows] == [(None, "127.0.0.1"), ("disallowed", "127.0.0.1")]
    calls, hops = night.rows("calls"), [f"{other.url}/{n}" for n in range(6)]
    assert [call["target"] for call in calls] == [f"{site.url}/robots.txt", *hops, f"{site.url}/a"]
    assert len(site.visits) + len(other.visits) == len(calls)
    sent = [call["started_at"] for call in calls[1:-1]]
    assert min((later - earlier).total_seconds() for earlier, later in pairwise(sent)) >= 0.1


@pytest.mark.parametrize(("next_hop", "calls"), [("/robots.txt", 3), ("{}x", 12)], ids=["a loop", "no end"])
def test_a_robots_txt_that_is_lost_in_redirects_allows_everything(night, site, next_hop, calls):
    site.pages, site.otherwise = {"/": page()}, lambda visit: moved(next_hop.format(visit.target))
    assert (reasons(read(night, site.url)), night.status().calls.total) == ([None], calls)


def test_a_hop_of_robots_txt_keeps_to_the_cap_and_to_the_rule_on_private_addresses(night, site, new_site, monkeypatch):
    private = new_site()
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "127.0.0.1")
    site.pages = {"/robots.txt": moved("/rules"), "/rules": moved(f"{private.url}/rules")}
    read(night, site.url, budget={"calls": 1})
    assert (night.status().reason, len(site.visits)) == ("budget", 1)
    night.resume(max_calls=10)
    assert [(row["reason"], row["domain"]) for row in night.rows()] == [("private_address", "127.0.0.1")]
    assert (site.targets, private.visits) == (["/rules"], [])


def test_crawl_delay_sets_the_pace_and_one_past_max_wait_is_a_gap(night, site, new_site):
    idle = new_site()
    site.pages = {"/robots.txt": plain("User-agent: *\nCrawl-delay: 0.2")}
    idle.pages = {"/robots.txt": plain("User-agent: *\nCrawl-delay: 86400")}
    site.otherwise = page()
    assert reasons(read(night, *(f"{site.url}/{n}" for n in range(3)), idle.url)) == [None] * 3 + ["disallowed"]
    sent = [call["started_at"] for call in night.rows("calls") if call["target"].startswith(site.url)]
    assert min((later - earlier).total_seconds() for earlier, later in pairwise(sent)) >= 0.2


def test_a_redirect_is_a_call_under_the_cap_and_a_loop_is_a_gap(night, site):
    site.pages = {"/loop": moved("/loop"), "/old": moved("/new"), "/new": page()}
    loop, old = read(night, f"{site.url}/loop", f"{site.url}/old")
    assert (loop["reason"], old["final_url"], old["attempts"]) == ("unreadable", f"{site.url}/new", 1)
    status = night.run("capped", urls=[f"{site.url}/loop"], fetch=DIRECT, budget={"calls": 3})
    assert (status.reason, status.calls.total) == ("budget", 3)


def test_a_private_address_is_not_reached_by_a_redirect(night, site, new_site, monkeypatch):
    private = new_site()
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "127.0.0.1")
    site.pages = {"/jump": moved(f"{private.url}/a")}
    rows = read(night, f"{site.url}/jump", f"{private.url}/b")
    assert (reasons(rows), private.visits) == (["private_address"] * 2, [])
    assert "NIGHTCRAWL_PRIVATE_HOSTS" in night.command("show", "job", f"{site.url}/jump").out


def test_dead_hosts_are_gaps_and_no_outage(night, site):
    site.otherwise = page()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = [f"http://127.0.0.{n}:{closed.getsockname()[1]}/" for n in range(1, 8)]
        rows = read(night, *dead, site.url, retry=QUICK | {"attempts": 2, "outage_wait": "1ms"})
    assert (night.status().state, reasons(rows)) == ("finished", ["retries_exhausted"] * 7 + [None])


def test_a_sites_refusal_is_one_gap_and_says_nothing_of_its_other_addresses(night, site):
    site.pages = {f"/{status}": plain("no", status) for status in (401, 402, 403)}
    assert reasons(read(night, *(site.url + path for path in site.pages))) == ["refused"] * 3
    assert sorted(site.targets) == sorted(site.pages)


def test_a_304_is_judged_by_tonights_rules(night, site):
    tag = {"ETag": '"1"'}
    site.pages = {
        "/": lambda visit: Answer(status=304) if visit.headers["If-None-Match"] else page("Sold out", headers=tag)
    }
    (first,) = read(night, site.url)
    (second,) = read(night, site.url)
    assert (second["http_status"], second["content"], second["change"]) == (304, first["content"], "unchanged")
    (third,) = read(night, site.url, name="strict", fetch=DIRECT | {"reject": ["sold out"]})
    assert (third["http_status"], third["reason"]) == (304, "error_page")


def test_trust_in_a_site_does_not_make_a_stored_login_page_of_another_site_reusable(night, site, new_site):
    sso = new_site()
    sso.otherwise = Answer("<title>Sign in</title><h1>Sign in</h1><p>Please sign in to continue.</p><p>Password</p>")
    site.pages = {"/docs/a": moved(f"{sso.url}/login")}
    keys = {"fetch": DIRECT | {"trust": ["127.0.0.1/docs"]}, "reuse": "1d"}
    for name in ("first", "second"):
        assert reasons(read(night, f"{site.url}/docs/a", name=name, **keys)) == ["login_wall"]


def test_pdfs_alone_can_be_read_directly_and_a_refusal_by_fetch_never_is(night, site):
    site.otherwise, night.sandbox.fetch = page(), lambda _: failure(403)
    urls = [f"{site.url}/page", f"{site.url}/paper.pdf"]
    assert reasons(read(night, *urls, fetch={"pdfs": "direct"})) == ["refused", None]
    assert (site.targets, night.targets("fetch")) == (["/paper.pdf"], urls[:1])
    read(night, urls[1], name="plain", fetch={})
    assert "fetch.pdfs" in night.command("show", "plain", urls[1]).out


def test_a_pdf_that_fetch_cannot_read_names_the_key_that_reads_it(night):
    night.sandbox.fetch = lambda _: failure(404)
    urls = ["https://a.example/a.PDF?v=1", "https://a.example/a"]
    read(night, *urls, fetch={})
    assert ["fetch.pdfs" in night.command("show", "job", url).out for url in urls] == [True, False]
