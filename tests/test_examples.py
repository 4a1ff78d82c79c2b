"""Every job in `jobs/`, the READMEs and the docs runs in the sandbox as it is written."""

import csv
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

import nightcrawl
from nightcrawl.cli import cli
from nightcrawl.job import load_job

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


JOBS = {f"jobs/{path.name}": path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("jobs/*.yaml"))}
JOBS |= {f"{page.name}:{n}": text for page in PAGES for n, text in enumerate(blocks(page, "yaml"), 1)}


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    """A copy of `jobs/`. Its sheet, which the docs' examples name too, is cut to two rows for speed."""
    monkeypatch.setenv("NIGHTCRAWL_FETCH_QPS", "1000")
    monkeypatch.chdir(tmp_path)
    jobs = shutil.copytree(ROOT / "jobs", tmp_path / "jobs", ignore=shutil.ignore_patterns("out"))
    header, first, *_, last = (jobs / "vendors.csv").read_bytes().splitlines(keepends=True)
    (jobs / "vendors.csv").write_bytes(header + first + last)
    book = openpyxl.Workbook()
    for row in csv.reader((header + first + last).decode("utf-8-sig").splitlines()):
        book.active.append(row)
    book.save(jobs / "vendors.xlsx")
    return jobs


def test_the_examples_are_found():
    assert {"jobs/demo.yaml", "README.md:1", "job-files.md:1"} <= JOBS.keys()


@pytest.mark.parametrize("example", JOBS)
def test_an_example_finishes_without_a_warning_and_writes_its_outputs(jobs, caplog, example):
    path = jobs / "example.yaml"
    path.write_text(JOBS[example], encoding="utf-8")
    if example.startswith("tutorial"):
        (jobs / "vendors.csv").write_text(*blocks(ROOT / "docs/tutorial.md", "csv"), encoding="utf-8")
    status = nightcrawl.run(path, sandbox=True)
    assert (status.state, status.invalid, status.under_min_coverage) == ("finished", 0, False)
    assert status.queries.covered + status.direct_urls.covered > 0 and caplog.messages == []
    rules = load_job(path).rules
    assert len(list(jobs.parent.rglob("[!.]*.sandbox.*"))) == len(rules.outputs)
    assert ("cited" in nightcrawl.table(status, "queries")["verdict"].to_pylist()) == bool(rules.answer)


def test_the_demo_fills_its_sheet_and_shows_an_inferred_value_a_gap_and_a_login_page(jobs):
    status = nightcrawl.run(jobs / "demo.yaml", sandbox=True)
    sheet = nightcrawl.table(status, "sheet").to_pydict()
    assert sheet["days_status"] == ["cited", "cited", "inferred", "cited", "no_results"]
    assert (sheet["days"][2], {*sheet["parquet"]}) == (365, {True, False}) and "one year" in sheet["days_quote"][2]
    rows = nightcrawl.table(status).to_pylist()
    assert "login_wall" in {row["reason"] for row in rows}
    assert any(row["alternative"] and row["state"] == "content_received" for row in rows)


def test_the_tutorial_works_as_typed_and_prints_what_it_shows(tmp_path):
    page = ROOT / "docs/tutorial.md"
    for name, language in (("vendors.csv", "csv"), ("vendors.yaml", "yaml")):
        (tmp_path / name).write_text(*blocks(page, language), encoding="utf-8")
    _install, *steps = blocks(page, "sh")
    # `review` waits for a person, and has tests of its own.
    script = "".join(step for step in steps if not step.startswith("nightcrawl review"))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    printed, shown = iter(done.stdout.splitlines()), "".join(blocks(page, "console")).splitlines()
    assert shown and [line for line in shown if line not in printed] == []
    sheet = openpyxl.load_workbook(tmp_path / "sheet.sandbox.xlsx")["sheet"]
    assert [(row[0], *row[6:8]) for row in sheet.values][3] == ("Cinderbase", 45, "corrected")


@pytest.mark.parametrize(("page", "job"), [("sheet.md", "sheet.md:1"), ("tables.md", "jobs/vendors.yaml")])
def test_the_commands_on_a_page_about_tables_work_as_typed(jobs, monkeypatch, page, job):
    monkeypatch.chdir(jobs)
    monkeypatch.setattr(signal, "signal", lambda *_: signal.SIG_DFL)  # `run` would keep its handlers
    Path("vendors.yaml").write_text(JOBS[job], encoding="utf-8")
    nightcrawl.run("vendors.yaml", sandbox=True)
    lines = [shlex.split(line, comments=True) for line in "".join(blocks(ROOT / "docs" / page, "sh")).splitlines()]
    assert len(lines) > 4
    for _, *words in lines:
        result = CliRunner().invoke(cli, [*words, "--sandbox"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
