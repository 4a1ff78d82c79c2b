"""Run the benchmarks against the sandbox, print a table for each, and keep the figures in out/benchmarks.json.

Each measure's method is the docstring of its module in measures/. They need Linux, for /proc, and a quiet machine.
The exit code is 1 when a measure could not do its work, a figure of correctness is wrong, or another figure is worse
than its baseline by more than its noise. --quick judges no baselines.
"""

import argparse
import sys
import time
import traceback
from importlib import import_module

import figures

MEASURES = (
    "cpu",
    "crawl",
    "browser",
    "vendors",
    "limits",
    "intake",
    "million",
    "commands",
    "idle",
    "library",
    "relevance",
    "pruning",
    "report",
    "sharing",
    "postgres",
    "soak",
)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=f"any of {', '.join(MEASURES)}; all by default")
    parser.add_argument("--quick", action="store_true", help=f"a small smoke test, kept in {figures.KEPT_QUICK.name}")
    parser.add_argument("--repeats", type=int, metavar="N", help="of the cheap, noisy trials: 3, or 1 with --quick")
    options = parser.parse_args()
    if unknown := set(options.measures) - set(MEASURES):
        parser.error(f"there is no measure named {min(unknown)}; choose from {', '.join(MEASURES)}")
    if options.repeats is None:
        options.repeats = 1 if options.quick else 3
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def report(name, options):
    """Take one measure, and say what is wrong with it, if anything."""
    module = import_module(f"measures.{name}")
    print(f"## {name}{' (quick)' if options.quick else ''}\n\n{module.__doc__.splitlines()[0]}\n", flush=True)
    began, found, fault = time.monotonic(), [], None
    try:
        found.extend(module.measure(options.quick, options.repeats))
    except Exception:  # unattended, one broken measure must not cost the others
        traceback.print_exc()
        fault = f"{name} could not finish, so its figures were not kept"
    seconds, found = time.monotonic() - began, list(figures.medians(found))
    print(f"{figures.table(found, options.quick)}\n\nTook {seconds:.0f} s on {figures.machine()}.\n", flush=True)
    if fault:
        return fault
    figures.keep(figures.KEPT_QUICK if options.quick else figures.KEPT, name, found, seconds)
    worse = [
        f"{name}: {figure.subject}, {figure.name}: worse than expected"
        for figure in found
        if figure.is_worse(options.quick)
    ]
    return "\n".join(worse) or None


def main():
    options = parse_arguments()
    sys.path.append(str(figures.ROOT / "tests"))  # for the PostgreSQL cluster
    faults = [fault for name in options.measures or MEASURES if (fault := report(name, options))]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
