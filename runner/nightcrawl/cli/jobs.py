"""The commands on a job file alone."""

from decimal import ROUND_UP, Decimal
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import options
from nightcrawl.cli.printing import notice, print_facts, print_json, print_text, warn
from nightcrawl.errors import OutputError, UsageError

if TYPE_CHECKING:
    from nightcrawl.job import Rules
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
@options.job
@options.as_json
@options.on_runs
def plan(job: str, as_json: bool, where: "Where") -> None:
    """Check a job and price it, with no key and no call.

    JOB is a file, or - for stdin.
    """
    from nightcrawl.api.planning import plan_job

    planned = plan_job(options.job_source(job), where)
    made = planned.plan
    for warning in made.warnings:
        warn(warning)
    if as_json:
        print_json(made)
    else:
        _print_plan(made, planned.rules)


@click.command()
def schema() -> None:
    """Print the JSON Schema of a job file, for editors and agents."""
    from nightcrawl.job.format.schema import job_schema

    print_json(job_schema())


def _print_plan(made: "Plan", rules: "Rules") -> None:
    from nightcrawl.money import format_money
    from nightcrawl.output.printable import one_line
    from nightcrawl.output.wording import clock_time, counted

    sizes = [
        (made.queries, "query", "queries"),
        (made.direct_urls, "URL", None),
        (made.crawls, "crawl", None),
        (made.questions, "question", None),
    ]
    invalid = f" ({made.invalid:,} invalid)" if made.invalid else ""
    print_text(f"{made.job}: {', '.join(counted(*size) for size in sizes if size[0])}{invalid}")
    for example in made.examples:
        print_text(f"    {one_line(example)}")
    if (others := made.queries + made.direct_urls + made.crawls - made.invalid - len(made.examples)) > 0:
        print_text(f"    ... and {others:,} more")
    usual, worst = (
        format_money(_rounded_up(amount), made.cost.currency) for amount in (made.cost.usual, made.cost.worst)
    )
    fetches, time = counted(made.fetches, "fetch", "fetches"), f"at least {clock_time(max(1, made.least_seconds))}"
    if made.crawls and made.worst_fetches > made.fetches:
        fetches = f"up to {made.worst_fetches:,} fetches"
        time = f"about {clock_time(max(1, made.crawl_seconds))} if each crawl reads all that it may, and {time}"
    elif made.worst_fetches > made.fetches:
        fetches += f" (at worst {made.worst_fetches:,})"
    calls = [
        counted(made.searches, "search", "searches") if made.searches else "",
        fetches,
        f"a model for {counted(made.questions, 'question')}" if rules.answer and made.questions else "",
    ]
    cost = f"usually {usual}, at worst {worst}" if made.cost.worst else "nothing"
    if made.cost.worst and rules.reuse:
        cost += ", less what is reused"
    if made.cost.worst and made.last_run and rules.answer and rules.answer.only_changed:
        cost += ". A cell whose pages have changed is asked again, on top of the usual cost"
    facts = [
        ("Calls", ", ".join(filter(None, calls))),
        ("Cost", cost),
        ("Time", time),
    ]
    if made.last_run and made.queries:
        new = f"{made.new_cells:,} of {counted(made.queries, 'cell')}"
        facts.insert(0, ("To fill", f"{new}: new since {made.last_run}, or gaps in it"))
    caps = [
        "" if rules.budget.cost is None else format_money(rules.budget.cost, made.cost.currency),
        "" if rules.budget.calls is None else counted(rules.budget.calls, "call"),
    ]
    if any(caps):
        facts.append(("Cap", ", ".join(filter(None, caps))))
    if made.deadline:
        facts.append(("Deadline", f"{made.deadline.astimezone(rules.zone):%Y-%m-%d %H:%M:%S %Z}, if it starts now"))
    print_facts(facts)


def _rounded_up(amount: Decimal) -> Decimal:
    """An estimate needs few digits."""
    return amount.quantize(Decimal("0.01" if amount >= Decimal("0.1") else "0.00001"), ROUND_UP)
