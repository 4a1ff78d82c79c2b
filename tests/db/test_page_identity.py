"""Pages that 1.0.0 stored under an address with a session id or dot segments are still the same pages."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.text.urls import normalised_url
from nightcrawl_db.enums import Lane
from nightcrawl_db.migrations.page_identity import new_address
from nightcrawl_db.queue.tasks import key_of

DUMPS = Path(__file__).parent / "formats"
ASTER = "https://aster.example/"


@pytest.fixture
def old_database(address):
    """Loads the dump of format 0001, with some of its pages at other addresses."""
    is_postgres = address.startswith("postgresql://")

    def load(targets, *statements):
        script = (DUMPS / f"0001.{'postgres' if is_postgres else 'sqlite'}.sql").read_text(encoding="utf-8")
        schema = "public." * is_postgres
        for (run, old), new in targets.items():
            key = key_of(Lane.FETCH, new).hex()
            literal = f"'\\x{key}'" if is_postgres else f"X'{key}'"
            script += f"UPDATE {schema}tasks SET target = '{new}', key = {literal} "
            script += f"WHERE run_id = {run} AND target = '{old}';"
        script += "".join(f"{statement.format(tasks=f'{schema}tasks')};" for statement in statements)
        if is_postgres:
            with psycopg.connect(address) as connection:
                connection.execute(script)
        else:
            Path(address).parent.mkdir()
            with closing(sqlite3.connect(address)) as connection:
                connection.executescript(script)

    return load


def test_a_page_stored_under_a_new_session_each_night_has_one_history(old_database, night):
    old_database({(1, ASTER): f"{ASTER};jsessionid=A1", (2, ASTER): f"{ASTER}x/../?PHPSESSID=b2"})
    assert [row["change"] for row in night.rows("results", "watch@2") if row["url"] == ASTER] == ["changed"]
    night.run("later", urls=[f"{ASTER};jsessionid=C3"], reuse="36500d")
    assert night.sent("fetch") == [] and night.rows("results", "later")[0]["reused"]


def test_the_copy_that_was_read_takes_the_key_from_one_that_was_only_found(old_database, night):
    old_database({(2, ASTER): f"{ASTER};jsessionid=A1", (2, "https://spare.example/"): ASTER})
    read, spare = night.rows("results", "watch@2")[2:4]
    assert (read["url"], read["change"], spare["url"], spare["reason"]) == (ASTER, "changed", ASTER, "not_needed")


def test_a_stopped_run_does_not_pay_for_a_page_that_it_read_under_another_session(old_database, night):
    old_database(
        {(4, "https://busy.example/"): f"{ASTER};jsessionid=A1"},
        f"UPDATE {{tasks}} SET run_id = 4 WHERE run_id = 1 AND target = '{ASTER}'",
    )
    status = night.resume("killed")
    assert (status.state, status.direct_urls.covered) == ("finished", 2)
    assert night.targets("fetch") == ["https://slow.example/"]
    assert "Parquet" in night.rows("results", "killed")[0]["content"]


PIECES = [*"a/.;?&=", "/..", "/.", ";jsessionid=", "cftoken=", "CFID=", f"sid={'0f' * 16}", f"/(S({'a' * 24}))"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_the_migration_spells_an_address_as_the_program_does(pieces):
    """If this fails after a change to page identity, that change needs a migration of its own."""
    url = ASTER + "".join(pieces)
    assert new_address(url) == normalised_url(url)
