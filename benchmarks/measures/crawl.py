"""The crawl of PostgreSQL's manual to stored text, beside Scrapy; a second night; and ten times the pages.

The site is Debian's postgresql-doc-15, on loopback, with no delay and with the limits lifted. Its server shares the
machine's cores. Nightcrawl runs on SQLite as it is shipped: full fsync, the ledger, the content check and the full-text
index. Scrapy has JOBDIR, a feed, its own link extractor and the same HTML-to-text call; the "plain" Scrapy calls
html-to-markdown alone, and so prunes nothing. The programs take turns, and a ratio is taken within its repeat.
CPU is that of all processes, start-up included. Memory is the greatest sum of the live processes' own peaks, so shared
libraries count once for each. On the second night every page gives a 304. The large site is ten copies of the manual.
"""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from figures import Baseline, Figure, require
from manual import serving
from scene import LIFTED, Scene
from trial import Trial

LEAST_PAGES = 1100


class Crawled(NamedTuple):
    pages: int
    cpu: float
    seconds: float
    peak_mb: float

    def figures(self, subject, expected_mb=None):
        yield Figure(subject, "pages", self.pages)
        yield Figure(subject, "pages a second", self.pages / self.seconds)
        yield Figure(subject, "CPU a page", self.cpu / self.pages * 1000, "ms")
        yield Figure(subject, "peak memory", self.peak_mb, "MB", expected_mb)


def measure(quick, repeats):
    firsts = []
    with serving(1) as url:
        for _ in range(repeats):
            with Trial(Scene()) as trial:
                first, second = _nightcrawl(trial, url), _nightcrawl(trial, url)
                statuses = [call["http_status"] for call in trial.exported("manual", "calls")]
                require(statuses.count(304) == first.pages, "The second night was not all 304s.")
                same, plain = _scrapy(trial, url, "same"), _scrapy(trial, url, "plain")
            require(abs(first.pages - same.pages) <= 1, f"We read {first.pages} pages, and Scrapy {same.pages}.")
            firsts.append(first)
            yield from first.figures("Nightcrawl", Baseline(170, 25))
            yield Figure("Nightcrawl", "CPU against Scrapy's", first.cpu / same.cpu, "×", Baseline(0.53, 0.08))
            yield Figure("Nightcrawl", "time against Scrapy's", first.seconds / same.seconds, "×", Baseline(0.35, 0.1))
            yield Figure("Nightcrawl", "CPU against plain Scrapy's", first.cpu / plain.cpu, "×")
            yield Figure("Nightcrawl", "time against plain Scrapy's", first.seconds / plain.seconds, "×")
            yield Figure("Second night", "CPU against the first", second.cpu / first.cpu, "×", Baseline(0.33, 0.07))
            yield from same.figures("Scrapy")
            yield from plain.figures("Plain Scrapy")
    if not quick:
        with serving(10) as url, Trial(Scene()) as trial:
            large = _nightcrawl(trial, url)
        subject, small = "Ten times the pages", sorted(firsts)[len(firsts) // 2]
        require(large.pages >= 10 * LEAST_PAGES, f"Only {large.pages} pages of the large site were read.")
        yield from large.figures(subject)
        growth = large.cpu / large.pages / (small.cpu / small.pages)
        yield Figure(subject, "CPU a page against the manual's", growth, "×", Baseline(0.77, 0.25))
        yield Figure(subject, "memory against the manual's", large.peak_mb / small.peak_mb, "×", Baseline(1.26, 0.15))


def _nightcrawl(trial, url):
    trial.environment |= {"NIGHTCRAWL_PRIVATE_HOSTS": "127.0.0.1", "NIGHTCRAWL_DIRECT_QPS": str(LIFTED)}
    crawl = [{"url": url, "max_pages": 20_000, "depth": 20}]
    job = trial.job("manual", crawl=crawl, fetch={"domain_qps": LIFTED}, budget={"calls": LIFTED})
    usage = _usage(trial.nightcrawl("run", job))
    # A page that the content check rejects has been read and stored like the others.
    pages = sum(row["http_status"] in (200, 304) for row in trial.exported("manual", "results"))
    require(trial.status("manual")["urls"]["content_received"] >= LEAST_PAGES, "Pages are missing.")
    return Crawled(pages, *usage)


def _scrapy(trial, url, conversion):
    usage = _usage(trial.peer("scrapy_crawl", conversion, [], url, conversion))
    return Crawled(len(trial.fed(conversion)), *usage)


def _usage(process):
    """The CPU, seconds and memory of a program with its children, for whose end it waits."""
    peak_kb = 0
    while process.is_running:
        with suppress(OSError, TypeError):  # one of them has just ended
            threads = Path(f"/proc/{process.pid}/task").glob("*/children")
            family = [process.pid, *(child for thread in threads for child in thread.read_text().split())]
            peak_kb = max(peak_kb, sum(map(_peak_kb, family)))
        time.sleep(0.05)
    process.wait()
    return process.cpu, process.seconds, peak_kb / 1024


def _peak_kb(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
