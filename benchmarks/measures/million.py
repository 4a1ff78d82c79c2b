"""A million URLs from a sheet, most of them on one slow domain, and the plans of the loop's statements at that size.

Nine rows in ten are on a domain that is allowed one call in two seconds, and the rest are spread over 5,000 others.
The run takes in the sheet, on both databases side by side, and is interrupted once it is stored. Then, on one database
at a time, `resume` works on it for 20 s at the account's usual Fetch limit and is asked for its `status` meanwhile.
Last it is taken up with `run`, which has to read the sheet to know that the work is the same. Times are from the start
of the process. The limit counts as filled by all the accepted fetches, the slow domain's too.

The database already holds 100 runs of 1,000 pages, which the job's 300 searches partly find again, and `reuse` makes
it look among them. The searches are held to a trickle until the plans are checked. For that, the run is resumed inside
this process, beside another run and against a faulty sandbox, so that its ticks meet searches, failures, retries, 429s,
stand-ins, reused pages and model turns; plans.py says how each statement is judged. Any that scans is printed with its
plan. Two statements that are known to scan are judged too, and must be caught. PostgreSQL's statistics are kept as they
were before the run, which is the hard case for its planner.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from signal import SIGINT

from sqlalchemy import func, select

import plans
from figures import Baseline, Exactly, Figure, require
from nightcrawl.api.observer import RunObserver
from nightcrawl.api.run import resume_run
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where
from nightcrawl_db.schema import calls, results, tasks
from past import run_nightly
from scene import SLOW, URLS_OF_ROWS, Scene, queries, urls_found, write_urls
from service import accepted_rate
from trial import POSTGRES, SQLITE, Trial

FETCH_QPS = 25
SEARCHES, QUESTIONS = queries(300), 10

_SIGNS = {
    "a search that failed": (calls.c.lane == "search") & (calls.c.http_status >= 500),
    "a fetch that failed": (calls.c.lane == "fetch") & (calls.c.http_status >= 500),
    "a 429": calls.c.http_status == 429,
    "a retry": calls.c.attempt > 1,
    "a stand-in": results.c.alternative,
    "a reused page": tasks.c.reused,
    "a model turn": calls.c.lane == "chat",
}
_REVIEW_OF_PACES = "FROM domain_throttles WHERE domain_throttles.next_at"  # once a minute, of the last ten minutes
_SCANS = (
    # It uses an index, and only what it touches gives it away.
    "SELECT count(*) FROM queries WHERE run_id = (SELECT id FROM runs WHERE job = 'million') AND label = 'none'",
    # It touches little as yet, and only its plan gives it away.
    "SELECT path FROM runs WHERE currency = 'none'",
)


def measure(quick, _repeats):
    rows, nights, seconds = (20_000, 3, 5) if quick else (1_000_000, 100, 20)
    with Trial(Scene(), SQLITE) as sqlite, Trial(Scene(), POSTGRES) as postgres:
        trials = {SQLITE: sqlite, POSTGRES: postgres}
        with ThreadPoolExecutor() as pool:
            intakes = {engine: pool.submit(_take_in, trial, rows, nights) for engine, trial in trials.items()}
        for engine, trial in trials.items():
            yield Figure(
                engine, f"storing {rows:,} URLs: peak memory", intakes[engine].result().peak_mb, "MB", Baseline(113, 25)
            )
            yield from _resume(trial, engine, rows, seconds)
            process, waited = trial.start_calling("run", "million.yaml")
            _interrupt(process)
            require(trial.status("million")["run"] == "million@1", "A second run was started.")
            yield Figure(engine, "`run` again: first call", waited, "s")
            yield Figure(engine, "`run` again: peak memory", process.peak_mb, "MB")
            yield from _plans(trial, engine)


def _take_in(trial, rows, nights):
    run_nightly(trial, SEARCHES[::3], nights)
    to_reuse = [urls_found(query)[0] for query in SEARCHES[::10]]
    trial.nightcrawl("run", trial.job("earlier", urls=to_reuse)).wait()
    trial.change_scene(Scene(search_qps=0.5, fetch_qps=FETCH_QPS))
    process, _ = trial.start_calling("run", _write_job(trial, rows))
    trial.until_stored("million", process)
    _interrupt(process)
    return process


def _write_job(trial, rows):
    return trial.job(
        "million",
        rows=write_urls(trial.folder / "urls.csv", rows),
        queries=[
            *SEARCHES[:-QUESTIONS],
            *({"query": query, "question": "Where were the notes first published?"} for query in SEARCHES[-QUESTIONS:]),
        ],
        answer={},
        urls=[URLS_OF_ROWS],
        fetch={"pages": 1, "domains": {SLOW: 0.5}},
        retry={"backoff": "100ms"},
        budget={"calls": 10 * rows},
        reuse="12h",
    )


def _resume(trial, engine, rows, seconds):
    before = trial.service.heard()
    process, waited = trial.start_calling("resume", "million")
    began = time.monotonic()
    time.sleep(seconds)
    fetches = [arrival for arrival in trial.service.arrivals(before) if arrival.lane == "fetch"]
    share = accepted_rate(fetches, began, began + seconds) / FETCH_QPS * 100
    asking = trial.nightcrawl("status", "million").wait()
    stopping = _interrupt(process)

    slow = sum(f"//{SLOW}/" in arrival.target for arrival in fetches)
    require(0 < slow <= 0.5 * (fetches[-1].at - fetches[0].at) + 2, f"The slow domain was called {slow} times.")
    urls = trial.status("million")["urls"]
    require(sum(urls.values()) >= rows and urls["content_received"] >= len(fetches) * 0.9, f"URLs are missing: {urls}")
    yield Figure(engine, "`resume`: first call", waited, "s", Baseline(0.6, 0.5))
    yield Figure(engine, "share of the Fetch limit", share, "%", Baseline(97.4, 1.2, more_is_better=True))
    yield Figure(engine, "peak memory", process.peak_mb, "MB", Baseline(95, 20))
    yield Figure(engine, "`status`", asking.seconds, "s", Baseline(0.4, 1))
    yield Figure(engine, "from SIGINT to the exit", stopping, "s")


def _interrupt(process):
    began = time.monotonic()
    process.signal(SIGINT)
    process.wait(expect=130)
    return time.monotonic() - began


def _plans(trial, engine):
    signs_before = _count_signs(trial)
    trial.change_scene(Scene(fetch_qps=200, faulty=True))
    # It shares the slow domain, so it stays for the whole of the time.
    rival_urls = [f"https://{SLOW}/rival/{number}" for number in range(100)]
    (rival,) = trial.start_workers(trial.job("rival", urls=rival_urls, fetch={"domains": {SLOW: 0.5}}), 1)
    with trial.in_process(), plans.examining_the_loop() as statements:
        resume_run("million", Where(), Flags(deadline="15s"), RunObserver(), retry_failed=False)
    require(rival.is_running, f"The other run left early. {rival.last_words}")
    rival.kill()
    for sign, count in _count_signs(trial).items():
        require(count > signs_before[sign], f"The ticks that were examined never met {sign}.")
    require(statements, "No statement of the loop was seen.")
    with trial.opened() as database, database.writing() as tx:
        for scan in _SCANS:
            require(plans.examine(tx.connection.connection.driver_connection, scan).scans, f"`{scan}` was not caught.")

    scans = {statement: examined for statement, examined in statements.items() if examined.scans}
    for statement, examined in scans.items():
        print(f"- On {engine}, `{statement}` touches {examined.touched:,}: {examined.plan}\n", flush=True)
    yield Figure(engine, "statements of the loop examined", len(statements))
    yield Figure(engine, "most that one touched", max(examined.touched for examined in statements.values()))
    reviews = sum(_REVIEW_OF_PACES in statement for statement in scans)
    yield Figure(engine, "statements that read the recent domains", reviews, expected=Baseline(2, 0))
    yield Figure(engine, "other statements that scan", len(scans) - reviews, expected=Exactly(0))


def _count_signs(trial):
    with trial.opened() as database, database.reading() as tx:
        return {sign: tx.value(select(func.count()).where(condition)) for sign, condition in _SIGNS.items()}
