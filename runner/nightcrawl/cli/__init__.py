"""The command line. A command parses, calls one function, prints, and chooses the exit code.

Commands import what they need when they run, so that `--help` is quick.
"""

import gc
import os
import signal

import click

from nightcrawl.cli import correcting, jobs, maintenance, options, reading, running
from nightcrawl.cli.exits import Exit
from nightcrawl.cli.printing import complain, notice, prepare_streams
from nightcrawl.errors import NightcrawlError, UsageError
from nightcrawl.output.printable import printable
from nightcrawl.text.passwords import hide_passwords

_COMMANDS = [
    jobs.init,
    jobs.plan,
    running.run,
    running.resume,
    running.stop,
    reading.status,
    reading.show,
    reading.export,
    reading.report,
    correcting.review,
    correcting.correct,
    correcting.score,
    reading.diff,
    reading.find,
    maintenance.costs,
    maintenance.prune,
    maintenance.copy,
    maintenance.doctor,
    running.mcp,
    jobs.schema,
    maintenance.completion,
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order in which a user meets them."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        # As with Ctrl-C, a half-written file is then removed.
        for name in ("SIGTERM", "SIGBREAK"):
            if number := getattr(signal, name, None):
                signal.signal(number, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            # It repeats what was typed, such as a database's URL whose --db was left out.
            raise click.UsageError(hide_passwords(printable(error.format_message())), error.ctx) from None
        except NightcrawlError as error:
            complain(str(error))
            ctx.exit(Exit.USAGE if isinstance(error, UsageError) else Exit.COULD_NOT_WORK)
        except (MemoryError, RuntimeError) as error:
            if isinstance(error, RuntimeError) and "can't start new thread" not in str(error):
                raise
            complain("This process has run out of memory or threads. Raise its limits, then run the command again.")
            ctx.exit(Exit.COULD_NOT_WORK)
        except (KeyboardInterrupt, click.Abort):
            notice("Interrupted.")
            ctx.exit(Exit.INTERRUPTED)


@click.group(cls=_Commands, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nightcrawl")
@options.verbose("-v", "--verbose")
def cli() -> None:
    """Search, crawl and read the web in batches, within a budget.

    RUN is a run's name, such as vendors@3, or a job's name or file for its latest run.

    \b
    To try it without a key:
      nightcrawl init job.yaml
      nightcrawl run job.yaml --sandbox
    """


def main() -> None:
    # A batch of calls lives long enough to be walked by the default collector again and again: a tenth of a run's CPU.
    gc.set_threshold(50_000)
    # Arrow's own allocator takes memory in large blocks, which adds a tenth to the peak of a Parquet export.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    prepare_streams()
    try:
        cli(prog_name="nightcrawl")
    finally:
        # The process is ending, so a last collection would only cost time.
        gc.freeze()
