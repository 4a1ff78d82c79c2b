"""The commands that read runs."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import options
from nightcrawl.cli.printing import (
    mark_rehearsal,
    notice,
    print_facts,
    print_json,
    print_prose,
    print_table,
    print_text,
    printing_bytes,
    warn,
)
from nightcrawl.errors import UsageError

if TYPE_CHECKING:
    from nightcrawl.output.status import Status
    from nightcrawl.settings import Where

_MATCH_FIELDS = ("url", "title", "excerpt", "run", "fetched_at")


@click.command()
@options.run_name(metavar="[RUN]", required=False)
@options.as_json
@options.on_runs
def status(name: str | None, as_json: bool, where: "Where") -> None:
    """Show the state of a run, or list the recent runs."""
    from nightcrawl.api import read
    from nightcrawl.output import wording

    with options.opened(where) as store:
        statuses = read.recent(store) if name is None else [read.status(store, name)]
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(statuses if name is None else statuses[0])
    elif not statuses:
        hint = "`nightcrawl init` writes a job" + ("" if where.sandbox else ", and --sandbox lists rehearsals")
        notice(f"There are no runs in {store.absent or store.database.name} yet. {hint}.")
    elif name is None:
        _print_runs(statuses)
    else:
        (one,) = statuses
        print_text(wording.headline(one) + (" (a trial)" if one.trial else ""))
        started = ("Started", f"{one.started_at.astimezone():%Y-%m-%d %H:%M:%S %Z}")
        print_facts([started, *wording.summary(one), *([("Cause", one.detail)] if one.detail else [])])


def _print_runs(statuses: list["Status"]) -> None:
    from nightcrawl.money import format_money

    rows = [("RUN", "STARTED", "STATE", "COVERED", "BILLED")] + [
        (
            one.run + (" (trial)" if one.trial else ""),
            f"{one.started_at.astimezone():%Y-%m-%d %H:%M}",
            one.reason or one.state,
            f"{one.queries.covered + one.direct_urls.covered:,}/{one.queries.total + one.direct_urls.total:,}",
            format_money(one.cost.billed, one.cost.currency),
        )
        for one in statuses
    ]
    print_table(rows)


@click.command()
@options.run_name()
@click.argument("subject", metavar="URL_OR_QUERY")
@options.as_json
@options.on_runs
def show(name: str, subject: str, as_json: bool, where: "Where") -> None:
    """Show all that happened to one URL or query."""
    from nightcrawl.api import read

    with options.opened(where) as store:
        story = (read.describe if as_json else read.show)(store, name, subject, where)
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(story)
    else:
        print_text(str(story))


@click.command()
@options.run_name()
@click.option(
    "-o", "--output", type=options.FILE_OR_DASH, required=True, metavar="FILE", help="The file, or - for stdout."
)
@click.option(
    "--table",
    type=click.Choice(["results", "sheet", "queries", "calls", "claims", "pages", "corrections"]),
    metavar="T",
    help="results (the default), sheet, queries, calls, claims, pages or corrections.",
)
@click.option(
    "--format",
    type=click.Choice(["csv", "jsonl", "parquet", "xlsx"], case_sensitive=False),
    metavar="F",
    help="In place of the extension. For stdout: csv or jsonl.",
)
@click.option("--raw", is_flag=True, help="Write an exact CSV, not one safe for spreadsheets.")
@click.option("--into", type=options.FILE, metavar="BOOK", help="Write a filled copy of your own workbook.")
@options.on_runs
def export(
    name: str, output: str, table: str | None, format: str | None, raw: bool, into: Path | None, where: "Where"
) -> None:
    """Write a table as .csv, .parquet, .jsonl or .xlsx.

    Without --table, the .xlsx of a job with rows has the sheet as its first tab. A folder, as in -o pages/,
    gets a Markdown file for each readable page.
    """
    from nightcrawl.api import read
    from nightcrawl.output.wording import counted

    to_stdout, table = output == "-", table or ("pages" if output.endswith(("/", os.sep)) else None)
    if into and (to_stdout or format or raw or table not in (None, "sheet")):
        raise UsageError("--into writes a copy of the workbook. Name a file with -o, and no table, format or --raw.")
    if to_stdout and not format:
        raise UsageError("-o - has no extension to name the format. Add --format csv or --format jsonl.")
    with options.opened(where) as store, printing_bytes() if to_stdout else nullcontext(Path(output)) as target:
        run, exported = read.export(store, name, target, table, format, raw=raw, into=into)
        for text in exported.notices:
            notice(text)
        if not to_stdout:
            _tell_of_file(Path(output), f"{counted(exported.rows, 'row')} of {run}'s {exported.table}", where)
        elif where.sandbox:
            mark_rehearsal(where, as_json=True)


@click.command()
@options.run_name()
@click.option("-o", "--output", type=options.FILE, required=True, metavar="FILE", help="The file to write.")
@options.on_runs
def report(name: str, output: Path, where: "Where") -> None:
    """Write a report as .html or .md."""
    from nightcrawl.api import read

    with options.opened(where) as store:
        run = read.report(store, name, output, where)
    _tell_of_file(output, f"the report of {run}", where)


def _tell_of_file(path: Path, contents: str, where: "Where") -> None:
    notice(f"Wrote {path}: {contents}{', a rehearsal in the sandbox' if where.sandbox else ''}.")


@click.command()
@options.run_name()
@options.run_name("older", "[OLDER]", required=False)
@click.option("--all", "everything", is_flag=True, help="Show cosmetic changes too.")
@options.as_json
@options.on_runs
def diff(name: str, older: str | None, everything: bool, as_json: bool, where: "Where") -> None:
    """Show the values and pages that changed, or are new or lost.

    Each page is compared with its last readable copy whose news was told, or with the run OLDER alone.
    """
    from nightcrawl.api import read
    from nightcrawl.output.diff import format_diff

    with options.opened(where) as store:
        compared, is_backwards = read.diff(store, name, older)
    if is_backwards:
        warn(f"{compared.older} is the later run, so these changes read backwards. Name the later run first.")
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(compared)
    else:
        print_prose(format_diff(compared, everything=everything), hang=4)


# TEXT may start with a dash, so -h and -v are no options here: they would take the first letter of -html.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--limit", type=options.whole(1, 10_000), default=20, metavar="N", help="List this many; 20 unless given."
)
@options.as_json
@options.located
@options.verbose("--verbose")
def find(words: tuple[str, ...], limit: int, as_json: bool, where: "Where") -> None:
    """Search the text of every stored readable page."""
    from nightcrawl.api import read
    from nightcrawl.output.printable import one_line

    text = " ".join(words)
    if text == "-h":
        print_text(click.get_current_context().get_help())
        return
    with options.opened(where) as store:
        matches = read.find(store, text, limit)
    mark_rehearsal(where, as_json)
    if as_json:
        print_json([{field: getattr(match, field) for field in _MATCH_FIELDS} for match in matches])
        return
    for match in matches:
        when = f"read {match.fetched_at:%Y-%m-%d} in {match.run}"
        print_prose(f"{match.url}\n  {one_line(match.title)} ({when})\n  {one_line(match.excerpt)}\n")
    if not matches:
        notice(f'No stored page has all the words of "{one_line(text)}".')
