"""What every provider does: make a request of a stored payload, and a typed reply of the response."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, tzinfo

from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response, moment, retry_after
from nightcrawl.providers.replies import Failure, Hit, Hits, Reply
from nightcrawl.providers.session import is_temporary
from nightcrawl.text.urls import UnusableUrl, parse_url
from nightcrawl_db.enums import Billing

_BY_STATUS = {
    401: Failure.BAD_KEY,
    402: Failure.NO_BALANCE,
    403: Failure.REFUSED,
    404: Failure.NOT_THE_SERVICE,
    405: Failure.NOT_THE_SERVICE,
    407: Failure.NOT_THE_SERVICE,
    429: Failure.THROTTLED,
}
_REQUEST_ID = re.compile(r"\s*\(request_id: ([\w-]{1,80})\)\s*$", re.ASCII)


class Endpoint(ABC):
    """One kind of call to one provider. It keeps no state and never retries."""

    def base(self, url: str) -> str:
        """What a request's path follows, given the URL that the user has set."""
        return url

    def headers(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    def request(self, payload: str) -> Request: ...

    @abstractmethod
    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        """What a 2xx comes to, or None if its body is not what the provider promises."""

    def is_own_error(self, body: Body) -> bool:
        """Whether an error is in the provider's own form. A proxy or a firewall has its own."""
        return isinstance(error := body.get("error"), dict) and isinstance(error.get("message"), str)

    def failure(self, response: Response) -> Failure:
        """What an error means. Override this where the status does not say."""
        if response.status == 403 and not self.is_own_error(response.body):
            return Failure.GATEWAY_REFUSED
        return _BY_STATUS.get(response.status, Failure.TEMPORARY if is_temporary(response.status) else Failure.INVALID)

    def refusal(self, response: Response, clean: Cleaner) -> Reply:
        status = response.status
        failure = Failure.NOT_THE_SERVICE if 300 <= status < 400 else self.failure(response)
        message, request_id = error_message(response.body) or f"HTTP {status}", None
        if failure in (Failure.NOT_THE_SERVICE, Failure.GATEWAY_REFUSED) and not self.is_own_error(response.body):
            message = f"HTTP {status}, which did not come from the service"
        elif tail := _REQUEST_ID.search(message, max(0, len(message) - 120)):
            message, request_id = message[: tail.start()], tail[1]
        message = clean.message(message, about_key=failure is Failure.BAD_KEY)
        return Reply(failure, Billing.FREE, message, request_id=request_id, retry_after=retry_after(response.headers))

    def reply(self, payload: str, response: Response, clean: Cleaner) -> Reply:
        if response.status >= 300:
            return self.refusal(response, clean)
        return self.read(payload, response, clean) or self.unreadable(response, clean)

    def unreadable(self, response: Response, clean: Cleaner) -> Reply:
        message = error_message(response.body) or "The reply cannot be read"
        return Reply(Failure.TEMPORARY, Billing.UNKNOWN, clean.message(message))


def error_message(body: Body, depth: int = 0) -> str | None:
    """In any of the forms that providers, gateways and local model servers use."""
    for name in ("error", "errors", "detail", "message", "msg", "error_msg", "base_resp", "status_msg"):
        match body.get(name):
            case str(said) if said.strip():
                # Web frameworks put the status's name in `error`, and the cause beside it.
                cause = body.get("message") if name == "error" else None
                return f"{said}: {cause}" if isinstance(cause, str) and cause != said else said
            case (dict() as inner) | [dict() as inner, *_] if depth < 3:
                if found := error_message(inner, depth + 1):
                    place = inner.get("loc")  # a validation error names its field apart
                    return f"{place[-1]}: {found}" if isinstance(place, list) and place else found
    return None


def hit(
    clean: Cleaner,
    url: object,
    *,
    score: object = None,
    authority: object = None,
    published: date | None = None,
    title: object = None,
    site_name: object = None,
    snippet: object = None,
    summary: object = None,
    content: object = None,
) -> Hit | None:
    """A result from its fields as they came. An odd field costs only that field, and an unusable URL that result."""
    try:
        address = parse_url(clean.text(url) or "")
    except UnusableUrl:
        return None
    rank = number(authority)
    texts = (clean.text(text) for text in (title, site_name, snippet, summary, content))
    return Hit(address, number(score), None if rank is None else int(rank), published, *texts)


def distinct(hits: Iterable[Hit | None]) -> Hits:
    """A page that fills several places keeps its first, and any text that came with another."""
    by_url: dict[str, Hit] = {}
    for each in filter(None, hits):
        first = by_url.setdefault(each.address.url, each)
        if each.content and not first.content:
            by_url[each.address.url] = replace(first, content=each.content)
    return Hits(tuple(by_url.values()))


def number(value: object) -> float | None:
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e6:
        return float(value)
    return None


def day(value: object, zone: tzinfo | None = None) -> date | None:
    """The day of an ISO or HTTP date, as it is written or else in `zone`."""
    if not isinstance(value, str):
        return None
    try:
        when: datetime | None = datetime.fromisoformat(value)
    except ValueError:
        when = moment(value)
    with suppress(OverflowError):
        if when and when.year > 1:  # the year 1 is how many servers write "no date"
            return (when.astimezone(zone) if zone and when.tzinfo else when).date()
    return None
