import asyncio
import gzip
import itertools
import shutil
import ssl
import subprocess
import time
import tracemalloc
import zlib

import pytest

from nightcrawl.providers.replies import Failure, NotModified
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest
from nightcrawl_db.enums import Billing
from website import PROSE, Answer, Site, moved, page, plain

MB = 1024 * 1024


async def test_a_page_comes_checked_with_its_links_and_validators(fetch, site):
    validators = {"ETag": 'W/"7"', "Last-Modified": "Tue, 03 Mar 2026 10:00:00 GMT"}
    reply = await fetch(page(links=["next#top", "/"], headers=validators), wants_links=True)
    got = reply.content
    assert (reply.status, reply.billing, got.content_type) == (200, Billing.FREE, "text/html")
    assert (got.title, got.content) == ("Harbour notes", f"# Harbour notes\n\n{PROSE}")
    assert (got.is_checked, got.rejection) == (True, None)
    assert got.links.urls == (f"{site.url}/docs/next", f"{site.url}/")
    assert [got.etag, got.last_modified] == [*validators.values()]


async def test_validators_go_back_unchanged_and_a_304_confirms_the_copy(fetch, site):
    reply = await fetch(Answer(status=304), etag='W/"7"', last_modified="yesterday")
    sent = site.visits[0].headers
    assert (reply.content, sent["If-None-Match"], sent["If-Modified-Since"]) == (NotModified(), 'W/"7"', "yesterday")


async def test_a_request_names_us_and_carries_no_key_cookie_or_login(client, site, tmp_path):
    (tmp_path / "netrc").write_text("default login me password secret\n")
    site.otherwise = plain("No", 401, headers={"Set-Cookie": "session=1", "WWW-Authenticate": "Basic"})
    settings = {"DEEPSEEK_API_KEY": "sk-0123456789", "NETRC": tmp_path / "netrc", "NIGHTCRAWL_CONTACT": "me@a.example"}
    async with client(NIGHTCRAWL_PRIVATE_HOSTS="localhost", **settings) as direct:
        for _ in range(2):
            await direct.page(PageRequest(f"http://localhost:{site.port}/a%2Fb?q=a+b#/route"))
    assert site.targets == ["/a%2Fb?q=a+b"] * 2
    sent = site.visits[1].headers
    assert set(sent) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}
    assert sent["User-Agent"].startswith("Nightcrawl/") and sent["User-Agent"].endswith(" (+me@a.example)")


@pytest.mark.parametrize(
    ("failure", "statuses"),
    [
        (Failure.REFUSED, (401, 402, 403, 451)),
        (Failure.NOT_FOUND, (404, 410)),
        (Failure.THROTTLED, (429,)),
        (Failure.TEMPORARY, (408, 500, 503, 522)),
        (Failure.INVALID, (400, 405)),
        (Failure.UNREADABLE, (206, 302, 304)),
    ],
)
async def test_each_status_has_its_failure(fetch, failure, statuses):
    for status in statuses:
        reply = await fetch(plain("", status, headers={"Retry-After": "7"}))
        assert (reply.content, reply.status, reply.retry_after) == (failure, status, 7)
        assert f"HTTP {status}" in reply.message


@pytest.mark.parametrize(
    ("answer", "path"),
    [
        (moved("../%7enew?utm_source=a b#top", 301), "/%7enew?utm_source=a%20b"),
        (moved("a/%2e%2E/b"), "/docs/b"),
        (moved("/新".encode().decode("latin-1")), "/%E6%96%B0"),
        (moved("/新".encode("gbk").decode("latin-1")), "/%D0%C2"),
        (Answer("""<meta http-equiv="Refresh" content="0; URL='v2/'"><p>This page has moved."""), "/docs/v2/"),
    ],
)
async def test_a_redirect_is_reported_and_not_followed(fetch, site, answer, path):
    assert (await fetch(answer)).content.to.url == site.url + path
    assert site.targets == ["/docs/page"]


@pytest.mark.parametrize("target", ["mailto:a@b.example", "http://me:secret@a.example/", "http://[broken/"])
async def test_a_redirect_to_what_is_no_page_is_unreadable(fetch, target):
    reply = await fetch(moved(target))
    assert reply.content is Failure.UNREADABLE and "secret" not in reply.message


@pytest.mark.parametrize("end", [b"", b"\r\n"])
async def test_gzip_is_unpacked_whole_in_any_number_of_members(fetch, end):
    packed = gzip.compress(PROSE.encode() * 2000) + gzip.compress(b"The end.") + end
    reply = await fetch(plain(packed, headers={"Content-Encoding": "gzip"}))
    assert reply.content.content == PROSE * 2000 + "The end."


def _drip():
    while True:
        yield b"<p>more"
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Answer(status=None), "connection broke"),
        (Answer(b"<p>Half", headers={"Content-Length": 99, "Connection": "close"}), "cut short"),
        (Answer(gzip.compress(PROSE.encode() * 9)[:-30], headers={"Content-Encoding": "gzip"}), "cut short"),
        (Answer(b"not gzip", headers={"Content-Encoding": "gzip"}), "compression is broken"),
        (Answer(headers={"Content-Length": "many"}), "not valid HTTP"),
    ],
)
async def test_a_broken_reply_is_one_request_and_may_be_tried_again(fetch, site, answer, said):
    reply = await fetch(answer)
    assert (reply.content, reply.billing, len(site.visits)) == (Failure.TEMPORARY, Billing.FREE, 1)
    assert said in reply.message


async def test_a_body_that_never_ends_meets_the_time_limit(fetch):
    reply = await fetch(Answer(_drip()), {"NIGHTCRAWL_TIMEOUT": 0.5})
    assert reply.content is Failure.TEMPORARY and "NIGHTCRAWL_TIMEOUT" in reply.message


async def test_a_dead_host_is_not_an_outage(client):
    with Site() as gone:
        pass
    async with client() as direct:
        for reply in (await direct.page(PageRequest(f"{gone.url}/")), await direct.robots(RobotsRequest(gone.url))):
            assert reply.content is Failure.TEMPORARY and "No connection could be made" in reply.message


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
async def test_a_bad_certificate_is_that_sites_gap(client, tmp_path):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with Site(tls=tls) as site:
        async with client() as direct:
            replies = [await direct.robots(RobotsRequest(site.url)), await direct.page(PageRequest(f"{site.url}/"))]
    assert all(reply.content is Failure.UNREADABLE and "certificate" in reply.message for reply in replies)
    assert site.visits == []


async def test_long_and_many_headers_are_read_and_an_odd_validator_is_dropped(fetch):
    many = {f"X-Trace-{n}": "a" for n in range(300)}
    reply = await fetch(page(headers=many | {"Content-Security-Policy": "a" * 30_000, "ETag": '"\xff"'}))
    assert PROSE in reply.content.content and reply.content.etag is None


async def test_a_type_that_we_do_not_read_is_not_downloaded(fetch):
    reply = await fetch(Answer(_drip(), type="video/mp4"))
    assert reply.content is Failure.UNREADABLE and "video/mp4" in reply.message


async def test_bodies_past_the_limit_take_little_memory_however_many_are_in_flight(client, site):
    site.pages = {
        "/packed": Answer(gzip.compress(b"a" * 26 * MB, 1), headers={"Content-Encoding": "gzip"}),
        "/endless": lambda _: Answer(itertools.repeat(b"a" * 65536)),
        "/stated": lambda _: Answer(_drip(), headers={"Content-Length": 26 * MB}),
    }
    async with client() as direct:
        tracemalloc.start()
        replies = await asyncio.gather(*(direct.page(PageRequest(site.url + path)) for path in [*site.pages] * 3))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert all(reply.content is Failure.UNREADABLE and "25 MB" in reply.message for reply in replies)
    assert peak < 20 * MB


@pytest.mark.parametrize("wbits", [-15, 15, 31], ids=["bare", "zlib", "gzip"])
async def test_deflate_is_read_with_any_header_or_none(fetch, wbits):
    body = zlib.compress(page().body.encode(), wbits=wbits)
    assert PROSE in (await fetch(Answer(body, headers={"Content-Encoding": "deflate"}))).content.content
