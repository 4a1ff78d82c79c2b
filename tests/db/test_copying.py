import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select, update

from nightcrawl.api.corrections import correct_cell
from nightcrawl.cells.library import search_pages
from nightcrawl.sandbox import found, page, prose, result
from nightcrawl_db import copying, runs
from nightcrawl_db.copying import copy_database
from nightcrawl_db.errors import StoreError, UnsuitableError
from nightcrawl_db.migrations import open_database
from nightcrawl_db.queue import workers
from nightcrawl_db.schema import calls, metadata
from stage import sites, topics


@pytest.fixture
def target(request, address, tmp_path):
    """An empty database on the other engine."""
    if address.startswith("postgresql://"):
        return str(tmp_path / "copy" / "copy.db")
    return request.getfixturevalue("cluster").create_database()


def quietly(_progress):
    pass


def contents(address):
    with closing(open_database(address)) as database, database.reading() as tx:
        return {table.name: set(tx.rows(select(table))) for table in metadata.sorted_tables}


def is_empty(address):
    return not any(contents(address).values())


def test_a_copy_has_every_row_and_its_runs_go_on_without_paying_twice(night, sandbox, address, target, monkeypatch):
    sandbox.search = lambda call: found(result(f"https://{call.target[-1]}.example/", date="2026-03-04"))
    sandbox.fetch = lambda call: page(f"{prose(call.target)}\n\n备份保留三十天 \\N\t\\. 😀")
    night.run("watch", rows=[{"n": "1"}, {"n": "2"}], queries=["topic {n}"])
    assert night.run(urls=sites(5), budget={"calls": 2}).reason == "budget"
    with night.store() as store:
        matches = search_pages(store.database, "备份", most=9)

    said = night.command("copy", address, target)
    assert "Copied and verified 2 runs" in said.out
    assert "Copying: " in said.err and "Verifying: " in said.err
    assert contents(target) == contents(address) | {"indexed_texts": set(), "indexed_runs": set()}

    monkeypatch.setenv("NIGHTCRAWL_DB", target)
    with night.store() as store:
        assert {match.url for match in search_pages(store.database, "备份", most=9)} == {m.url for m in matches}
    assert len(matches) == 4
    assert night.resume(max_calls=9).state == "finished"
    assert sandbox.bill == 4 + 5
    assert night.run("watch").run == "watch@2"
    assert {row["change"] for row in night.rows("results", "watch")} == {"unchanged"}


def test_a_killed_copy_leaves_the_target_empty_and_can_be_run_again(night, address, target):
    night.run(queries=topics(2))
    dies_when_verifying = (
        "import os, sys; from nightcrawl_db.copying import copy_database;"
        "copy_database(*sys.argv[1:], lambda progress: progress.is_verifying and os.kill(os.getpid(), 9))"
    )
    killed = subprocess.run([sys.executable, "-c", dies_when_verifying, address, target], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert is_empty(target)
    assert copy_database(address, target, quietly).runs == 1


@pytest.mark.on("sqlite")
class TestWhatIsRefused:
    @pytest.fixture
    def target(self, night, tmp_path):
        night.run(urls=sites(2))
        return str(tmp_path / "copy.db")

    def test_a_target_that_holds_runs(self, night, address, target):
        copy_database(address, target, quietly)
        before = contents(target)
        night.run()
        assert "is not empty" in night.command("copy", address, target, code=2).err
        assert contents(target) == before
        with pytest.raises(UnsuitableError, match="is not empty"):
            copy_database(address, address, quietly)

    def test_a_source_that_is_not_there(self, address, target):
        with pytest.raises(UnsuitableError, match="holds no runs"):
            copy_database(target, address, quietly)
        assert not Path(target).exists()

    def test_a_source_with_a_live_worker(self, night, address, target):
        with night.store() as store, store.machine.new_worker() as worker:
            with store.database.writing() as tx:
                workers.announce(tx, workers.Presence(worker, runs.named(tx, "job").id, store.machine.name, 0, "{}"))
            with pytest.raises(StoreError, match="job@1 is still running"):
                copy_database(address, target, quietly)
        assert copy_database(address, target, quietly).runs == 1
        assert Path(target).stat().st_mode & 0o077 == 0

    def test_a_source_on_which_a_run_starts_meanwhile(self, night, address, target):
        later = iter([night.run])
        with pytest.raises(StoreError, match="during the copy"):
            copy_database(address, target, lambda _: next(later, lambda: None)())
        assert is_empty(target)

    def test_a_source_in_which_a_cell_is_corrected_meanwhile(self, night, address, target):
        night.run(queries=topics(1))

        def correct():
            with night.store() as store:
                correct_cell(store, "job", None, "1", "Ours", None, is_cleared=False)

        later = iter([correct])
        with pytest.raises(StoreError, match="during the copy"):
            copy_database(address, target, lambda _: next(later, lambda: None)())

    def test_a_copy_in_which_one_value_differs(self, address, target, monkeypatch):
        load = copying._load

        def spoil(tx, table, batches):
            load(tx, table, batches)
            if table is calls:
                tx.run(update(calls).where(calls.c.id == select(calls.c.id).limit(1).scalar_subquery()), cost=1)

        monkeypatch.setattr(copying, "_load", spoil)
        with pytest.raises(StoreError, match="table calls differs"):
            copy_database(address, target, quietly)
        assert is_empty(target)
