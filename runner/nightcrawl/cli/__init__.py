"""The command line. A command parses, calls one function, prints, and chooses the exit code.

Commands import what they need when they run, so that `--help` is quick.
"""

import gc
import signal

import click

from nightcrawl.cli import jobs, maintenance, reading, running
from nightcrawl.cli.exits import Exit
from nightcrawl.cli.printing import complain, notice, prepare_streams
from nightcrawl.errors import NightcrawlError, UsageError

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
    reading.diff,
    reading.find,
    maintenance.costs,
    maintenance.prune,
    maintenance.doctor,
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order in which a user meets them."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        # As with Ctrl-C, a half-written file is then removed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except NightcrawlError as error:
            complain(str(error))
            ctx.exit(Exit.USAGE if isinstance(error, UsageError) else Exit.COULD_NOT_WORK)
        except (KeyboardInterrupt, click.Abort):
            notice("Interrupted.")
            ctx.exit(Exit.INTERRUPTED)


@click.group(cls=_Commands, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nightcrawl")
def cli() -> None:
    """Batch research with DeepSeek's Search and Fetch APIs.

    RUN is a run's name, such as vendors@3, or a job's name or file for its latest run.

    \b
    To try it without a key:
      nightcrawl init job.yaml
      nightcrawl run job.yaml --sandbox
    """


def main() -> None:
    # A batch of calls lives long enough to be walked by the default collector again and again: a tenth of a run's CPU.
    gc.set_threshold(20_000)
    prepare_streams()
    cli(prog_name="nightcrawl")
