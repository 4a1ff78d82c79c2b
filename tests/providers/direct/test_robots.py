import itertools

import pytest

from nightcrawl.providers.direct import robots
from nightcrawl.providers.replies import Failure, Redirect, Robots
from nightcrawl.providers.site_requests import RobotsRequest
from nightcrawl.text.urls import parse_url
from website import Answer, moved, plain

RULES = "User-agent: *\nDisallow: /staff/\nCrawl-delay: 2.5\n"


@pytest.mark.parametrize(
    ("text", "path", "allowed"),
    [
        (RULES, "/open", True),
        (RULES, "/staff/a", False),
        (RULES, "/open/../staff/a", False),
        ("\ufeff" + RULES, "/staff/a", False),
        (RULES.replace("\n", "\r"), "/staff/a", False),
        (RULES + "Allow: /staff/*.pdf$", "/staff/a.pdf", True),
        (RULES + "User-agent: NightCrawl/1.0\nDisallow: /other", "/staff/a", True),
        (RULES + "User-agent: night\nDisallow:", "/staff/a", False),
        (RULES + "User-agent: nightcrawler\nDisallow: /", "/open", True),
        ("User-agent: a\nUser-agent: nightcrawl # us\nDisallow: /内部", "/%E5%86%85%E9%83%A8/a", False),
        ("<html><p>Welcome</p></html>", "/staff/a", True),
    ],
)
def test_the_group_that_names_us_decides(text, path, allowed):
    assert robots.allows(robots.read(text.encode()).text, f"https://a.example{path}") is allowed


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (plain(RULES), Robots(RULES, 2.5)),
        (plain(RULES, 404), Robots("", None)),
        (plain(RULES, 403), Robots("", None)),
        (moved("http://b.example/rules"), Redirect(parse_url("http://b.example/rules"))),
        (plain(RULES, 429), Failure.THROTTLED),
        (plain(RULES, 503), Failure.TEMPORARY),
        (Answer(status=None), Failure.TEMPORARY),
    ],
)
async def test_a_missing_file_allows_everything_and_a_failing_one_nothing(client, site, answer, outcome):
    site.pages["/robots.txt"] = answer
    async with client() as direct:
        assert (await direct.robots(RobotsRequest(site.url))).content == outcome


async def test_an_endless_file_is_cut_at_a_line(client, site):
    site.pages["/robots.txt"] = plain(itertools.chain([RULES.encode()], itertools.repeat(b"#" * 999 + b"!\n")))
    async with client() as direct:
        text = (await direct.robots(RobotsRequest(site.url))).content.text
    assert text.startswith(RULES) and text.endswith("!") and 500 * 1024 < len(text) <= robots.MOST_BYTES
