"""Attends a run from the command line: its notices, its signals and its progress."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from math import inf

import click

from nightcrawl.api.run import RunObserver
from nightcrawl.api.store import Store
from nightcrawl.cli import printing
from nightcrawl.money import format_money, to_amount
from nightcrawl.output import wording
from nightcrawl.scheduler.work.follow_up import RunConfig
from nightcrawl.scheduler.work.start import StartMode
from nightcrawl_db import runs
from nightcrawl_db.enums import Lane
from nightcrawl_db.errors import StoreError
from nightcrawl_db.queue import tallies
from nightcrawl_db.runs import Run

_VERBS = {StartMode.START: "Starting", StartMode.JOIN: "Joining", StartMode.CONTINUE: "Continuing"}
_LIVE_EVERY, _PLAIN_EVERY = 0.5, 30.0
_SIGNAL_NOTICES = (
    "Waiting for the calls in flight. Interrupt again to abandon them.",
    "Abandoning the calls in flight. The ledger keeps them as unknown.",
)


class Terminal(RunObserver):
    def say(self, notice: str) -> None:
        printing.notice(notice)

    def warn(self, warning: str) -> None:
        printing.warn(warning)

    def agrees(self, question: str) -> bool:
        is_attended = sys.stdin.isatty() and sys.stderr.isatty()
        return not is_attended or click.confirm(question, default=False, err=True)

    @contextmanager
    def observing(self, store: Store, run: Run, mode: StartMode) -> Iterator[None]:
        self._take_signals()
        manner = (" as a trial" if run.trial else "") + (" in the sandbox" if store.settings.sandbox else "")
        self.say(f"{_VERBS[mode]} {run.name}{manner}: {_size_and_limits(run)}.")
        progress, is_over = _Progress(store, run), threading.Event()
        with _display() as (show, every):
            watcher = threading.Thread(target=self._watch, args=(progress, show, every, is_over), daemon=True)
            watcher.start()
            try:
                yield
            finally:
                is_over.set()
                watcher.join(timeout=1)

    def _take_signals(self) -> None:
        """Kept until the process ends, so that a late signal cannot cut off the summary."""

        def interrupt(*_: object) -> None:
            if self.interrupts.count >= len(_SIGNAL_NOTICES):
                raise KeyboardInterrupt
            self.interrupts.add()

        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, interrupt)
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            signal.signal(signal.SIGHUP, interrupt)

    def _watch(
        self, progress: "_Progress", show: Callable[[str], None], every: float, is_over: threading.Event
    ) -> None:
        """It also speaks for the signal handler, which must not write."""
        shown_at, heard = time.monotonic(), 0
        while not is_over.wait(0.25):
            if self.interrupts.count > heard:
                heard = self.interrupts.count
                self.say(_SIGNAL_NOTICES[heard - 1])
            if time.monotonic() - shown_at >= every:
                shown_at = time.monotonic()
                with suppress(StoreError, OSError):
                    show(progress.line())


class _Progress:
    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run_id = store, run.id
        self._first: tuple[float, int] | None = None

    def line(self) -> str:
        with self._store.database.reading() as tx:
            run, lanes, now = runs.get(tx, self._run_id), tallies.read(tx, self._run_id), tx.now
        searches, pages = lanes[Lane.SEARCH], lanes[Lane.FETCH]
        fetches_left = pages.open + searches.first_open * RunConfig.of(run).rules.fetch.pages
        seconds = max(
            searches.open / self._store.settings.search_qps, fetches_left / self._fetch_pace(now, pages.calls)
        )
        left = printing.clock_time(max(0, min(seconds, (run.deadline_at or inf) - now)))
        turns = lanes[Lane.CHAT].open
        return ", ".join(
            [
                f"{run.queries_covered + run.direct_urls_covered:,}/{run.queries + run.direct_urls:,} covered",
                wording.counted(pages.received, "page"),
                wording.counted(pages.unavailable + searches.unavailable, "gap"),
                format_money(to_amount(sum(tally.billed_cost for tally in lanes.values())), run.currency),
                "answering" if turns and not fetches_left else f"about {left} left",
            ]
        )

    def _fetch_pace(self, now: float, calls: int) -> float:
        """As seen since this process began to watch, and the setting until there is enough to go on."""
        since, before = self._first = self._first or (now, calls)
        return (
            (calls - before) / (now - since) if now - since > 3 and calls > before else self._store.settings.fetch_qps
        )


@contextmanager
def _display() -> Iterator[tuple[Callable[[str], None], float]]:
    """How to show a line of progress, and how often."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield printing.notice, _PLAIN_EVERY
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("starting", refresh_per_second=4) as status:
        yield lambda line: status.update(Text(line)), _LIVE_EVERY


def _size_and_limits(run: Run) -> str:
    parts = [
        wording.counted(run.queries, "query", "queries") if run.queries else "",
        wording.counted(run.direct_urls, "direct URL") if run.direct_urls else "",
        "" if run.cap_cost is None else f"at most {format_money(to_amount(run.cap_cost), run.currency)}",
        "" if run.cap_calls is None else f"at most {wording.counted(run.cap_calls, 'call')}",
    ]
    if run.deadline_at is not None:
        instant = datetime.fromtimestamp(run.deadline_at, UTC).astimezone(RunConfig.of(run).rules.zone)
        parts.append(f"until {instant:%Y-%m-%d %H:%M:%S %Z}")
    return ", ".join(filter(None, parts))
