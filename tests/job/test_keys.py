"""Crawls, providers, typed questions and patterns; and jobs that come from no file."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from nightcrawl.errors import JobError
from nightcrawl.job import Crawl, JobText, Layout, Rules, SheetQuery, ValueKind, ValueType, load_job

STARTED = datetime(2030, 3, 10, tzinfo=UTC)
ASK = "queries:\n  - query: a\n    question: b\n"
SHEET = "rows: [{Vendor: a, days_url: b}]\noutputs: {path: a.csv, table: sheet}\nqueries:\n"


@pytest.mark.parametrize(
    ("text", "line", "clue"),
    [
        (ASK + "    type: money", 4, 'type: "money" is not known. Use one of: text, number'),
        (ASK + "    choices: []", 4, "choices has 0 items"),
        (ASK + "    choices:", 4, "choices has 0 items"),
        (ASK + "    choices: {a: b}", 4, "choices needs text"),
        (ASK + "    choices: [a, '']", 4, "choices has an empty item"),
        (ASK + "    choices:\n      - Irish\n      - IRISH", 6, 'choices has "IRISH" twice'),
        (ASK + "    choices: Irish, Swiss", 4, "Write a list"),
        (ASK + "    type: text\n    choices: [a, b]", 5, "both `type` and `choices`"),
        (SHEET + "  - query: '{vendor}'\n    id: vendor", 5, 'same name as the input\'s column "Vendor"'),
        (SHEET + "  - {query: '{vendor}', id: days}", 4, '"days_url"'),
        (SHEET + "  - {query: '{vendor}', id: a}\n  - {query: '{vendor}', id: a_quote}", 5, 'the query "a"'),
        ("queries: a\nsearch:\n  provider: bing", 3, "searxng"),
        ("queries: a\nsearch:\n  provider: library", 3, "the job has neither"),
        ("queries: a\nsearch:\n  provider: tavily\n  min_authority: 2", 4, "min_authority"),
        ("rows: [{ip: x}]\nqueries:\n  - query: a\n    provider: exa\n    localization: '{ip}'", 5, "localization"),
        ("urls: a.example\nfetch:\n  provider: brave", 3, "deepseek, direct"),
        ("urls: a.example\nfetch:\n  pdfs: yes", 3, "Use direct"),
        ("urls: a.example\nfetch:\n  trust: [intranet pages]", 3, "not a site"),
        ("urls: a.example\nfetch:\n  reject: ['/(gone/']", 3, "not a usable regex (unclosed group)"),
        ("urls: a.example\nwatch:\n  ignore: ['/a(?=b)/']", 3, "look-ahead"),
        ("urls: a.example\nwatch:\n  ignore: ['/views|/']", 3, "matches any text"),
        ("urls: a.example\nwatch:\n  notify: never", 3, "always, changes"),
        ("urls: a.example\nnotify: changes", 2, "under `watch:`"),
        ("urls:\n  - {url: a.example, question: b}", 2, "provider: library"),
        ("crawl:\n  - max_pages: 5", 2, "no page to start from"),
        ("crawl:\n  - url: a.example\n    max_page: 5", 3, "Did you mean max_pages?"),
        ("crawl:\n  - url: a.example\n    max_pages: 0", 3, "out of range"),
        ("crawl:\n  - url: a.example\n    include: guide/*", 3, "Start it with / or *"),
        ("crawl:\n  - url: a.example\n    exclude:\n      - */old/*", 4, "quotes"),
        ("crawl: ftp://a.example/", 1, "not a usable URL"),
        ("crawl: a.example\nqueries: {query: a, id: crawl1}", 2, "another query's label"),
    ],
)
def test_a_fault_names_its_key_and_line(faults, text, line, clue):
    (fault,) = faults(text)
    assert fault.startswith(f"job.yaml:{line}: ") and clue in fault


def test_a_question_keeps_its_type_and_the_layout_lists_it(load):
    days = {"id": "days", "query": "{v} days", "question": "How long, {v}?", "type": "Number", "choices": []}
    law = {"query": "{v} law", "question": "Which?", "choices": ["Irish", "no"]}
    job = load(rows=[{"v": "a"}], queries=["once", days, law], urls="{v}.example")
    types = [ValueType(ValueKind.NUMBER), ValueType(ValueKind.CHOICE, ("Irish", "no"))]
    assert [query.value_type for query in job.expand(STARTED)] == [None, *types, None]
    assert [ValueType.from_json(each.to_json()) for each in types] == types
    assert Layout.from_json(job.layout).queries == (
        SheetQuery("days", "{v} days", "How long, {v}?", types[0]),
        SheetQuery("3", "{v} law", "Which?", types[1]),
    )


def test_the_layout_of_a_job_without_rows_has_its_queries(load):
    assert Layout.from_json(load(queries="a").layout) == Layout(queries=(SheetQuery("1", "a"),))


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("queries: a", "search:deepseek fetch:deepseek"),
        ("queries: [a, {query: b, provider: exa}]\nfetch: {pages: 0}", "search:deepseek search:exa"),
        ("urls: a.example\nfetch: {provider: direct}\nanswer:", "fetch:direct"),
        ("urls: [a.example/x.PDF]\nfetch: {pdfs: direct}", "fetch:direct"),
        (
            "urls: '{v}'\nrows: [{v: a.example/x.pdf}, {v: a.example}]\nfetch: {pdfs: direct}",
            "fetch:direct fetch:deepseek",
        ),
        (ASK + "    provider: library\ncrawl: a.example\nanswer:", "search:library fetch:direct chat:model"),
        (ASK + "    provider: exa\n    pages: 0\nanswer:", "search:exa fetch:deepseek chat:model"),
    ],
)
def test_a_job_names_only_the_providers_that_it_may_call(load, text, calls):
    assert {":".join(call) for call in load(text).providers} == set(calls.split())


@pytest.mark.parametrize(
    ("bounds", "path", "admitted"),
    [
        ({}, "/docs/a/b.pdf?x=1", True),
        ({}, "/docs-old/a", False),
        ({}, ":81/docs/a", False),
        ({}, ".evil.example/docs/a", False),
        ({}, "/docs/logo.PNG?v=2", False),
        ({}, "/docs/all.tar.gz", False),
        ({"include": ("/指南/*",)}, "/%E6%8C%87%E5%8D%97/a/b", True),
        ({"include": ("/guide/*",)}, "/docs/a", False),
        ({"include": ("*",), "exclude": ("*/old/*",)}, "/x/old/a", False),
        ({"exclude": ("*sort=*",)}, "/docs/a?sort=1", False),
    ],
)
def test_a_crawl_keeps_to_its_host_folder_and_globs(bounds, path, admitted):
    crawl = Crawl.from_json(Crawl(**bounds).to_json())
    assert crawl.admits("http://a.example/docs/index.html", f"https://a.example{path}") is admitted


def test_a_sitemap_may_list_pages_in_any_folder_of_its_host():
    urls = ("https://a.example/docs/", "https://b.example/maps/")
    assert [Crawl().admits("https://a.example/maps/all.xml", url, listed=True) for url in urls] == [True, False]


def test_trust_reject_and_ignore_match_after_being_stored(load):
    fetch = {
        "trust": ["a.example", "https://b.example/docs/", "c.example/view?id=1"],
        "reject": ["Has expired?", "已下架"],
    }
    job = load(urls="a.example", fetch=fetch, watch={"ignore": r"/^\d+ (people|人)/"})
    rules = Rules.model_validate_json(job.rules.model_dump_json())
    trusted = ["www.a.example/x", "b.example/docs/a", "c.example/view?id=1&p=2"]
    others = ["nota.example/", "b.example/docs-old", "c.example/view?id=2"]
    assert [url for url in trusted + others if rules.fetch.trusts(f"https://{url}")] == trusted
    assert rules.fetch.rejects("", "It HAS\nexpired? Yes") == "Has expired?"
    assert (rules.fetch.rejects("商品已下架", "x"), rules.fetch.rejects(None, "has expire")) == ("已下架", None)
    assert [rules.watch.ignores(line) for line in ("23 People here", "Seats: 23 people")] == [True, False]


def test_a_regex_that_would_backtrack_for_ever_ends(load):
    assert not load(urls="a.example", watch={"ignore": "/(a+)+$/"}).rules.watch.ignores("a" * 100_000 + "!")


def test_text_and_a_mapping_give_the_same_job_as_a_file(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text("v\nAster\n")
    text = "name: x\nrows: rows.csv\nqueries: ['{v} #1', 2024]\nsearch: {after: 2026-01-02, need_content: yes}\n"
    text += "budget: {cost: 0.5}\nreuse: 1h\nanswer:\noutputs: a.csv"
    mapping = {"name": "x", "rows": tmp_path / "rows.csv", "queries": ("{v} #1", 2024), "reuse": timedelta(hours=1)}
    mapping |= {"search": {"after": date(2026, 1, 2), "need_content": True}, "budget": {"cost": Decimal("0.5")}}
    filed = load(text)
    for source in (JobText(text), JobText(text.encode("utf-16")), mapping | {"answer": {}, "outputs": ["a.csv"]}):
        job = load_job(source)
        assert (job.path, job.name, job.rules, job.fingerprint) == (None, "x", filed.rules, filed.fingerprint)


def test_a_job_with_no_file_needs_a_name_and_a_mappings_faults_name_their_keys():
    with pytest.raises(JobError, match=r"^<stdin>:1: .*needs a `name`"):
        load_job(JobText("queries: a"))
    with pytest.raises(JobError) as error:
        load_job({"name": "x", "queries": ["a", {"query": "b", "type": "money"}], "budget": {"cots": 1}, "urls": {1}})
    places = [line.partition(": ")[0] for line in str(error.value).splitlines()]
    assert places == ["job.queries[1].type", "job.budget.cots", "job.urls"]


def test_a_mapping_that_holds_itself_is_a_fault():
    job = {"name": "x"}
    job["queries"] = [job]
    with pytest.raises(JobError, match="nested deeper"):
        load_job(job)


@pytest.mark.parametrize(
    "keys", [{"rows": "a.csv"}, {"rows": ["a.csv"]}, {"rows": {"file": "a"}}, {"outputs": "a.csv"}]
)
def test_a_job_that_may_name_no_file_is_refused_before_any_is_read(keys):
    job = {"name": "x", "queries": "{v}", "rows": [{"v": "a"}]}
    assert load_job(job, allow_files=False).size == 1
    with pytest.raises(JobError, match=r"^job\.\w+: this job may name no file[^\n]*$"):
        load_job(job | keys, allow_files=False)


def test_none_in_a_mapping_is_an_empty_cell_and_asks_no_model():
    job = load_job({"name": "x", "queries": "{v}", "rows": [{"v": "a", "n": None, "m": float("nan")}], "answer": None})
    assert (job.rules.answer, next(job.expand(STARTED)).cells) == (None, ("a", "", ""))
