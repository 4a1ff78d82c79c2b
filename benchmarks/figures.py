"""What a measure finds: its figures, their targets, and how they are printed and kept."""

import json
import operator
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

_RULES = {"≥": operator.ge, "≤": operator.le, "<": operator.lt, "=": operator.eq}


class NotDoneError(Exception):
    """The work was not done as staged, so its figures would mean nothing."""


def require(condition, complaint):
    if not condition:
        raise NotDoneError(complaint)


@dataclass(frozen=True)
class Figure:
    subject: str
    name: str
    value: float
    unit: str = ""
    target: tuple[str, float] | None = None
    samples: tuple[float, ...] = ()

    @property
    def is_missed(self):
        return self.target is not None and not _RULES[self.target[0]](self.value, self.target[1])


def medians(figures):
    """One figure for each subject and name, in the order in which they first came."""
    repeats = {}
    for figure in figures:
        repeats.setdefault((figure.subject, figure.name), []).append(figure)
    for same in repeats.values():
        samples = tuple(figure.value for figure in same)
        yield replace(same[0], value=statistics.median(samples), samples=samples)


def table(figures):
    lines = ["| Subject | Figure | Median | Range | Target | Met |", "|---|---|--:|--:|--:|---|"]
    for figure in figures:
        samples, unit, target = figure.samples, figure.unit, figure.target
        cells = (
            figure.subject,
            figure.name,
            shown(figure.value, unit),
            f"{shown(min(samples))} to {shown(max(samples))}, of {len(samples)}" if len(samples) > 1 else "",
            f"{target[0]} {shown(target[1], unit)}" if target else "",
            "**no**" if figure.is_missed else "yes" if target else "",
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
