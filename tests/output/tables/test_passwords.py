import pytest

from nightcrawl.errors import UsageError
from nightcrawl.output.show import describe, tell
from nightcrawl.output.tables.definitions import TABLES
from nightcrawl.sandbox import page, prose
from nightcrawl.settings import Where

pytestmark = pytest.mark.on("sqlite")
TYPED = "ann:hunter2@a.example"


def test_a_password_in_the_job_is_in_no_table_and_not_shown(night):
    url = f"https://{TYPED}/"
    rows = [{"host": TYPED, "link": url, "contact": "Sales:bob@a.example"}]
    night.run(rows=rows, queries=["{link}"], urls=["https://{host}/", "https://b.example/?password=hunter2"])
    assert [table for table in TABLES if "hunter2" in repr(night.rows(table))] == []
    assert night.rows("sheet")[0]["contact"] == "Sales:bob@a.example"
    with night.reading() as (tx, run, _):
        for shown in (url, "https://b.example/?password=hunter2"):
            assert "hunter2" not in tell(tx, run, shown, Where()) + repr(describe(tx, run, shown, Where()))
        with pytest.raises(UsageError, match="nearest") as raised:
            tell(tx, run, f"{url}other", Where())
        assert "hunter2" not in str(raised.value)


def test_a_pages_own_text_stays_exact(night, sandbox):
    text = f"{prose('a')}\n\nConnect to postgresql://user:secret@localhost/db?password=secret to begin."
    sandbox.fetch = lambda call: page(text)
    night.run(urls=["https://a.example/"])
    assert night.rows()[0]["content"] == text
