"""A run's table as a file or a stream."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from nightcrawl.errors import UsageError
from nightcrawl.job import Layout
from nightcrawl.job.read.outputs import fault_of_copy, fault_of_filling
from nightcrawl.job.rules import is_folder
from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.output.files import is_same_file, replacing
from nightcrawl.output.formats.cells import MOST_UNITS, Cutter
from nightcrawl.output.formats.sheet_rows import Captions
from nightcrawl.output.formats.text import write_jsonl, write_raw_csv, write_safe_csv
from nightcrawl.output.placement import is_input
from nightcrawl.output.report.headings import column_headings
from nightcrawl.output.status import count_cells
from nightcrawl.output.tables.definitions import open_table
from nightcrawl.output.tables.folder import write_folder
from nightcrawl.output.tables.sheet import has_rows_and_queries
from nightcrawl.output.tables.table import Table
from nightcrawl.output.wording import archived, counted
from nightcrawl.output.words import ENGLISH, Words
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.runs import Run

if TYPE_CHECKING:
    import pyarrow

FORMATS = ("csv", "parquet", "jsonl", "xlsx")
_STREAMED = ("csv", "jsonl")
_DEFAULT = "results"
_OF_PAGES = ("results", "pages")
_MOST_NAMES = 4


@dataclass(frozen=True, slots=True)
class Exported:
    rows: int
    notices: tuple[str, ...]
    table: str  # the one that `rows` counts


def export(
    tx: Transaction,
    run: Run,
    path: Path,
    table: str | None = None,
    raw: bool = False,
    format: str | None = None,
    into: Path | None = None,
) -> Exported:
    """Replace a file. `raw` makes a CSV exact. Parquet and JSONL always are, and XLSX cannot be.

    Without a `table` it is the results, and a workbook of a job with rows has the sheet before them.
    The table `pages` may go to a folder. With `into`, the file is a filled copy of that workbook.
    """
    if into:
        return _export_into(tx, run, path, into)
    if format is None and is_folder(path, table):
        rows, notices = write_folder(tx, run, path)
        return Exported(rows, tuple(notices), "pages")
    format = _format_of(path, format)
    if is_input(path, run):
        raise UsageError(f"{path} is the job's own sheet or file, and is left as it is. Name another file.")
    tables, notices = _open(tx, run, table, format)
    with replacing(path) as file:
        return _write(tx, run, tables, file, format, raw, path.name, notices)


def write_file(tx: Transaction, run: Run, path: Path, file: BinaryIO, table: str | None, raw: bool) -> Exported:
    """As `export`, into a file that will be given the name `path`."""
    format = _format_of(path, None)
    tables, notices = _open(tx, run, table, format)
    return _write(tx, run, tables, file, format, raw, path.name, notices)


def _export_into(tx: Transaction, run: Run, path: Path, source: Path) -> Exported:
    if is_input(path, run) or is_same_file(path, str(source)):
        raise UsageError(f"{path} is your own workbook or job, and is left as it is. Name another file for the copy.")
    cells = run.queries if has_rows_and_queries(run) else 0
    if fault := fault_of_copy(source, path.suffix) or fault_of_filling(cells):
        raise UsageError(f"--into: {fault}")
    with replacing(path) as file:
        return write_into(tx, run, path, file, source)


def write_into(tx: Transaction, run: Run, path: Path, file: BinaryIO, source: Path) -> Exported:
    """A filled copy of the workbook `source`, into a file that will be given the name `path`."""
    from nightcrawl.output.formats.into.fill import write_filled

    rows, cutter = list(open_table(tx, run, "sheet").rows), Cutter()
    notices = write_filled(source, rows, run, _captions(tx, run), file, cutter) + _cuts(cutter, "sheet")
    return Exported(len(rows), tuple(f"{path.name}: {notice}" for notice in notices), "sheet")


def write_table(
    tx: Transaction, run: Run, file: BinaryIO, format: str, table: str | None = None, raw: bool = False
) -> Exported:
    """For a pipe. Its CSV has no byte order mark, which other programs would take for part of the first name."""
    if format not in _STREAMED:
        raise UsageError(f"Only csv and jsonl can go to stdout. For {format}, name a file with -o.")
    tables, notices = _open(tx, run, table, format)
    return _write(tx, run, tables, file, format, raw, None, notices)


def arrow_table(tx: Transaction, run: Run, table: str) -> "pyarrow.Table":
    from nightcrawl.output.formats.arrow import to_arrow

    return to_arrow(open_table(tx, run, table))


def _format_of(path: Path, named: str | None) -> str:
    format = named or path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise UsageError(f"{path} names no export format. End it in one of .{', .'.join(FORMATS)}.")
    return format


def _open(tx: Transaction, run: Run, name: str | None, format: str) -> tuple[list[Table], list[str]]:
    table = open_table(tx, run, name or _DEFAULT)
    if name or format != "xlsx" or not has_rows_and_queries(run):
        return [table], []
    try:
        return [open_table(tx, run, "sheet"), table], []
    except UsageError as error:
        return [table], [f"it has no tab for the sheet. {error}"]


def _write(
    tx: Transaction,
    run: Run,
    tables: list[Table],
    file: BinaryIO,
    format: str,
    raw: bool,
    file_name: str | None,
    of_file: list[str],
) -> Exported:
    table, cutter = tables[0], Cutter()
    if format == "csv":
        rows = write_raw_csv(table, file) if raw else write_safe_csv(table, file, cutter, with_bom=bool(file_name))
    elif format == "jsonl":
        rows = write_jsonl(table, file)
    elif format == "parquet":
        from nightcrawl.output.formats.arrow import write_parquet

        rows = write_parquet(table, file)
    else:
        from nightcrawl.output.formats.workbook import write_xlsx

        captions = _captions(tx, run, with_results=len(tables) > 1) if table.name == "sheet" else None
        rows, said = write_xlsx(tables, file, cutter, captions, _inputs(layout_of(run), table.name))
        of_file += said
    of_file += _cuts(cutter, table.name)
    notices = [f"{file_name}: {notice}" if file_name else notice for notice in of_file]
    if run.archived and table.name != "calls":
        notices.append(archived(run.name))
    elif run.pruned and table.name in _OF_PAGES:
        notices.append(f"{run.name} was pruned, so page text and excerpts may be missing.")
    if run.intake_at is not None and table.name != "calls":
        notices.append(f"{run.name} has not stored all of its job yet, so the last rows are missing.")
    return Exported(rows, tuple(notices), table.name)


def _cuts(cutter: Cutter, table: str) -> list[str]:
    nouns = (
        ("long text of a page was", "long texts of pages were") if table in _OF_PAGES else ("cell was", "cells were")
    )
    cut = f"{counted(cutter.cuts, *nouns)} cut to a spreadsheet's limit of {MOST_UNITS:,} characters."
    return [f"{cut} Parquet, JSONL and --raw CSV keep the whole text."] * bool(cutter.cuts)


def _inputs(layout: Layout, table: str) -> dict[str, bool]:
    """The input's columns that may hold numbers, as the tables name them, and whether each is part of the key."""
    numeric = {header: at in layout.key for at, header in enumerate(layout.columns) if at not in layout.texts}
    return {f"row_{header}": is_key for header, is_key in numeric.items()} | (numeric if table == "sheet" else {})


def _captions(tx: Transaction, run: Run, *, with_results: bool = False) -> Captions:
    rules, layout, words = rules_of(run), layout_of(run), Words.of(run)
    started = f"{datetime.fromtimestamp(run.started_at, UTC).astimezone(rules.zone):%Y-%m-%d %H:%M %Z}"
    cautions = {
        "Rehearsal": runs.is_sandbox(tx) and "caution.sandbox",
        "Trial": run.trial and "caution.trial",
        "Unfinished": run.state is not RunState.FINISHED and "workbook.unfinished",
    }
    facts = {
        **{label: ENGLISH(key) for label, key in cautions.items() if key},
        "Started": started,
        "Model": rules.answer and rules.answer.model,
        "Cells": count_cells(tx, run),
        "The tab results": with_results
        and f"Every page that was tried, with up to {MOST_UNITS:,} characters of its text.",
    }
    naming = dict.fromkeys([layout.name or 0, *layout.key][:_MOST_NAMES]) if layout.templates else {}
    return Captions(
        words=words,
        title=run.job,
        subtitle=" · ".join([run.name, started, *(words(key) for key in cautions.values() if key)]),
        facts=[(label, str(fact)) for label, fact in facts.items() if fact],
        names={place: layout.columns[place] for place in naming},
        questions=column_headings(layout, words),
    )
