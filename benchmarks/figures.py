"""What a measure finds: its figures, what is expected of them, and how they are printed and kept."""

import json
import os
import platform
import re
import sqlite3
import statistics
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KEPT = ROOT / "out" / "benchmarks.json"
# Apart, so that a smoke test never replaces real figures.
KEPT_QUICK = KEPT.with_stem("benchmarks-quick")


class NotDoneError(Exception):
    """The work was not done as staged, so its figures would mean nothing."""


def require(condition, complaint):
    if not condition:
        raise NotDoneError(complaint)


@dataclass(frozen=True)
class Exactly:
    """A figure of correctness. It holds at any size and on any machine."""

    value: float

    def admits(self, value):
        return value == self.value

    def shown(self, unit):
        return f"= {shown(self.value, unit)}"


@dataclass(frozen=True)
class Baseline:
    """The figure that the docs record, and how much worse it may come out by chance alone.

    For a ratio that shows that something does not grow, and that the docs do not record, it is 1.
    """

    value: float
    noise: float
    more_is_better: bool = False

    def admits(self, value):
        return (self.value - value if self.more_is_better else value - self.value) <= self.noise

    def shown(self, unit):
        return f"{shown(self.value, unit)} {'-' if self.more_is_better else '+'} {shown(self.noise)}"


@dataclass(frozen=True)
class Figure:
    subject: str
    name: str
    value: float
    unit: str = ""
    expected: Exactly | Baseline | None = None
    samples: tuple[float, ...] = ()

    def is_worse(self, quick):
        """A baseline holds only at the size at which it was recorded."""
        is_judged = self.expected and (isinstance(self.expected, Exactly) or not quick)
        return bool(is_judged) and not self.expected.admits(self.value)


def medians(figures):
    """One figure for each subject and name, in the order in which they first came."""
    repeats = {}
    for figure in figures:
        repeats.setdefault((figure.subject, figure.name), []).append(figure)
    for same in repeats.values():
        samples = tuple(figure.value for figure in same)
        yield replace(same[0], value=statistics.median(samples), samples=samples)


def table(figures, quick):
    lines = ["| Subject | Figure | Median | Range | Expected | |", "|---|---|--:|--:|--:|---|"]
    for figure in figures:
        samples, unit, expected = figure.samples, figure.unit, figure.expected
        cells = (
            figure.subject,
            figure.name,
            shown(figure.value, unit),
            f"{shown(min(samples))} to {shown(max(samples))}, of {len(samples)}" if len(samples) > 1 else "",
            expected.shown(unit) if expected else "",
            "**worse**" if figure.is_worse(quick) else "",
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def shown(value, unit=""):
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number + (unit if unit in ("", "%", "×") else f" {unit}")


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, {memory:.0f} GB, "
        f"Linux {platform.release()}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"Scrapy {version('scrapy')}, aiohttp {version('aiohttp')}"
    )


def keep(path, measure, figures, seconds):
    """Replace this measure's entry in the file, and leave the others."""
    kept = _read(path)
    kept[measure] = {
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(seconds),
        "machine": machine(),
        "figures": [asdict(figure) for figure in figures],
    }
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(kept, indent=1))


def _read(path):
    return json.loads(path.read_text()) if path.exists() else {}
