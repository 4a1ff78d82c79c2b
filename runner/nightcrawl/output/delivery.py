"""Writes a job's `outputs` when its run ends."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

from nightcrawl.errors import NightcrawlError
from nightcrawl.job.rules import WORKBOOKS, Output, is_folder
from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.output import report
from nightcrawl.output.files import drafting
from nightcrawl.output.placement import Placed, Placement
from nightcrawl.output.status import Status
from nightcrawl.settings import Where
from nightcrawl_db import runs
from nightcrawl_db.content import outputs
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.errors import StoreError
from nightcrawl_db.runs import Run

_RUNS_LOOKED_AT = 7


@dataclass(frozen=True)
class Delivered:
    written: tuple[Path, ...] = ()
    notices: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()


def output_paths(run: Run, *, sandbox: bool) -> list[Path]:
    """Where each output goes. A rehearsal or a trial never takes the name of a real night's file."""
    rules, marks = rules_of(run), (".sandbox" if sandbox else "") + (".trial" if run.trial else "")
    day = datetime.fromtimestamp(run.started_at, UTC).astimezone(rules.zone).date()
    paths = (output.resolve(run.job, day, run.number) for output in rules.outputs)
    return [path.with_name(path.stem + marks + path.suffix) for path in paths]


def edited_outputs(tx: Transaction, run: Run) -> list[tuple[Path, int]]:
    """The job's sheets that people have edited, the oldest first. Earlier runs may have written under other names."""
    found, sandbox = dict[Path, int](), bool(runs.is_sandbox(tx))
    earlier = (runs.named(tx, run.job, number) for number in range(max(run.number - _RUNS_LOOKED_AT, 1), run.number))
    for each in [*filter(None, earlier), run]:
        for output, path in zip(rules_of(each).outputs, output_paths(each, sandbox=sandbox), strict=True):
            kind = path.suffix.lower()
            if (output.table == "sheet" and kind == ".csv") or (kind in WORKBOOKS and output.table in ("sheet", None)):
                found |= Placement(tx, each, path).edited() if layout_of(each).queries else {}
    return list(found.items())


def write_outputs(database: Database, run: Run, status: Status, where: Where) -> Delivered:
    """Write every output from one snapshot, so that the files agree with each other."""
    rules = rules_of(run)
    paths = output_paths(run, sandbox=status.sandbox)
    if not paths:
        return Delivered()
    placed: list[Placed] = []
    folders: list[Path] = []
    notices: list[str] = []
    failures: list[str] = []
    with database.reading() as tx:
        is_good = status.state is RunState.FINISHED and not (status.under_min_coverage or status.got_nothing)
        for output, path in zip(rules.outputs, paths, strict=True):
            placement = Placement(tx, run, path, is_good, _is_unique(output))
            try:
                if is_folder(path, output.table):
                    folders.append(_write_folder(tx, run, is_good, path, notices))
                    continue
                with drafting(path) as draft:
                    said = _write(tx, run, status, output, path, draft.file, where)
                    placed.append(placement.place(draft))
                notices += filter(None, (placed[-1].notice, *said))
            except NightcrawlError as error:
                failures.append(str(error))
            except Exception as error:
                # Nobody is watching: the other files and the notification must go out whatever became of this one.
                cause = str(error).partition("\n")[0].rstrip(".")
                failures.append(f"{path} could not be written: {type(error).__name__}: {cause}.")
    for file in placed:
        # Without its record a file is only better protected.
        with suppress(StoreError):
            database.write(partial(outputs.record, file=file.record))
    return Delivered((*(file.path for file in placed), *folders), tuple(dict.fromkeys(notices)), tuple(failures))


def _write_folder(tx: Transaction, run: Run, is_good: bool, path: Path, notices: list[str]) -> Path:
    """A run that is not a good one takes no page out of a good run's folder."""
    from nightcrawl.output.tables.folder import has_pages, remove_folder, write_folder

    beside = path.with_name(f"{path.name}.unfinished")
    if has_pages(path) and not is_good:
        notices.append(f"{path} was left as it is, since {run.name} is unfinished or covered too little.")
        path = beside
    else:
        remove_folder(tx, run, beside)
    notices += write_folder(tx, run, path)[1]
    return path


def _is_unique(output: Output) -> bool:
    """Whether its name changes with the run's number or date."""
    return output.resolve("", date.min, 1) != output.resolve("", date.max, 2)


def _write(
    tx: Transaction, run: Run, status: Status, output: Output, path: Path, file: BinaryIO, where: Where
) -> tuple[str, ...]:
    """Give the file's notices. The writers of tables are imported only when used."""
    if report.is_report(path):
        report.render_report(tx, run, status, path, file, where)
        return ()
    from nightcrawl.output.tables.export import write_file, write_into

    if output.into:
        return write_into(tx, run, path, file, Path(rules_of(run).sheet or "")).notices
    return write_file(tx, run, path, file, output.table, output.raw).notices
