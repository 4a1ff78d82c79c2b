"""Job files with one name."""

import json
import shutil

import pytest

import nightcrawl
from nightcrawl.api.history import check_history
from nightcrawl.job import load_job
from nightcrawl_db import runs
from stage import sites

pytestmark = pytest.mark.on("sqlite")


@pytest.fixture
def write(night):
    def write(file, **keys):
        (path := night.folder / file).parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"fetch": {"pages": 0}} | keys))
        return path

    return write


def refusal(night, source, **options):
    with pytest.raises(nightcrawl.UsageError) as raised, night.store() as store, store.database.reading() as tx:
        check_history(tx, load_job(source), "USD", **options)
    return str(raised.value)


def queries_of(run):
    return nightcrawl.table(run, "queries")["query"].to_pylist()


@pytest.mark.parametrize("name", [{}, {"name": "job"}], ids=["by the file", "as init writes it"])
def test_a_second_file_with_the_name_is_stopped_and_told_a_name_that_works(night, write, name):
    a, b = write("a/job.yaml", queries=["tides"], **name), write("b/job.yaml", queries=["rents"], **name)
    nightcrawl.run(a)
    assert "`name: b-job`" in refusal(night, b) and str(a) in refusal(night, b)
    with pytest.raises(nightcrawl.UnknownRunError, match="name: b-job"):
        queries_of(b)
    assert nightcrawl.run(write("b/job.yaml", queries=["rents"], name="b-job")).run == "b-job@1"
    assert (queries_of(a), queries_of(b)) == (["tides"], ["rents"])


def test_a_copy_without_a_name_is_another_job(night, write):
    nightcrawl.run(write("a/job.yaml", queries=["tides"]))
    assert "delete or rename" in refusal(night, write("b/job.yaml", queries=["tides"]))


def test_a_file_with_a_fault_keeps_its_runs(night, write):
    nightcrawl.run(a := write("a/job.yaml", queries=["tides"]))
    a.write_text("queries: [")
    assert "b-job" in refusal(night, write("b/job.yaml", queries=["tides"]))
    assert queries_of(a) == ["tides"]


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("work", [{"queries": ["tides", "rents"]}, {"urls": ["HTTPS://A.example", *sites(1)]}])
def test_a_folder_that_was_moved_and_edited_keeps_its_history(night, write, work):
    ((key, items),) = work.items()
    nightcrawl.run(write("a/job.yaml", **work))
    shutil.move(night.folder / "a", night.folder / "c")
    moved = write("c/job.yaml", **{key: [*items, "https://more.example/"]})
    assert nightcrawl.table(moved, "calls")["run"][0].as_py() == "job@1"
    assert nightcrawl.run(moved).run == "job@2"


def test_other_work_from_a_path_that_is_not_here_needs_a_name_either_way(night, write):
    """As when each of two machines on one database has a job.yaml."""
    nightcrawl.run(write("a/job.yaml", queries=["tides"]))
    shutil.rmtree(night.folder / "a")
    said = refusal(night, write("b/job.yaml", queries=["rents"]))
    assert "`name: b-job`" in said and "`name: job`" in said
    assert nightcrawl.run(write("b/job.yaml", queries=["rents"], name="job")).run == "job@2"


def test_copies_that_name_themselves_and_ask_the_same_share_a_history(night, write):
    one, two = (write(f"{release}/job.yaml", name="watch", queries=["tides", "rents", release]) for release in "12")
    assert [nightcrawl.run(path).run for path in (one, two, one, two)][-1] == "watch@4"
    assert nightcrawl.table(one, "calls")["run"][0].as_py() == "watch@4"


def test_a_file_may_be_rewritten_or_reached_by_a_link(night, write):
    nightcrawl.run(write("a/job.yaml", queries=["tides"]))
    nightcrawl.run(write("a/job.yaml", queries=["rents"]))
    (night.folder / "job.yaml").symlink_to(night.folder / "a/job.yaml")
    assert nightcrawl.run(night.folder / "job.yaml").run == "job@3"


def test_in_a_history_that_is_already_mixed_each_file_gives_its_own_run(night, write):
    a, b = write("a/job.yaml", queries=["tides"]), write("b/job.yaml", queries=["rents"], name="other")
    nightcrawl.run(a), nightcrawl.run(b)
    write("b/job.yaml", queries=["rents"])
    with night.store() as store, store.database.writing() as tx:
        runs.change(tx, runs.named(tx, "other").id, job="job", number=2)
    assert (queries_of(a), queries_of(b), queries_of(f"{a}@1")) == (["tides"], ["rents"], ["tides"])
    for typed in (f"{a}@2", night.folder / "absent/job.yaml"):
        with pytest.raises(nightcrawl.UnknownRunError):
            queries_of(typed)


def test_a_job_without_a_file_takes_a_files_name_only_for_the_same_work_and_an_agent_never(night, write):
    nightcrawl.run(write("a/job.yaml", queries=["tides"]))
    assert "`name: job-2`" in refusal(night, {"name": "job", "queries": ["rents"]})
    same = {"name": "job", "queries": ["tides"]}
    assert "belongs to a job file" in refusal(night, same, allow_files=False)
    with night.store() as store, store.database.reading() as tx:
        check_history(tx, load_job(same), "USD")
