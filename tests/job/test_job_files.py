"""Job files as people type them, and what is said about those that are wrong."""

import json
import re
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from nightcrawl.errors import JobError
from nightcrawl.job import AnswerRules, Rules, limits, load_job
from nightcrawl.plan import make_plan
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where, load_settings

STARTED = datetime(2030, 3, 10, 20, 0, tzinfo=UTC)
ROWS = "rows: [{vendor: Aster}]\n"


def texts(job):
    return [query.text for query in job.expand(STARTED)]


def test_one_query_is_a_whole_job_with_the_default_rules(load):
    job = load("queries: tide tables")
    assert (job.name, job.rules, texts(job), job.warnings) == ("job", Rules(), ["tide tables"], ())


def test_text_stays_as_typed(load):
    typed = ["no", "1.10", "002415", "22:30", "2026-01-02", "null", "0x1F", "C# in 24h"]
    assert texts(load("queries:\n" + "".join(f"  - {text}\n" for text in typed))) == typed


CLEAN = "queries:\n  - 青云 pricing\n  - query: Zoë\n    count: 3\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n\t\n") + "\x1a",
        CLEAN.replace("  ", "\xa0\xa0").replace(": ", ":\xa0"),
        f"```yaml\n{CLEAN}```\n",
        f"---\n{CLEAN}  -\n---\n",
        CLEAN.replace("Zoë", "“Zoë”"),
        CLEAN.replace("Zoë", "”Zoë”"),
        json.dumps({"queries": ["青云 pricing", {"query": "Zoë", "count": 3}], "deadline": None}, indent="\t"),
    ],
)
def test_every_way_of_saving_a_job_is_the_same_work(load, saved):
    assert load(saved).fingerprint == load(CLEAN).fingerprint


def test_json_escapes_give_text_that_a_database_can_store(load):
    assert texts(load(json.dumps({"queries": ["🦉 a\0b \ud800", "\\ud83d"]}))) == ["🦉 ab \ufffd", "\\ud83d"]


def test_keys_can_be_shared_through_an_alias(load):
    job = load("queries:\n  - &base {query: a, count: 3}\n  - {<<: *base, query: b}\n")
    assert [(query.text, query.search.count) for query in job.expand(STARTED)] == [("a", 3), ("b", 3)]


@pytest.mark.parametrize(
    ("text", "line", "clue"),
    [
        ("", 1, "no queries, no urls and no crawl"),
        ("- a\n- b\n", 1, "keys and their values"),
        ("queries: a\nsearch:\n  need_contnet: true\n", 3, "Did you mean need_content?"),
        ("queries: a\ncount: 5\n", 2, "under `search:`"),
        ("queries: a\napi_key: sk-secret\n", 2, "environment"),
        ("queries: a\nfetch:\nqueries: b\n", 3, "repeats the key on line 1"),
        ("queries:\n  - Acme: pricing\n", 2, 'quotes, as in "Acme: pricing"'),
        ("queries:\n  - query: Acme: pricing\n", 2, "quotes"),
        (ROWS + "queries:\n  - {vendor} pricing\n", 3, "as in '{vendor} pricing'"),
        (ROWS + "queries:\n  - {vendor}\n", 3, "leading brace"),
        (ROWS + "queries: [{vendor} pricing]\n", 2, "quotes"),
        (ROWS + "queries: '{vendr}'\n", 2, "Did you mean {vendor}?"),
        (ROWS + "queries: '{vendor.upper}'\n", 2, "not a column"),
        ("queries: '{vendor}'\n", 1, "no rows"),
        ("queries: 'a { b'\n", 1, "{{"),
        ("queries:\n\t- a\n", 2, "tab"),
        ("rows: a.csv  # mine\n  - {vendor: Aster}\nqueries: a\n", 1, "a list below it"),
        ("queries: a\nrows: a.csv\n  - {vendor: Aster}\n", 2, "a list below it"),
        ("queries:\n\u3000- a\n", 2, "full-width space"),
        ("queries：\n  - a\n", 1, "full-width colon"),
        ("name:x\nqueries: a\n", 1, "a colon and a space"),
        ('queries:\n  - "open\n  - "shut"\n', 2, "closing quote"),
        ('queries:\n  - "a b" c\n', 2, "after its closing quote"),
        ("queries: [a, b\nname: c\n", 2, "opened on line 1"),
        ("queries:\n  one\n  two\n", 2, "run together"),
        ("queries: a\nsearch:\n  exclude:\n    ads\n    jobs\n", 4, "run together"),
        ("queries: a\noutputs:\n  a.csv\n  b.csv\n", 3, "run together"),
        ("queries: a\noutputs: a.csv, b.html\n", 2, "more than one file"),
        ("queries:\n  -tides\n", 2, "a plain dash and a space"),
        ("queries:\n  • tides\n", 2, "a plain dash and a space"),
        ("queries:\n  - query:tides\n", 2, "a space after its colon"),
        ("queries: [“tides, Kent”]\n", 1, "curly quotes"),
        ("queries:\n  - &T phones\n", 2, "leave it out of the text"),
        ("queries: [青云，白云]", 1, "full-width commas"),
        ("queries: 【青云，白云】", 1, "full-width brackets"),
        ("queries: [plans under $1,000 a year]", 1, "into two items"),
        ("queries: '{vendor}'\nrows: [{vendor: Eider, Finch & Co}]", 2, '"Finch & Co" would be left out'),
        ("queries:\n  - {query: tides, Kent, id: a}", 2, '"Kent" would be left out'),
        ('queries: a\nfetch: {reject: "/\\bgone/"}', 2, "single quotes"),
        ("queries:\n  - query: a\n    search: {count: 3}\n", 3, "straight under `query`"),
        ('queries: a\noutputs: "out\\results.csv"\n', 2, "backslash"),
        ('rows: "data\\new.csv"\nqueries: a\n', 1, "backslash"),
        ("urls: https://a.example/,https://b.example/\n", 1, "more than one URL"),
        ("urls: https://a.example/，https://b.example/\n", 1, "more than one URL"),
        ("queries: a\nbudget: {calls: 1.000}\n", 2, "two ways"),
        ("queries:\n  - a\n    id: b\n", 3, "- query:"),
        ("queries:\n  - *nix shells\n", 2, "quotes"),
        ("queries:\n  - !important rule\n", 2, "quotes"),
        ('rows: "C:\\Users\\me.csv"\nqueries: a\n', 1, "backslash"),
        ("queries: a\n---\nqueries: b\n", 2, "second job"),
        ("queries: [a, ' ']\n", 1, "blank"),
        ("queries:\n  - id: a\n    query: null\n", 3, "query is blank"),
        ("queries:\n  - question: Why?\n", 2, "query:"),
        ("queries:\n  - {query: a, id: x}\n  - {query: b, id: x}\n", 3, "already used on line 2"),
        ("queries:\n  - a\n  - {query: b, id: 1}\n", 3, "another query's label"),
        ("urls: [ftp://a.example/]\n", 1, "not a usable URL"),
        ("urls: https://a.example/ https://b.example/\n", 1, "more than one URL"),
        ("queries: a\nname: a@b\n", 2, "cannot name runs"),
        ("queries: a\nname: ../up\n", 2, "cannot name runs"),
        ("queries: a\nsearch: {count: 51}\n", 2, "1 to 50"),
        ("queries: a\nsearch: {count: 2.5}\n", 2, "whole number"),
        ("queries: a\nfetch: {domain_qps: .inf}\n", 2, "not a number"),
        ("queries: a\nfetch: {domains: {a.example: nan}}\n", 2, "not a number"),
        ("queries: a\nfetch: {check_content: maybe}\n", 2, "true nor false"),
        ("queries: a\nretry: {backoff: 5}\n", 2, "no unit"),
        ("queries: a\nbudget: 5\n", 2, "budget: {cost:"),
        ("queries: a\nbudget: {cost: 50 CNY}\n", 2, "NIGHTCRAWL_CURRENCY=CNY"),
        ("queries: a\nmin_coverage: 80\n", 2, "80%"),
        ("queries: a\ndeadline: 25:00\n", 2, "not a real time"),
        ("queries: a\ntimezone: Asia/Shangai\n", 2, "Did you mean Asia/Shanghai?"),
        ("queries: a\noutputs: out.txt\n", 2, ".parquet"),
        ("queries: a\noutputs: '{name}.csv'\n", 2, "{job}"),
        ("queries: a\noutputs: {path: a.csv, table: sites}\n", 2, "results, queries"),
        ("queries: a\noutputs: {path: a.html, table: calls}\n", 2, "report"),
        ("queries: a\noutputs:\n  - job.csv\n  - './x/../{job}.csv'\n", 4, "also named on line 3"),
        ("queries: 青云\n".encode("gbk"), 1, "UTF-8"),
    ],
)
def test_a_fault_gives_file_line_cause_and_fix(faults, text, line, clue):
    fault = faults(text)[0]
    assert fault.startswith(f"job.yaml:{line}: ")
    assert clue in fault
    assert "sk-secret" not in fault


def test_all_faults_come_at_once(faults):
    found = faults(ROWS + "queries:\n  - a {vendr}\nsearch:\n  count: 0\nfech: {}\n")
    assert [fault.split(":")[1] for fault in found] == ["3", "5", "6"]


@pytest.mark.parametrize(
    "text",
    [
        "queries:\n  - bug #42 in parser",
        "queries:\n  - #42 trends\n  - a",
        "name: a\nqueries: 青云\t#42",
        "queries:\n  - query: bug #42\n    id: a",
        "queries:\n  - question: #42 fixed?\n    query: a",
        "rows:\n  - count: Studio #42\nqueries: '{count}'",
        "search:\n  phrases: ticket #42\nqueries: a",
        "watch:\n  ignore: order #42\nqueries: a",
    ],
)
def test_text_that_a_hash_may_have_cut_is_a_fault(faults, text):
    assert re.match(r'job.yaml:2: # starts a comment, so "#42.*in quotes.*a space after the #', faults(text)[0])


def test_a_hash_is_noticed_however_many_come_before_it(faults):
    assert faults("queries:\n" + "  - 'bug #1'\n" * 1500 + "  - bug #42\n")[0].startswith("job.yaml:1502: #")


def test_a_comment_that_can_be_nothing_else_passes(load):
    job = load(
        "queries: #mine\n  - a # one\n  - 'b #2' #two\n  #- c\nurls:\n  - a.example #home\n"
        "fetch:\n  pages: 1 #few\n  domains:\n    a.example: 1 #slow\nanswer: no #later\n"
    )
    assert (texts(job), job.warnings) == (["a", "b #2", None], ())


def test_a_missing_job_file_is_one_line(tmp_path):
    with pytest.raises(JobError, match=r"^[^\n]*gone\.yaml: there is no such job file[^\n]*$"):
        load_job(tmp_path / "gone.yaml")


@pytest.mark.parametrize(
    ("text", "clue"),
    [
        ("queries:\n  - 青云\u3000# 注释\n", "only after a plain space"),
        ("queries: tide\n  tables", "run together"),
        ("queries: 青云site:a.example", "after a space"),
        ("queries: tides After:2026-01-01", "lower case"),
        ("queries: manual filetype:pdf", "no filetype: operator"),
        ("queries: Aster (UK)", "parentheses"),
        (ROWS + "queries: '{{vendor}}'", "rows are not used"),
        ("queries: a\nanswer:", "nothing is answered"),
    ],
)
def test_what_may_not_be_meant_draws_a_warning(load, text, clue):
    (warning,) = load(text).warnings
    assert clue in warning


@pytest.mark.parametrize(
    "text",
    [
        "queries: -ads tide tables",
        "queries:\n  - 什么是青云，怎么用\n  - 【公告】青云\n  - Website:a.example",
        "queries: ['青云，白云']",
        "queries: [top 1, 100 best,2025,2026, 'a 1,000']\nsearch: {sites: [a.example，b.example], count: &few 3}",
        "queries: '{vendor}'\nrows: [{vendor: Aster, note: , id: }]",
        "urls: https://archive.example/2020/https://a.example/?also=1,https://b.example/",
    ],
)
def test_text_that_only_resembles_a_slip_passes_in_silence(load, text):
    assert load(text).warnings == ()


def test_a_past_deadline_is_a_fault_at_its_line_unless_a_flag_replaces_it(load):
    job, settings = load("queries: a\ndeadline: 2020-01-01T06:30"), load_settings(Where(sandbox=True))
    with pytest.raises(JobError, match=r"job\.yaml:2: .*in the past"):
        make_plan(job, settings, Flags())
    assert make_plan(job, settings, Flags(deadline="1h")).deadline.year > 2020


def test_rules_are_read_and_survive_being_stored(load):
    job = load(
        "queries: {query: a, question: b}\n"
        "fetch: {pages: 0, check_content: no, domains: {'https://Docs.A.co.uk/x': 0.5, 例子.中国: 1}}\n"
        "retry: {backoff: 50ms, max_wait: 1h30m}\n"
        "budget:\n  cost: 50.10 CNY\n  calls: 10,000\n"
        "min_coverage: 80%\ndeadline: 22:30\ntimezone: asia/shanghai\nreuse: 12h\noutputs: a.csv\nanswer:\n",
        currency="CNY",
    )
    rules = job.rules
    assert rules.fetch.domains == {"a.co.uk": 0.5, "xn--fsqu00a.xn--fiqs8s": 1}
    assert "sets it for a.co.uk" in job.warnings[0]
    assert (rules.fetch.check_content, rules.retry.backoff, rules.retry.max_wait) == (False, 0.05, 5400)
    assert (rules.budget.cost, rules.budget.currency, rules.budget.calls) == (Decimal("50.10"), "CNY", 10_000)
    assert (rules.min_coverage, rules.deadline, rules.reuse, rules.answer) == (0.8, "22:30", 43_200, AnswerRules())
    assert STARTED.astimezone(rules.zone).hour == 4
    assert Rules.model_validate_json(rules.model_dump_json()) == rules


def test_an_output_is_found_from_the_job_even_in_a_folder_with_braces(load, tmp_path):
    job = load("queries: a\noutputs: {path: 'out\\{job}-{date}-{run}.CSV', table: calls, raw: yes}", "{run}/x.yaml")
    (output,) = job.rules.outputs
    assert output.resolve("x", date(2030, 1, 2), 3) == tmp_path.resolve() / "{run}" / "out" / "x-2030-01-02-3.CSV"
    assert (output.table, output.raw) == ("calls", True)


@pytest.mark.parametrize("output", ["job-1.csv", "./JOB-1.csv", "{job}-{run}.csv"])
def test_an_output_may_not_be_the_jobs_own_sheet(faults, tmp_path, output):
    (tmp_path / "job-1.csv").write_text("vendor\nAster\n")
    (fault,) = faults(f"rows: job-1.csv\nqueries: '{{vendor}}'\noutputs: '{output}'\n")
    assert "overwrite the job's own sheet" in fault


def test_a_long_list_keeps_its_order_and_labels(load):
    job = load("queries: " + json.dumps([f"topic {n}" for n in range(1, 1202)]))
    assert [(query.label, query.text) for query in job.expand(STARTED)] == [
        (str(n), f"topic {n}") for n in range(1, 1202)
    ]


def test_aliases_and_nesting_are_limited(faults):
    doubling = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    assert "aliases repeat more than the limit" in faults(doubling)[0]
    assert "nested deeper than the limit" in faults("queries: " + "[" * 100_000)[0]
    assert "nested deeper than the limit" in faults("queries: " + "[" * 30 + "]" * 30)[0]
    assert "full of %TAG" in faults("".join(f"%TAG !a{n}! b\n" for n in range(2000)) + "---\nqueries: a")[0]


def test_the_file_and_its_expansion_are_limited(faults, monkeypatch):
    monkeypatch.setattr(limits, "QUERIES", 5)
    assert "limit of 5 queries" in faults("rows: [{n: 1}, {n: 2}, {n: 3}]\nqueries: ['a {n}', 'b {n}']")[0]
    monkeypatch.setattr(limits, "JOB_BYTES", 10)
    assert "over the limit" in faults("queries: [a, b, c]")[0]


def test_a_flood_of_faults_is_counted_rather_than_listed(faults):
    found = faults("urls:\n" + "  - not a url\n" * 500)
    assert (len(found), found[-1]) == (201, "job.yaml: 300 more faults are not listed.")
    assert "the rest was not checked" in faults("".join(f"key{n}: 1\n" for n in range(5000)))[-1]


@pytest.mark.parametrize("saved", ["queries: 中文".encode("utf-16-le"), b"queries: a\0b"])
def test_a_job_that_is_no_text_is_refused(faults, saved):
    assert "not UTF-8 text" in faults(saved)[0]


def test_an_output_may_not_be_the_jobs_own_sheet_under_another_name(faults, tmp_path):
    (tmp_path / "rows.csv").write_text("vendor\nAster\n")
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "rows.csv")
    (tmp_path / "soft.csv").symlink_to("rows.csv")
    found = faults("rows: rows.csv\nqueries: '{vendor}'\noutputs:\n- hard.csv\n- soft.csv")
    assert ["own sheet" in fault for fault in found] == [True, True]
