"""CPU per call and peak memory with the limits lifted, beside Scrapy and bare aiohttp.

Each program makes 1,000 searches and fetches all 10,000 results, distinct pages of about 8 KB, from a sandbox that
answers at once. Nightcrawl runs on SQLite as it is shipped: full fsync, the ledger and the content check. It also
ranks and stores three passages for each search, which the peers do not. The programs take turns, and a ratio is taken
within its repeat. CPU is the whole process's, user and system, start-up included.
"""

from figures import Baseline, Figure, require
from scene import RESULTS, Scene, queries
from trial import Trial


def measure(quick, repeats):
    searches = queries(100 if quick else 1000)
    calls = len(searches) * (1 + RESULTS)
    for _ in range(repeats):
        ours, scrapy, bare = _nightcrawl(searches), _peer("scrapy", searches), _peer("aiohttp", searches)
        for subject, process in (("Nightcrawl", ours), ("Scrapy", scrapy), ("Bare aiohttp", bare)):
            yield Figure(subject, "CPU per call", process.cpu / calls * 1000, "ms")
            yield Figure(subject, "peak memory", process.peak_mb, "MB")
            yield Figure(subject, "time", process.seconds, "s")
        yield Figure("Nightcrawl", "CPU against Scrapy's", ours.cpu / scrapy.cpu, "×", Baseline(0.69, 0.1))
        yield Figure("Nightcrawl", "memory against Scrapy's", ours.peak_mb / scrapy.peak_mb, "×", Baseline(1.2, 0.1))
        yield Figure("Bare aiohttp", "CPU against Scrapy's", bare.cpu / scrapy.cpu, "×")


def _nightcrawl(searches):
    with Trial(Scene()) as trial:
        return trial.read_everything("cpu", searches)


def _peer(program, searches):
    with Trial(Scene()) as trial:
        process = trial.peer(program, "cpu", searches).wait()
        require(len(trial.fed("cpu")) == len(searches) * RESULTS, f"Pages are missing. {process.last_words}")
        trial.require_bill(len(searches) * (1 + RESULTS))
        return process
