"""Attends a run from the command line: its notices, its signals and its progress."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from nightcrawl.api import read
from nightcrawl.api.observer import RunObserver
from nightcrawl.api.store import Store
from nightcrawl.cli import asking, printing
from nightcrawl.job.stored import rules_of
from nightcrawl.money import format_money, to_amount
from nightcrawl.output import wording
from nightcrawl.output.progress import Progress
from nightcrawl.scheduler.work.start import StartMode
from nightcrawl_db.errors import StoreError
from nightcrawl_db.read.standing import CrawlTotals
from nightcrawl_db.runs import Run

_VERBS = {StartMode.START: "Starting", StartMode.JOIN: "Joining", StartMode.CONTINUE: "Continuing"}
_LIVE_EVERY, _PLAIN_EVERY = 0.5, 30.0
_SIGNAL_NOTICES = (
    "Waiting for the replies to calls already sent. Interrupt again to stop at once.",
    "Stopping at once. Calls without a reply are counted as unknown.",
)


class Terminal(RunObserver):
    def __init__(self) -> None:
        super().__init__()
        self.is_attended = asking.has_terminal()
        self.unread: list[tuple[str, int]] = []

    def say(self, notice: str) -> None:
        printing.notice(notice)

    def warn(self, warning: str) -> None:
        printing.warn(warning)

    def agrees(self, question: str) -> bool:
        answer = asking.ask(question)
        self.is_attended = answer is not None
        return answer is not False

    @contextmanager
    def observing(self, store: Store, run: Run, mode: StartMode) -> Iterator[None]:
        self._take_signals()
        manner = (" as a trial" if run.trial else "") + (" in the sandbox" if store.settings.sandbox else "")
        progress, is_over = Progress(store.database, run.id, store.settings), threading.Event()
        size = _size_and_limits(run, progress.crawls())
        self.say(f"{_VERBS[mode]} {run.name}{manner}: {size}".removesuffix(": ") + ".")
        _log_setup(store)
        with _display() as (show, every):
            watcher = threading.Thread(target=self._watch, args=(progress, show, every, is_over), daemon=True)
            watcher.start()
            try:
                yield
            finally:
                is_over.set()
                watcher.join(timeout=1)
        with suppress(StoreError):
            self.unread = read.unread_pages(store, run)

    def _take_signals(self) -> None:
        """Kept until the process ends, so that a late signal cannot cut off the summary."""

        def interrupt(*_: object) -> None:
            if self.interrupts.count >= len(_SIGNAL_NOTICES):
                raise KeyboardInterrupt
            self.interrupts.add()

        for name in ("SIGINT", "SIGTERM", "SIGBREAK"):  # the last is Ctrl+Break, on Windows
            if number := getattr(signal, name, None):
                signal.signal(number, interrupt)
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            signal.signal(signal.SIGHUP, interrupt)

    def _watch(self, progress: Progress, show: Callable[[str], None], every: float, is_over: threading.Event) -> None:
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


def _log_setup(store: Store) -> None:
    """What a run takes from outside its job, and so what its user may not expect."""
    log, settings = logging.getLogger("nightcrawl"), store.settings
    log.info("The database is %s.", store.database.name)
    if settings.daily_cost is not None:
        log.info("All runs together may spend %s a day.", format_money(settings.daily_cost, settings.currency))
    if proxied := sorted(settings.proxies.keys() - {"no"}):
        log.info("A proxy is set for %s.", " and ".join(proxied))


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


def _size_and_limits(run: Run, crawls: CrawlTotals) -> str:
    is_whole, urls = run.intake_at is None, run.direct_urls - max(crawls.pages, crawls.crawls)
    parts = [
        wording.counted(run.queries, "query", "queries") if run.queries and is_whole else "",
        wording.counted(urls, "URL") if urls > 0 and is_whole else "",
        wording.counted(crawls.crawls, "crawl") if crawls.crawls and is_whole else "",
        "" if run.cap_cost is None else f"at most {format_money(to_amount(run.cap_cost), run.currency)}",
        "" if run.cap_calls is None else f"at most {wording.counted(run.cap_calls, 'call')}",
    ]
    if run.deadline_at is not None:
        instant = datetime.fromtimestamp(run.deadline_at, UTC).astimezone(rules_of(run).zone)
        parts.append(f"until {instant:%Y-%m-%d %H:%M:%S %Z}")
    return ", ".join(filter(None, parts))
