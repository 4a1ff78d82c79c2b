"""The commands that start and stop work."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nightcrawl.cli import options
from nightcrawl.cli.exits import BY_REASON, Exit
from nightcrawl.cli.printing import complain, mark_rehearsal, notice, print_facts, print_json, print_text
from nightcrawl.errors import UsageError
from nightcrawl_db.enums import Gap, RunState

if TYPE_CHECKING:
    from nightcrawl.api.work import Ended
    from nightcrawl.settings import Where

_HINTS = {
    Gap.PRIVATE_ADDRESS: "A site on your own machine or network is not read until you allow its host. "
    "Set NIGHTCRAWL_PRIVATE_HOSTS, for example to localhost, and run the job again.",
    Gap.NEEDS_BROWSER: "A page that is filled by scripts is read only with a browser. "
    "Add `fetch: {browser: auto}` to the job, and run it again.",
}


@click.command()
@options.job
@click.option("--new", is_flag=True, help="Start a new run, even if one could go on.")
@click.option("--first", type=options.whole(1), metavar="N", help="Try the first N queries, in whole rows.")
@options.limited
@options.as_json
@options.on_runs
def run(
    job: str,
    new: bool,
    first: int | None,
    deadline: str | None,
    max_cost: options.Cost | None,
    max_calls: int | None,
    as_json: bool,
    where: "Where",
) -> None:
    """Run a job: start a run, or join or continue its latest.

    JOB is a file, or - for stdin.
    """
    from nightcrawl.api.run import run_job
    from nightcrawl.cli.terminal import Terminal
    from nightcrawl.scheduler.work.limits import Flags

    flags, terminal = Flags(deadline, max_cost, max_calls, first, new), Terminal()
    _conclude(run_job(options.job_source(job), where, flags, terminal), terminal.unread, as_json, where)


@click.command()
@options.run_name()
@options.limited
@click.option("--retry-failed", is_flag=True, help="Try again what ran out of retries.")
@options.as_json
@options.on_runs
def resume(
    name: str,
    deadline: str | None,
    max_cost: options.Cost | None,
    max_calls: int | None,
    retry_failed: bool,
    as_json: bool,
    where: "Where",
) -> None:
    """Continue any run, without its job file."""
    from nightcrawl.api.run import resume_run
    from nightcrawl.cli.terminal import Terminal
    from nightcrawl.scheduler.work.limits import Flags

    flags, terminal = Flags(deadline, max_cost, max_calls), Terminal()
    _conclude(resume_run(name, where, flags, terminal, retry_failed=retry_failed), terminal.unread, as_json, where)


@click.command()
@options.run_name()
@options.on_runs
def stop(name: str, where: "Where") -> None:
    """Ask every process on a run to finish its calls and stop."""
    from nightcrawl.api.maintenance import request_stop
    from nightcrawl.output.wording import counted

    with options.opened(where) as store:
        found, asked = request_stop(store, name)
    mark_rehearsal(where)
    if asked:
        print_text(f"Asked {counted(asked, 'process', 'processes')} on {found.name} to stop.")
    else:
        print_text(f"{found.name} is not running.")


@click.command()
@click.option("--max-cost", type=options.cost, default="1", metavar="X", help="Cap all that it spends; 1 unless given.")
@click.option("--model", "models", multiple=True, metavar="NAME", help="Allow this model at the prices you have set.")
@options.on_runs
def mcp(max_cost: options.Cost, models: tuple[str, ...], where: "Where") -> None:
    """Serve an agent over MCP, on stdin and stdout."""
    from importlib.util import find_spec

    if find_spec("mcp") is None:
        raise UsageError("The MCP server needs the extra `mcp`. In a clone, run: pip install '.[mcp]'")
    from nightcrawl.api.agent import AgentSession
    from nightcrawl.cli.log import show_log
    from nightcrawl.mcp.server import serve

    show_log(click.get_current_context().meta.get("verbosity", 0))
    session = AgentSession(where, max_cost, models)
    notice(f"Serving MCP on stdin and stdout{' in the sandbox' if where.sandbox else ''}, for at most {session.cap}.")
    serve(session)


def _conclude(ended: "Ended", unread: list[tuple[str, int]], as_json: bool, where: "Where") -> None:
    from nightcrawl.output import news, wording

    status, delivered, reason = ended.status, ended.delivered, ended.ending.reason
    mark_rehearsal(where, as_json)
    if as_json:
        print_json(status)
    else:
        facts = wording.summary(status, unread)
        if ended.changes:
            facts.append(("Changes", news.summary(ended.changes)))
        print_text(wording.headline(status) + (" (a trial)" if status.trial else ""))
        print_facts([*facts, *(("Wrote", _nearby(path)) for path in delivered.written)])
    for text in delivered.notices:
        notice(text)
    for gap, hint in _HINTS.items():
        if gap in dict(unread):
            notice(hint)
    for fault in filter(None, (ended.ending.detail or status.detail, *delivered.failures)):
        complain(fault)
    if status.state is RunState.RUNNING:
        notice(f"This process has left {status.run}, and others are still working on it.")
    else:
        notice(_next_step(ended, where))
    if delivered.failures:
        sys.exit(Exit.COULD_NOT_WORK)
    sys.exit(Exit.UNDER_MIN_COVERAGE if status.under_min_coverage else BY_REASON[reason])


def _next_step(ended: "Ended", where: "Where") -> str:
    from nightcrawl.output.delivery import is_report
    from nightcrawl.output.hints import command_line, resume_line

    run, status, changes = ended.run, ended.status, ended.changes
    if status.reason:
        lead = "To continue, raise the cap" if status.is_at_its_own_cap else "Nothing is lost. To continue"
        return f"{lead}:\n  {resume_line(where, run, status)}"
    are_reports = [is_report(path) for path in ended.delivered.written]
    steps: list[tuple[str, ...]] = []
    if status.failed_answers:
        steps.append(("resume", run.name, "--retry-failed"))
    if changes and (changes.counts.has_news or changes.counts.dropped):
        steps.append(("diff", run.name))
    if (cells := status.cells) and not run.trial and cells.recheck + cells.doubtful + cells.inferred:
        steps.append(("review", run.name))
    if not any(are_reports):
        steps.append(("report", run.name, "-o", f"{run.job}.html"))
    if all(are_reports):
        # Neither has the name of the job's own sheet, which is often the job's name.
        steps.append(("export", run.name, "-o", run.job + (".results.xlsx" if status.cells else ".results.csv")))
    if run.trial and run.path:
        steps.append(("run", _nearby(Path(run.path))))
    lines = (command_line(where, *step) for step in steps or [("show", run.name, "URL_OR_QUERY")])
    return "\n  ".join(["Next:", *lines])


def _nearby(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
