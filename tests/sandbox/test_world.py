import os
import subprocess
import sys
from collections import Counter

import pytest

from nightcrawl.sandbox import Call, Sandbox, prose
from nightcrawl.sandbox.pages import read
from nightcrawl.text.content.check import check_content
from nightcrawl.text.passages.select import excerpt
from nightcrawl.text.urls import parse_url


def search(query, **fields):
    return Sandbox().search(Call("search", query, {"query": query, **fields}, 1, 0)).body["results"]


def fetch(url, attempt=1):
    return Sandbox().fetch(Call("fetch", url, {"url": url}, attempt, 0))


def outcome(url, query):
    page = read(parse_url(url))
    if isinstance(page, int):
        return page
    if rejection := check_content(*page):
        return rejection.reason
    return "fits" if excerpt(page.text, query) else "silent"


@pytest.mark.parametrize("topic", ["data-export", "导出格式"])
@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("docs", "fits"),
        ("offtopic", "silent"),
        ("login", "login_wall"),
        ("paywall", "paywall"),
        ("captcha", "bot_check"),
        ("gone", "soft_404"),
        ("broken", "error_page"),
        ("empty", "empty_page"),
        ("refused", 403),
        ("missing", 404),
        ("busy", 429),
    ],
)
def test_a_word_in_the_path_decides_a_pages_fate(word, expected, topic):
    assert outcome(f"https://a.example/{word}/{topic}", topic) == expected


def test_a_flaky_page_fails_only_at_first():
    assert [fetch("https://a.example/flaky", attempt).status for attempt in (1, 2)] == [503, 200]


@pytest.mark.parametrize("template", ["vendor{} export formats", "厂商{}支持哪些导出格式？"])
def test_most_pages_fit_a_quarter_fail_and_a_few_searches_are_empty(template):
    searches = {query: search(query) for query in map(template.format, range(100))}
    urls = [(each["url"], query) for query, results in searches.items() for each in results]
    outcomes = Counter(outcome(url, query) for url, query in urls)
    assert 0.58 < outcomes["fits"] / len(urls) < 0.72 and 0.05 < outcomes["silent"] / len(urls) < 0.15
    assert 0 < sum(not results for results in searches.values()) < 10
    domains = {parse_url(url).domain for url, _ in urls}
    assert len(domains) > 700 and all(domain.endswith(".example") for domain in domains)
    assert any("#" in url for url, _ in urls) and any("utm_" in url for url, _ in urls)


@pytest.mark.parametrize("query", ["unfindable thing", "reliable (a OR b)", "reliable lang:klingon"])
def test_some_queries_never_have_results(query):
    assert search(query) == []


def test_a_reliable_query_has_only_pages_that_fit_whatever_its_words():
    query = "login missing reliable"
    assert [outcome(each["url"], query) for each in search(query, count=50)] == ["fits"] * 50


def test_sites_and_dates_are_honoured_and_pages_still_say_they_are_invented():
    results = search("reliable site:a.example/team OR site:example.org after:2026-01-01 before:2026-01-03", count=30)
    assert {each["url"].split("/")[2] for each in results} == {"a.example", "example.org"}
    assert all("a.example/team/" in each["url"] or "example.org" in each["url"] for each in results)
    assert {each["date"] for each in results} == {"2026-01-01T16:00:00+00:00"}
    assert all("sandbox invented" in fetch(each["url"]).body["content"] for each in results)


def test_an_excluded_site_is_left_out():
    host = parse_url(search("reliable")[0]["url"]).host
    assert all(parse_url(each["url"]).host != host for each in search(f"reliable -site:{host}"))


def test_text_that_comes_with_results_is_the_pages_own_or_empty():
    results = search("reliable", need_content=True, count=50)
    assert {each["content"] == read(parse_url(each["url"])).text for each in results if each["content"]} == {True}
    assert not all(each["content"] for each in results)


def test_prose_passes_the_content_check_and_follows_its_seed():
    assert all(check_content("", prose(str(seed))) is None for seed in range(50))
    assert prose("a") == prose("a") != prose("b")


def test_another_process_invents_the_same_world():
    program = (
        "from nightcrawl.sandbox import Call, Sandbox\n"
        "print(Sandbox().search(Call('search', 'reliable', {'need_content': True}, 1, 0)).body['results'])"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == str(search("reliable", need_content=True))
