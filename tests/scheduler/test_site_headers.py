"""NIGHTCRAWL_SITE_HEADERS."""

import json
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from nightcrawl.errors import SettingsError
from nightcrawl.providers.direct import connections
from nightcrawl.settings import Where, load_settings
from website import Answer, moved, page, plain

pytestmark = pytest.mark.on("sqlite")
TOKEN = "wiki-0123456789"
LOGIN = {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def log_in(monkeypatch):
    return lambda sites: monkeypatch.setenv("NIGHTCRAWL_SITE_HEADERS", json.dumps(sites))


def read(night, *urls, **keys):
    night.run(urls=list(urls), fetch={"provider": "direct"}, **keys)
    return night.rows()


def sent(site, name="Authorization"):
    return {visit.target: visit.headers[name] for visit in site.visits if "robots" not in visit.target}


def test_they_go_to_that_host_alone_and_what_it_repeats_of_them_is_not_stored(night, new_site, log_in, address):
    wiki, other = new_site(), new_site()
    log_in({"127.0.0.1": LOGIN})
    wiki.pages = {"/": page(f"Your token is {TOKEN}.", [f"/?key={TOKEN}"], title=f"Notes {TOKEN}")}
    wiki.pages["/out"], other.pages["/a"] = moved(f"{other.url}/a"), page()
    home, out = read(night, f"{wiki.url}/", f"{wiki.url}/out", crawl=[{"url": f"{wiki.url}/", "depth": 0}])[-2:]
    assert "Your token is ****." in home["content"] and out["content"]
    assert set(sent(wiki).values()) == {f"Bearer {TOKEN}"} and not any(v.headers["Authorization"] for v in other.visits)
    assert not any(TOKEN.encode() in file.read_bytes() for file in Path(address).parent.rglob("*") if file.is_file())


def test_a_host_with_a_port_is_that_port_alone(night, site, log_in):
    log_in({f"127.0.0.1:{site.port + 1}": LOGIN, f"127.0.0.1:{site.port}": {"X-Key": "k"}})
    read(night, f"{site.url}/")
    assert (sent(site), sent(site, "X-Key")) == ({"/": None}, {"/": "k"})


def test_plain_http_gets_them_only_for_a_listed_host_and_its_refusal_says_so(night, web, log_in, monkeypatch):
    monkeypatch.setattr(connections._Resolver, "resolve", AsyncMock(side_effect=OSError))  # no name is looked up
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "listed.example")
    log_in({"listed.example": LOGIN, "Wiki.Example": LOGIN})
    web.otherwise = lambda visit: page() if visit.headers["Authorization"] else plain("No", 401)
    rows = read(night, "http://listed.example/", "http://wiki.example/")
    assert [row["reason"] for row in rows] == [None, "refused"]
    assert any("were not sent" in (call["error"] or "") for call in night.rows("calls"))


def test_their_cookie_goes_with_one_that_a_redirect_sets(night, site, log_in):
    log_in({"127.0.0.1": {"Cookie": "session=s"}})
    site.pages = {"/": Answer(status=302, headers={"Location": "/a", "Set-Cookie": "region=eu"}), "/a": page()}
    read(night, f"{site.url}/")
    assert sent(site, "Cookie") == {"/": "session=s", "/a": "session=s; region=eu"}


def test_a_strangers_copy_is_not_confirmed_for_a_member_and_a_members_copy_is(night, site, log_in):
    def answer(visit):
        if visit.headers["If-Modified-Since"]:
            return Answer(status=304)
        words = "For members." if visit.headers["Authorization"] else "For all."
        return page(words, headers={"Last-Modified": "Mon, 02 Mar 2026 09:00:00 GMT"})

    site.pages["/"] = answer
    read(night, f"{site.url}/")
    log_in({"127.0.0.1": LOGIN})
    for status in (200, 304):
        (row,) = read(night, f"{site.url}/")
        assert row["http_status"] == status and "For members." in row["content"]
        with night.reading() as (_, run, _):
            assert run.is_private


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (f"Bearer {TOKEN}", "must be JSON"),
        (json.dumps(LOGIN), "must be JSON"),
        (json.dumps({"https://wiki.example": LOGIN}), "no https://"),
        (json.dumps({"*.example": LOGIN}), "each host in full"),
        (json.dumps({"wiki.example": {"X-Key": f"{TOKEN}\r\nHost: a"}}), "one line"),
        (json.dumps({"wiki.example": {f"Bearer {TOKEN}": "a"}}), "a plain name"),
        (json.dumps({"wiki.example": {"user-agent": TOKEN}}), "cannot set User-Agent"),
    ],
)
def test_a_value_that_cannot_be_used_is_a_fault_that_does_not_repeat_it(monkeypatch, value, said):
    monkeypatch.setenv("NIGHTCRAWL_SITE_HEADERS", value)
    with pytest.raises(SettingsError, match=f"NIGHTCRAWL_SITE_HEADERS .*{said}") as raised:
        load_settings(Where())
    assert TOKEN not in str(raised.value)


def test_each_token_within_a_header_is_a_secret(log_in):
    log_in({"wiki.example": {"Cookie": f'theme=dark; id="{TOKEN}"', "Authorization": "Basic dXNlcjpwYXNzd29yZA=="}})
    settings = load_settings(Where())
    assert {TOKEN, "dXNlcjpwYXNzd29yZA=="} <= set(settings.secrets) and "dark" not in settings.secrets
    assert TOKEN not in repr(settings)
