"""Reads a reply that is no 200. The status decides: the service's `code` is the same for nearly every error."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from nightcrawl.providers.bodies import Body
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.providers.text import Cleaner
from nightcrawl_db.enums import Billing

_BY_STATUS = {
    401: Failure.BAD_KEY,
    402: Failure.NO_BALANCE,
    403: Failure.REFUSED,
    404: Failure.NOT_RETRIEVED,
    429: Failure.THROTTLED,
}
_REQUEST_ID = re.compile(r"\s*\(request_id: ([\w-]{1,80})\)\s*$", re.ASCII)


def read_refusal(status: int, body: Body, headers: Mapping[str, str], clean: Cleaner) -> Reply:
    if 300 <= status < 400 or (status in (403, 404, 405, 407) and not _is_the_services(body)):
        return Reply(Failure.NOT_THE_SERVICE, Billing.FREE, f"HTTP {status}, which did not come from the service")
    failure = _BY_STATUS.get(status, Failure.TEMPORARY if is_temporary(status) else Failure.INVALID)
    message, request_id = error_message(body) or f"HTTP {status}", None
    if tail := _REQUEST_ID.search(message, max(0, len(message) - 120)):
        message, request_id = message[: tail.start()], tail[1]
    # The model may have run, and been billed, before its content filter spoke.
    billing = Billing.UNKNOWN if "Content Exists Risk" in message else Billing.FREE
    message = clean.message(message, about_key=status == 401)
    return Reply(failure, billing, message, request_id=request_id, retry_after=_retry_after(headers))


def is_temporary(status: int) -> bool:
    return status in (408, 429) or status >= 500


def error_message(body: Body) -> str | None:
    """In the service's own form, or in those of gateways and local model servers."""
    match body:
        case {"error": {"message": str(said)}} | {"error": str(said)} | {"message": str(said)} | {"detail": str(said)}:
            return said
    return None


def _is_the_services(body: Body) -> bool:
    return isinstance(error := body.get("error"), dict) and isinstance(error.get("message"), str)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    if until := _moment(value):
        # By the sender's own clock, where it gives one: ours may disagree.
        return max(0.0, (until - (_moment(headers.get("Date", "")) or datetime.now(UTC))).total_seconds())
    return None


def _moment(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
