"""Starting a run, `status` and `diff` after 100 earlier runs of 1,000 pages, against the same after two.

The job makes 100 searches and reads every result, and one page in twenty differs from run to run. Its first run is
real, and the other earlier runs are copies of that one's rows, a day apart. The two databases take turns, and a ratio
is taken within its repeat; each repeat adds a run to both. Times are the whole process's, start-up included, as a user
meets them. "About as long" is taken to mean within 1.5 times.
"""

import json

from figures import Baseline, Figure, require
from past import run_nightly
from scene import RESULTS, Scene, is_changing, queries, urls_found
from trial import ENGINES, Trial


def measure(quick, repeats):
    searches, nights = (queries(10), (2, 10)) if quick else (queries(100), (2, 100))
    for engine in ENGINES:
        with Trial(Scene(changing=True), engine) as short, Trial(Scene(changing=True), engine) as long:
            pasts = list(zip((short, long), nights, strict=True))
            for trial, earlier in pasts:
                run_nightly(trial, searches, earlier)
            for repeat in range(repeats):
                times = [one_more_night(trial, searches, earlier + repeat) for trial, earlier in pasts]
                for name in times[0]:
                    for earlier, seconds in zip(nights, times, strict=True):
                        yield Figure(engine, f"{name}, after {earlier} runs", seconds[name], "s")
                    yield Figure(engine, f"{name}, ratio", times[1][name] / times[0][name], "×", Baseline(1, 0.5))


def one_more_night(trial, searches, earlier):
    running, waited = trial.start_calling("run", "nightly.yaml")
    running.wait()
    status, diff = (trial.nightcrawl(command, "nightly", "--json").wait() for command in ("status", "diff"))

    changed = {url for query in searches for url in urls_found(query) if is_changing(url)}
    said = json.loads(diff.output)
    require(json.loads(status.output)["run"] == f"nightly@{earlier + 1}", f"Runs are missing: {status.output}")
    require(
        (said["older"], {page["url"] for page in said["changed"]}, said["unchanged"])
        == (f"nightly@{earlier}", changed, len(searches) * RESULTS - len(changed)),
        f"The diff is not of the pages that changed: {diff.output[:2000]}",
    )
    return {"first call": waited, "whole run": running.seconds, "`status`": status.seconds, "`diff`": diff.seconds}
