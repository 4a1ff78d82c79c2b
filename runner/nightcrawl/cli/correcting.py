"""The commands with which a person has the last word."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import options
from nightcrawl.cli.printing import mark_rehearsal, notice, print_json, print_table, print_text, warn
from nightcrawl.errors import UsageError

if TYPE_CHECKING:
    from nightcrawl.settings import Where


@click.command()
@options.run_name(metavar="JOB")
@click.argument("file", type=options.FILE, required=False)
@click.option("--row", metavar="KEY", help="The row's key, or its name.")
@click.option("--query", metavar="ID", help="The query's id.")
@click.option("--value", metavar="V", help="Your value. An empty one says that there is none.")
@click.option("--accept", is_flag=True, help="Confirm the run's value.")
@click.option("--clear", is_flag=True, help="Take your decision back.")
@click.option("--note", metavar="TEXT", help="Why.")
@options.on_runs
def correct(
    name: str,
    file: Path | None,
    row: str | None,
    query: str | None,
    value: str | None,
    accept: bool,
    clear: bool,
    note: str | None,
    where: "Where",
) -> None:
    """Correct or accept a cell, for this run and all later ones.

    With a FILE, take the values that were edited in a sheet that a run wrote.
    """
    from nightcrawl.api import corrections
    from nightcrawl.output.wording import counted

    choices = (value is not None) + accept + clear
    if file and (choices or row or query or note):
        raise UsageError("A FILE gives the cells and their values. Leave out the file, or the other options.")
    if not file and not (query and choices == 1):
        raise UsageError("Give a FILE, or else --row, --query and one of --value, --accept and --clear.")
    with options.opened(where) as store:
        if file is None:
            print_text(corrections.correct_cell(store, name, row, query or "", value, note, is_cleared=clear))
            return
        taken = corrections.correct_from(store, name, file)
    if taken.strangers:
        warn(f"{counted(len(taken.strangers), 'value')} not taken, in rows that no run had: {taken.strangers[0]}.")
    if taken.outdated:
        warn(
            f"{counted(len(taken.outdated), 'value')} not taken, since the file may be older than your last decision "
            f"on the cell: {taken.outdated[0]}. To go back to an earlier correction, give --value."
        )
    print_text(f"{counted(len(taken.made), 'edited value')} taken from {file}.")


@click.command()
@options.run_name()
@click.option(
    "--port", type=options.whole(0, 65_535), default=0, metavar="N", help="The port; any free one unless given."
)
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
@options.on_runs
def review(name: str, port: int, no_open: bool, where: "Where") -> None:
    """Accept or correct a run's cells in a browser."""
    import threading
    import webbrowser

    from nightcrawl.api.review import Review
    from nightcrawl.review.server import serve

    def announce(address: str) -> None:
        print_text(address)
        notice(f"Open that address to review {reviewed.run.name}. Each decision is saved at once. Ctrl-C ends it.")
        if not no_open:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with options.opened(where) as store, suppress(KeyboardInterrupt):
        serve(reviewed := Review(store, name, where), port, announce)


@click.command()
@options.run_name()
@click.argument("file", type=options.FILE, required=False)
@options.as_json
@options.on_runs
def score(name: str, file: Path | None, as_json: bool, where: "Where") -> None:
    """Say how often each status is right, by people's values.

    They are those in FILE, or else the corrections and the filled cells of each query's `column`.
    """
    from nightcrawl.api import read
    from nightcrawl.output.wording import counted

    with options.opened(where) as store:
        made = read.score(store, name, file)
    mark_rehearsal(where, as_json)
    if made.skipped:
        warn(f"{counted(made.skipped, 'value')} skipped: of the wrong type, or in a row that {made.run} lacks.")
    if as_json:
        print_json(made)
    elif not made.by_status:
        print_text(f"No cell of {made.run} has a person's value. Review some, or name a FILE of known values.")
    else:
        for title, marks in (("STATUS", made.by_status), ("QUERY", made.by_query)):
            lines = [
                (name, f"{it.right:,}", f"{it.wrong:,}", f"{it.right / (it.right + it.wrong):.0%}")
                for name, it in marks.items()
            ]
            print_table([(title, "RIGHT", "WRONG", "SHARE"), *lines])
