"""`copy` of a million URLs from SQLite to PostgreSQL and back, against the same of ten thousand.

The job is that of `history`, with 1,000 pages a night. Each URL has its task, its call, its search hit and its result,
and the nights share 1,000 texts of 8 KB. CPU and memory are those of the `copy` process, without the server's.
"""

from figures import Baseline, Figure, require
from past import run_nightly
from scene import RESULTS, Scene, queries
from trial import POSTGRES, SQLITE, Trial


def measure(quick, _repeats):
    searches, nights = (queries(10), (2, 20)) if quick else (queries(100), (10, 1000))
    peaks = {}
    for earlier in nights:
        urls = earlier * len(searches) * RESULTS
        with Trial(Scene(), SQLITE) as first, Trial(Scene(), POSTGRES) as second, Trial(Scene(), SQLITE) as third:
            run_nightly(first, searches, earlier)
            for way, source, target in ((f"to {POSTGRES}", first, second), (f"to {SQLITE}", second, third)):
                copied = source.nightcrawl("copy", source.database, target.database).wait(seconds=3600)
                require(target.status("nightly") == first.status("nightly"), "The copy's last run differs.")
                peaks.setdefault(way, []).append(copied.peak_mb)
                yield Figure(way, f"{urls:,} URLs: peak memory", copied.peak_mb, "MB")
                yield Figure(way, f"{urls:,} URLs: CPU", copied.cpu, "s")
    for way, (small, large) in peaks.items():
        yield Figure(way, "peak memory, ratio", large / small, "×", Baseline(1.02, 0.25))
