"""The commands on a job file alone."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import options
from nightcrawl.cli.printing import notice, print_facts, print_json, print_text, warn
from nightcrawl.errors import OutputError, UsageError

if TYPE_CHECKING:
    from nightcrawl.job import Job
    from nightcrawl.plan import Plan
    from nightcrawl.settings import Where


@click.command()
@click.argument("file", type=options.FILE, default="job.yaml")
def init(file: Path) -> None:
    """Write a commented starter job.

    FILE is job.yaml unless given, and is never overwritten.
    """
    from nightcrawl.job import starter_job
    from nightcrawl.output.hints import command_line
    from nightcrawl.settings import Where

    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as opened:
            opened.write(starter_job(file.stem))
    except OSError as error:
        if isinstance(error, FileExistsError) and file.exists():
            raise UsageError(f"{file} already exists, and is left as it is. Name another file.") from None
        raise OutputError(f"{file} cannot be written: {error.strerror}. Name another file.") from None
    print_text(f"Wrote {file}")
    notice(f"Edit its queries, or try it as it is:\n  {command_line(Where(sandbox=True), 'run', str(file))}")


@click.command()
@click.argument("job_file", metavar="JOB", type=options.FILE)
@options.as_json
@options.on_runs
def plan(job_file: Path, as_json: bool, where: "Where") -> None:
    """Check a job and price it, with no key and no call."""
    from dataclasses import replace

    from nightcrawl.job import load_job
    from nightcrawl.plan import cap_warnings, make_plan
    from nightcrawl.scheduler.work.start import Flags
    from nightcrawl.settings import load_settings

    settings = load_settings(where)
    job = load_job(job_file, settings.currency)
    made = make_plan(job, settings, Flags())
    warnings = (*job.warnings, *made.warnings, settings.price_warning, *cap_warnings(made, job.rules.budget))
    made = replace(made, warnings=tuple(filter(None, warnings)))
    for warning in made.warnings:
        warn(warning)
    if as_json:
        print_json(made)
    else:
        _print_plan(made, job)


def _print_plan(made: "Plan", job: "Job") -> None:
    from nightcrawl.money import format_money
    from nightcrawl.output.printable import one_line
    from nightcrawl.output.wording import clock_time, counted

    sizes = [
        (made.queries, "query", "queries"),
        (made.direct_urls, "direct URL", None),
        (made.questions, "question", None),
    ]
    invalid = f" ({made.invalid:,} invalid)" if made.invalid else ""
    print_text(f"{made.job}: {', '.join(counted(*size) for size in sizes if size[0])}{invalid}")
    for example in made.examples:
        print_text(f"    {one_line(example)}")
    if (others := made.queries + made.direct_urls - made.invalid - len(made.examples)) > 0:
        print_text(f"    ... and {others:,} more")
    usual, worst = (format_money(amount, made.cost.currency) for amount in (made.cost.usual, made.cost.worst))
    fetches = f"{counted(made.fetches, 'fetch', 'fetches')} ({made.worst_fetches:,} with every stand-in)"
    facts = [
        ("Calls", f"{counted(made.searches, 'search', 'searches')}, {fetches}"),
        ("Cost", f"usually {usual}, at worst {worst}" + (", less what is reused" if job.rules.reuse else "")),
        ("Time", f"at least {clock_time(max(1, made.least_seconds))}"),
    ]
    if made.deadline:
        facts.append(("Deadline", f"{made.deadline.astimezone(job.rules.zone):%Y-%m-%d %H:%M:%S %Z}, if it starts now"))
    print_facts(facts)
