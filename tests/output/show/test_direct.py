"""What the tables and `show` say of pages that were read from their own site."""

from urllib.parse import urlsplit

import pytest

from nightcrawl.output.show import describe, tell
from nightcrawl.settings import Where
from website import Site, moved, page, plain, sitemap

FACT = "Backups are retained for 30 days."


@pytest.fixture
def site(night, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "127.0.0.1")
    with Site() as site:
        site.pages = {
            "/robots.txt": plain("User-agent: *\nDisallow: /secret"),
            "/": page(links=["/old", "/secret", "/gone"]),
            "/old": moved("/new", 301),
            "/new": page(FACT, title="Retention"),
            "/sitemap.xml": sitemap(f"{site.url}/new"),
        }
        yield site


def test_a_crawl_is_exported_and_shown_with_its_redirects_and_its_robots_file(night, site):
    night.run(crawl=[f"{site.url}/"], queries=["backups retained"], search={"provider": "library"})
    pages = {row["url"].removeprefix(site.url): row for row in night.rows() if row["query"] is None}
    added = ["reason", "content_source", "final_url", "content_type", "found_on"]
    assert {path: [row[name] for name in added] for path, row in pages.items() if path != "/gone"} == {
        "/": [None, "direct", f"{site.url}/", "text/html", None],
        "/old": [None, "direct", f"{site.url}/new", "text/html", f"{site.url}/"],
        "/secret": ["disallowed", None, None, None, f"{site.url}/"],
    }
    calls = sorted((call["provider"], call["target"].removeprefix(site.url)) for call in night.rows("calls"))
    assert calls == [("direct", path) for path in ("/", "/gone", "/new", "/old", "/robots.txt")]
    (row,) = night.rows("sheet")
    assert (row["1_status"], row["1_url"]) == ("passage", f"{site.url}/old") and FACT in row["1_quote"]

    with night.reading() as (tx, run, _):
        old, new, secret, gone, query = (
            " ".join(tell(tx, run, subject, Where()).split())
            for subject in (*(f"{site.url}/{path}" for path in ("old", "new", "secret", "gone")), "backups retained")
        )
        shown = describe(tx, run, f"{site.url}/old", Where())
    assert f"Moved to {site.url}/new" in old and old.index("HTTP 301") < old.index(f"for {site.url}/new")
    assert (
        "robots.txt allows this page" in old
        and "Check passed" in old
        and f"1 link from its start, on {site.url}/" in old
    )
    assert "another address" in new and new.endswith(old)
    assert "unavailable (disallowed)" in secret and "robots.txt does not allow this page (" in secret
    assert "unavailable (not_found)" in gone and "HTTP 404" in gone
    assert "this run's own pages" in query and FACT in query
    assert (shown.state, shown.reason, shown.content_check) == (
        "content_received",
        None,
        "passed",
    ) and FACT in shown.text
    assert [(call.target, call.http_status) for call in shown.calls] == [
        (f"{site.url}/old", 301),
        (f"{site.url}/new", 200),
    ]


@pytest.mark.on("sqlite")
def test_a_sitemap_is_no_page_and_no_gap(night, site):
    night.run(crawl=[f"{site.url}/sitemap.xml"])
    assert [(row["url"], row["found_on"]) for row in night.rows()] == [(f"{site.url}/new", f"{site.url}/sitemap.xml")]
    with night.reading() as (tx, run, _):
        assert describe(tx, run, f"{site.url}/sitemap.xml", Where()).state == "sitemap"


@pytest.mark.on("sqlite")
def test_trust_is_told_of_the_address_where_a_page_landed(night, new_site):
    trusted, other = new_site(), new_site()
    trusted.pages["/"], other.pages["/"] = moved(f"{other.url}/"), page()
    for name, host, check in (("first", trusted, "passed"), ("last", other, "trusted")):
        night.run(name, urls=[f"{trusted.url}/"], fetch={"provider": "direct", "trust": [urlsplit(host.url).hostname]})
        assert night.command("show", name, f"{trusted.url}/", "--json").json["content_check"] == check
