"""How much of the account's limits a run uses at live latency, and how much of what it sends is refused.

The sandbox allows 25 fetches and 100 searches in any one second, and answers as slowly as the service does: half of
the fetches take 3 to 17 s. One job keeps both lanes full, with the default limit for each domain. It is worked by one
process and by four, on each database, and again with every call held for up to 40 ms before the limit sees it.

The sandbox does the counting, for 18 s from when every process is at work and the job is stored, which is long
enough for the calls in flight to reach their full number.
The share of the limit is of the calls that it accepted in that time, so a stall at either end counts.
The share refused is of every call since the first, so a bunch as a process starts counts too.
"""

import time
from itertools import product

from figures import Baseline, Figure, require
from scene import Scene, queries, urls_found
from service import accepted_rate, refusals
from trial import ENGINES, Trial

LIMITS = {"fetch": 25, "search": 100}
# By jitter: the worst of the recorded trials.
SHARE = {0: Baseline(97.1, 0.8, more_is_better=True), 0.04: Baseline(95.6, 2, more_is_better=True)}
REFUSED = {0: Baseline(0, 0.5), 0.04: Baseline(0.23, 1)}


def measure(quick, _repeats):
    for jitter, engine, processes in product(REFUSED, ENGINES, (1, 4)):
        subject = f"{engine}, {processes} process{'es' * (processes > 1)}{', jitter' * bool(jitter)}"
        arrivals, began, ended = _work(engine, processes, jitter, 3 if quick else 18)
        for lane, limit in LIMITS.items():
            calls = [arrival for arrival in arrivals if arrival.lane == lane]
            share, refused = accepted_rate(calls, began, ended) / limit * 100, refusals(calls) / len(calls) * 100
            yield Figure(subject, f"share of the {lane.title()} limit", share, "%", SHARE[jitter])
            yield Figure(subject, f"{lane.title()} calls refused", refused, "%", REFUSED[jitter])


def _work(engine, processes, jitter, seconds):
    with Trial(Scene(LIMITS["search"], LIMITS["fetch"], jitter, live_latency=True), engine) as trial:
        urls = [url for query in queries(200) for url in urls_found(query)]
        job = trial.job("limits", queries=queries(8000), urls=urls, fetch={"pages": 0})
        workers = trial.start_workers(job, processes)
        trial.until_stored("limits", workers[0])
        time.sleep(0.5)
        began = time.monotonic()
        time.sleep(seconds)
        ended = time.monotonic()
        for worker in workers:
            require(worker.is_running, f"A process left early. {worker.last_words}")
        return trial.service.arrivals(), began, ended
