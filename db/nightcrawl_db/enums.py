"""The words that the tables hold. They are part of the database format, so none may change."""

from enum import StrEnum
from typing import NamedTuple


class Lane(StrEnum):
    SEARCH = "search"
    FETCH = "fetch"
    CHAT = "chat"


class Channel(NamedTuple):
    """One kind of call to one provider. Each has its own queue, totals and throttle."""

    lane: Lane
    provider: str

    @property
    def name(self) -> str:
        return f"{self.lane}:{self.provider}"


class Source(StrEnum):
    """What brought a text."""

    SEARCH = "search"
    FETCH = "fetch"
    CHAT = "chat"
    DIRECT = "direct"


class TaskState(StrEnum):
    LEAD = "lead"  # a page that was found and that no query needs
    BARRED = "barred"  # the twin of a refused page, which nothing has found yet
    READY = "ready"
    WAITING = "waiting"  # backing off until `due_at`
    SENT = "sent"
    RECEIVED = "received"
    UNAVAILABLE = "unavailable"
    SITEMAP = "sitemap"  # read, but a list of pages and no page itself


class Gap(StrEnum):
    """Why a page or a query has no usable text."""

    REFUSED = "refused"
    NOT_RETRIEVED = "not_retrieved"
    INVALID = "invalid"
    RETRIES_EXHAUSTED = "retries_exhausted"
    LOGIN_WALL = "login_wall"
    PAYWALL = "paywall"
    BOT_CHECK = "bot_check"
    SOFT_404 = "soft_404"
    ERROR_PAGE = "error_page"
    EMPTY_PAGE = "empty_page"
    DISALLOWED = "disallowed"
    PRIVATE_ADDRESS = "private_address"
    NOT_FOUND = "not_found"
    UNREADABLE = "unreadable"
    NO_RESULTS = "no_results"
    NOT_SEARCHED = "not_searched"


class Billing(StrEnum):
    BILLED = "billed"
    FREE = "free"
    UNKNOWN = "unknown"


class RunState(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"


class Stop(StrEnum):
    """Why a run stopped with work still pending."""

    DEADLINE = "deadline"
    BUDGET = "budget"
    INTERRUPTED = "interrupted"
    BAD_KEY = "bad_key"
    NO_BALANCE = "no_balance"
    BAD_BASE_URL = "bad_base_url"
    OUTAGE = "outage"


class Verdict(StrEnum):
    CITED = "cited"
    UNCONFIRMED = "unconfirmed"
