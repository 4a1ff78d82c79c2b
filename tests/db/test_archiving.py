"""`prune` removes the rows of old runs, and what is said of them and of later runs stays true."""

from dataclasses import asdict

import pytest
from click.testing import CliRunner
from sqlalchemy import func, select

from nightcrawl.api import read
from nightcrawl.api.maintenance import prune_old, survey_old
from nightcrawl.cli import cli
from nightcrawl.errors import UsageError
from nightcrawl.output.costs import read_costs
from nightcrawl.sandbox import failure, found, page, prose
from nightcrawl.settings import Where
from nightcrawl_db import runs, schema
from nightcrawl_db.content import archiving, pruning
from nightcrawl_db.read import reads
from website import page as web_page

EVER = 0.0
ASK = {"id": "when", "query": "{town} ferry", "question": "Does a ferry leave {town}?"}
A_ROW_OR_TWO_A_RUN = {"runs", "tallies", "archives", "indexed_runs", "shared_costs"}


@pytest.fixture
def store(night, monkeypatch):
    """Only one earlier run counts as compared with, so that few nights are needed."""
    monkeypatch.setattr(archiving, "MOST_RUNS_BACK", 1)
    monkeypatch.setattr(pruning, "_LONGEST_PAUSE", 0)
    with night.store() as opened:
        yield opened


@pytest.fixture
def tonight(night, sandbox):
    """Runs a search that finds these pages, each with its text, or None for a failure."""

    def run(pages, **keys):
        texts = {f"https://{name}.example/": text for name, text in pages.items()}
        sandbox.search = lambda call: found(*texts)
        sandbox.fetch = lambda call: page(prose(text)) if (text := texts[call.target]) else failure(404)
        return night.run(queries=["q"], fetch={"pages": 9}, **keys)

    return run


def counts(store):
    with store.database.reading() as tx:
        tables = [table for table in schema.metadata.sorted_tables if table.name not in A_ROW_OR_TWO_A_RUN]
        return {table.name: tx.value(select(func.count()).select_from(table)) for table in tables}


def archived(store):
    with store.database.reading() as tx:
        return sorted(run.name for run in runs.recent(tx, 99) if run.archived)


def test_the_rows_of_a_nightly_job_stop_growing(night, sandbox, site, store):
    sandbox.fetch = lambda call: page(prose(f"{call.target} {call.attempt}"))
    sizes = []
    for number in range(6):
        site.pages["/"] = web_page(prose(f"front {number}"), links=[f"/{number}"])
        site.pages[f"/{number}"] = web_page(prose(f"news {number}"))
        night.run(rows=[{"town": "Aster"}], queries=[ASK], crawl=[site.url + "/"], answer={})
        read.find(store, "ferry", 1)
        prune_old(store, EVER)
        sizes.append({name: count for name, count in counts(store).items() if "throttles" not in name})
    assert sizes[3] == sizes[4] == sizes[5]
    assert sizes[5]["crawls"] == sizes[5]["cells"] == 2
    assert archived(store) == ["job@1", "job@2", "job@3", "job@4"]


def test_an_archived_run_keeps_its_status_its_ledger_its_answers_and_its_costs(night, sandbox, site, store):
    site.pages["/"] = web_page(prose("front"))
    sandbox.fetch = lambda call: page(f"{prose(call.target)}\n\nA ferry does leave Aster every morning at nine.")
    for _ in range(3):
        night.run(rows=[{"town": "Aster"}, {"town": "北辰"}], queries=[ASK], crawl=[site.url + "/"], answer={})

    def said():
        with store.reading("job@1") as (tx, run):
            starts = sorted({call.started_at for call in reads.ledger(tx, run)})
            costs = [read_costs(tx, "USD", since) for since in (None, starts[0] - 60, starts[1], starts[-1] + 0.001)]
        tables = {name: night.rows(name, "job@1") for name in ("calls", "queries", "claims", "sheet")}
        return night.status("job@1"), costs, tables

    before = status, costs, tables = said()
    assert all(tables.values()) and status.cells.total == 2 and status.crawls.pages_found == 1
    assert costs[1].calls.total > costs[2].calls.total > costs[3].calls.total
    assert survey_old(store, EVER).archived == prune_old(store, EVER).archived == 1
    assert said() == before
    assert night.rows("results", "job@1") == []
    assert not survey_old(store, EVER)


def test_changes_are_the_same_after_the_runs_that_they_rest_on_are_archived(night, tonight, store):
    tonight({"same": "a", "edited": "b", "back": "c", "lost": "d", "left": "e"})
    tonight({"back": None, "lost": "d", "daily": "1"})
    tonight({"daily": "2"})
    tonight({"daily": "3", "dropped": "f"})
    tonight({"same": "a", "edited": "B", "back": "c", "lost": None, "daily": "3", "fresh": "g"})

    def said():
        diff = asdict(read.diff(store, "job", None)[0])
        pages = {
            name: [each["url"] for each in diff[name]] for name in ("changed", "unavailable", "returned", "dropped")
        }
        return pages, [(row["url"], row["change"]) for row in night.rows()]

    before = said()
    assert [len(urls) for urls in before[0].values()] == [1, 1, 1, 1]
    prune_old(store, EVER)
    assert archived(store) == ["job@1", "job@2", "job@3"]
    assert said() == before
    with store.database.reading() as tx:
        assert not tx.rows(select(schema.tasks).where(schema.tasks.c.target == "https://left.example/"))


@pytest.mark.on("sqlite")
class TestOnOneEngine:
    def test_the_runs_that_a_kept_run_is_compared_with_keep_their_rows(self, night):
        for number in range(10):
            night.run(urls=["https://a.example/"], options={"first": 1} if number == 5 else {})
        with night.store() as store:
            prune_old(store, EVER)
            assert archived(store) == ["job@1", "job@6"]
        assert [row["change"] for row in night.rows(run="job@2")] == ["unchanged"]

    def test_what_needs_the_removed_rows_says_so(self, night, tonight, store):
        tonight({"a": "1"}, budget={"calls": 1})
        for text in "23":
            tonight({"a": text}, options={"new": True})
        said = CliRunner().invoke(cli, ["prune", "--older-than", "1ms", "--yes"], catch_exceptions=False)
        assert "and the results of 1 run" in said.stdout
        for refused in (
            lambda: read.diff(store, "job@1", None),
            lambda: read.diff(store, "job@2", None),
            lambda: read.diff(store, "job@3", "job@1"),
            lambda: read.show(store, "job@1", "q", Where()),
            lambda: night.resume("job@1", max_calls=9),
        ):
            with pytest.raises(UsageError, match=r"job@1 .*prune"):
                refused()
        _, exported = read.export(store, "job@1", night.folder / "old.csv", None, None, raw=False)
        assert exported.rows == 0 and "only its totals" in exported.notices[0]

    @pytest.mark.parametrize("steps", range(2, 7))
    def test_a_prune_that_is_cut_short_spoils_no_bill_and_no_reuse(self, night, tonight, store, monkeypatch, steps):
        for text in "123":
            tonight({"a": text})
        night.run("other", queries=["other"], reuse="1h")
        costs, allowed = read.costs(store, None), iter(range(steps - 1))

        def die_at_last(_seconds):
            if next(allowed, None) is None:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(pruning, "sleep", die_at_last)
            patch.setattr(archiving, "_BATCH_ROWS", 1)
            with pytest.raises(KeyboardInterrupt):
                prune_old(store, EVER)
        assert read.costs(store, None) == costs
        assert night.run("again", queries=["q"], reuse="1h").calls.total == 0
        prune_old(store, EVER)
        assert (counts(store)["queries"], counts(store)["hits"]) == (4, 4)
