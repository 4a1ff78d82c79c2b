import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import update

from nightcrawl.job import Rules
from nightcrawl.job.rules import Output
from nightcrawl.output.delivery import Delivered, output_paths, write_outputs
from nightcrawl.output.status import read_status
from nightcrawl.output.tables import export
from nightcrawl.sandbox import failure, found, page, prose
from nightcrawl.settings import Where
from nightcrawl_db import runs
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.runs import Run
from nightcrawl_db.schema import tasks

pytestmark = pytest.mark.on("sqlite")
EVENING = datetime(2026, 3, 1, 20, tzinfo=UTC)
URLS = ["https://a.example/"]


@pytest.fixture
def database(night):
    with night.store() as store:
        yield store.database


@pytest.fixture
def out(tmp_path):
    (tmp_path / "delivered").mkdir()
    return tmp_path / "delivered"


@pytest.fixture
def deliver(database, sandbox, out):
    """Writes files of the latest run, as though its job had named them."""
    sandbox.fetch = lambda call: page(prose(call.target))

    def deliver(*names, **options):
        with database.reading() as tx:
            run = runs.named(tx, "job")
            status = replace(read_status(tx, run, Machine(database)), sandbox=False)
        rules = Rules(outputs=tuple(Output(path=str(out / name), **options) for name in names))
        return write_outputs(database, replace(run, rules=rules.model_dump_json()), status, Where())

    return deliver


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def run_with(rules, job, number, trial=False):
    return Run(1, job, number, "", "", trial, False, rules.model_dump_json(), "", "USD", "", EVENING.timestamp(), 0)


@pytest.mark.parametrize(("zone", "day"), [("Asia/Shanghai", "02"), ("America/New_York", "01")])
def test_the_date_in_a_name_is_the_start_in_the_jobs_zone(zone, day):
    rules = Rules(timezone=zone, outputs=(Output(path="/out/{job}-{date}-{run}.csv"),))
    paths = output_paths(run_with(rules, "watch", 7), sandbox=False)
    assert paths == [Path(f"/out/watch-2026-03-{day}-7.csv")]


@pytest.mark.parametrize(
    ("sandbox_run", "trial", "name"),
    [(True, False, "v1.2.sandbox.csv"), (False, True, "v1.2.trial.csv"), (True, True, "v1.2.sandbox.trial.csv")],
)
def test_a_rehearsal_or_a_trial_is_marked_before_the_extension(sandbox_run, trial, name):
    rules = Rules(outputs=(Output(path="/out.d/{job}.csv"),))
    assert output_paths(run_with(rules, "v1.2", 1, trial), sandbox=sandbox_run) == [Path("/out.d", name)]


def test_tables_and_reports_are_written_by_their_extension(night, deliver, out):
    night.run(urls=URLS)
    delivered = deliver("new/{job}-{run}.jsonl", "report.HTML", "report.md")
    assert delivered == Delivered(written=(out / "new/job-1.jsonl", out / "report.HTML", out / "report.md"))
    assert [row["url"] for row in lines(out / "new/job-1.jsonl")] == URLS
    assert "<html" in (out / "report.HTML").read_text(encoding="utf-8")
    deliver("calls.jsonl", table="calls")
    assert [row["billing"] for row in lines(out / "calls.jsonl")] == ["billed"]


def test_a_failed_output_does_not_stop_the_others(night, deliver, out, monkeypatch):
    def break_down(*_):
        raise ValueError("a fault of ours")

    monkeypatch.setattr("nightcrawl.output.report.render_report", break_down)
    night.run(urls=URLS)
    (out / "file").touch()
    delivered = deliver("file/a.csv", "b.md", "c.csv")
    assert delivered.written == (out / "c.csv",)
    blocked, broken = delivered.failures
    assert "a.csv" in blocked and "b.md" in broken and "a fault of ours" in broken


@pytest.mark.on("sqlite", "postgres")
def test_every_output_shows_the_same_moment(night, deliver, database, out, monkeypatch):
    write = export.write_file

    def write_and_change(*arguments):
        written = write(*arguments)
        database.write(lambda tx: tx.run(update(tasks).values(title="Changed meanwhile")))
        return written

    night.run(urls=URLS)
    monkeypatch.setattr(export, "write_file", write_and_change)
    deliver("a.jsonl", "b.jsonl")
    assert [lines(out / name)[0]["title"] for name in ("a.jsonl", "b.jsonl")] == ["An invented page"] * 2


@pytest.mark.parametrize(("job", "status"), [({"queries": ["q"]}, 402), ({"urls": URLS}, 404)])
def test_a_run_that_got_nothing_replaces_no_file(night, sandbox, deliver, out, job, status):
    sandbox.search = sandbox.fetch = lambda call: failure(status)
    night.run(**job)
    (out / "old.csv").write_text("last night")
    delivered = deliver("old.csv", "new.csv")
    assert (delivered.written, delivered.failures) == ((out / "old.unfinished.csv", out / "new.csv"), ())
    assert (out / "old.csv").read_text() == "last night"
    (notice,) = delivered.notices
    assert "old.csv" in notice and "covered too little" in notice


def test_results_without_pages_are_enough_to_replace_a_file(night, sandbox, deliver, out):
    sandbox.search = lambda call: found(*URLS)
    night.run(queries=["q"], fetch={"pages": 0})
    (out / "old.jsonl").write_text("last night")
    deliver("old.jsonl")
    assert [row["url"] for row in lines(out / "old.jsonl")] == URLS


def test_an_exports_notices_are_passed_on(night, sandbox, deliver):
    sandbox.fetch = lambda call: page(prose("long", 200))
    night.run(urls=URLS)
    (notice,) = deliver("cut.csv").notices
    assert "cut" in notice
    assert deliver("whole.csv", raw=True).notices == ()
