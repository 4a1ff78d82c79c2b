"""One message, through Apprise, when a run ends, breaks off or cannot start.

A token can stand anywhere in an Apprise URL, even as its host. So no warning repeats any part of a URL, or any
words of Apprise's own, which quote it.
"""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nightcrawl.output import wording
from nightcrawl.output.delivery import Delivered
from nightcrawl.output.printable import printable
from nightcrawl.output.status import Status
from nightcrawl_db.enums import Stop

if TYPE_CHECKING:
    from nightcrawl.output.changes.diff import Changes

_HTTP_STATUS = re.compile(r"\berror=([1-5]\d\d)\b")
_MENDS = {Stop.DEADLINE: "To finish it", Stop.BUDGET: "To finish it, raise the cap", Stop.INTERRUPTED: "To finish it"}
_ONCE_MENDED = "Once that is mended"


@dataclass(frozen=True)
class _Message:
    title: str
    body: str
    kind: str  # Apprise's word, from which a service picks a colour or an icon


def notify_ending(urls: str, status: Status, changes: "Changes | None", delivered: Delivered, resume: str) -> list[str]:
    """Say how a run ended, and give a warning for each service that was not told. `resume` is the command to go on."""
    lines = [f"{label}: {text}" for label, text in wording.summary(status)]
    if changes is not None:
        lines.append(f"Changes: {wording.changes(changes)}")
    if status.reason:
        lines += filter(None, [status.detail, f"{_MENDS.get(status.reason, _ONCE_MENDED)}: {resume}"])
    lines += [f"Output failed: {failure}" for failure in delivered.failures]
    lines += [f"Wrote {path}" for path in delivered.written]
    lines += delivered.notices
    title = wording.headline(status)
    if delivered.failures:
        title += f"; {wording.counted(len(delivered.failures), 'output')} failed"
    return _reach(urls, _Message(title, "\n".join(lines), _kind(status, delivered)))


def notify_failure(urls: str, job: str, message: str) -> list[str]:
    """Say that `run` could not start the job."""
    return _reach(urls, _Message(f"{job} could not start", message, "failure"))


def notify_breakdown(urls: str, run: str, message: str, resume: str) -> list[str]:
    """Say that a process failed in mid-run, when the run's status may be past reading."""
    return _reach(urls, _Message(f"{run} broke off", f"{message}\n{_ONCE_MENDED}: {resume}", "failure"))


def check_urls(urls: str) -> list[str]:
    """Give a warning when a URL cannot be used. Nothing is sent."""
    return _reach(urls, None)


def _kind(status: Status, delivered: Delivered) -> str:
    if delivered.failures or status.under_min_coverage or (status.reason and status.reason not in _MENDS):
        return "failure"
    return "warning" if status.reason else "success"


def _reach(urls: str, message: _Message | None) -> list[str]:
    """Read the URLs, and send the message, if there is one, to each that can be used."""
    if not urls.strip():
        return []
    try:
        with _overheard() as log:
            from apprise import Apprise

            services = Apprise()
            found = [] if services.add(urls) and len(services) else [_unusable(list(services))]
            if message:
                found += filter(None, (_send(service, message, log) for service in services))
            return found
    except Exception as error:
        return [f"Apprise failed on NIGHTCRAWL_NOTIFY ({type(error).__name__}), so nobody is notified. Check its URLs."]


def _send(service: Any, message: _Message, log: list[str]) -> str | None:
    from apprise import Apprise, NotifyFormat, NotifyType

    log.clear()
    body, title = printable(message.body), printable(message.title)
    # With the format named, Apprise escapes the text for a service that speaks HTML.
    if Apprise(service).notify(body, title, notify_type=NotifyType(message.kind), body_format=NotifyFormat.TEXT):
        return None
    said = " ".join(log)
    if status := _HTTP_STATUS.search(said):
        cause = f": the service answered HTTP {status[1]}"
    else:
        cause = ": the service could not be reached" if "connection error" in said.lower() else ""
    return f"The {service.service_name} notification was not sent{cause}. Check its URL in NIGHTCRAWL_NOTIFY."


def _unusable(usable: list[Any]) -> str:
    others = f" (it can use: {', '.join(str(service.service_name) for service in usable)})" if usable else ""
    return (
        f"NIGHTCRAWL_NOTIFY holds a URL that Apprise cannot use{others}. "
        "Write it as Apprise documents it, such as json://host/path or slack://token/channel."
    )


@contextmanager
def _overheard() -> Iterator[list[str]]:
    """Collect what Apprise logs, and keep it from the handlers of whichever program we run in."""
    log: list[str] = []

    def swallow(record: logging.LogRecord) -> bool:
        log.append(record.getMessage())
        return False

    logger = logging.getLogger("apprise")
    logger.addFilter(swallow)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield log
    finally:
        logger.removeFilter(swallow)
