"""A job of a million URLs: the time to its first call, the time to store it, and how long it holds up another run.

The URLs come from a sheet, as in the `million` measure. Times are from the start of the process, and the first call is
set against that of a job of 10,000. All the while another run reads pages from the same account, whose Fetch limit
the two share. Its longest wait is the longest time between two of its calls.
"""

import time
from itertools import pairwise
from signal import SIGINT

from figures import Baseline, Figure
from scene import SLOW, URLS_OF_ROWS, Scene, queries, urls_found, write_urls
from trial import ENGINES, Trial

SCENE = Scene(fetch_qps=25)
_CAP = {"calls": 10_000_000}


def measure(quick, _repeats):
    rows = 50_000 if quick else 1_000_000
    for engine in ENGINES:
        with Trial(SCENE, engine) as trial:
            other = trial.job("other", urls=[url for query in queries(1000) for url in urls_found(query)], budget=_CAP)
            trial.start_workers(other, 1)
            small, _, _ = _store(trial, "small", 10_000)
            first_call, stored, longest_wait = _store(trial, "large", rows)
        yield Figure(engine, "10,000 URLs: first call", small, "s")
        yield Figure(engine, f"{rows:,} URLs: first call", first_call, "s")
        yield Figure(engine, "first call against the small job's", first_call / small, "×", Baseline(2.9, 0.8))
        yield Figure(engine, "longest wait of the other run", longest_wait, "s", Baseline(0.34, 0.4))
        yield Figure(engine, "all stored", stored, "s")


def _job(trial, name, rows):
    sheet = write_urls(trial.folder / f"{name}.csv", rows)
    return trial.job(name, rows=sheet, urls=[URLS_OF_ROWS], fetch={"domains": {SLOW: 0.5}}, budget=_CAP)


def _store(trial, name, rows):
    job, before = _job(trial, name, rows), trial.service.heard()
    process = trial.nightcrawl("run", job)
    process.until_at_work()
    trial.until_stored(name, process)
    stored_at = time.monotonic()
    time.sleep(1)
    process.signal(SIGINT)
    process.wait(expect=130)
    arrivals = trial.service.arrivals(before)
    own = [arrival.at for arrival in arrivals if "/articles/" in arrival.target]
    others = [process.started_at, *(each.at for each in arrivals if "/articles/" not in each.target), time.monotonic()]
    return own[0] - process.started_at, stored_at - process.started_at, max(b - a for a, b in pairwise(others))
