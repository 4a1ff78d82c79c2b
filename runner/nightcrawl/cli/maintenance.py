"""The commands on the whole database and the account."""

import sys
import time
from functools import partial
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import asking, options
from nightcrawl.cli.exits import Exit
from nightcrawl.cli.printing import (
    complain,
    mark_rehearsal,
    notice,
    print_facts,
    print_json,
    print_prose,
    print_text,
    warn,
)
from nightcrawl.errors import UsageError

if TYPE_CHECKING:
    from nightcrawl.settings import Where
    from nightcrawl_db.content.pruning import Prunable
    from nightcrawl_db.copying import Progress

_PROGRESS_EVERY = 5.0


@click.command()
@click.option("--since", type=options.duration, metavar="D", help="Only calls this recent, such as 30d.")
@options.as_json
@options.on_runs
def costs(since: float | None, as_json: bool, where: "Where") -> None:
    """Add up what was spent, by day and job."""
    from nightcrawl.api import read
    from nightcrawl.output.costs import format_costs

    with options.opened(where) as store:
        spent = read.costs(store, since)
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(spent)
    else:
        print_text(format_costs(spent))


@click.command()
@click.option(
    "--older-than", type=options.duration, required=True, metavar="D", help="Runs idle for this long, such as 90d."
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.on_runs
def prune(older_than: float, yes: bool, where: "Where") -> None:
    """Free the page text and results of old runs.

    The calls, their costs, the model's answers and each job's latest run stay.
    """
    from nightcrawl.api.maintenance import prune_old, room_to_prune, survey_old

    with room_to_prune(where), options.opened(where) as store:
        if not yes and (found := survey_old(store, older_than)):
            answer = asking.ask(f"Delete {_amount(found)}? This cannot be undone.")
            if answer is None:
                raise UsageError(f"This would delete {_amount(found)}, and cannot be undone. Add --yes to do it.")
            if not answer:
                return
        freed = prune_old(store, older_than)
    mark_rehearsal(where)
    print_text(f"Freed {_amount(freed)}." if freed else "Nothing is old enough to free.")
    if not freed.is_given_back:
        print_text("The disk has no room to rewrite the file. Later runs reuse its space, if 10 MB are free beside it.")


def _amount(prunable: "Prunable") -> str:
    from nightcrawl.output.wording import counted

    texts = f"{counted(prunable.texts, 'text')} ({prunable.characters:,} characters) of {counted(prunable.runs, 'run')}"
    return f"{texts}, and the results of {counted(prunable.archived, 'run')}" if prunable.archived else texts


@click.command()
@click.argument("source")
@click.argument("target")
def copy(source: str, target: str) -> None:
    """Copy a whole database into an empty one, and verify it.

    Each is a SQLite file or a postgresql:// URL.
    """
    from nightcrawl.api import maintenance
    from nightcrawl.output.wording import counted

    shown_at: dict[str, float] = {}

    def show(progress: "Progress") -> None:
        step, now = "Verifying" if progress.is_verifying else "Copying", time.monotonic()
        if step not in shown_at or now - shown_at[step] >= _PROGRESS_EVERY:
            shown_at[step] = now
            notice(f"{step}: {progress.rows:,} of {progress.total:,} rows")

    copied = maintenance.copy(source, target, show)
    print_prose(
        f"Copied and verified {counted(copied.runs, 'run')} ({counted(copied.rows, 'row')}) from {copied.source} "
        f"to {copied.target}.\nTo use the copy, set NIGHTCRAWL_DB to it. Run jobs on only one of the two, "
        "since they share no cap and no rate limit."
    )


@click.command()
@click.option("--live", is_flag=True, help="Make one real, billed call to each provider instead.")
@click.option("--model", metavar="NAME", help="With --live, try this model too.")
@click.option("--notify", is_flag=True, help="Send a test message instead.")
@options.on_runs
def doctor(live: bool, model: str | None, notify: bool, where: "Where") -> None:
    """Check the database, the browser and the keys, free of charge."""
    if model and not live:
        raise UsageError("--model makes a billed call, so it needs --live too.")
    checks = [check for check, is_asked in ((_check_notify, notify), (partial(_check_live, model), live)) if is_asked]
    outcomes = [check(where) for check in checks or [_check_setup]]
    if not all(outcomes):
        sys.exit(Exit.ACCOUNT_FAULT)


def _check_setup(where: "Where") -> bool:
    from nightcrawl.api.account import check_account, check_browser
    from nightcrawl.api.maintenance import check_database
    from nightcrawl.output.notify import Notifier
    from nightcrawl.settings import load_settings

    settings = load_settings(where)
    database = check_database(settings)
    mark_rehearsal(where)
    print_facts([("Database", f"{database} is OK")])
    browser, browser_fault = check_browser(settings)
    print_facts([("Browser", browser)])
    if settings.site_headers:
        print_facts([("Headers", "for " + ", ".join(host.replace(" ", ":") for host in settings.site_headers))])
    if browser_fault:
        complain(browser_fault)
    checkup = check_account(settings)
    print_facts([("Services", ", ".join(checkup.providers))])
    if checkup.balances:
        print_facts([("Key", "accepted by DeepSeek"), ("Balance", ", ".join(checkup.balances))])
    for warning in (*checkup.warnings, *Notifier.of(settings).check()):
        warn(warning)
    if checkup.fault:
        complain(checkup.fault)
    return not (checkup.fault or browser_fault)


def _check_live(model: str | None, where: "Where") -> bool:
    from nightcrawl.api.live_check import LiveCheck

    check = LiveCheck(where, model)
    mark_rehearsal(where)
    print_prose(check.statement)
    report = check.run()
    print_text(report.text)
    return report.is_sound


def _check_notify(where: "Where") -> bool:
    from nightcrawl.api.account import check_notify
    from nightcrawl.settings import load_settings

    faults = check_notify(load_settings(where))
    for fault in faults:
        complain(fault)
    if not faults:
        print_text("The test message was sent.")
    return not faults


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands and runs with Tab."""
    from click.shell_completion import shell_complete

    group = click.get_current_context().find_root().command
    shell_complete(group, {}, "nightcrawl", "_NIGHTCRAWL_COMPLETE", f"{shell}_source")
