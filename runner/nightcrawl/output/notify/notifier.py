"""Decides whether there is anything to say, and says it to each service."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

from nightcrawl.job.stored import rules_of
from nightcrawl.output.delivery import Delivered
from nightcrawl.output.notify import compose
from nightcrawl.output.notify.fitting import Kind, Message, Sent
from nightcrawl.output.status import Status
from nightcrawl.settings import Settings
from nightcrawl.settings.network import proxies_in
from nightcrawl.watch.news import Diff
from nightcrawl_db.runs import Run


@dataclass(frozen=True)
class Notifier:
    """Each method gives a warning for each service that was not told, and never raises. Without URLs it is silent."""

    urls: str = field(default="", repr=False)
    proxies: Mapping[str, str] = field(default_factory=dict, repr=False)
    sleep: Callable[[float], None] = time.sleep

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls() if settings.sandbox else cls(settings.notify.strip(), settings.proxies)

    @classmethod
    def of_variables(cls, variables: Mapping[str, str]) -> Self:
        """For when the settings themselves may be what is wrong."""
        return cls(variables.get("NIGHTCRAWL_NOTIFY", "").strip(), proxies_in(variables))

    def check(self) -> list[str]:
        """Read the URLs, and send nothing."""
        return self._reach(None).warnings

    def test(self) -> list[str]:
        return self._reach(compose.TEST).warnings

    def ending(self, run: Run, status: Status, news: Diff, delivered: Delivered, resume: str) -> Sent:
        """`resume` is the command to go on."""
        if not self.urls:
            return Sent()
        message = compose.ending(run, status, news, delivered, resume)
        is_quiet = message.kind is Kind.SUCCESS and news.older and not news.counts.has_news
        return Sent() if is_quiet and rules_of(run).watch.notify == "changes" else self._reach(message)

    def failure(self, job: str, cause: str) -> list[str]:
        """Say that `run` could not start the job."""
        return self._reach(compose.failure(job, cause)).warnings

    def breakdown(self, run: str, cause: str, resume: str) -> list[str]:
        """Say that a process failed in mid-run, when the run's status may be past reading."""
        return self._reach(compose.breakdown(run, cause, resume)).warnings

    def _reach(self, message: Message | None) -> Sent:
        if not self.urls:
            return Sent()
        # Apprise takes a while to load.
        from nightcrawl.output.notify.services import reach

        return reach(self.urls, message, self.proxies, self.sleep)
