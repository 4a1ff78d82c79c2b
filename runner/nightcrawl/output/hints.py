"""The commands that a user is told to type next. Each works as it stands, on the same database."""

import re
import shlex
import sys

from nightcrawl.output.status import Status
from nightcrawl.settings import Where
from nightcrawl_db.runs import Run

_MAY_HOLD_A_PASSWORD = re.compile(r"://.*(:.*@|\?)")


def command_line(where: Where, *words: str) -> str:
    flags = ["--sandbox"] if where.sandbox else []
    if where.env_file:
        flags += ["--env-file", str(where.env_file)]
    if where.db:
        flags += ["--db", "URL" if _MAY_HOLD_A_PASSWORD.search(where.db) else where.db]
    quoted = _quoted_for_windows if sys.platform == "win32" else _quoted
    return " ".join(map(quoted, ["nightcrawl", *words, *flags]))


def resume_line(where: Where, run: Run, status: Status) -> str:
    """With a place for a higher cap, when one of the run's own stopped it."""
    if not status.is_at_its_own_cap:
        return command_line(where, "resume", run.name)
    is_out_of_calls = run.cap_cost is None or (
        run.cap_calls is not None and run.carried_calls + status.calls.total >= run.cap_calls
    )
    return command_line(where, "resume", run.name, *(("--max-calls", "N") if is_out_of_calls else ("--max-cost", "X")))


def _quoted(word: str) -> str:
    # shlex would quote any word with Chinese in it, which no shell needs.
    return word if word and all(char.isalnum() or char in "@%+=:,./-_" for char in word) else shlex.quote(word)


def _quoted_for_windows(word: str) -> str:
    """Double quotes are the only kind that both cmd and PowerShell take."""
    if re.fullmatch(r"[\w+:./\\-][\w+:./\\@-]*", word):
        return word
    # A program's own parser takes backslashes as escapes only before a quote.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
