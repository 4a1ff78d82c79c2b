"""The JSON Schema and the starter job."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from nightcrawl.job import starter_job
from nightcrawl.job.format.keys import KEYS
from nightcrawl.job.format.schema import SCHEMA_FILE, job_schema

ROOT = Path(__file__).parents[2]
STARTED = datetime(2030, 3, 10, tzinfo=UTC)
VALIDATOR = Draft7Validator(job_schema())


def schema_faults(text):
    return [error.message for error in VALIDATOR.iter_errors(json.loads(json.dumps(yaml.safe_load(text), default=str)))]


def test_the_published_schema_is_current():
    """Write it again with `nightcrawl schema > runner/nightcrawl/job/format/job.schema.json`."""
    Draft7Validator.check_schema(job_schema())
    assert json.loads(SCHEMA_FILE.read_text(encoding="utf-8")) == job_schema()


@pytest.mark.parametrize("path", sorted(ROOT.glob("jobs/*.yaml")), ids=lambda path: path.name)
def test_each_example_meets_the_schema(path):
    assert schema_faults(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    "text",
    [
        "name: a",
        "queries: a\nserch: {}",
        "queries: a\nsearch: {count: 51}",
        "queries: a\nsearch: {provider: bing}",
        "queries: [{question: b}]",
        "queries: [{query: a, type: money}]",
        "crawl: [{url: a.example, max_pages: 0}]",
        "urls: a.example\nfetch: {domains: {a.example: fast}}",
        "urls: a.example\noutputs: [{path: a.csv, table: pages}]",
    ],
)
def test_the_schema_and_the_reader_refuse_the_same_slips(faults, text):
    assert schema_faults(text) and faults(text)


def test_the_schemas_defaults_are_the_readers(load):
    def defaults(name):
        properties = job_schema()["definitions"][name]["properties"]
        return {key: shape["default"] for key, shape in properties.items() if "default" in shape}

    sections = {name: defaults(name) for name in ("search", "fetch", "retry", "answer", "watch")}
    spelt_out = load(queries="a", crawl={"url": "a.example", **defaults("crawl")}, **sections)
    bare = load(queries="a", crawl="a.example", answer={})
    assert all(sections.values()) and (spelt_out.rules, spelt_out.fingerprint) == (bare.rules, bare.fingerprint)


def test_the_manual_names_every_key():
    named = set(re.findall(r"`(?:\w+\.)?(\w+)`", (ROOT / "docs/job-files.md").read_text(encoding="utf-8")))
    assert {key for keys in KEYS.values() for key in keys} - named == set()


@pytest.mark.parametrize(
    ("asked", "name"), [("vendors", "vendors"), ("厂商 #1", "厂商 #1"), ("a@b", "a-b"), ("~", "~")]
)
def test_the_starter_job_runs_as_it_is(load, asked, name):
    job = load(starter_job(asked))
    assert (job.name, job.warnings, job.size) == (name, (), 2)


def test_the_starter_jobs_comments_work_when_switched_on(load):
    intro, body = starter_job("x").split("\n\n", 1)
    lines = [line.replace("# ", "", 1) if line.lstrip().startswith("#") else line for line in body.splitlines()]
    job = load(text := "\n".join([intro, *lines]))
    assert schema_faults(text) == [] and text.startswith(f"# yaml-language-server: $schema={SCHEMA_FILE.as_uri()}\n")
    assert [query.invalid for query in job.expand(STARTED)] == [None] * 8
    assert job.rules.answer
