import shutil
import subprocess
from math import inf

import pytest
from sqlalchemy import func, select, text, update

from nightcrawl.cells.library import search_pages
from nightcrawl.sandbox import failure, page, prose
from nightcrawl.watch.diff import compare
from nightcrawl_db import runs
from nightcrawl_db.content import archiving, pruning
from nightcrawl_db.content.pruning import Cut, Prunable, survey
from nightcrawl_db.schema import calls, indexed_texts, tasks, texts
from stage import sites
from website import page as web_page
from website import sitemap


@pytest.fixture
def database(night):
    with night.store() as store:
        yield store.database


def body(word):
    return f"{prose(word)}\n\nThis page is about {word}."


@pytest.fixture
def read(night, sandbox):
    """Runs a job that reads a page about each word."""
    sandbox.fetch = lambda call: page(body(call.target[8:-9]))
    return lambda *words, **job: night.run(urls=[f"https://{word}.example/" for word in words], **job)


def rows(database, statement):
    with database.reading() as tx:
        return tx.rows(statement)


def kept(database):
    return {row.body.split()[-1][:-1] for row in rows(database, select(texts.c.body)) if row.body}


def pruned(database):
    with database.reading() as tx:
        return sorted(run.name for run in runs.recent(tx, 99) if run.pruned)


def surveyed(database, before=inf, busy=()):
    with database.reading() as tx:
        return survey(tx, Cut(before, busy))


def prune(database, before, busy):
    freed = pruning.prune(database, Cut(before, busy))
    archiving.archive(database, Cut(before, busy), lambda *_: ())
    database.reclaim_space()
    return freed


def before_the_first_batch(monkeypatch, happen):
    batches = pruning._batches

    def interrupted(sizes):
        monkeypatch.setattr(pruning, "_batches", batches)
        happen()
        return batches(sizes)

    monkeypatch.setattr(pruning, "_batches", interrupted)


def test_prune_frees_what_the_survey_said_and_keeps_the_ledger_and_shared_text(read, database):
    read("apples", "pears")
    read("pears", "plums")
    ledger = rows(database, select(calls).order_by(calls.c.id))
    assert surveyed(database) == Prunable(1, 1, len(body("apples")))
    assert kept(database) == {"apples", "pears", "plums"}
    assert prune(database, inf, []) == Prunable(1, 1, len(body("apples")))
    assert (kept(database), pruned(database)) == ({"pears", "plums"}, ["job@1"])
    assert rows(database, select(calls).order_by(calls.c.id)) == ledger
    assert not surveyed(database) and not prune(database, inf, [])


def test_recent_and_busy_runs_are_kept(read, database):
    for word in ("old", "busy", "recent", "latest"):
        read(word)
    with database.reading() as tx:
        busy, recent = runs.named(tx, "job", 2), runs.named(tx, "job", 3)
    prune(database, recent.active_at, [busy.id])
    assert (kept(database), pruned(database)) == ({"busy", "recent", "latest"}, ["job@1"])


def test_each_job_keeps_its_latest_run_and_its_latest_in_earnest(read, database):
    read("only", name="other")
    for word in ("old", "earnest", "tried", "retried"):
        read(word)
    database.write(lambda tx: [runs.change(tx, runs.named(tx, "job", n).id, trial=True) for n in (3, 4)])
    prune(database, inf, [])
    assert (kept(database), pruned(database)) == ({"only", "earnest", "retried"}, ["job@1", "job@3"])


@pytest.mark.on("sqlite")
def test_a_text_that_a_run_comes_to_use_meanwhile_is_kept(read, database, monkeypatch):
    read("apples", "pears")
    read("plums")
    before_the_first_batch(monkeypatch, lambda: read("apples", name="other"))
    assert prune(database, inf, []).texts == 1
    assert kept(database) == {"apples", "plums"}


@pytest.mark.on("sqlite")
def test_a_run_that_is_resumed_meanwhile_keeps_its_text(read, database, monkeypatch):
    read("apples")
    read("plums")
    with database.reading() as tx:
        now = tx.now
    before_the_first_batch(monkeypatch, lambda: database.write(lambda tx: runs.change(tx, 1, active_at=tx.now)))
    prune(database, now, [])
    assert kept(database) == {"apples", "plums"}


@pytest.mark.on("sqlite")
def test_a_prune_that_was_cut_short_can_be_repeated(read, database, monkeypatch):
    read("apples", "pears", "quinces")
    read("plums")

    def die(_seconds):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pruning, "_BATCH_ROWS", 1)
        patch.setattr(pruning, "sleep", die)
        prune(database, inf, [])
    assert (len(kept(database)), pruned(database)) == (3, ["job@1"])
    assert surveyed(database)
    assert prune(database, inf, []).texts == 2
    assert kept(database) == {"plums"}


def test_only_old_runs_lose_their_requests_to_the_model(read, database):
    read("apples")
    read("plums")
    database.write(lambda tx: tx.run(update(tasks).values(lane="chat", request="[messages]")))
    assert prune(database, inf, []).characters == len(body("apples")) + len("[messages]")
    assert rows(database, select(tasks.c.request).order_by(tasks.c.id)) == [(None,), ("[messages]",)]


@pytest.mark.parametrize("others", [1, 6])
def test_pruned_text_is_not_found_until_it_is_read_again(read, database, others):
    def find(word):
        return [match.run for match in search_pages(database, word, most=9)]

    read("apples")
    read(*(f"plums{n}" for n in range(others)))
    assert find("apples") == ["job@1"]
    prune(database, inf, [])
    assert (find("apples"), find("plums0")) == ([], ["job@2"])
    read("apples")
    assert find("apples") == ["job@3"]


def test_the_index_and_the_file_give_their_space_back(read, sandbox, database):
    sandbox.fetch = lambda call: page(prose(call.target, 1000))
    read("apples", "pears")
    sandbox.fetch = lambda call: page(body("plums"))
    read("plums")
    search_pages(database, "ferry", most=1)
    database.reclaim_space()
    size = database.file and database.file.stat().st_size
    freed = prune(database, inf, [])
    assert size is None or size - database.file.stat().st_size > freed.characters * 0.9
    search_pages(database, "ferry", most=1)
    assert rows(database, select(func.count()).select_from(indexed_texts)) == [(1,)]
    assert rows(database, text("SELECT count(*) FROM text_index")) == [(1,)]


def test_a_night_that_read_nothing_does_not_cost_the_last_good_run(read, sandbox, database):
    read("apples")
    read("pears")
    sandbox.fetch = lambda call: failure(404)
    read("pears"), read("pears")
    prune(database, inf, [])
    assert (kept(database), pruned(database)) == ({"pears"}, ["job@1", "job@3"])


def test_the_last_copy_of_a_page_is_kept_for_as_long_as_the_job_lists_it(night, read, sandbox, database, monkeypatch):
    monkeypatch.setattr(archiving, "MOST_RUNS_BACK", 1)
    read("apples", "pears", "plums")
    sandbox.fetch = lambda call: page(body("pears")) if "pears" in call.target else failure(404)
    for listed in (["apples", "pears", "plums"], ["apples", "pears", "plums"], ["apples", "pears"]):
        read(*listed)
        prune(database, inf, [])
    assert kept(database) == {"apples", "pears"} and night.rows(run="job@1") == []
    sandbox.fetch = lambda call: page(body("apples") + " They cost $3.")
    read("apples")
    with night.reading() as (tx, run, _):
        assert [revision.new for revision in compare(tx, run).changed[0].revisions] == ["They cost $3."]


@pytest.mark.parametrize("start", ["/", "/sitemap.xml"])
def test_the_pages_behind_a_start_that_is_down_are_kept_too(night, new_site, database, monkeypatch, start):
    def with_fee(fee):
        return {
            "/sitemap.xml": sitemap(f"{down.url}/legal", f"{down.url}/terms"),
            "/": web_page(links=["/legal"]),
            "/legal": web_page("Legal", links=["/terms"]),
            "/terms": web_page(f"The fee is {fee}."),
        }

    monkeypatch.setattr(archiving, "MOST_RUNS_BACK", 1)
    up, down = new_site(), new_site()
    up.pages["/"] = web_page("Up")
    for pages in (with_fee("$5"), {}, {}, {}, with_fee("$9")):
        prune(database, inf, [])
        down.pages = pages
        night.run(crawl=[f"{up.url}/", down.url + start])
    with night.reading() as (tx, run, _):
        diff = compare(tx, run)
    assert (diff.new, [(edit.removed, edit.added) for edit in diff.changed[0].edits]) == ([], [("$5", "$9")])


@pytest.fixture
def three_large_nights(night, sandbox):
    def run(file):
        sandbox.fetch = lambda call: page(prose(f"{call.target} {call.attempt}", 100))
        for _ in range(3):
            night.run(urls=sites(30), options={"db": file})
        return ("prune", "--older-than", "1ms", "--yes", "--db", file)

    return run


@pytest.mark.on("sqlite")
def test_prune_frees_text_when_no_file_may_grow_to_its_size(night, three_large_nights):
    resource = pytest.importorskip("resource")
    command = three_large_nights(night.folder / "large.db")
    process = night.start(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000,) * 2))
    assert "Freed 60 texts" in process.wait().out
    assert night.command("doctor", "--db", command[-1]).out.count("is OK") == 1


@pytest.mark.on("sqlite")
def test_prune_gives_space_back_to_a_disk_with_no_byte_free(night, three_large_nights, request):
    (folder := night.folder / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("Only root on Linux can make a small disk.")
    request.addfinalizer(lambda: subprocess.run(["umount", "--lazy", folder], check=True))
    command = three_large_nights(folder / "large.db")
    (folder / "filler").write_bytes(bytes(shutil.disk_usage(folder).free))
    assert "Freed 60 texts" in night.command(*command).out
    assert shutil.disk_usage(folder).free > 2_000_000
    assert night.run(options={"db": command[-1]}).direct_urls.covered == 30
