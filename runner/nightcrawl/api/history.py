"""Keeps two jobs with one name from sharing a history.

Runs are stored under the job's name, and a name is easily used twice: every job.yaml has the same one. A path cannot
take its place, since folders are moved and machines differ. So when the path has changed, the work decides.
"""

import os
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from nightcrawl.errors import JobError, UnknownRunError, UsageError
from nightcrawl.job import Job, Query, load_job
from nightcrawl.text.storable import storable
from nightcrawl.text.urls import UnusableUrl, parse_url
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import origins
from nightcrawl_db.runs import Run

_COMPARED = 1000


def check_history(tx: Transaction, job: Job, currency: str, *, allow_files: bool = True) -> None:
    """Raise unless the runs that have the job's name are its own. Call it under the lock that starts the run."""
    if not allow_files and runs.has_private_run(tx, job.name):
        raise UsageError(f"The name {job.name} belongs to a job of the user's. Give this job another `name`.")
    if last := origins.latest_with_a_file(tx, job.name):
        if not allow_files:
            # It could take up the file's stopped run, with other limits.
            raise UsageError(f"The name {job.name} belongs to a job file. Give this job another `name`.")
    elif job.is_named or not (last := runs.named(tx, job.name)):
        return
    if fault := _conflict(tx, job, last, currency):
        raise UsageError(fault)


def run_of_file(tx: Transaction, path: Path, number: int | None, currency: str) -> Run | None:
    """The job file's run of that number, or its latest. The file need not be there any more."""
    # Unlike `Path.resolve`, this does not raise on a loop of links.
    place = storable(str(Path(os.path.realpath(path.parent), path.name)))
    own = runs.latest_from(tx, place)
    job = None if own else _loaded(path, currency)
    found = runs.named(tx, own.job if own else job.name if job else path.stem, number)
    if found is None or found.path == place:
        return found
    if (job := job or _loaded(path, currency)) is None:
        if own:
            return own if number is None else None
        return found if str(path) == Path(found.path).name and not os.path.exists(path) else None  # noqa: PTH110
    fault = _conflict(tx, job, found, currency)
    if own and number is None and (fault or not _is_alike(tx, job, found)):
        return own
    if fault:
        raise UnknownRunError(f"{fault}\nTo use {found.name} all the same, name it in place of the file.")
    return found


def _conflict(tx: Transaction, job: Job, run: Run, currency: str) -> str | None:
    """Why the job cannot count the run as its own."""
    if job.path and run.path and _is_same_file(job.path, run.path):
        return None
    is_alike = _is_alike(tx, job, run)
    if is_alike and job.is_named:
        return None
    rename = f"give it the line `name: {_free_name(tx, job)}`"
    taken = f"The name {job.name} is used by {run.path or 'a job without a file'}, which made {run.name}."
    this = job.path or "this job"
    if run.path and os.path.isfile(run.path):  # noqa: PTH113 - Path's own raises for a folder that is closed to us
        other = _loaded(Path(run.path), currency)
        # A file with a fault still has its runs.
        if other is None or other.name == job.name:
            if is_alike and other and other.is_named:
                return None
            return f"{taken} To keep {this} apart, {rename}. If it replaces that file, delete or rename that file."
    if is_alike or job.is_named:
        return None
    return f"{taken} If {this} is another job, {rename}. If it is the same job, add `name: {job.name}`."


def _is_alike(tx: Transaction, job: Job, run: Run) -> bool:
    """Whether most of the queries and URLs of the smaller one are in the other too."""
    if job.fingerprint == run.fingerprint:
        return True
    before = origins.first_subjects(tx, run.id, _COMPARED)
    now = set(map(_subject, islice(job.expand(datetime.now(UTC)), _COMPARED)))
    return 2 * len(before & now) > min(len(before), len(now))


def _subject(query: Query) -> str:
    if query.text is None:
        with suppress(UnusableUrl):
            return parse_url(query.url or "").url
    return query.text or query.url or ""


def _is_same_file(path: Path, stored: str) -> bool:
    with suppress(OSError):
        return storable(str(path)) == stored or path.samefile(stored)
    return False


def _loaded(path: Path, currency: str) -> Job | None:
    with suppress(JobError, OSError):
        if path.is_file():
            return load_job(path, currency)
    return None


def _free_name(tx: Transaction, job: Job) -> str:
    folder = "".join(filter(str.isalnum, job.path.parent.name))[:15] if job.path else ""
    base = f"{folder}-{job.name[:40]}" if folder else job.name[:40]
    names = (base if number == 1 else f"{base}-{number}" for number in range(1, 1000))
    return next((name for name in names if not runs.named(tx, name)), base)
