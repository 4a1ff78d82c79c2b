"""The commands on the whole database and the account."""

import sys
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import options
from nightcrawl.cli.exits import Exit
from nightcrawl.cli.printing import complain, mark_rehearsal, print_facts, print_json, print_text, warn
from nightcrawl.errors import UsageError

if TYPE_CHECKING:
    from nightcrawl.settings import Where
    from nightcrawl_db.content.pruning import Prunable


@click.command()
@click.option("--since", type=options.duration, metavar="D", help="Only calls this recent, such as 30d.")
@options.as_json
@options.on_runs
def costs(since: float | None, as_json: bool, where: "Where") -> None:
    """Add up the ledger by day and job."""
    from nightcrawl.output.costs import format_costs, read_costs

    with options.opened(where) as store, store.database.reading() as tx:
        read = read_costs(tx, store.settings.currency, None if since is None else tx.now - since)
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(read)
    else:
        print_text(format_costs(read))


@click.command()
@click.option(
    "--older-than", type=options.duration, required=True, metavar="D", help="Runs idle for this long, such as 90d."
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.on_runs
def prune(older_than: float, yes: bool, where: "Where") -> None:
    """Free the page text of old runs.

    The ledger stays, and so does each job's latest run.
    """
    from nightcrawl.api.maintenance import prune_old, survey_old

    with options.opened(where) as store:
        if not yes and (found := survey_old(store, older_than)):
            if not sys.stdin.isatty():
                raise UsageError(f"This would free {_amount(found)}, for good. Add --yes to do it.")
            if not click.confirm(f"Free {_amount(found)}, for good?", err=True):
                return
        freed = prune_old(store, older_than)
    mark_rehearsal(where)
    print_text(f"Freed {_amount(freed)}." if freed else "Nothing is old enough to free.")


def _amount(prunable: "Prunable") -> str:
    from nightcrawl.output.wording import counted

    return f"{counted(prunable.texts, 'text')} ({prunable.characters:,} characters) of {counted(prunable.runs, 'run')}"


@click.command()
@options.on_runs
def doctor(where: "Where") -> None:
    """Check the database and the key, free of charge."""
    from nightcrawl.api.account import check_account
    from nightcrawl.api.store import open_store
    from nightcrawl.output.notify.messages import check_urls
    from nightcrawl.settings import load_settings

    with open_store(load_settings(where)) as store:
        store.database.check()
    mark_rehearsal(where)
    print_facts([("Database", f"{store.database.name} is sound")])
    checkup = check_account(store.settings)
    if checkup.balances:
        print_facts([("Key", "accepted"), ("Balance", ", ".join(checkup.balances))])
    for warning in (*checkup.warnings, *check_urls(store.settings.notify)):
        warn(warning)
    if checkup.fault:
        complain(checkup.fault)
        sys.exit(Exit.ACCOUNT_FAULT)
