"""Two processes with a job each, on one account that allows five fetches a second, beside Scrapy.

Each job makes 10 searches and fetches the 100 results. Each process is told the account's limit, as it would be if it
ran alone: for Scrapy that is a steady DOWNLOAD_DELAY at the pace that Nightcrawl keeps, 97% of the limit, with its
usual retries. The sandbox counts the refusals. A page is lost if its text is missing when both processes have ended.

Scrapy is also run with two a second given to each process, which is the mend for one who knows how many will run.
Its two trials, which mostly wait, run side by side with a sandbox each.
"""

from figures import Baseline, Exactly, Figure
from nightcrawl.scheduler.policy.rate_limits import MARGIN
from scene import RESULTS, Scene, queries
from service import refusals
from trial import EVERY_RESULT, Trial

FETCH_QPS = 5
SCENE = Scene(fetch_qps=FETCH_QPS)


def measure(quick, _repeats):
    jobs = {topic: queries(2 if quick else 10, topic) for topic in ("valley", "harbour")}
    wanted = sum(map(len, jobs.values())) * RESULTS
    with Trial(SCENE) as trial:
        paths = [trial.job(name, queries=searches, fetch=EVERY_RESULT) for name, searches in jobs.items()]
        for process in [trial.nightcrawl("run", path) for path in paths]:
            process.wait()
        kept = sum(trial.status(name)["urls"]["content_received"] for name in jobs)
        yield from _figures("Nightcrawl", trial, wanted - kept, expect_refused=Baseline(0, 1), expect_lost=Exactly(0))

    with Trial(SCENE) as whole, Trial(SCENE) as split:
        processes = [
            trial.peer("scrapy", name, searches, 1 / (qps * MARGIN))
            for trial, qps in ((whole, FETCH_QPS), (split, FETCH_QPS // len(jobs)))
            for name, searches in jobs.items()
        ]
        for process in processes:
            process.wait()
        for subject, trial in (("Scrapy", whole), ("Scrapy, limit split", split)):
            yield from _figures(subject, trial, wanted - sum(len(trial.fed(name)) for name in jobs))


def _figures(subject, trial, lost, expect_refused=None, expect_lost=None):
    arrivals = trial.service.arrivals()
    yield Figure(subject, "calls sent", len(arrivals))
    yield Figure(subject, "calls refused", refusals(arrivals))
    yield Figure(subject, "share refused", refusals(arrivals) / len(arrivals) * 100, "%", expect_refused)
    yield Figure(subject, "pages lost", lost, expected=expect_lost)
    yield Figure(subject, "from the first call to the last", arrivals[-1].at - arrivals[0].at, "s")
