"""What is lost, and what is paid for twice, when a run is killed half way and started again, beside Scrapy.

The job is that of the `cpu` measure: 1,000 searches and 10,000 fetches, with the limits lifted. When the sandbox has
heard half of the calls the process gets SIGKILL, and the same command is run again until it ends. A page is lost if
its text is then missing from Nightcrawl's export or Scrapy's feed. The sandbox counts the calls billed twice.

Scrapy's JOBDIR is made for a clean stop and promises nothing after a kill. So it is also stopped with one SIGINT,
which shows that it is set up to resume.
"""

from collections import Counter
from functools import partial
from signal import SIGINT, SIGKILL

from figures import Exactly, Figure
from scene import RESULTS, Scene, queries, text_of, urls_found
from trial import EVERY_RESULT, Trial


def measure(quick, _repeats):
    searches = queries(100 if quick else 1000)
    for subject, program, signal, expected in (
        ("Nightcrawl, kill -9", _nightcrawl, SIGKILL, Exactly(0)),
        ("Scrapy, kill -9", _scrapy, SIGKILL, None),
        ("Scrapy, clean stop", _scrapy, SIGINT, None),
    ):
        with Trial(Scene()) as trial:
            start, kept = program(trial, searches)
            first = start()
            trial.until_heard(len(searches) * (1 + RESULTS) // 2, first)
            first.signal(signal)
            first.wait(expect=-SIGKILL if signal == SIGKILL else 0)
            second = start().wait(expect=None)

            wanted = {url for query in searches for url in urls_found(query)}
            billed = Counter(arrival.target for arrival in trial.service.arrivals() if arrival.billed)
            yield Figure(subject, "pages wanted", len(wanted))
            yield Figure(subject, "pages lost", len(wanted - kept()), expected=expected)
            yield Figure(subject, "calls billed twice", billed.total() - len(billed))
            yield Figure(subject, "exit code of the second start", second.exit_code, expected=expected)


def _nightcrawl(trial, searches):
    """How to start it, and how to find the URLs whose text it has kept."""

    def kept():
        return {row["url"] for row in trial.exported("crash@1", "results") if row["content"] == text_of(row["url"])}

    return partial(trial.nightcrawl, "run", trial.job("crash", queries=searches, fetch=EVERY_RESULT)), kept


def _scrapy(trial, searches):
    return partial(trial.peer, "scrapy", "crash", searches), partial(trial.fed, "crash")
