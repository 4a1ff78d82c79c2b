"""The ways in which a user names a run."""

import os
import re
from pathlib import Path

from nightcrawl.text.storable import storable


def split_run_name(typed: str) -> tuple[str, int | None]:
    """`vendors@3` is a job's name or file, and a number. Without a number, the latest run is meant."""
    name = storable(typed)
    numbered = re.fullmatch(r"(.+)@([0-9]{1,9})", name)
    return (numbered[1], int(numbered[2])) if numbered else (name, None)


def stored_path(job_file: Path) -> str:
    """As a run stores it. Unlike `Path.resolve`, it does not raise on a loop of links."""
    return storable(str(Path(os.path.realpath(job_file.parent), job_file.name)))
