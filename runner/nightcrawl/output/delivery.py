"""Writes a job's `outputs` when its run ends."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nightcrawl.errors import OutputError
from nightcrawl.job import Rules
from nightcrawl.job.rules import Output
from nightcrawl.output.status import Status
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue import tallies
from nightcrawl_db.runs import Run


@dataclass(frozen=True)
class Delivered:
    written: tuple[Path, ...] = ()
    notices: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()


def is_report(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".md")


def output_paths(rules: Rules, job: str, number: int, started: datetime, *, sandbox: bool, trial: bool) -> list[Path]:
    """Where each output goes. A rehearsal or a trial never takes the name of a real night's file."""
    marks = (".sandbox" if sandbox else "") + (".trial" if trial else "")
    day = started.astimezone(rules.zone).date()
    paths = (output.resolve(job, day, number) for output in rules.outputs)
    return [path.with_name(path.stem + marks + path.suffix) for path in paths]


def write_outputs(database: Database, run: Run, status: Status) -> Delivered:
    """Write every output from one snapshot, so that the files agree with each other."""
    rules = Rules.model_validate_json(run.rules)
    paths = output_paths(rules, run.job, run.number, status.started_at, sandbox=status.sandbox, trial=run.trial)
    if not paths:
        return Delivered()
    written: list[Path] = []
    notices: list[str] = []
    failures: list[str] = []
    with database.reading() as tx:
        lanes = tallies.read(tx, run.id)
        got_nothing = not (lanes[Lane.SEARCH].received or lanes[Lane.FETCH].received)
        for output, path in zip(rules.outputs, paths, strict=True):
            if got_nothing and os.path.exists(path):  # noqa: PTH110 - Path's own raises when a folder is closed to us
                notices.append(f"{path} was left as it is, since {run.name} got no result and no page.")
                continue
            try:
                notices += _write(tx, run, status, output, path)
            except OutputError as error:
                failures.append(str(error))
            except Exception as error:
                # Nobody is watching: the other files and the notification must go out whatever became of this one.
                cause = str(error).partition("\n")[0].rstrip(".")
                failures.append(f"{path} could not be written: {type(error).__name__}: {cause}.")
            else:
                written.append(path)
    return Delivered(tuple(written), tuple(dict.fromkeys(notices)), tuple(failures))


def _write(tx: Transaction, run: Run, status: Status, output: Output, path: Path) -> tuple[str, ...]:
    """Give the file's notices. The writers bring heavy libraries, so each is imported only when used."""
    if is_report(path):
        from nightcrawl.output.report import write_report

        write_report(tx, run, status, path)
        return ()
    from nightcrawl.output.tables.export import export

    return tuple(export(tx, run, path, output.table or "results", output.raw).notices)
