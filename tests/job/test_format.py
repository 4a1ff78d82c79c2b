"""The JSON Schema and the starter job."""

import json
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import pytest
import yaml
from jsonschema import Draft7Validator

from nightcrawl.job import Rules, starter_job
from nightcrawl.job.faults import Faults
from nightcrawl.job.format.keys import KEYS, QueryKeys
from nightcrawl.job.format.schema import SCHEMA_FILE, job_schema
from nightcrawl.job.format.section import whole
from nightcrawl.job.read.sections import read_item
from nightcrawl.job.yaml.mapping import read_mapping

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
        "urls: a.example\noutputs: [{path: a.csv, table: sites}]",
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


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("rules-*.json")), ids=lambda path: path.stem)
def test_the_rules_that_a_release_stored_keep_every_value(stored):
    def holds(now, then):
        if isinstance(then, list):
            return all(holds(*pair) for pair in zip(now, then, strict=True))
        return all(holds(now[key], value) for key, value in then.items()) if isinstance(then, dict) else now == then

    text = stored.read_text(encoding="utf-8")
    assert holds(Rules.model_validate_json(text).model_dump(mode="json"), json.loads(text))


def test_stored_rules_are_read_without_the_yaml_and_sheet_readers():
    program = "import sys; from nightcrawl.job import Rules; Rules.model_validate_json('{}'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "nightcrawl.job.rules" in loaded and not loaded & {"yaml", "nightcrawl.job.sheets", "nightcrawl.job.load"}


def test_one_new_field_is_a_key_that_is_read_and_checked():
    class Wider(QueryKeys):
        from_: Annotated[int, whole("Where to start.", 1, 9)] = 1

    def read(value):
        faults = Faults("job")
        _, keys = read_item(Wider(pages=3), read_mapping({"query": "a", "from": value}, faults), faults)
        return keys.from_, str(faults.error()).partition(". ")[0]

    assert [read(2), read(10)] == [(2, ""), (1, 'job.from: from: "10" is out of range')]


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
