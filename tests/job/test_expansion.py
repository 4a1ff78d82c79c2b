"""What a job expands to: its order, its requests and operators, its filters and its URLs."""

import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.errors import JobError
from nightcrawl.job import Crawl, Filter, Layout, Search
from nightcrawl.job.values.addresses import is_ordinary_url
from nightcrawl.providers.search import search_request
from nightcrawl.settings import Where, load_settings
from nightcrawl.text.urls import normalised_url

STARTED = datetime(2030, 3, 10, 20, 0, tzinfo=UTC)


def sent(query):
    return json.loads(search_request(query.search, load_settings(Where(sandbox=True)).prices(None)).identity)


@pytest.fixture
def only(load):
    def only(**keys):
        (query,) = load(**keys).expand(STARTED)
        return query

    return only


def test_plain_queries_come_first_then_row_by_row_and_then_urls_likewise(load):
    job = load(
        rows=[{"v": "a"}, {"v": "b"}],
        queries=["{v} one", "plain", {"query": "{v} two", "id": "two"}],
        urls=["https://{v}.example/", "https://c.example/"],
    )
    assert [(query.label, query.row, query.text or query.url) for query in job.expand(STARTED)] == [
        ("2", None, "plain"),
        ("1", 1, "a one"),
        ("two", 1, "a two"),
        ("1", 2, "b one"),
        ("two", 2, "b two"),
        ("url2", None, "https://c.example/"),
        ("url1", 1, "https://a.example/"),
        ("url1", 2, "https://b.example/"),
    ]
    assert Layout.from_json(job.layout).templates == (
        ("1", "{v} one"),
        ("two", "{v} two"),
        ("url1", "https://{v}.example/"),
    )


def test_a_placeholder_is_a_name_in_any_script_and_a_cells_braces_are_text(only):
    row = {"厂商": "{Price (€)}", "Price (€)": "{0}"}
    assert only(rows=[row], queries="{{{ 厂商 }}} {price  (€)}").text == "{{Price (€)}} {0}"


def test_every_search_key_reaches_the_request(only):
    search = {"count": 4, "sites": ["a.example", "b.example/docs"], "exclude_sites": "c.example", "phrases": '"x y"'}
    search |= {"exclude": ["-ad", "p q"], "lang": ["zh-CN", "EN"], "before": "2026/1/2", "min_authority": 2}
    search |= {"localization": "192.0.2.7", "need_content": True, "min_score": 1.5}
    query = only(queries={"query": "导出", "question": "能吗？"}, search=search)
    operators = 'site:a.example OR site:b.example/docs -site:c.example "x y" -ad -"p q" lang:zh,en before:2026-01-02'
    assert list(sent(query).values()) == [f"导出 {operators}", 4, "能吗？", "192.0.2.7", True]
    assert (query.text, query.filter) == ("导出", Filter(("a.example", "b.example/docs"), ("c.example",), 1.5, 2))


def test_a_querys_own_keys_replace_the_jobs(load):
    job = load(queries=["a", {"query": "b", "sites": [], "pages": 0}, "c"], search={"sites": "x.example", "lang": "en"})
    assert [(sent(query)["query"], query.pages) for query in job.expand(STARTED)] == [
        ("a site:x.example lang:en", 3),
        ("b lang:en", 0),
        ("c site:x.example lang:en", 3),
    ]


@pytest.mark.parametrize(("zone", "day"), [("UTC", "2030-03-03"), ("Asia/Shanghai", "2030-03-04")])
def test_days_ago_count_from_the_runs_start_in_the_jobs_zone(only, zone, day):
    assert sent(only(queries="a", search={"after": "7d"}, timezone=zone))["query"] == f"a after:{day}"


def test_a_question_too_long_to_send_is_still_kept(only):
    query = only(queries={"query": "a", "question": "问" * 129})
    assert (query.question, sent(query).get("ori_question")) == ("问" * 129, None)


def test_the_length_limit_counts_code_points_and_operators(only):
    assert len(sent(only(queries="🦉" * 120, search={"lang": "en"}))["query"]) == 128
    with pytest.raises(JobError, match="129 characters with its operators"):
        only(queries="🦉" * 121, search={"lang": "en"})


def test_a_template_too_long_for_any_row_is_a_fault(load):
    with pytest.raises(JobError, match="limit of 128"):
        load(rows=[{"v": "a"}], queries="{v}" + "x" * 128)


@pytest.mark.parametrize(
    ("cell", "sites"),
    [
        ("https://www.Aster.example/", ("aster.example",)),
        ("aster.example/Docs/?utm_source=x", ("aster.example/Docs",)),
        ("*.aster.example, site:birch.example", ("aster.example", "birch.example")),
        ("www.gov.cn", ("www.gov.cn",)),
        (".edu", ("edu",)),
        ("例子.中国", ("xn--fsqu00a.xn--fiqs8s",)),
    ],
)
def test_a_site_cell_may_hold_an_address_as_copied(only, cell, sites):
    query = only(rows=[{"web": cell}], queries="a", search={"sites": "{web}"})
    assert (query.filter.sites, sent(query)["query"]) == (sites, "a " + " OR ".join(f"site:{site}" for site in sites))


def test_a_cell_after_a_typed_site_operator_is_read_as_a_site(only):
    assert only(rows=[{"web": "https://www.a.example/"}], queries="x site:{web}").text == "x site:a.example"


@pytest.mark.parametrize(
    ("query", "cell"),
    [
        ({"query": "a", "sites": "{v}"}, "N/A"),
        ({"query": "a", "sites": "{v}"}, ""),
        ({"query": "a", "after": "{v}"}, "01/02/2026"),
        ({"query": "a", "lang": "{v}"}, "klingon"),
        ({"query": "a after:{v}"}, "2026"),
        ({"query": "a", "after": "{v}", "before": "2020-01-01"}, "2026-01-01"),
    ],
)
def test_a_cell_that_spoils_an_operator_makes_its_row_invalid(only, query, cell):
    expanded = only(rows=[{"v": cell, "n": 1}], queries=query)
    assert (expanded.search, expanded.text[0]) == (None, "a")
    assert expanded.invalid.startswith("job.yaml line 1: ")


@pytest.mark.parametrize(
    ("query", "clue"),
    [
        ("a after:2026", "whole of that year"),
        ("a before:2026-02-30", "ignore"),
        ("a after:7d", "`after` key"),
        ("a lang:en,cn", "Write zh"),
        ("a (site:x.example OR site:y.example)", "parentheses"),
        ("a site: x.example", "Write site:x.example"),
        ("a site：x.example", "Write site:x.example"),
        ({"query": "a", "after": 2026}, "2026-01-01"),
        ({"query": "a", "after": "2026-02-30"}, "calendar"),
        ({"query": "a", "after": "2026-02-01", "before": "2026-01-01"}, "Swap"),
        ({"query": "a", "lang": "english"}, "Write en"),
        ({"query": "a", "after": "6M"}, "not months"),
        ({"query": "a", "sites": "【x.example】"}, "not a site"),
        ({"query": "a", "sites": "-x.example"}, "not a site"),
        ({"query": "a", "sites": "github"}, "not a site"),
        ({"query": "a", "sites": "docs.x.example", "exclude_sites": "x.example"}, "rules out"),
        ({"query": "a", "localization": "Berlin"}, "IP address"),
    ],
)
def test_an_operator_that_would_fail_silently_is_a_fault(load, query, clue):
    with pytest.raises(JobError, match=clue):
        load(queries=[query])


@pytest.mark.parametrize(
    "text",
    [
        "a site:x.example OR site:y.example -b lang:zh,en after:2026-01-02",
        "building site: rules",
        '"after:hours" xml:lang:x',
    ],
)
def test_sound_operators_and_prose_pass_through(only, text):
    assert sent(only(queries=text))["query"] == text


@pytest.mark.parametrize(
    ("template", "cell", "url"),
    [
        ("{v}", "https://a.example/x?q=1&r=%20", "https://a.example/x?q=1&r=%20"),
        ("{v}", "www.a.example", "https://www.a.example"),
        ("{v}/pricing", "https://a.example/", "https://a.example/pricing"),
        ("https://{v}/pricing", "http://a.example/?from=ad", "https://a.example/pricing"),
        ("https://docs.{v}/", "www.a.example", "https://docs.a.example/"),
        ("https://a.example/{v}", "docs/C# 100%", "https://a.example/docs/C%23%20100%25"),
        ("https://a.example/?q={v}&n=1", "R&D 云", "https://a.example/?q=R%26D%20%E4%BA%91&n=1"),
    ],
)
def test_a_cell_goes_into_a_url_as_its_place_requires(only, template, cell, url):
    query = only(rows=[{"v": cell}], urls=template)
    assert (query.url, query.invalid, query.text, query.search) == (url, None, None, None)


@pytest.mark.parametrize("cell", ["see notes", "ftp://a.example/", "me@a.example"])
def test_a_cell_that_is_no_url_is_a_gap_that_keeps_its_text(only, cell):
    query = only(rows=[{"v": cell}], urls="{v}")
    assert query.url == cell
    assert "not a usable URL" in query.invalid


@pytest.mark.parametrize(
    ("url", "passes"),
    [
        ("https://a.example/", True),
        ("https://docs.a.example:8443/x", True),
        ("https://nota.example/", False),
        ("https://mirror.example/a.example/", False),
        ("https://b.example/docs?x=1", True),
        ("https://b.example/Docs/intro", True),
        ("https://b.example/docs-old", False),
        ("https://ads.a.example/", False),
    ],
)
def test_a_site_covers_subdomains_and_paths_at_their_boundaries(url, passes):
    assert Filter(("a.example", "b.example/docs"), ("ads.a.example",)).passes(url, 1, 1) is passes


def test_a_filter_lets_the_unknown_pass_and_survives_being_stored():
    kept = Filter(("a.example",), ("b.a.example",), 1.5, 3)
    marks = [(1.5, 3), (1.4, 4), (2, 2), (2, -1), (None, None)]
    assert [kept.passes("https://a.example/", *pair) for pair in marks] == [True, False, False, True, True]
    assert [Filter.from_json(each.to_json()) for each in (kept, Filter())] == [kept, Filter()]


@pytest.mark.parametrize(
    ("text", "keys", "kept"),
    [
        ("a site:www.x.example OR site:y.example/docs", {}, Filter(("x.example", "y.example/docs"))),
        ("a -site:x.example", {"exclude_sites": "y.example"}, Filter((), ("y.example", "x.example"))),
        ("site:docs.x.example a", {"sites": ["x.example", "y.example"]}, Filter(("docs.x.example",))),
        ("a site:cn", {}, Filter(("cn",))),
        ('"a site:x.example" website:y.example', {}, Filter()),
    ],
)
def test_a_typed_site_is_enforced_as_the_key_is(only, text, keys, kept):
    assert only(queries=text, search=keys).filter == kept


def test_a_typed_site_that_the_key_rules_out_is_a_fault_or_its_rows_gap(faults, load):
    assert "not among its sites (y.example)" in faults(queries="a site:x.example", search={"sites": "y.example"})[0]
    job = load(rows=[{"web": "x.example"}, {"web": "y.example"}], queries="a site:x.example", search={"sites": "{web}"})
    assert [bool(query.invalid) for query in job.expand(STARTED)] == [False, True]


def test_typed_operators_move_to_their_fields_and_a_search_survives_being_stored():
    search = Search('a "b  c" lang:zh,en after:2026-01-02 site:x.example', "exa", "Why?", after=date(2026, 3, 4))
    plain = search.without_typed_operators()
    assert plain == Search('a "b c"', "exa", "Why?", sites=("x.example",), languages=("zh", "en"), after=search.after)
    assert Search.from_stored(plain.words, "Why?", plain.options_json()) == plain
    assert Search("a", question="b").options_json() is None


@pytest.mark.parametrize(
    "keys",
    [
        {"urls": "https://{v}/", "rows": [{"v": "ann:hunter2@a.example"}]},
        {"urls": "{v}", "rows": [{"v": "https://ann:hun/ter2hunter2@a.example/" + "x" * 99}]},
        {"crawl": "{v}/docs/", "rows": [{"v": "ann:hunter2@a.example"}]},
        {"queries": {"query": "a", "sites": "{v}"}, "rows": [{"v": "ann:hunter2@a.example"}]},
        {"queries": "{v} {w}", "rows": [{"v": "ftp://ann:hunter2@a.example/", "w": ""}]},
    ],
)
def test_a_password_in_a_cell_goes_no_further(only, keys):
    query = only(**keys)
    assert query.invalid and "hunter2" not in repr(query) and "***@a.example" in query.cells[0]


@pytest.mark.parametrize(
    "text",
    [
        "urls: https://ann:hunter2@a.example/",
        "urls: ann:hunter2@a.example/",
        "urls: 'https://ann:hunter2@{v}/'\nrows: [{v: a.example}]",
        "crawl: https://ann:hunter2@a.example/",
        "queries: see https://ann:hunter2@a.example/",
        "queries: a\nsearch: {sites: 'ann:hunter2@a.example'}",
        "urls:\n  - 'https://ann:hunter2@a.example/' x",
    ],
)
def test_a_password_in_a_job_is_a_fault_that_does_not_repeat_it(faults, text):
    assert "hunter2" not in str(faults(text))


def test_a_cell_that_only_looks_like_a_login_is_kept(only):
    assert only(rows=[{"v": "a", "n": "Sales:ann@a.example"}], urls="{v}.example").cells[1] == "Sales:ann@a.example"


def test_crawls_come_between_queries_and_urls_with_their_bounds(load):
    bounded = {"url": "{v}.example/docs/", "include": "/{v}/*", "exclude": "/old/", "max_pages": 7, "depth": 0}
    job = load(rows=[{"v": "a"}], urls="c.example", crawl=[bounded, "https://b.example/"], queries="x")
    assert [(query.label, query.row, query.url, query.crawl) for query in job.expand(STARTED)] == [
        ("1", None, None, None),
        ("crawl2", None, "https://b.example/", Crawl()),
        ("crawl1", 1, "https://a.example/docs/", Crawl(include=["/a/*"], exclude=["/old/*"], max_pages=7, depth=0)),
        ("url1", None, "https://c.example", None),
    ]


def test_expansion_can_start_at_any_place(load):
    urls = ["{v}.example", "{v}.example/b", *(f"https://a.example/{n}" for n in range(1100))]
    rows = [{"v": f"v{n}"} for n in range(600)]
    job = load(rows=rows, queries=["a", "{v} b", "c"], crawl=["{v}.example", "a.example"], urls=urls)
    whole = list(job.expand(STARTED))
    assert job.size == len(whole) == 3503
    for skip in (1, 2, 502, 602, 603, 1203, 1703, 2302, 2303, 2304, 3304, 3502, 3503, 9999):
        assert list(job.expand(STARTED, skip)) == whole[skip:]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.from_regex(is_ordinary_url.__self__, fullmatch=True))
def test_a_url_that_skips_the_full_check_would_pass_it(url):
    assert normalised_url(url).startswith("http") and url.count("://") == 1 and url.split() == [url]


@pytest.mark.parametrize(
    "rest", [":0/", ":65536/", "/" + "中" * 1000, "/a\x7f", "..example/", "/a；https://b.example/"]
)
def test_one_bad_url_at_the_end_of_a_long_list_is_found_before_the_run(faults, rest):
    good = [f"http://Host{n}.example:8080/wiki/Help:目录#top" for n in range(1200)]
    (fault,) = faults(urls=[*good, f"https://a.example{rest}"])
    assert "URL" in fault
