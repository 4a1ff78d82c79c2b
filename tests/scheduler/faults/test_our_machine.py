"""A fault of our own network or machine is not the pages' fault."""

import socket
import sys
from functools import partial

import pytest

from stage import QUICK
from website import Answer, Site, moved, page, plain

pytestmark = pytest.mark.on("sqlite")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits, and its loopback addresses")
KEYS = {"fetch": {"provider": "direct"}, "retry": QUICK | {"attempts": 2, "outage_wait": "300ms"}}


@pytest.fixture
def dns(monkeypatch, site):
    """Every name under .test is `site`, but for those with "dead" in them. Set `.error` to fail them all."""
    look_up = socket.getaddrinfo

    def dns(host, port, *options, **more):
        if host.endswith(".test") and (dns.error or "dead" in host):
            raise socket.gaierror(dns.error or socket.EAI_AGAIN, "Not found")
        return look_up("127.0.0.1" if host.endswith(".test") else host, port, *options, **more)

    site.otherwise, dns.error = page(), None
    dns.urls = lambda count, name="site": [f"http://{name}{n}.test:{site.port}/" for n in range(count)]
    monkeypatch.setattr(socket, "getaddrinfo", dns)
    return dns


def limited(name, most):
    import resource

    return partial(resource.setrlimit, getattr(resource, f"RLIMIT_{name}"), (most, most))


def assert_stopped(status, reason, said):
    assert (status.reason, status.urls.unavailable) == (reason, 0) and said in status.detail, status.detail


@pytest.mark.parametrize("fault", ["closed", "no login", "hangs up"])
def test_a_dead_proxy_stops_the_run_and_loses_no_page(night, site, monkeypatch, fault):
    site.otherwise = page()
    with Site() as proxy:
        proxy.otherwise = plain("Who are you?", 407) if fault == "no login" else Answer(status=None)
        with Site() as gone:
            monkeypatch.setenv("HTTP_PROXY", gone.url if fault == "closed" else proxy.url)
        assert_stopped(night.run(urls=[f"{site.url}/{n}" for n in range(3)], **KEYS), "outage", "proxy")
    monkeypatch.delenv("HTTP_PROXY")
    assert (night.run().urls.content_received, night.status().run) == (3, "job@1")


@pytest.mark.parametrize(("error", "count"), [(socket.EAI_AGAIN, 1), (socket.EAI_NONAME, 6)])
def test_no_dns_stops_the_run_and_loses_no_page(night, dns, error, count):
    dns.error = error
    assert_stopped(night.run(urls=dns.urls(count), **KEYS), "outage", "DNS")
    dns.error = None
    assert night.run().urls.content_received == count


@pytest.mark.on("sqlite", "postgres")
def test_dns_that_fails_in_the_middle_loses_no_page_and_dead_names_end_once_it_is_back(night, dns, site):
    def jump(_):
        dns.error = socket.EAI_NONAME
        return moved(dns.urls(1, "dead")[0])

    site.pages["/jump"], (first,) = jump, dns.urls(1)
    status = night.run(urls=[first, f"{first}1", f"{first}jump"], **KEYS)
    assert_stopped(status, "outage", "DNS")
    dns.error = None
    status = night.run()
    assert (status.state, status.urls.content_received, status.urls.unavailable) == ("finished", 2, 1)


def test_dead_names_are_gaps_wherever_they_stand_and_when_they_alone_are_tried_again(night, dns, site):
    urls = [*dns.urls(8, "dead"), *dns.urls(1), *dns.urls(8, "also-dead")]
    night.run(urls=urls, **KEYS | {"retry": QUICK | {"attempts": 2}})
    for status in (night.status(), night.resume(retry_failed=True)):
        assert (status.state, status.urls.content_received, status.urls.unavailable) == ("finished", 1, 16)
    assert [visit.target for visit in site.visits] == ["/robots.txt", "/"]


def test_one_name_that_does_not_exist_is_a_gap(night, dns):
    dns.error = socket.EAI_NONAME
    assert night.run(urls=dns.urls(1), **KEYS).urls.unavailable == 1


@on_linux
def test_no_room_for_a_temporary_file_stops_the_run_and_loses_no_page(night, site):
    site.otherwise = page(f"<!-- {'padding ' * 1_000_000} -->")
    job = night.job(urls=[f"{site.url}/{n}" for n in range(2)], **KEYS)
    night.start("run", job, preexec_fn=limited("FSIZE", 4_000_000)).wait(4)
    assert_stopped(night.status(), "this_machine", "TMPDIR")
    assert night.run().urls.content_received == 2


@on_linux
@pytest.mark.parametrize("files", [256, 48])
def test_many_hosts_are_read_with_few_open_files(night, new_site, files):
    sites = [new_site() for _ in range(250 if files == 256 else 12)]
    for site in sites:
        site.otherwise = page(delay=0.1)
    job = night.job(urls=[site.url for site in sites], **KEYS)
    night.start("run", job, preexec_fn=limited("NOFILE", files)).wait()
    assert night.status().urls.content_received == len(sites)
    assert {call["error"] for call in night.rows("calls")} == {None}


@on_linux
@pytest.mark.parametrize(("limit", "megabytes"), [("AS", 400), ("DATA", 350)])
def test_a_page_that_a_memory_limit_has_no_room_for_is_one_gap(night, site, limit, megabytes):
    table = "".join(f"| Item {n} | SKU-{n * 7} | ${n % 977}.00 | In stock now |\n" for n in range(100_000))
    site.pages = {"/table": plain(table), "/": page()}
    keys = {"search": {"provider": "library"}, "rows": [{"name": "Item 77"}], "queries": ["{name} price"]}
    job = night.job(urls=[site.url + path for path in site.pages], **keys, **KEYS)
    night.start("run", job, preexec_fn=limited(limit, megabytes << 20)).wait()
    assert (night.status().urls.content_received, night.status().urls.unavailable) == (1, 1)
    assert "more memory" in night.command("show", "job", f"{site.url}/table").out
