"""Rendered pages a minute, beside Crawlee's Playwright crawler; and memory over 500 pages.

The site is on loopback. A shell loads one script of 170 KB, which is the same for all pages, and then its text, which
takes the server 50 ms. On the mixed site one page in five is a shell. Nightcrawl has `fetch.browser: auto` and its
limits lifted. Crawlee has the same Chromium and number of tabs, and is told which element to wait for. "With our flags"
also gives it the flags with which Nightcrawl saves CPU. The programs take turns, and a ratio is taken within its
repeat. Time and CPU are those of all processes, start-up included. Memory is the sum of their proportional set sizes:
the median of the run's last fifth, against that of its second.
"""

from statistics import median

from apps import last_words, serving
from figures import Baseline, Figure, require
from nightcrawl.providers.direct.browser.chromium import CPU_FLAGS, TABS
from nightcrawl.providers.direct.browser.program import find_browser
from nightcrawl.settings import Settings
from processes import usage_of
from scene import LIFTED, Scene
from trial import Trial, rows_of

SITES = {"Every page a shell": (1, Baseline(1.27, 0.25, True)), "One page in five": (5, Baseline(3.1, 0.6, True))}


def measure(quick, repeats):
    pages = 10 if quick else 100
    for subject, (one_in, expected) in SITES.items():
        with serving(pages, one_in) as url:
            for _ in range(repeats):
                with Trial(Scene()) as trial:
                    ours = _nightcrawl(trial, url, pages, one_in)
                    shipped = _crawlee(trial, "shipped", url, pages)
                    flagged = _crawlee(trial, "flagged", url, pages, *CPU_FLAGS)
                yield Figure(subject, "our pages a minute", 60 * pages / ours.seconds)
                for name, peer, baseline in (("Crawlee", shipped, expected), ("Crawlee with our flags", flagged, None)):
                    yield Figure(subject, f"pages a minute against {name}", peer.seconds / ours.seconds, "×", baseline)
                    yield Figure(subject, f"CPU against {name}", ours.cpu / peer.cpu, "×")
    pages = 50 if quick else 500
    with serving(pages, 1) as url, Trial(Scene()) as trial:
        samples = _nightcrawl(trial, url, pages, 1).megabytes
    fifth, subject = len(samples) // 5, f"{pages} rendered pages"
    early, late = median(samples[fifth : 2 * fifth]), median(samples[-fifth:])
    yield Figure(subject, "memory, early", early, "MB")
    yield Figure(subject, "memory, late against early", late / early, "×", Baseline(0.96, 0.15))


def _nightcrawl(trial, url, pages, one_in):
    trial.environment |= {"NIGHTCRAWL_PRIVATE_HOSTS": "127.0.0.1", "NIGHTCRAWL_DIRECT_QPS": str(LIFTED)}
    fetch = {"browser": "auto", "domain_qps": LIFTED}
    job = trial.job("apps", crawl=[{"url": url, "max_pages": pages + 1}], fetch=fetch)
    usage = usage_of(trial.nightcrawl("run", job))
    rows = list(trial.exported("apps", "results"))
    _require_whole(rows, url, pages)
    rendered = sum(row["content_source"] == "browser" for row in rows)
    require(rendered == pages // one_in, f"{rendered} pages were rendered.")
    return usage


def _crawlee(trial, name, url, pages, *flags):
    usage = usage_of(trial.peer("crawlee", name, [], url, find_browser(Settings()), TABS, *flags))
    _require_whole(rows_of(trial.folder / name / "feed.jsonl"), url, pages)
    return usage


def _require_whole(rows, url, pages):
    whole = {row["url"] for row in rows if last_words(row["url"].removeprefix(url)) in (row["content"] or "")}
    require(len(whole) == pages, f"Only {len(whole)} of {pages} pages were read to their end.")
