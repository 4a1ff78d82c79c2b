"""Runs with `fetch.browser`, and those that would need it."""

import signal
import threading
from contextlib import suppress

import psutil
import pytest

import nightcrawl
from nightcrawl.providers.direct.browser import chromium as chromium_module
from nightcrawl.providers.direct.browser import program
from stage import QUICK, until
from website import PROSE, Answer, app, moved, page, plain

pytestmark = pytest.mark.on("sqlite")
EVERY_ENGINE = pytest.mark.on("sqlite", "postgres")
AUTO = {"provider": "direct", "browser": "auto"}
FROM_DATA = "fetch('/data').then(reply => reply.text()).then(fill)"
ROUTER = (
    "fill({'#/terms': 'Notice is 30 days.', '#!/fees': 'The fee is $9.'}[location.hash]"
    "|| '<a href=#/terms>Terms</a> <a href=#!/fees>Fees</a> <a href=plain>More</a> <a href=#top>Top</a>')"
)


def read(night, site, *paths, fetch=AUTO, **keys):
    night.run(urls=[site.url + path for path in paths], fetch=fetch, retry=QUICK, **keys)
    return night.rows()


def tagged(answer):
    answer.headers["ETag"] = '"1"'
    return lambda visit: Answer(status=304) if visit.headers["If-None-Match"] else answer


def test_a_shell_is_a_gap_of_its_row_every_night_and_after_another_page_is_trusted(night, site):
    site.pages["/"] = tagged(app("", "</div><p>Aster Data has kept the records of 4,000 harbours since 2009.</p><div>"))
    job = {"rows": [{"site": f"{site.url}/"}], "crawl": [{"url": "{site}", "find": ["terms"]}]}
    job["queries"] = [{"id": "notice", "query": "notice period", "from": "terms"}]
    for fetch in ({}, {}, {"trust": ["other.example"]}):
        night.run(**job, fetch=fetch)
        assert night.rows("sheet")[0]["notice_status"] == "needs_browser"
    assert "fetch.browser" in night.command("show", "job", f"{site.url}/").out


@EVERY_ENGINE
def test_a_crawl_renders_the_pages_that_need_it_and_follows_their_routes(night, site, chromium):
    site.pages = {"/": app(ROUTER), "/plain": page("<script src=/unused.js></script>")}
    night.run(crawl=[f"{site.url}/"], fetch=AUTO)
    rows = {row["url"].removeprefix(site.url): row for row in night.rows()}
    sources = {path: row["content_source"] for path, row in rows.items()}
    assert sources == {"/": "browser", "/#/terms": "browser", "/#!/fees": "browser", "/plain": "direct"}
    assert "30 days" in rows["/#/terms"]["content"] and "$9" in rows["/#!/fees"]["content"]
    assert sorted(site.targets) == ["/", "/", "/", "/plain"]
    assert [call["billing"] for call in night.rows("calls")] == ["free"] * 5


def test_find_takes_a_route_and_a_redirect_keeps_it(night, site, chromium):
    site.pages = {"/": page("<a href=/old#/terms>Terms of service</a>"), "/old": moved("/app"), "/app": app(ROUTER)}
    night.run(crawl=[{"url": f"{site.url}/", "find": ["terms"]}], fetch=AUTO)
    (terms,) = [row for row in night.rows() if row["found_as"]]
    assert terms["final_url"] == f"{site.url}/app#/terms" and "30 days" in terms["content"]


def test_without_a_browser_a_crawl_reads_a_page_once_for_all_its_routes(night, site):
    site.pages = {"/": page(links=["#/a", "/b#/c", "/b#/d"]), "/b": page("b")}
    night.run(crawl=[f"{site.url}/"])
    assert site.targets == ["/", "/b"]


def test_a_change_in_a_pages_data_is_news_and_the_same_data_is_none(night, site, chromium):
    site.pages["/"] = tagged(app(FROM_DATA))
    changes = []
    for days in (30, 30, 60):
        site.pages["/data"] = plain(f"Backups are kept for {days} days.")
        changes += [(row["change"], row["change_kind"]) for row in read(night, site, "/")]
    assert changes == [("new", None), ("unchanged", None), ("changed", "substantive")]


@pytest.mark.parametrize("keys", [{}, {"reuse": "1d"}], ids=["a 304", "reuse"])
def test_a_copy_from_before_the_browser_was_turned_on_does_not_stand_for_a_page_that_it_would_render(
    night, site, chromium, keys
):
    long = f"<p>{PROSE}</p>".replace("harbour", "{}").format
    prices = "".join(map(long, "abcdef")) + "<p id=fee>Loading…</p><script>fee.textContent = 'The fee is $9.'</script>"
    site.pages = {"/part": tagged(page(prices)), "/whole": tagged(page()), "/notes": tagged(plain(PROSE))}
    sources = [
        [row["content_source"] for row in read(night, site, *site.pages, fetch=AUTO | {"browser": browser}, **keys)]
        for browser in (None, "auto", "always")
    ]
    assert sources == [["direct"] * 3, ["browser", "direct", "direct"], ["browser", "browser", "direct"]]
    assert "$9" in night.rows()[0]["content"]


def test_robots_txt_and_a_refusal_bind_the_page_that_a_script_goes_to(night, site, chromium):
    site.pages = {"/robots.txt": plain("User-agent: *\nDisallow: /barred"), "/no": app("fill('')", status=403)}
    site.pages |= {"/a": app("location = '/barred'"), "/b": app("location = '/no'")}
    assert [row["reason"] for row in read(night, site, "/a", "/b")] == ["disallowed", "refused"]
    assert sorted(site.targets) == ["/a", "/b", "/no"]


def test_a_page_whose_data_failed_once_is_tried_again(night, site, chromium):
    answers = iter([plain("No", 503), plain("The fee is $9.")])
    site.pages = {"/data": lambda _: next(answers), "/": app(f"fill(''); {FROM_DATA}")}
    assert "$9" in read(night, site, "/")[0]["content"]


def test_a_run_that_is_stopped_waits_only_for_the_pages_that_are_open(night, site, chromium):
    stopped = threading.Event()
    site.pages = {f"/{n}": app(FROM_DATA) for n in range(20)}
    site.pages["/data"] = lambda _: stopped.wait(60) and plain("data")
    running = night.start("run", night.job(urls=[f"{site.url}/{n}" for n in range(20)], fetch=AUTO))
    until(lambda: site.targets.count("/data") == chromium_module.TABS)
    running.popen.send_signal(signal.SIGINT)
    until(lambda: sum(call["http_status"] is None and bool(call["error"]) for call in night.rows("calls")))
    stopped.set()
    running.wait(None)
    assert night.status().urls.content_received == chromium_module.TABS
    assert night.resume().urls.content_received == 20


def test_no_process_outlives_a_run_that_is_killed_and_the_run_goes_on(night, site, chromium):
    site.pages = {"/": app("fetch('/begun').then(() => { while (true) {} })")}
    running = night.start("run", night.job(urls=[f"{site.url}/"], fetch=AUTO))
    until(lambda: "/begun" in site.targets)
    family = psutil.Process(running.popen.pid).children(recursive=True)
    assert len(family) > 3
    running.kill()

    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    until(lambda: not any(map(is_alive, family)))
    site.pages["/"] = app("fill('')")
    assert night.resume().urls.content_received == 1


def test_a_job_without_its_browser_is_a_fault_that_says_what_to_install(night, site, monkeypatch):
    job = night.job(urls=[f"{site.url}/"], fetch=AUTO)
    monkeypatch.setenv("NIGHTCRAWL_BROWSER", "/nowhere/chromium")
    for command in ("run", "plan"):
        assert "NIGHTCRAWL_BROWSER names no program" in night.command(command, job, code=2).err
    assert "NIGHTCRAWL_BROWSER names no program" in night.command("doctor", code=4).err
    monkeypatch.delenv("NIGHTCRAWL_BROWSER")
    monkeypatch.setattr(program, "find_spec", lambda name: None)
    monkeypatch.setattr(program.shutil, "which", lambda name: None)
    with pytest.raises(nightcrawl.UsageError, match=r"(?s)\[browser\].*apt install chromium"):
        nightcrawl.run(job)
    assert site.visits == []


def test_a_browser_that_does_not_start_stops_the_run_and_loses_no_page(night, site, chromium, monkeypatch):
    site.pages["/"] = app("fill('')")
    monkeypatch.setenv("NIGHTCRAWL_BROWSER", "false")
    status = night.run(urls=[f"{site.url}/"], fetch=AUTO)
    assert status.reason == "this_machine" and "did not start" in status.detail
    monkeypatch.setenv("NIGHTCRAWL_BROWSER", chromium)
    assert night.resume().urls.content_received == 1
    assert f"{chromium} starts" in night.command("doctor").out


def test_a_job_that_leaves_its_pages_to_fetch_is_told_that_they_are_not_rendered(night, chromium):
    job = night.job(urls=["https://a.example/"], fetch={"browser": "auto"})
    said = night.command("plan", job)
    assert "provider: direct" in " ".join((said.out + said.err).split())
