"""The crawl of PostgreSQL's manual to stored text, beside Scrapling; a second night; and ten times the pages.

The site is Debian's postgresql-doc-15, on loopback, with no delay and with the limits lifted. Its server shares the
machine's cores. Nightcrawl runs on SQLite as it is shipped: full fsync, the ledger and the content check. Scrapling
converts each whole page and writes it to a file. The programs take turns, and a ratio is taken within its repeat.
CPU is that of all processes, start-up included. Memory is the greatest sum of their proportional set sizes. On the
second night every page gives a 304. The large site is ten copies of the manual.
"""

from typing import NamedTuple

from figures import Baseline, Figure, require
from manual import serving
from processes import Usage, usage_of
from scene import LIFTED, Scene
from trial import Trial

LEAST_PAGES = 1100


class Crawled(NamedTuple):
    pages: int
    usage: Usage

    def figures(self, subject, expected_mb=None):
        yield Figure(subject, "pages", self.pages)
        yield Figure(subject, "pages a second", self.pages / self.usage.seconds)
        yield Figure(subject, "CPU a page", self.usage.cpu / self.pages * 1000, "ms")
        yield Figure(subject, "peak memory", max(self.usage.megabytes), "MB", expected_mb)


def measure(quick, repeats):
    with serving(1) as url:
        for _ in range(repeats):
            with Trial(Scene()) as trial:
                first, second = _nightcrawl(trial, url), _nightcrawl(trial, url)
                statuses = [call["http_status"] for call in trial.exported("manual", "calls")]
                require(statuses.count(304) == first.pages, "The second night was not all 304s.")
                peer = _scrapling(trial, url)
            require(abs(first.pages - peer.pages) <= 1, f"We read {first.pages} pages, and Scrapling {peer.pages}.")
            ours, theirs = first.usage, peer.usage
            yield from first.figures("Nightcrawl", Baseline(129, 15))
            yield Figure("Nightcrawl", "CPU against Scrapling's", ours.cpu / theirs.cpu, "×", Baseline(0.98, 0.12))
            yield Figure("Nightcrawl", "time against it", ours.seconds / theirs.seconds, "×", Baseline(0.69, 0.12))
            again = second.usage.cpu / ours.cpu
            yield Figure("Second night", "CPU against the first", again, "×", Baseline(0.36, 0.1))
            yield from peer.figures("Scrapling")
    if not quick:
        with serving(10) as url, Trial(Scene()) as trial:
            large, peer = _nightcrawl(trial, url), _scrapling(trial, url)
        subject, ours, theirs = "Ten times the pages", large.usage, peer.usage
        require(min(large.pages, peer.pages) >= 10 * LEAST_PAGES, "Pages of the large site are missing.")
        yield from large.figures(subject, Baseline(153, 25))
        yield Figure(subject, "CPU against Scrapling's", ours.cpu / theirs.cpu, "×", Baseline(0.81, 0.12))
        yield Figure(subject, "time against it", ours.seconds / theirs.seconds, "×", Baseline(0.48, 0.12))


def _nightcrawl(trial, url):
    trial.environment |= {"NIGHTCRAWL_PRIVATE_HOSTS": "127.0.0.1", "NIGHTCRAWL_DIRECT_QPS": str(LIFTED)}
    crawl = [{"url": url, "max_pages": 20_000, "depth": 20}]
    job = trial.job("manual", crawl=crawl, fetch={"domain_qps": LIFTED}, budget={"calls": LIFTED})
    usage = usage_of(trial.nightcrawl("run", job))
    # A page that the content check rejects has been read and stored like the others.
    pages = sum(row["http_status"] in (200, 304) for row in trial.exported("manual", "results"))
    require(trial.status("manual")["urls"]["content_received"] >= LEAST_PAGES, "Pages are missing.")
    return Crawled(pages, usage)


def _scrapling(trial, url):
    usage = usage_of(trial.peer("scrapling", "scrapling", [], url))
    return Crawled(len(trial.fed("scrapling")), usage)
