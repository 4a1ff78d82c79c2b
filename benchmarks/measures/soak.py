"""1,000 kills at random instants over three processes, with faults from the sandbox, checked against its own bill.

Three processes share a run of 40 searches, 400 pages, 10 questions to a model with their second readings, and a crawl
of 60 pages of an endless site, of which a few need the browser. Each gets SIGKILL and is started again, over and over:
one time in ten while it starts, and otherwise after working for a random time, which is on average as long as it took
to start, so that on a slow machine too it gets something done.
The sandbox has limits, 404s, walls, 5xxs and 429s, and drops some connections after billing them.
Run follows run, on each database, until there have been 500 kills of processes at work, so kills also
fall on the making of a run, on its ending and on the writing of its outputs.

Each run first has a cap too low for its work, on calls and on cost by turns, and must stop there. Then the cap is
raised, and it must finish, while `correct` is run on three of its cells and killed in the same way.
At both stops the ledger that the run wrote out is held against what the sandbox heard, for each query and URL.
At the end every page must have the text, or the gap, that the sandbox gave it, the crawl must have exactly its
pages, every correction must hold, every other question must have a cited answer, and no browser may be left.
"""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import count
from math import ceil
from signal import SIGKILL

import psutil

from figures import Baseline, Exactly, Figure, require
from scene import RESULTS, Scene, is_missing, is_wall, queries, text_of, urls_found
from service import Arrival
from trial import ENGINES, EVERY_RESULT, Trial, rows_of
from website import Site, app, page, plain

PROCESSES, QUESTIONS, CORRECTED, CRAWLED = 3, 10, 3, 60
_MOST_LIVES = 100  # of one process, before its run counts as never ending
_AT_WORK = "kills of a process at work"
_FAULTS = (
    _UNENTERED := "calls heard but not in the ledger",
    _OUT_OF_BOUNDS := "queries and URLs whose bill is outside its bounds",
    _REBOUGHT := "replies stored and then bought again",
    _MISCOUNTED := "stops at which `status` and the ledger differ",
    _OVER_CAP := "calls past a cap",
    _LOST := "pages lost or wrong",
    _MISCRAWLED := "crawled pages lost, wrong or past max_pages",
    _UNANSWERED := "questions without a cited answer",
    _UNCORRECTED := "corrections lost",
    _LEFT := "browsers left running",
)


def measure(quick, _repeats):
    kills, searches = (10, 10) if quick else (500, 40)
    for engine in ENGINES:
        with Trial(Scene(search_qps=20, fetch_qps=100, faulty=True), engine) as trial, Site() as site:
            site.pages, site.otherwise = {"/robots.txt": plain("")}, _endless
            trial.environment["NIGHTCRAWL_PRIVATE_HOSTS"] = "127.0.0.1"
            # At one unit a call, a cap on cost is a cap on the bill.
            trial.environment |= {"NIGHTCRAWL_SEARCH_PRICE": "1000", "NIGHTCRAWL_FETCH_PRICE": "1000"}
            found = Counter()
            for number in count():
                found.update(_soak(trial, site, f"soak{number}", searches, "cost" if number % 2 else "calls"))
                if found[_AT_WORK] >= kills and number:
                    break
        expected = {_AT_WORK: Baseline(kills, 0, more_is_better=True)} | dict.fromkeys(_FAULTS, Exactly(0))
        yield from (Figure(engine, name, value, expected=expected.get(name)) for name, value in found.items())


def _endless(visit):
    folder, _, number = visit.target.rpartition("/")
    text, links = f"Berth {folder}/{number} is free.", [f"{folder}/{number}{digit}" for digit in "012"]
    return app(f"fill('{text}')") if number.endswith("21") else page(text, links, delay=0.1)


def _soak(trial, site, run, searches, capped):
    site.visits.clear()
    wanted, cap, before = queries(searches, run), searches * RESULTS * 2 // 3, trial.service.heard()
    asked = [{"id": f"q{n}", "query": q, "question": f"Where were {q} first published?"} for n, q in enumerate(wanted)]
    job = trial.job(
        run,
        queries=[*asked[:QUESTIONS], *wanted[QUESTIONS:]],
        answer={},
        crawl=[{"url": f"{site.url}/{run}/1", "max_pages": CRAWLED}],
        fetch=EVERY_RESULT | {"browser": "auto"},
        retry={"attempts": 12, "backoff": "50ms"},
        budget={capped: cap},
        outputs=[{"path": f"{run}-{table}.jsonl", "table": table} for table in ("calls", "results")],
    )
    found = Counter()
    # `run` would start anew once the cap is spent, so it is used only until the first call.
    for _ in range(_MOST_LIVES):
        if trial.service.heard() > before:
            break
        require(_live(trial.nightcrawl("run", job), found, 0.2) == -SIGKILL, "The run ended before it had begun.")

    found.update(_kill_until_exit(trial, 3, "resume", run))
    status, arrivals = trial.status(run), _heard(trial, site, before)
    require(status["reason"] == "budget", f"The cap did not stop the run: {status}")
    found.update(_audit(trial, run, status, arrivals))
    booked = sum(Decimal(str(row["cost"])) for row in rows_of(trial.folder / f"{run}-calls.jsonl"))
    bill = sum(arrival.billed for arrival in arrivals if arrival.lane != "chat")  # a turn costs a thousandth of that
    spent = {"calls": (status["calls"]["total"], len(arrivals)), "cost": (ceil(booked), bill)}
    found[_OVER_CAP] = max(0, max(spent[capped]) - cap)

    with ThreadPoolExecutor(1) as beside:
        correcting = beside.submit(_correct, trial, run)
        found.update(_kill_until_exit(trial, 0, "resume", run, f"--max-{capped}", str(1000 * cap)))
    found.update(correcting.result())
    status, arrivals = trial.status(run), _heard(trial, site, before)
    require((status["run"], status["state"]) == (f"{run}@1", "finished"), f"The run did not finish: {status}")
    found.update(_audit(trial, run, status, arrivals))
    rows = list(rows_of(trial.folder / f"{run}-results.jsonl"))
    kept = {row["url"]: row["content"] or row["reason"] for row in rows}
    found[_LOST] = sum(kept.get(url) != _given(url) for query in wanted for url in urls_found(query))
    crawled = {url: text for url, text in kept.items() if url.startswith(site.url)}
    right = sum(f"Berth {url.removeprefix(site.url)} is free." in text for url, text in crawled.items())
    unlisted = set(site.targets) - {"/robots.txt", *(url.removeprefix(site.url) for url in crawled)}
    found[_MISCRAWLED] = abs(CRAWLED - right) + len(unlisted)
    cells = list(trial.exported(run, "queries"))[:QUESTIONS]
    found[_UNANSWERED] = sum(cell["status"] != "cited" for cell in cells[CORRECTED:])
    found[_UNCORRECTED] = sum(cell["value"] != f"Corrected {n}" for n, cell in enumerate(cells[:CORRECTED]))
    found[_LEFT] = _browsers_left(trial)
    found.update(
        {
            "runs that stopped at their cap, then finished": 1,
            "pages wanted": searches * RESULTS + CRAWLED,
            "pages rendered": sum(row["content_source"] == "browser" for row in rows),
            "questions": QUESTIONS,
            "calls answered with a 5xx or a 429": sum(each.status == 429 or each.status >= 500 for each in arrivals),
            "billed, by the ledger": status["calls"]["billed"],
            "billed, by the sandbox": sum(arrival.billed for arrival in arrivals),
            "billed or unknown, by the ledger": status["calls"]["billed"] + status["calls"]["unknown"],
        }
    )
    return found


def _correct(trial, run):
    """Each command is run until it ends by itself."""
    kills = Counter()
    for n in range(CORRECTED):
        while True:
            process = trial.nightcrawl("correct", run, "--query", f"q{n}", "--value", f"Corrected {n}")
            time.sleep(random.expovariate(0.5))
            process.kill()
            if process.exit_code != -SIGKILL:
                break
            kills["kills of `correct`"] += 1
        process.wait()
    return kills


def _browsers_left(trial):
    """Chromium ends once it has seen its pipe close."""
    everything = psutil.process_iter(["name", "cwd"])
    ours = [each for each in everything if "chrom" in each.info["name"] and each.info["cwd"] == str(trial.folder)]
    return len(psutil.wait_procs(ours, timeout=10)[1])


def _heard(trial, site, before):
    visits = [Arrival("fetch", site.url + visit.target, visit.at, 200, billed=False) for visit in site.visits]
    return trial.service.arrivals(before) + visits


def _kill_until_exit(trial, exit_code, *arguments):
    """Keep several processes on a command, killing and replacing each until one in its place ends by itself."""

    def keep_one():
        kills = Counter()
        for _ in range(_MOST_LIVES):
            if _live(process := trial.nightcrawl(*arguments), kills, 1) != -SIGKILL:
                break
        process.wait(expect=exit_code)
        return kills

    with ThreadPoolExecutor(PROCESSES) as pool:
        return sum((kept.result() for kept in [pool.submit(keep_one) for _ in range(PROCESSES)]), Counter())


def _live(process, kills, start_ups):
    """Kill a process after about so many of its start-ups, unless it has ended. Gives its exit code."""
    if random.random() < 0.1:
        time.sleep(random.uniform(0, 1.5))
    else:
        process.until_at_work()
        time.sleep(random.expovariate(1) * start_ups * (time.monotonic() - process.started_at))
    process.kill()
    if process.exit_code == -SIGKILL:
        kills[_AT_WORK if process.is_at_work else "kills of a process as it started"] += 1
    return process.exit_code


def _audit(trial, run, status, arrivals):
    ledger = list(rows_of(trial.folder / f"{run}-calls.jsonl"))
    billed, unknown, free = (
        Counter(row["target"] for row in ledger if row["billing"] == word) for word in ("billed", "unknown", "free")
    )
    heard, bill = Counter(each.target for each in arrivals), Counter(each.target for each in arrivals if each.billed)
    # A question takes several turns.
    bought = [row["target"] for row in ledger if row["billing"] == "billed" and row["kind"] != "chat"]
    said = status["calls"]
    return {
        _UNENTERED: (heard - billed - unknown - free).total(),
        _OUT_OF_BOUNDS: len(billed - bill) + len(bill - billed - unknown),
        _REBOUGHT: len(bought) - len(set(bought)),
        _MISCOUNTED: int(
            (said["billed"], said["unknown"], said["free"]) != (billed.total(), unknown.total(), free.total())
        ),
    }


def _given(url):
    return "not_retrieved" if is_missing(url) else "login_wall" if is_wall(url) else text_of(url)
