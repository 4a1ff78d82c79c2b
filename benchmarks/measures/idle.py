"""The CPU of a run that is only waiting.

The job has 1,000 URLs on five domains, and the sandbox answers every fetch with a 429 that asks for a wait of five
minutes. Once each domain has been told so, the process's CPU is read over 10 s, in which no call may arrive.
"""

import time

from figures import Baseline, Figure, require
from processes import cpu_so_far
from scene import Scene
from trial import ENGINES, POSTGRES, SQLITE, Trial

DOMAINS = 5
SHARE = {SQLITE: Baseline(0.3, 0.8), POSTGRES: Baseline(0.4, 1.4)}


def measure(quick, _repeats):
    seconds = 3 if quick else 10
    urls = [f"https://site{number % DOMAINS}.example/{number}" for number in range(1000)]
    for engine in ENGINES:
        with Trial(Scene(closed_for=300), engine) as trial:
            process = trial.nightcrawl("run", trial.job("idle", urls=urls))
            trial.until_heard(DOMAINS, process)
            time.sleep(2)
            heard, before = trial.service.heard(), cpu_so_far(process.pid)
            time.sleep(seconds)
            require(process.is_running, f"The run did not wait. {process.last_words}")
            used = cpu_so_far(process.pid) - before
            require(trial.service.heard() == heard, "The run made calls while it was to wait.")
            yield Figure(engine, "share of a core", used / seconds * 100, "%", SHARE[engine])
