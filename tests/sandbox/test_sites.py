import pytest

from nightcrawl.providers.direct import robots
from nightcrawl.providers.direct.fetch import DirectClient
from nightcrawl.providers.replies import Failure, NotModified
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest
from nightcrawl.settings import Where, load_settings
from website import Site

ORIGIN = "https://docs.example.com"


@pytest.fixture
async def direct(sandbox):
    settings = load_settings(Where(sandbox=True)).model_copy(update={"sandbox_url": sandbox.url})
    async with DirectClient(settings) as client:
        yield client


async def test_any_folder_has_pages_a_pdf_and_gaps_to_crawl_and_an_end(direct):
    rules = (await direct.robots(RobotsRequest(ORIGIN))).content.text
    start = (await direct.page(PageRequest(f"{ORIGIN}/legal/", wants_links=True))).content
    assert [url for url in start.links if not robots.allows(rules, url)] == [f"{ORIGIN}/legal/private/notes.html"]
    read = {
        url.removeprefix(f"{ORIGIN}/legal/"): (await direct.page(PageRequest(url, wants_links=True))).content
        for url in start.links
    }
    assert read.pop("missing.html") is Failure.NOT_FOUND
    assert read.pop("login.html").rejection.reason == "login_wall"
    assert "Backups of customer data are retained" in read["privacy.html"].content
    assert "annual report" in read["report.pdf"].content and read["report.pdf"].content_type == "application/pdf"
    assert all(not page.links and not page.rejection and "None of it is true" in page.content for page in read.values())


async def test_the_sitemap_lists_pages_that_are_unchanged_the_next_time(direct):
    url = (await direct.page(PageRequest(f"{ORIGIN}/sitemap.xml", may_be_sitemap=True))).content.urls[0]
    etag = (await direct.page(PageRequest(url))).content.etag
    assert (await direct.page(PageRequest(url, etag))).content == NotModified()


async def test_a_real_site_is_never_asked(direct):
    with Site() as site:
        replies = [await direct.robots(RobotsRequest(site.url)), await direct.page(PageRequest(f"{site.url}/a"))]
    assert [reply.status for reply in replies] == [200, 200] and site.visits == []
