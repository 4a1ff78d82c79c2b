"""The commands that read runs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import options
from nightcrawl.cli.printing import mark_rehearsal, notice, print_facts, print_json, print_text, warn

if TYPE_CHECKING:
    from nightcrawl.output.status import Status
    from nightcrawl.settings import Where

_RECENT_RUNS = 20
_MATCH_FIELDS = ("url", "title", "excerpt", "run", "fetched_at")
_run = click.argument("name", metavar="RUN")
_output = click.option("-o", "--output", type=options.FILE, required=True, metavar="FILE", help="The file to write.")


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@options.as_json
@options.on_runs
def status(name: str | None, as_json: bool, where: "Where") -> None:
    """Show how a run stands, or list the recent ones."""
    from nightcrawl.output import wording
    from nightcrawl_db import runs

    with options.opened(where) as store, store.database.reading() as tx:
        found = runs.recent(tx, _RECENT_RUNS) if name is None else [store.find_run(tx, name)]
        statuses = [store.status(tx, run) for run in found]
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(statuses if name is None else statuses[0])
    elif not statuses:
        hint = "`nightcrawl init` writes a job" + ("" if where.sandbox else ", and --sandbox lists rehearsals")
        notice(f"No runs are in {store.absent or store.database.name} yet. {hint}.")
    elif name is None:
        _print_runs(statuses)
    else:
        (one,) = statuses
        print_text(wording.headline(one) + (" (a trial)" if one.trial else ""))
        started = ("Started", f"{one.started_at.astimezone():%Y-%m-%d %H:%M:%S %Z}")
        print_facts([started, *wording.summary(one), *([("Cause", one.detail)] if one.detail else [])])


def _print_runs(statuses: list["Status"]) -> None:
    from rich.cells import cell_len, set_cell_size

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
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print_text("  ".join(map(set_cell_size, row, widths)).rstrip())


@click.command()
@_run
@click.argument("subject", metavar="URL_OR_QUERY")
@options.on_runs
def show(name: str, subject: str, where: "Where") -> None:
    """Tell the whole story of one URL or query."""
    from nightcrawl.output.show import tell

    with options.opened(where) as store, store.reading(name) as (tx, run):
        story = tell(tx, run, subject, where)
    mark_rehearsal(where)
    print_text(story)


@click.command()
@_run
@_output
@click.option(
    "--table",
    type=click.Choice(["results", "queries", "calls", "claims"]),
    default="results",
    metavar="T",
    help="results (the default), queries, calls or claims.",
)
@click.option("--raw", is_flag=True, help="Write an exact CSV, not one safe for spreadsheets.")
@options.on_runs
def export(name: str, output: Path, table: str, raw: bool, where: "Where") -> None:
    """Write a table as .csv, .parquet, .jsonl or .xlsx."""
    from nightcrawl.output.tables.export import export as export_table
    from nightcrawl.output.wording import counted

    with options.opened(where) as store, store.reading(name) as (tx, run):
        exported = export_table(tx, run, output, table, raw)
    for text in exported.notices:
        notice(text)
    _tell_of_file(output, f"{counted(exported.rows, 'row')} of {run.name}'s {table}", where)


@click.command()
@_run
@_output
@options.on_runs
def report(name: str, output: Path, where: "Where") -> None:
    """Write a report as .html or .md."""
    from nightcrawl.output.report import write_report

    with options.opened(where) as store, store.reading(name) as (tx, run):
        write_report(tx, run, store.status(tx, run), output)
    _tell_of_file(output, f"the report of {run.name}", where)


def _tell_of_file(path: Path, contents: str, where: "Where") -> None:
    notice(f"Wrote {path}: {contents}{', a rehearsal in the sandbox' if where.sandbox else ''}.")


@click.command()
@_run
@click.argument("older", required=False)
@options.as_json
@options.on_runs
def diff(name: str, older: str | None, as_json: bool, where: "Where") -> None:
    """List new, changed and dropped pages.

    Each page is compared with the job's last readable copy of it, or with the run OLDER alone.
    """
    from nightcrawl.output.changes.diff import compare, format_diff

    with options.opened(where) as store, store.reading(name) as (tx, run):
        baseline = None if older is None else store.find_run(tx, older)
        compared = compare(tx, run, baseline)
    if baseline and baseline.started_at > run.started_at:
        warn(f"{baseline.name} is the later run, so these changes read backwards. Name the later run first.")
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(compared)
    else:
        print_text(format_diff(compared))


# TEXT may start with a dash, so -h is no option here: it would take the first letter of -html.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--limit", type=options.whole(1, 10_000), default=20, metavar="N", help="List this many; 20 unless given."
)
@options.as_json
@options.on_runs
def find(words: tuple[str, ...], limit: int, as_json: bool, where: "Where") -> None:
    """Search the text of every stored readable page."""
    from nightcrawl.library import search_pages
    from nightcrawl.output.printable import one_line

    text = " ".join(words)
    if text == "-h":
        print_text(click.get_current_context().get_help())
        return
    with options.opened(where) as store:
        matches = search_pages(store.database, text, most=limit)
    mark_rehearsal(where, as_json)
    if as_json:
        print_json([{field: getattr(match, field) for field in _MATCH_FIELDS} for match in matches])
        return
    for match in matches:
        read = f"read {match.fetched_at:%Y-%m-%d} in {match.run}"
        print_text(f"{match.url}\n  {one_line(match.title)} ({read})\n  {one_line(match.excerpt)}\n")
    if not matches:
        notice(f'No stored page has all the words of "{one_line(text)}".')
