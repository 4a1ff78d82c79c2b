"""The rule itself is a pure function. The connections are made to this file's own servers, and no name is looked up."""

import socket
from ipaddress import ip_address, ip_network

import pytest

from nightcrawl.providers.direct.addresses import is_allowed, is_allowed_through_proxy, is_public, literal
from nightcrawl.providers.replies import Failure
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest
from nightcrawl.settings.network import is_listed
from website import Site, plain

PRIVATE = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.0.7 172.16.0.1 192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1
    255.255.255.255 :: ::1 ::10.0.0.1 fc00::1 fe80::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:100.64.0.1
    ::ffff:0:10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1
    127.1 2130706433 0x7f.0.0.1 0177.0.0.1 0x7f000001 0
"""
PUBLIC = "93.184.215.14 172.32.0.1 2606:2800:21f::1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e"


def test_only_public_addresses_are_public_in_any_spelling():
    assert [host for host in (PRIVATE + PUBLIC).split() if is_public(literal(host))] == PUBLIC.split()
    assert literal("127.0.0.1.example") is None


def test_the_user_allows_ranges_names_and_the_names_under_a_domain():
    listed = (ip_network("10.2.0.0/16"), "wiki.example", ".corp.example")
    addresses = map(ip_address, ("10.2.0.9", "::ffff:10.2.0.9", "10.3.0.9"))
    assert [is_allowed(address, listed) for address in addresses] == [1, 1, 0]
    hosts = ("wiki.example", "a.corp.example", "a.wiki.example", "acorp.example")
    assert [is_listed(host, listed) for host in hosts] == [True, True, False, False]


@pytest.mark.parametrize(
    ("host", "addresses", "allowed"),
    [
        ("a.example", ["93.184.215.14"], True),
        ("a.example", ["93.184.215.14", "10.0.0.1"], False),
        ("a.example", ["198.18.0.5"], True),
        ("a.example", [], True),
        ("intranet", [], False),
        ("printer.local", ["198.18.0.5"], False),
    ],
)
def test_behind_a_proxy_a_name_is_judged_by_what_is_known_of_it_here(host, addresses, allowed):
    assert is_allowed_through_proxy(host, map(ip_address, addresses), ()) is allowed


@pytest.fixture
def dns(monkeypatch):
    """Maps a name to its addresses. Other names do not exist."""
    names = {}

    def look_up(host, port, *_):
        if host not in names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in names[host]]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return names


@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:7f00:1]", "a.example"])
async def test_no_spelling_of_a_private_address_is_reached(client, site, dns, host):
    dns["a.example"] = ["127.0.0.1"]
    origin = f"http://{host}:{site.port}"
    async with client(NIGHTCRAWL_PRIVATE_HOSTS="") as direct:
        for reply in (await direct.page(PageRequest(f"{origin}/")), await direct.robots(RobotsRequest(origin))):
            assert reply.content is Failure.PRIVATE_ADDRESS and "NIGHTCRAWL_PRIVATE_HOSTS" in reply.message
    assert site.visits == []


async def test_an_allowed_name_does_not_open_its_address_to_others(client, site, dns):
    dns["wiki.example"] = dns["other.example"] = ["127.0.0.1"]
    async with client(NIGHTCRAWL_PRIVATE_HOSTS="wiki.example") as direct:
        replies = [await direct.page(PageRequest(f"http://{host}:{site.port}/{host}")) for host in dns]
        replies.append(
            await direct.robots(RobotsRequest("http://wiki.example", (f"http://other.example:{site.port}/rules",)))
        )
    assert [reply.content for reply in replies] == [Failure.NOT_FOUND, *[Failure.PRIVATE_ADDRESS] * 2]
    assert site.targets == ["/wiki.example"]


async def test_a_name_with_several_addresses_is_reached_at_the_allowed_one_alone(client, dns):
    dns["a.example"] = ["127.0.0.2", "127.0.0.1"]
    async with client() as direct:
        with Site("127.0.0.2") as private:
            reply = await direct.page(PageRequest(f"http://a.example:{private.port}/"))
        unknown = await direct.page(PageRequest("http://unknown.example/"))
    assert (reply.content, private.visits) == (Failure.TEMPORARY, [])
    assert unknown.content is Failure.TEMPORARY and "not found in DNS" in unknown.message


async def test_a_proxy_may_be_private_but_is_not_asked_for_a_private_site(client, site, dns):
    dns["inside.example"] = ["127.0.0.1"]
    site.otherwise = plain("Who are you?", 407)
    hosts = ("outside.example", "inside.example", f"127.0.0.1:{site.port}", "intranet")
    async with client(NIGHTCRAWL_PRIVATE_HOSTS="", HTTP_PROXY=site.url.replace("//", "//me:secret@")) as direct:
        first, *rest = [await direct.page(PageRequest(f"http://{host}/")) for host in hosts]
    assert site.targets == ["http://outside.example/"]
    assert first.message == "The proxy answered HTTP 407."
    assert {reply.content for reply in rest} == {Failure.PRIVATE_ADDRESS}
