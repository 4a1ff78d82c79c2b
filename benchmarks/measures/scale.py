"""What ten times the job costs a run: CPU per call, and peak memory.

The job of the `cpu` measure, on SQLite with the limits lifted, is run with 5,500 calls and with 55,000. The small job
is short and noisy, so it is repeated; the large one is long enough to even itself out, and runs once. CPU is the whole
process's, less that of a job of one search, which is start-up.
"""

from figures import Baseline, Figure
from scene import RESULTS, Scene, queries
from trial import Trial

TENFOLD = "Ten times the job"


def measure(quick, repeats):
    searches = 30 if quick else 500
    start_up, large = _work(1).cpu, _work(10 * searches)
    for _ in range(repeats):
        small = _work(searches)
        for process, calls in ((small, searches * (1 + RESULTS)), (large, 10 * searches * (1 + RESULTS))):
            yield Figure(f"{calls:,} calls", "CPU per call", (process.cpu - start_up) / calls * 1000, "ms")
            yield Figure(f"{calls:,} calls", "peak memory", process.peak_mb, "MB")
        growth = (large.cpu - start_up) / 10 / (small.cpu - start_up)
        yield Figure(TENFOLD, "CPU per call", growth, "×", Baseline(1, 0.3))
        yield Figure(TENFOLD, "peak memory", large.peak_mb / small.peak_mb, "×", Baseline(1, 0.3))


def _work(searches):
    with Trial(Scene()) as trial:
        return trial.read_everything("scale", queries(searches))
