"""Sends a message through Apprise.

A token can stand anywhere in an Apprise URL, even as its host. So no warning repeats any part of a URL, or any
words of Apprise's or the service's own, which may quote it.
"""

import logging
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType
from apprise.conversion import convert_between

from nightcrawl.output.notify.fitting import Message, Sent, safe
from nightcrawl.output.notify.transport import WAITS, Transport

# What Apprise allows these is more than they show as a message.
_LOWER_LIMITS = {"ntfy": 4_000, "Bark": 3_000}
_COUNT_CHARACTERS = ("Discord", "Slack", "Telegram")
_TITLE_MARKS = 16
_LONGEST_SMS = 500
_CONNECTION_ERROR = re.compile("connection error", re.IGNORECASE)
_LOGIN_REFUSED = re.compile(r"\(53[045],")


def reach(urls: str, message: Message | None, proxies: Mapping[str, str], sleep: Callable[[float], None]) -> Sent:
    """Read the URLs, and send the message, if there is one, to each that can be used."""
    sent = Sent()
    found = sent.warnings
    with _overheard() as log:
        services = Apprise(asset=AppriseAsset(async_mode=False))
        with _as_warning(found, "nobody is notified"):
            if not (services.add(urls) and len(services)):
                found.append(_unusable(list(services)))
        for service in services:
            with _as_warning(found, f"the {service.service_name} notification was not sent"):
                if message and (fault := _send(service, message, proxies, sleep, log)):
                    found.append(f"The {service.service_name} notification was not sent{fault}.")
                elif message:
                    sent.services += 1
    return sent


def _send(
    service: Any, message: Message, proxies: Mapping[str, str], sleep: Callable[[float], None], log: list[str]
) -> str | None:
    """Give the cause and what to do, when it was not sent."""
    title = safe(message.title)
    longest_title = service.title_maxlen if service.title_maxlen > 0 else service.body_maxlen // 2
    title = title if len(title) <= longest_title else title[: longest_title - 1] + "…"
    body = message.body(lambda text: _fits(service, title, text))
    transport = Transport(str(service.service_name), proxies, sleep)
    for wait in (*WAITS, None):
        log.clear()
        with transport.in_use():
            # With the format named, Apprise escapes the text for a service that speaks HTML or Markdown.
            is_sent = Apprise(service).notify(body, title, NotifyType(message.kind), body_format=NotifyFormat.TEXT)
        if is_sent and not transport.is_refused:
            return None
        said = " ".join(log)
        is_away = bool(_CONNECTION_ERROR.search(said)) and not _LOGIN_REFUSED.search(said)
        # The transport has retried each HTTP request. Mail and the like can only be retried whole.
        if transport.was_used or not is_away or wait is None:
            break
        sleep(wait)
    cause = transport.fault or ("the service could not be reached" if is_away else "")
    return f"{': ' if cause else ''}{cause}. Check its URL in NIGHTCRAWL_NOTIFY"


def _fits(service: Any, title: str, body: str) -> bool:
    has_own_title = service.title_maxlen > 0 and not service.overflow_amalgamate_title
    text = body if has_own_title else f"{title}{'.' * _TITLE_MARKS}\n{body}"
    if 0 < service.body_max_line_count <= text.count("\n"):
        return False
    its_format = service.resolve_format(NotifyFormat.TEXT)
    text = convert_between(NotifyFormat.TEXT, its_format, text)  # type: ignore[no-untyped-call]
    limit = min(service.body_maxlen, _LOWER_LIMITS.get(str(service.service_name), service.body_maxlen))
    # Several services count bytes where Apprise counts characters, and Chinese takes three bytes for each.
    counts_characters = limit <= _LONGEST_SMS or str(service.service_name) in _COUNT_CHARACTERS
    return bool((len(text) if counts_characters else len(text.encode())) <= limit)


def _unusable(usable: list[Any]) -> str:
    others = f" (it can use: {', '.join(str(service.service_name) for service in usable)})" if usable else ""
    return (
        f"NIGHTCRAWL_NOTIFY holds a URL that Apprise cannot use{others}. "
        "Write it as Apprise documents it, such as json://host/path or slack://token/channel."
    )


@contextmanager
def _as_warning(found: list[str], outcome: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        found.append(f"Apprise failed on NIGHTCRAWL_NOTIFY ({type(error).__name__}), so {outcome}. Check its URLs.")


@contextmanager
def _overheard() -> Iterator[list[str]]:
    """Collect what Apprise logs, and keep it from the handlers of whichever program we run in."""
    log: list[str] = []

    def swallow(record: logging.LogRecord) -> bool:
        log.append(record.getMessage())
        return False

    logger = logging.getLogger("apprise")
    level = logger.level
    logger.addFilter(swallow)
    logger.setLevel(logging.DEBUG)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield log
    finally:
        logger.setLevel(level)
        logger.removeFilter(swallow)
