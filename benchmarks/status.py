"""The CPU time of `status` on a small run, whole process, against another release.

Each program rehearses its own starter job in a new database. Then they take turns at `status`, and the medians are
compared. The exit code is 1 when this release takes more than half of the other's time.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

TARGET = 0.5


def cpu_of(command, folder):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the `nightcrawl` program of the release to compare with")
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    programs = {"other": options.other.absolute(), "this": Path(sys.executable).with_name("nightcrawl")}
    times = {name: [] for name in programs}
    with TemporaryDirectory() as home:
        folder = Path(home)
        for name, program in programs.items():
            for words in (["init", f"{name}.yaml"], ["run", f"{name}.yaml", "--sandbox", "--db", f"{name}.db"]):
                cpu_of([program, *words], folder)
        for _ in range(options.repeats):
            for name, program in programs.items():
                times[name].append(cpu_of([program, "status", name, "--sandbox", "--db", f"{name}.db"], folder))
    other, this = (statistics.median(times[name]) for name in programs)
    print(f"status: {this * 1000:.0f} ms against {other * 1000:.0f} ms, a ratio of {this / other:.2f}")
    sys.exit(this / other > TARGET)


if __name__ == "__main__":
    main()
