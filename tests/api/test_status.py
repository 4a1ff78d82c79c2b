"""`status` without SQLAlchemy."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from nightcrawl.api.status import list_statuses

from nightcrawl import DatabaseError
from nightcrawl.settings import Where
from nightcrawl_db import runs
from stage import sites

pytestmark = pytest.mark.on("sqlite")


def test_the_status_of_a_sqlite_file_loads_none_of_the_heavy_libraries(night):
    night.run(rows=[{"site": "a"}], queries=["{site} tides"])
    with night.store() as store, store.database.writing() as tx:
        runs.reopen(tx, 1)
    command = [sys.executable, "-X", "importtime", "-m", "nightcrawl", "status", night.folder / "job.yaml"]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert "job@1 was interrupted" in ended.stdout
    assert "sqlite3" in loaded and not loaded & {"sqlalchemy", "aiohttp", "pyarrow", "yaml", "nightcrawl.job"}


@pytest.mark.on("sqlite", "postgres")
def test_it_is_the_status_that_the_run_gave(night):
    ended = [night.run(urls=sites(2), budget={"calls": 1}), night.run("other", rows=[{"a": "b"}], queries=["{a}"])]
    assert list_statuses(Where(), None).statuses == ended[::-1]
    for typed in ("job", "job@1", str(night.folder / "job.yaml")):
        assert list_statuses(Where(), typed).statuses == ended[:1]


def test_a_file_of_a_newer_format_is_not_read(night, address):
    night.run(urls=sites(1))
    with closing(sqlite3.connect(address)) as file, file:
        ((table,),) = file.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE '%version'")
        file.execute(f"UPDATE {table} SET version_num = '9999'")
    with pytest.raises(DatabaseError, match="newer release"):
        list_statuses(Where(), "job")
