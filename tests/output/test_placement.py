import errno
import json
import os

import pytest

from nightcrawl.errors import UsageError
from nightcrawl.output import files
from nightcrawl.output.tables.export import export
from stage import sites

pytestmark = pytest.mark.on("sqlite")
STOPPED = {"max_calls": 1, "new": True}


def contents(night):
    """Each output's run, and the number of pages that it holds."""

    def summed(path):
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        return rows[0]["run"], sum(row["content"] is not None for row in rows)

    return {path.name: summed(path) for path in (night.folder / "out").iterdir()}


@pytest.mark.on("sqlite", "postgres")
def test_a_numbered_name_never_replaces_the_file_of_another_database(night, caplog):
    night.run(urls=sites(2), outputs=["out/{job}-{run}.jsonl"])
    for count in (3, 4):
        night.run(urls=sites(count), outputs=["out/{job}-{run}.jsonl"], options={"db": night.folder / f"{count}.db"})
    assert contents(night) == {
        "job-1.jsonl": ("job@1", 2),
        "job-1.2.jsonl": ("job@1", 3),
        "job-1.3.jsonl": ("job@1", 4),
    }
    assert "meant to be unique" in caplog.text and "job-1.3.jsonl" in caplog.text


def test_a_first_run_keeps_the_file_that_had_its_outputs_name(night, caplog):
    (night.folder / "out.csv").write_text("my own figures\n")
    night.run(urls=sites(1), outputs=["out.csv"])
    night.run()
    assert sorted(path.name for path in night.folder.glob("out*.csv")) == ["out.csv", "out.edited.csv"]
    assert (night.folder / "out.edited.csv").read_text() == "my own figures\n"
    assert "kept as out.edited.csv" in caplog.text


def test_a_dated_name_keeps_the_first_run_of_the_day_and_a_fixed_name_does_not(night):
    night.run(urls=sites(1), outputs=["out/{date}.jsonl", "out/latest.jsonl"])
    day = night.run().started_at.astimezone().date()
    assert contents(night) == {
        f"{day}.jsonl": ("job@1", 1),
        f"{day}.2.jsonl": ("job@2", 1),
        "latest.jsonl": ("job@2", 1),
    }


def test_a_run_replaces_its_own_file_as_it_goes_on(night):
    night.run(urls=sites(3), outputs=["out/{run}.jsonl", "out/latest.jsonl"], options=STOPPED)
    night.resume(max_calls=2)
    assert contents(night) == {"1.jsonl": ("job@1", 2), "latest.jsonl": ("job@1", 2)}
    night.resume(max_calls=9)
    assert contents(night) == {"1.jsonl": ("job@1", 3), "latest.jsonl": ("job@1", 3)}


def test_a_numbered_file_that_its_reader_has_edited_is_kept(night):
    night.run(urls=sites(2), outputs=["out/{run}.jsonl"], options=STOPPED)
    with (night.folder / "out/1.jsonl").open("a") as file:
        file.write('{"content": null}\n')
    night.resume(max_calls=9)
    assert contents(night) == {"1.jsonl": ("job@1", 1), "1.2.jsonl": ("job@1", 2)}


@pytest.mark.parametrize("database", [None, "other.db"])
def test_an_unfinished_run_writes_beside_a_finished_file_until_it_finishes(night, database):
    night.run(urls=sites(3), outputs=["out/all.jsonl"], options={"db": database and night.folder / database})
    for _ in range(2):
        stopped = night.run(options=STOPPED).run
        assert contents(night) == {"all.jsonl": ("job@1", 3), "all.unfinished.jsonl": (stopped, 1)}
    night.resume(max_calls=9)
    # Without a record of the file, nothing shows that it holds no edits.
    kept = {"all.edited.jsonl": ("job@1", 3)} if database else {}
    assert contents(night) == {"all.jsonl": (stopped, 3), **kept}


def test_an_output_that_is_held_open_gets_a_second_name_each_night(night, monkeypatch, caplog):
    def refusing(source, target, replace=os.replace):
        if str(target).endswith("all.jsonl"):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    night.run(urls=sites(1), outputs=["out/all.jsonl"])
    night.run("other", urls=sites(1), outputs=["out/all.2.jsonl"])
    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files, "_PAUSES", ())
    night.run(), night.run()
    assert contents(night) == {"all.jsonl": ("job@1", 1), "all.2.jsonl": ("other@1", 1), "all.3.jsonl": ("job@3", 1)}
    assert "another program has it open" in caplog.text


def test_no_output_replaces_the_jobs_own_input(night):
    """A trial's mark makes this output the sheet, which the job file alone does not show."""
    sheet = night.folder / "vendors.trial.csv"
    sheet.write_text("host\na.example\n")
    night.run(rows=sheet.name, urls=["https://{host}/"], outputs=["vendors.csv"], options={"first": 1})
    assert "content_received" in (night.folder / "vendors.trial.2.csv").read_text(encoding="utf-8")
    for path, format in ((sheet, None), (night.folder / "job.yaml", "csv")):
        with night.reading() as (tx, run, _), pytest.raises(UsageError, match="job's own"):
            export(tx, run, path, format=format)
    assert sheet.read_text() == "host\na.example\n"
