"""Pages in the real Chromium, on loopback."""

import asyncio
import gc
import json
import socket
from contextlib import suppress
from itertools import count

import psutil
import pytest

from nightcrawl.providers.direct.browser import chromium as chromium_module
from nightcrawl.providers.replies import Failure, FetchedPage
from nightcrawl.providers.site_requests import PageRequest
from website import PROSE, Answer, Site, app, moved, page, plain, script

pytestmark = pytest.mark.usefixtures("chromium")
FROM = "fetch('{}').then(reply => reply.ok ? reply.text() : Promise.reject()).then(fill)".format


@pytest.fixture(scope="module", autouse=True)
def collected():
    """A killed driver leaves a failed future in Playwright. Free it here, or a later test would log it."""
    yield
    gc.collect()


@pytest.fixture
def render(client, site):
    """Serves the pages, and gives the reply for each. They are rendered side by side, in one browser."""
    numbers = count()

    async def render_all(*answers, settings=None, **request):
        paths = [f"/{next(numbers)}" for _ in answers]
        site.pages |= dict(zip(paths, answers, strict=True))
        request = {"browser": "auto"} | request
        async with client(**settings or {}) as direct:
            return await asyncio.gather(*(direct.page(PageRequest(site.url + path, **request)) for path in paths))

    return render_all


def text(reply):
    assert isinstance(reply.content, FetchedPage) and reply.content.rejection is None, reply
    return reply.content.content.removeprefix(PROSE).strip()


def ours(word):
    """The processes under this one that have the word in their command."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * (word in " ".join(process.cmdline()))
    return found


async def test_a_page_is_taken_when_its_text_has_stopped_changing(render, site):
    site.pages |= {"/slow": plain("slow data", delay=1.5), "/worker.js": script("postMessage('from a worker')")}
    replies = await render(
        app(FROM("/slow")),
        app("fill('early'); setTimeout(() => fill('late'), 1500)"),
        app("let n = 0; const id = setInterval(() => { fill(++n); if (n == 4) clearInterval(id) }, 700)"),
        app("setTimeout(() => fill('after a long wait'), 4000)"),
        app("new Worker('/worker.js').onmessage = event => fill(event.data)"),
        app(
            "fill('<div style=height:9000px></div><p id=end></p>');"
            "new IntersectionObserver(([it]) => end.textContent = it.isIntersecting ? 'seen' : '').observe(end)"
        ),
    )
    assert list(map(text, replies)) == ["slow data", "late", "4", "after a long wait", "from a worker", "seen"]


async def test_a_page_that_never_rests_is_taken_as_it_is(render, site):
    site.pages["/poll"] = plain("")
    clock, polling = await render(
        app("setInterval(() => fill('at ' + Date.now()), 50)"),
        app("fill('still'); setInterval(() => fetch('/poll'), 100)"),
    )
    assert text(clock).startswith("at ") and text(polling) == "still"


async def test_what_only_the_browser_knows_is_in_the_text(render, site):
    site.pages["/a.css"] = Answer(".x9 { text-decoration: line-through }", type="text/css")
    shadow = "attachShadow({mode: 'closed'}).innerHTML = '<p>Team: <slot></slot></p>'"
    undeclared = app("fill('每月十九元')", type="text/html")
    gbk = Answer(app("fill('每月十九元')").body.encode("gbk"), type="text/html; charset=gbk")
    replies = await render(
        app("fill('<link rel=stylesheet href=/a.css><span class=x9>$48</span> $36')"),
        app(f"fill('<div id=card>$35</div>'); card.{shadow}"),
        app("fill('<input id=box type=checkbox disabled> Backups'); box.checked = true"),
        app("document.domain = location.hostname; fill('')", "</div><noscript>Turn JavaScript on.</noscript><div>"),
        undeclared,
        gbk,
    )
    assert list(map(text, replies)) == ["~~$48~~ $36", "Team: $35", "☑ Backups", "", "每月十九元", "每月十九元"]


async def test_the_page_is_asked_for_once_and_its_sites_scripts_once_for_all_pages(render, site):
    site.pages |= {"/app.js": moved("/v2/app.js"), "/v2/app.js": script("import './part.js'")}
    site.pages["/v2/part.js"] = script("fill('<img src=/a.png><video src=/a.mp4></video><iframe src=/frame></iframe>')")
    replies = await render(*[app("</script><script type=module src=/app.js>")] * 3)
    assert list(map(text, replies)) == [""] * 3 and all(reply.content.is_rendered for reply in replies)
    assert sorted(site.targets) == ["/0", "/1", "/2", "/app.js", "/v2/app.js", "/v2/part.js"]
    assert all(visit.headers["User-Agent"].startswith("Nightcrawl/") for visit in site.visits)


async def test_a_page_reads_its_data_by_post_with_its_cookies_and_the_next_page_has_none_of_them(client, site):
    site.pages["/api"] = lambda visit: plain(f"{visit.body.decode()} {visit.headers['Cookie']}")
    asking = "fetch('/api', {method: 'POST', body: 'plans'}).then(reply => reply.text()).then(fill);"
    site.pages["/a"] = app(f"{asking} fetch('/api', {{method: 'DELETE'}})", headers={"Set-Cookie": "region=eu"})
    site.pages["/b"] = app(asking)
    async with client() as direct:
        replies = [await direct.page(PageRequest(site.url + path, browser="auto")) for path in ("/a", "/b")]
    assert list(map(text, replies)) == ["plans region=eu", "plans None"]
    assert "DELETE" not in {visit.method for visit in site.visits}


async def test_a_page_finds_nothing_that_the_last_one_in_its_tab_has_stored(client, site):
    site.pages["/"] = app(
        "indexedDB.databases().then(kept => {"
        "fill(`${localStorage.length} ${sessionStorage.length} ${kept.length} [${name}${document.cookie}]`);"
        "localStorage.a = sessionStorage.a = name = 1; document.cookie = 'a=1'; indexedDB.open('a') })"
    )
    async with client() as direct:
        for route in ("", "#/a", "#/b"):
            assert text(await direct.page(PageRequest(f"{site.url}/{route}", browser="auto"))) == "0 0 0 []"


async def test_no_more_tabs_stay_open_than_can_be_at_work(client, monkeypatch):
    monkeypatch.setattr(chromium_module, "TABS", 2)
    async with client() as direct:
        for _ in range(4):
            with Site() as site:
                site.pages["/"] = app("fill('')")
                assert text(await direct.page(PageRequest(f"{site.url}/", browser="auto"))) == ""
        assert len(direct.browser._chromium.contexts) == 2


async def test_a_page_reads_another_origin_only_if_that_allows_it(render):
    with Site() as other:
        allowed = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "x-plan"}
        other.pages = {"/open": plain("open", headers=allowed), "/closed": plain("closed")}
        asking = "fetch('{}', {}).then(reply => reply.text()).then(fill, () => fill('denied'))".format
        pages = asking(f"{other.url}/open", "{headers: {'x-plan': 'team'}}"), asking(f"{other.url}/closed", "{}")
        assert list(map(text, await render(*map(app, pages)))) == ["open", "denied"]


async def test_no_connection_reaches_a_private_address(render, site):
    with socket.create_server(("127.0.0.2", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        inner = "{}:{}".format(*tcp.getsockname())
        site.pages |= {"/hop": moved(f"http://{inner}/"), "/worker.js": script(f"fetch('http://{inner}/')")}
        ways = [
            f"fetch('http://{inner}/')",
            "fetch('/hop')",
            "new Worker('/worker.js')",
            "new SharedWorker('/worker.js')",
            "navigator.serviceWorker.register('/worker.js')",
            f"new WebSocket('ws://{inner}/')",
            f"new WebTransport('https://{inner}/')",
            f"new EventSource('http://{inner}/')",
            f"navigator.sendBeacon('http://{inner}/')",
            f"open('http://{inner}/')",
            f"const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{inner}'}},"
            f"{{urls: 'turn:{inner}?transport=tcp', username: 'a', credential: 'b'}}]}});"
            "peer.createDataChannel(''); peer.setLocalDescription()",
        ]
        tags = f"<link rel=preconnect href=http://{inner}><iframe src=http://{inner}></iframe><img src=http://{inner}>"
        tried = "".join(f"try {{ {way} }} catch {{}};" for way in ways)
        whole, empty = await render(app(f"{tried} setTimeout(() => fill(''), 2500)", tags), app(FROM("/hop")))
        assert text(whole) == "" and empty.content is Failure.PRIVATE_ADDRESS
        for listener, take in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()


async def test_a_page_that_stays_empty_takes_the_reason_of_what_it_did_not_get(render, site):
    site.pages |= {"/robots.txt": plain("User-agent: *\nDisallow: /barred"), "/barred": plain("data")}
    site.pages |= {f"/s{status}": plain("No", status, headers={"Retry-After": 7}) for status in (403, 429, 503)}
    paths = ("/barred?token=t0", "/s403", "/s429", "/s503", "/s404")
    blurb = "</div><p>Aster Data keeps the records of 4,000 harbours, and has done so since 2009.</p><div>"
    *failed, unfilled = await render(*(app(FROM(path), blurb) for path in paths))
    kinds = [Failure.DISALLOWED, Failure.REFUSED, Failure.THROTTLED, Failure.TEMPORARY]
    assert [reply.content for reply in failed] == kinds and failed[2].retry_after == 7
    assert failed[0].message.startswith(f"The page needs {site.url}/barred. ")
    assert not any("barred" in target for target in site.targets)
    assert unfilled.content.rejection.reason == "empty_page"


async def test_a_short_page_that_only_hides_its_placeholder_is_read(render):
    body = "<p>Aster Data has kept the records of harbours since 2009.</p><p id=wait>Loading…</p>"
    assert "$35" in text(*await render(app("wait.hidden = true; root.append('Team costs $35 a month.')", body)))


async def test_a_route_is_a_link_but_a_heading_of_docsify_is_not(render, site):
    links = "fill('<a href=#/item?id=3>Item</a>')"
    replies = await render(app(links), app(f"window.$docsify = {{}}; {links}"), wants_links=True)
    assert [reply.content.links.urls for reply in replies] == [(f"{site.url}/0#/item?id=3",), (f"{site.url}/1#/item",)]


async def test_a_page_with_text_fails_for_its_sites_error_only_while_it_can_be_tried_again(render, site):
    site.pages |= {"/down": plain("No", 503), "/me": plain("No", 401)}
    pages = app("fill('most'); fetch('/down')"), app("fill('all'); fetch('/me')")
    first, guest = await render(*pages, wants_every_part=True)
    assert first.content is Failure.TEMPORARY and text(guest) == "all"
    assert list(map(text, await render(*pages))) == ["most", "all"]


async def test_a_script_that_goes_to_another_page_is_a_redirect(render, site):
    away, route = await render(app("location = '/next?a=1'"), app("setTimeout(() => location = '/app#/terms', 300)"))
    assert (away.content.to.url, route.content.to.url) == (f"{site.url}/next?a=1", f"{site.url}/app#/terms")
    assert sorted(site.targets) == ["/0", "/1"]


async def test_a_check_for_robots_is_not_passed(render, site):
    passing = "document.cookie = 'passed=1'; location.reload()"
    named, silent = await render(
        app(f"fetch('/solve'); {passing}", "<h1>Just a moment...</h1><p>Verify you are human.</p>"),
        lambda visit: page() if visit.headers["Cookie"] else app(passing),
        browser="always",
    )
    assert (named.content.rejection.reason, silent.content.rejection.reason) == ("bot_check", "empty_page")
    assert sorted(site.targets) == ["/0", "/1"]


async def test_a_refresh_for_visitors_without_scripts_is_not_followed_when_they_can_run(render):
    shell = app("fill('full')", "<noscript><meta http-equiv=refresh content='0; url=/basic'></noscript>")
    assert text(*await render(shell)) == "full"
    assert (await render(shell, browser=None))[0].content.to.url.endswith("/basic")


async def test_dialogs_windows_downloads_and_other_programs_are_not_opened(render, site, tmp_path):
    for name in ("xdg-open", "xdg-email"):
        (tmp_path / name).write_text(f"#!/bin/sh\ntouch {tmp_path}/opened")
        (tmp_path / name).chmod(0o755)
    mailing = [
        "location = 'mailto:a@a.example'",
        "Object.assign(document.createElement('a'), {href: 'mailto:a@a.example'}).click()",
        "root.insertAdjacentHTML('afterend', '<iframe src=mailto:a@a.example></iframe>')",
        "root.insertAdjacentHTML('afterend', '<form action=mailto:a@a.example></form>'); document.forms[0].submit()",
    ]
    download = "Object.assign(document.createElement('a'), {href: '/file.zip', download: 'file.zip'}).click()"
    replies = await render(
        app("alert(1); confirm(2); prompt(3); print(); onbeforeunload = () => 'Stay'; fill('read')"),
        app("open('/window'); fill('read')"),
        app(f"{download}; fill('read')"),
        *(app(f"fill('read'); setTimeout(() => {{ {way} }}, 200); setTimeout(() => 0, 2500)") for way in mailing),
        settings={"PATH": f"{tmp_path}:/usr/bin:/bin"},
    )
    assert list(map(text, replies)) == ["read"] * 7
    assert len(site.targets) == 7 and not (tmp_path / "opened").exists()


async def test_a_page_that_spins_or_eats_memory_fails_alone(render):
    spinning, alerting, good = await render(
        app("while (true) {}"), app("while (true) alert(1)"), app("fill('good')"), settings={"NIGHTCRAWL_TIMEOUT": 8}
    )
    assert spinning.content is alerting.content is Failure.UNREADABLE and "NIGHTCRAWL_TIMEOUT" in spinning.message
    assert text(good) == "good"
    eating = "const kept = []; while (kept.length < 20) kept.push(new Uint8Array(1e8).fill(1)); while (true) {}"
    eater, good = await render(app(eating), app("fill('good')"), settings={"NIGHTCRAWL_TIMEOUT": 90})
    assert eater.content is Failure.UNREADABLE and "memory" in eater.message and text(good) == "good"
    assert not ours("--type=renderer")


async def test_a_page_that_is_too_large_or_hides_its_document_is_unreadable(render):
    replies = await render(
        app("root.dataset.filler = 'a'.repeat(27e6)"),
        app("document.documentElement.remove()"),
    )
    assert [reply.content for reply in replies] == [Failure.UNREADABLE] * 2 and "25 MB" in replies[0].message


@pytest.mark.parametrize("process", ["--remote-debugging-pipe", "run-driver"])
async def test_a_browser_that_dies_is_started_again(client, site, process):
    def kill(_):
        for each in ours(process):
            if "--type=" not in " ".join(each.cmdline()):
                each.kill()
        return plain("")

    site.pages = {"/kill": kill, "/a": app(FROM("/kill")), "/b": app("fill('again')")}
    async with client() as direct:
        assert (await direct.page(PageRequest(f"{site.url}/a", browser="auto"))).content is Failure.TEMPORARY
        assert text(await direct.page(PageRequest(f"{site.url}/b", browser="auto"))) == "again"


async def test_the_browser_has_none_of_our_keys(render, site):
    def environments(_):
        return plain(" ".join(name for each in ours("--remote-debugging-pipe") for name in each.environ()))

    site.pages["/names"] = environments
    names = text(*await render(app(FROM("/names")), settings={"DEEPSEEK_API_KEY": "sk-0123456789abcdef"}))
    assert "PATH" in names and "DEEPSEEK" not in names and "NIGHTCRAWL" not in names


async def test_a_sites_headers_go_with_its_own_pages_requests_and_with_no_strangers(client, site):
    with Site("127.0.0.2") as stranger:
        site.pages["/api"] = lambda visit: plain((visit.headers["X-Key"] and "member") or "guest", headers=shared)
        shared = {"Access-Control-Allow-Origin": "*"}
        site.pages["/"] = app(f"fetch('{stranger.url}/count'); {FROM('/api')}")
        stranger.pages["/"] = app(FROM(f"{site.url}/api"))
        headers = json.dumps({"127.0.0.1": {"X-Key": "k"}})
        async with client(NIGHTCRAWL_SITE_HEADERS=headers, NIGHTCRAWL_PRIVATE_HOSTS="127.0.0.0/24") as direct:
            own, other = [await direct.page(PageRequest(f"{each.url}/", browser="auto")) for each in (site, stranger)]
        assert (text(own), own.is_private, text(other), other.is_private) == ("member", True, "guest", False)
        assert "/count" in stranger.targets and not any(visit.headers["X-Key"] for visit in stranger.visits)
