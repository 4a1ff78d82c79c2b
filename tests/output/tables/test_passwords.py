import json

import pytest
from sqlalchemy import update

from nightcrawl.errors import UsageError
from nightcrawl.output.show import describe, tell
from nightcrawl.output.tables.definitions import TABLES
from nightcrawl.sandbox import page, prose
from nightcrawl.settings import Where
from nightcrawl_db.schema import queries, sheet_rows, tasks

pytestmark = pytest.mark.on("sqlite")
TYPED = "ann:hunter2@a.example"


def test_a_password_that_version_one_stored_is_in_no_table_and_not_shown(night):
    rows = [{"host": "a b", "link": "x", "contact": "Sales:bob@a.example"}]
    night.run(rows=rows, queries=["{link}"], urls=["https://{host}/", "https://b.example/?password=hunter2"])
    with night.store() as store, store.database.writing() as tx:
        url = f"https://{TYPED}/"
        tx.run(update(sheet_rows), cells=json.dumps([TYPED, url, "Sales:bob@a.example"]))
        tx.run(update(tasks).where(tasks.c.reason == "invalid"), target=url, detail=f"{url} holds a password")
        tx.run(update(tasks).where(tasks.c.lane == "search"), target=url)
        tx.run(update(queries).where(queries.c.text == "x"), text=url)
    assert [table for table in TABLES if "hunter2" in repr(night.rows(table))] == []
    assert night.rows("sheet")[0]["contact"] == "Sales:bob@a.example"
    with night.reading() as (tx, run, _):
        assert "hunter2" not in tell(tx, run, url, Where()) + repr(describe(tx, run, url, Where()))
        with pytest.raises(UsageError, match="nearest") as raised:
            tell(tx, run, f"{url}other", Where())
        assert "hunter2" not in str(raised.value)


def test_a_pages_own_text_stays_exact(night, sandbox):
    text = f"{prose('a')}\n\nConnect to postgresql://user:secret@localhost/db?password=secret to begin."
    sandbox.fetch = lambda call: page(text)
    night.run(urls=["https://a.example/"])
    assert night.rows()[0]["content"] == text
