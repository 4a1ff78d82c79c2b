"""Python's own SQLite may be too old, or built without what we use."""

import sqlite3

import pytest

from nightcrawl.api.maintenance import check_database
from nightcrawl.errors import DatabaseError
from nightcrawl.settings import Where, load_settings
from nightcrawl_db.engine import sqlite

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
