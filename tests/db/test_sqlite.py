"""What only SQLite has: a library that may lack what we use, and the files beside the database."""

import socket
import sqlite3

import pytest

from nightcrawl.api.maintenance import check_database
from nightcrawl.errors import DatabaseError
from nightcrawl.settings import Where, load_settings
from nightcrawl_db.engine import sqlite
from nightcrawl_db.queue.liveness import LockFiles, Presence

pytestmark = pytest.mark.on("sqlite")


@pytest.mark.parametrize("said", ["is older than 3.35", "has no FTS5"])
def test_a_sqlite_that_lacks_something_is_named_by_run_and_by_doctor_before_any_file_is_made(night, monkeypatch, said):
    if "FTS5" in said:
        monkeypatch.setitem(sqlite._EXTENSIONS, "FTS5", "CREATE VIRTUAL TABLE trial USING left_out(terms)")
    else:
        monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    for command in (lambda: night.run(urls=["https://a.example/"]), lambda: check_database(load_settings(Where()))):
        with pytest.raises(DatabaseError, match=f"{said}.*PostgreSQL"):
            command()
    assert list(night.folder.rglob("*.db")) == []


def test_all_that_starts_with_the_databases_name_is_a_file(night):
    night.run(urls=["https://a.example/"], options={"db": night.folder / "kept.db"})
    assert {path.is_file() for path in night.folder.glob("kept.db*")} == {True}


def test_a_worker_that_died_under_an_unhidden_folder_is_known_to_have_exited(tmp_path):
    (tmp_path / "kept.db.workers").mkdir()
    (tmp_path / "kept.db.workers/machine").write_text("mark")
    worker = Presence("worker", 1, f"{socket.gethostname()} mark", 0, "{}")
    assert LockFiles(tmp_path / "kept.db").has_exited(worker)
