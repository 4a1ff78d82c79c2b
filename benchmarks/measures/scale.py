"""What ten times the job costs: CPU per call, peak memory, and the export's peak memory.

The job of the `cpu` measure, 11,000 calls on SQLite with the limits lifted, is set against one of 110,000. The small
job is short and noisy, so it is repeated; the large one is long enough to even itself out, and runs once. CPU is the
whole process's, so start-up weighs more on the small job; the ratio is given again with the CPU of a job of one search
taken off both. Results are exported with their pages' text, as CSV and as Parquet, and each file's rows are counted.
"""

import csv
from typing import NamedTuple

from pyarrow import parquet

from figures import Baseline, Figure, require
from scene import RESULTS, Scene, queries
from trial import Trial

TENFOLD = "Ten times the job"


class Cost(NamedTuple):
    calls: int
    cpu: float
    peaks_mb: dict[str, float]


def _csv_rows(path):
    with path.open(newline="") as lines:
        return sum(1 for _ in csv.DictReader(lines))


FORMATS = {"CSV": _csv_rows, "Parquet": lambda path: parquet.read_metadata(path).num_rows}


def measure(quick, repeats):
    searches = 30 if quick else 1000
    start_up, large = _work(1, ()).cpu, _work(10 * searches, FORMATS)
    yield from _figures(large)
    for repeat in range(repeats):
        small = _work(searches, () if repeat else FORMATS)
        yield from _figures(small)
        yield Figure(TENFOLD, "CPU per call", large.cpu / 10 / small.cpu, "×", Baseline(1, 0.25))
        yield Figure(TENFOLD, "CPU per call, less start-up", (large.cpu - start_up) / 10 / (small.cpu - start_up), "×")
        for name, peak in small.peaks_mb.items():
            noise = 0.3 if name == "run" else 0.5
            yield Figure(TENFOLD, f"{name}: peak memory", large.peaks_mb[name] / peak, "×", Baseline(1, noise))


def _figures(cost):
    yield Figure(f"{cost.calls:,} calls", "CPU per call", cost.cpu / cost.calls * 1000, "ms")
    for name, peak in cost.peaks_mb.items():
        yield Figure(f"{cost.calls:,} calls", f"{name}: peak memory", peak, "MB")


def _work(searches, formats):
    with Trial(Scene()) as trial:
        running = trial.read_everything("scale", queries(searches))
        peaks = {"run": running.peak_mb}
        paths = {name: trial.folder / f"results.{name.lower()}" for name in formats}
        # Only their memory is measured, so they need not take turns.
        exports = {name: trial.nightcrawl("export", "scale", "-o", path) for name, path in paths.items()}
        for name, export in exports.items():
            peaks[f"{name} export"] = export.wait().peak_mb
            require(FORMATS[name](paths[name]) == searches * RESULTS, f"The {name} export lacks rows.")
        return Cost(searches * (1 + RESULTS), running.cpu, peaks)
