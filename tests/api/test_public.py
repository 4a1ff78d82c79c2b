import asyncio
import signal
import subprocess
import sys
import threading
from decimal import Decimal

import pyarrow
import pytest

import nightcrawl
from nightcrawl.sandbox import failure
from stage import plain_fetch, sites, until

pytestmark = pytest.mark.on("sqlite")

ONE_SLOW_DOMAIN = {"urls": [f"https://a.example/{n}" for n in range(3)], "fetch": {"domain_qps": 0.01}}


@pytest.mark.on("sqlite", "postgres")
def test_run_gives_a_typed_status_and_table_gives_arrow(night):
    status = nightcrawl.run(str(night.job(queries=["tides", "moons"])))
    assert isinstance(status, nightcrawl.Status)
    assert (status.run, status.state, status.reason, status.queries.covered) == ("job@1", "finished", None, 2)
    assert (status.cost.billed, status.calls.by_kind["fetch"].billed) == (Decimal("0.006"), 6)
    assert isinstance(nightcrawl.table(status), pyarrow.Table)
    for run in (status, "job", "job@1", night.folder / "job.yaml"):
        assert nightcrawl.table(run, "queries")["query"].to_pylist() == ["tides", "moons"]


async def test_run_works_inside_a_running_loop(night):
    assert nightcrawl.run(night.job(urls=sites(2))).urls.content_received == 2


async def test_run_async_leaves_the_callers_loop_free(night):
    loop = asyncio.get_running_loop()

    def fetch(call):
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(60)
        return plain_fetch(call)

    night.sandbox.fetch = fetch
    jobs = [night.job(name, urls=sites(2, name)) for name in "ab"]
    statuses = await asyncio.gather(*map(nightcrawl.run_async, jobs))
    assert [(status.run, status.urls.content_received) for status in statuses] == [("a@1", 2), ("b@1", 2)]


@pytest.mark.parametrize("cap", [{"max_calls": 2}, {"max_cost": 0.0015}, {"max_cost": "0.0015 USD"}])
def test_a_run_that_stops_at_a_cap_is_no_error(night, cap):
    status = nightcrawl.run(night.job(urls=sites(4)), **cap)
    assert (status.state, status.reason, night.sandbox.bill) == ("stopped", "budget", 2)


def test_a_refused_key_is_a_status_with_its_mend(night):
    night.sandbox.fetch = lambda call: failure(401)
    status = nightcrawl.run(night.job(urls=sites(1)))
    assert status.reason == "bad_key" and "DEEPSEEK_API_KEY" in status.detail


@pytest.mark.parametrize(
    ("keys", "options", "error"),
    [
        ({"querys": ["tides"]}, {}, nightcrawl.JobError),
        ({"outputs": ["job.yaml/a.csv"]}, {}, nightcrawl.OutputError),
        ({}, {"env_file": "absent.env"}, nightcrawl.SettingsError),
        ({}, {"db": "postgresql://me@127.0.0.1:9/x"}, nightcrawl.DatabaseError),
        ({}, {"first": 0}, nightcrawl.UsageError),
        ({}, {"max_cost": "plenty"}, nightcrawl.UsageError),
        ({}, {"deadline": 90}, nightcrawl.UsageError),
        ({}, {"max_costs": 1}, TypeError),
    ],
)
async def test_a_fault_raises_its_own_type_before_anything_is_sent(night, keys, options, error):
    job = night.job(urls=sites(1), **keys)
    with pytest.raises(error) as raised:
        nightcrawl.run(job, **options)
    with pytest.raises(error):
        await nightcrawl.run_async(job, **options)
    assert raised.type is error and night.sandbox.calls == []


def test_table_refuses_an_unknown_run_or_table(night):
    with pytest.raises(nightcrawl.UnknownRunError):
        nightcrawl.table("job")
    with pytest.raises(nightcrawl.UsageError, match="results, queries, calls, claims"):
        nightcrawl.table(night.run(urls=sites(1)), "sites")


def test_a_status_never_leads_to_its_namesake_in_another_database(night):
    night.run(urls=["https://here.example/"])
    elsewhere = night.folder / "elsewhere.db"
    status = nightcrawl.run(night.job(urls=["https://there.example/"]), db=elsewhere)
    with pytest.raises(nightcrawl.UnknownRunError, match="another run"):
        nightcrawl.table(status)
    assert nightcrawl.table(status, db=elsewhere)["url"].to_pylist() == ["https://there.example/"]


def test_a_rehearsals_status_leads_to_the_sandboxs_database(night):
    status = nightcrawl.run(night.job(urls=sites(2)), sandbox=True)
    assert (status.sandbox, nightcrawl.table(status).num_rows, night.sandbox.calls) == (True, 2, [])


def test_no_signal_handler_is_changed_while_a_run_works(night):
    def handlers():
        return [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]

    during = []
    night.sandbox.fetch = lambda call: during.append(handlers()) or plain_fetch(call)
    before = handlers()
    night.run(urls=sites(1))
    assert during == [before] and handlers() == before


def test_a_program_keeps_its_logging_and_its_streams_to_itself(night):
    program = """
import logging, sys, threading, nightcrawl
mine = logging.getLogger("mine")
nightcrawl.table(nightcrawl.run(sys.argv[1]))
print(logging.root.handlers, logging.root.level, mine.disabled, logging.getLogger("nightcrawl").handlers)
print([thread.name for thread in threading.enumerate() if not thread.daemon and thread.name != "nightcrawl"])
"""
    job = night.job(urls=sites(1), outputs=["a.csv"])
    done = subprocess.run([sys.executable, "-c", program, job], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[] 30 False []\n['MainThread']\n", "")


def test_warnings_go_to_the_nightcrawl_logger(night, caplog):
    night.run(rows=[{"vendor": "Aster", "domain": ""}], urls=["https://{domain}/"])
    (record,) = [record for record in caplog.records if record.name == "nightcrawl"]
    assert record.levelname == "WARNING" and "cannot be sent" in record.message


async def test_cancelling_keeps_the_reply_in_flight_and_leaves_the_rest_pending(night):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=0.3)
    task = asyncio.create_task(nightcrawl.run_async(night.job(**ONE_SLOW_DOMAIN)))
    await asyncio.to_thread(until, lambda: night.sandbox.bill)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    status = night.status()
    assert (status.reason, status.urls.content_received, status.calls.unknown) == ("interrupted", 1, 0)
    assert status.pending == 2


async def test_cancelling_twice_abandons_the_call_as_unknown(night):
    night.sandbox.fetch = lambda call: plain_fetch(call, delay=600)
    task = asyncio.create_task(nightcrawl.run_async(night.job(**ONE_SLOW_DOMAIN)))
    await asyncio.to_thread(until, lambda: night.sandbox.bill)
    for _ in range(2):
        task.cancel()
        await asyncio.sleep(0.01)
    with pytest.raises(asyncio.CancelledError):
        await task
    assert (night.status().reason, night.status().calls.unknown) == ("interrupted", 1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_keyboard_interrupt_drains_the_run_and_is_raised_again(night):
    def interrupt(call):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return plain_fetch(call, delay=0.3)

    night.sandbox.fetch = interrupt
    # A test run that was started in the background ignores SIGINT.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            night.run(**ONE_SLOW_DOMAIN)
    finally:
        signal.signal(signal.SIGINT, before)
    assert (night.status().reason, night.status().urls.content_received) == ("interrupted", 1)
