import sqlite3
from contextlib import closing

import pytest

from nightcrawl import DatabaseError
from nightcrawl.api import read
from stage import sites


def test_it_is_the_status_that_the_run_gave(night):
    ended = [night.run(urls=sites(2), budget={"calls": 1}), night.run("other", rows=[{"a": "b"}], queries=["{a}"])]
    with night.store() as store:
        assert read.recent(store) == ended[::-1]
        for typed in ("job", "job@1", str(night.folder / "job.yaml")):
            assert read.status(store, typed) == ended[0]


@pytest.mark.on("sqlite")
def test_a_file_of_a_newer_format_is_not_read(night, address):
    night.run(urls=sites(1))
    with closing(sqlite3.connect(address)) as file, file:
        ((table,),) = file.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE '%version'")
        file.execute(f"UPDATE {table} SET version_num = '9999'")
    with pytest.raises(DatabaseError, match="newer release"):
        night.status()
