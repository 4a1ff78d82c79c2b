"""How far one PostgreSQL goes: calls a second with 1, 2 and 4 workers and the limits lifted, and what bounds it.

The workers share the job of the `cpu` measure, 11,000 calls, on a server with its default settings and fsync on. They,
the server and the sandbox are all on this machine. The figures run from when every worker is at work until 95% of the
calls have arrived, so they leave out start-up and the last drain. CPU is in percent of one core.

The one lock that all workers need is looked up in `pg_locks` about 100 times a second, by a connection whose own CPU is
left out. A single worker is never idle here, so the share of the time in which it holds the lock is the share of its
busy time. With more workers than cores, the lock's holder waits for a core too, and the share says less. The trials
are made again through a relay that adds 5 ms to each round trip to the database.
"""

import os
import time
from contextlib import nullcontext, suppress
from itertools import product
from statistics import fmean

import psycopg

from delay import delayed
from figures import Baseline, Figure, require
from nightcrawl_db.engine.database import TICK_LOCK, WRITE_LOCK
from processes import cpu_so_far, parent_of
from scene import RESULTS, Scene, queries
from trial import EVERY_RESULT, POSTGRES, Trial

_LOCK = f"""
    SELECT count(*) FILTER (WHERE granted), count(*) FILTER (WHERE NOT granted) FROM pg_locks
    WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'
    AND (classid::bigint << 32) + objid::bigint IN ({WRITE_LOCK}, {TICK_LOCK})
"""


def measure(quick, _repeats):
    searches = queries(300 if quick else 1000)
    for delay, count in product((0, 0.005), (1, 2, 4)):
        with (
            Trial(Scene(), POSTGRES) as trial,
            psycopg.connect(trial.database, autocommit=True) as watcher,
            delayed(trial.database, delay) if delay else nullcontext(trial.database) as url,
        ):
            trial.environment["NIGHTCRAWL_DB"] = url
            workers = trial.start_workers(trial.job("postgres", queries=searches, fetch=EVERY_RESULT), count)
            subject = f"{count} worker{'s' * (count > 1)}{', 5 ms away' * bool(delay)}"
            yield from _watch(subject, trial.service, workers, watcher, len(searches) * (1 + RESULTS))
            for worker in workers:
                worker.wait()
            trial.require_read("postgres", len(searches))


def _watch(subject, service, workers, watcher, calls_in_all):
    heard, began, cpu_before = service.heard(), time.monotonic(), _cpu(service, workers, watcher)
    require(heard < calls_in_all / 2, "Half of the job was done before the last worker had joined.")
    samples = []
    while (heard_by_now := service.heard()) < 0.95 * calls_in_all:
        for worker in workers:
            require(worker.is_running, f"A worker left early. {worker.last_words}")
        samples.append(watcher.execute(_LOCK).fetchone())
        time.sleep(0.01)
    calls, seconds = heard_by_now - heard, time.monotonic() - began
    used = {part: cpu - cpu_before[part] for part, cpu in _cpu(service, workers, watcher).items()}
    held, waiting = map(fmean, zip(*samples, strict=True))
    require(held, "The lock was never seen.")

    yield Figure(subject, "calls a second", calls / seconds)
    for part, cpu in used.items():
        yield Figure(subject, f"CPU of the {part}", cpu / seconds * 100, "%")
        yield Figure(subject, f"CPU per call of the {part}", cpu / calls * 1000, "ms")
    yield Figure(subject, "share of all cores", sum(used.values()) / seconds / len(os.sched_getaffinity(0)) * 100, "%")
    expected = Baseline(30, 8) if subject == "1 worker" else None
    yield Figure(subject, "share of the time under the lock", held * 100, "%", expected)
    yield Figure(subject, "time under the lock per call", held * seconds / calls * 1000, "ms")
    yield Figure(subject, "workers waiting for the lock", waiting)
    yield Figure(subject, "calls a second if the lock were never free", calls / seconds / held)


def _cpu(service, workers, watcher):
    # The server's first process answers for those of its children that have ended.
    server = cpu_so_far(parent_of(watcher.info.backend_pid))
    for (pid,) in watcher.execute("SELECT pid FROM pg_stat_activity WHERE pid != pg_backend_pid()"):
        with suppress(OSError):
            server += cpu_so_far(pid)
    workers_cpu = sum(cpu_so_far(worker.pid) for worker in workers)
    return {"workers": workers_cpu, "server": server, "sandbox": cpu_so_far(service.pid)}
