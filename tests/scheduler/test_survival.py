"""Real processes, real signals, and databases that really fail."""

import signal
import socket
import sqlite3
import sys
from collections import Counter
from contextlib import closing

import pytest

from cluster import Cluster
from nightcrawl.scheduler import worker
from nightcrawl.scheduler.dispatch import Dispatcher
from nightcrawl_db import runs
from stage import plain_fetch, sites, topics, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="These tests send POSIX signals.")
HOUR = 3600


@pytest.fixture(autouse=True)
def _paced(night, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_FETCH_QPS", "40")


def when_sent(night, count):
    until(lambda: len(night.sent("fetch")) >= count)


def test_kills_lose_nothing_and_repeat_only_calls_that_the_ledger_shows_as_unknown(night):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=0.2)
    job = night.job(queries=topics(20))
    for count in (10, 35):
        process = night.start("run", job)
        when_sent(night, count)
        process.kill()
        night.assert_bill_is_bracketed()
    status = night.run()
    assert (status.run, status.urls.content_received, status.calls.billed) == ("job@1", 60, 80)
    repeated = {url for url, count in Counter(night.targets("fetch")).items() if count > 1}
    assert repeated
    assert repeated <= {call["target"] for call in night.rows("calls") if call["billing"] == "unknown"}
    night.assert_bill_is_bracketed()


@pytest.mark.on("sqlite")
def test_the_first_signal_drains_and_waits_out_no_backoff(night):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=0.5, hang_up=call.target == sites(1)[0])
    process = night.start(
        "run", night.job(urls=sites(500), retry={"backoff": "1h", "max_wait": "9h"}, outputs=["o.csv"])
    )
    when_sent(night, 30)
    process.popen.send_signal(signal.SIGTERM)
    assert "nightcrawl resume job@1" in process.wait(130).err
    calls = night.status().calls
    assert (calls.total, calls.unknown) == (len(night.sent("fetch")), 1)
    assert (night.folder / "o.csv").exists()


@pytest.mark.on("sqlite")
def test_the_second_signal_abandons_calls_without_spending_their_attempts(night):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=HOUR if call.attempt == 1 else 0)
    process = night.start("run", night.job(urls=sites(3), retry={"attempts": 1}))
    when_sent(night, 3)
    process.popen.send_signal(signal.SIGINT)
    until(lambda: "Interrupt again" in process.popen.stderr.readline())
    process.popen.send_signal(signal.SIGINT)
    process.wait(130)
    status = night.resume()
    assert (status.calls.unknown, status.urls.content_received, status.calls.retries) == (3, 3, 0)


@pytest.mark.on("sqlite")
def test_stop_ends_every_process_and_one_of_them_writes_the_outputs(night):
    job = night.job(urls=sites(1000), outputs=["o.csv"])
    processes = [night.start("run", job) for _ in range(2)]
    for process in processes:
        assert "job@1" in process.popen.stderr.readline()
    when_sent(night, 5)
    assert "2 processes" in night.command("stop", "job").out
    assert sorted("Wrote" in process.wait(130).out for process in processes) == [False, True]
    assert night.status().calls.unknown == 0


@pytest.mark.on("postgres")
def test_a_cap_holds_across_processes_and_a_kill(night):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=0.3)
    job = night.job(queries=topics(50), budget={"calls": 140})
    victim, survivor = night.start("run", job), night.start("run", job)
    assert "job@1" in survivor.popen.stderr.readline()
    when_sent(night, 20)
    victim.kill()
    survivor.wait(3)
    assert len(night.sandbox.calls) <= night.status().calls.total == 140


@pytest.mark.on("sqlite")
def test_the_deadline_cuts_off_a_call_that_never_ends(night, monkeypatch):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=HOUR if "0" in call.target else 0)
    monkeypatch.setattr(worker, "GRACE", 0.5)
    status = night.run(urls=sites(2), deadline="2s")
    assert (status.reason, status.calls.unknown, status.urls.content_received) == ("deadline", 1, 1)
    assert [row["reason"] for row in night.rows()] == ["pending", None]


@pytest.mark.on("sqlite")
def test_a_worker_goes_on_when_the_deadline_was_put_off_while_it_was_not_looking(night, monkeypatch):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=HOUR if call.attempt == 1 else 0)
    abandon = Dispatcher.abandon

    def put_off_and_abandon(lanes):
        with night.store() as store:
            store.database.write(lambda tx: runs.change(tx, 1, deadline_at=tx.now + 20))
        abandon(lanes)

    monkeypatch.setattr(worker, "GRACE", 0)
    monkeypatch.setattr(Dispatcher, "abandon", put_off_and_abandon)
    assert night.run(urls=sites(1), deadline="2s").state == "finished"


@pytest.mark.on("sqlite")
def test_a_process_that_alone_cannot_connect_leaves_the_run_to_the_others(night, monkeypatch):
    other = night.start("run", night.job(urls=sites(1000), retry={"outage_wait": "1s"}))
    when_sent(night, 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DEEPSEEK_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        status = night.run()
    assert (status.state, other.popen.poll()) == ("running", None)
    assert status.calls.free > 0


@pytest.mark.on("sqlite")
def test_a_lock_is_waited_out_with_the_paid_replies_held(night, address):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=0.3)
    process = night.start("run", night.job(urls=sites(60)))
    when_sent(night, 10)
    with closing(sqlite3.connect(address, isolation_level=None, timeout=30)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        until(lambda: "held in memory" in process.popen.stderr.readline())
    process.wait()
    assert night.status().calls.total == night.status().calls.billed == night.sandbox.bill == 60


@pytest.mark.on("postgres")
def test_a_crash_of_postgres_is_waited_out_with_the_paid_replies_held(night, monkeypatch):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=0.3)
    with Cluster() as own:
        monkeypatch.setenv("NIGHTCRAWL_DB", own.create_database())
        process = night.start("run", night.job(urls=sites(80)))
        when_sent(night, 10)
        own.crash()
        own.start()
        process.wait()
        assert night.status().calls.total == night.status().calls.billed == night.sandbox.bill == 80


@pytest.mark.on("sqlite")
def test_a_full_disk_is_one_clear_error_and_what_was_committed_stays(night):
    import resource

    def shrink_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_200_000, 1_200_000))

    job = night.job(urls=sites(100))
    said = night.start("run", job, preexec_fn=shrink_the_disk).wait(1)
    assert "disk is not full" in said.err.splitlines()[-1]
    assert 0 < night.status().urls.content_received < 100
    assert night.run().urls.content_received == 100
    night.assert_bill_is_bracketed()
