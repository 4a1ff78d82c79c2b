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
    NO_LINK = "no_link"  # the crawl found no page for the query's `from`
    NOT_SEARCHED = "not_searched"
    # These three are of a page that is only discovered.
    NOT_NEEDED = "not_needed"
    FILTERED = "filtered"
    PENDING = "pending"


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
    THIS_MACHINE = "this_machine"
    BAD_BASE_URL = "bad_base_url"
    OUTAGE = "outage"
    MODEL_REFUSES = "model_refuses"


class CellStatus(StrEnum):
    """Of a cell whose pages were read. Any other cell has a `Gap` as its status."""

    CITED = "cited"
    INFERRED = "inferred"
    DOUBTFUL = "doubtful"
    NOT_STATED = "not_stated"
    UNCONFIRMED = "unconfirmed"
    ACCEPTED = "accepted"  # these three are a person's, and are never stored with a cell
    CORRECTED = "corrected"
    RECHECK = "recheck"
    PASSAGE = "passage"
    NO_PASSAGE = "no_passage"
    PRUNED = "pruned"


DECIDED = (CellStatus.ACCEPTED, CellStatus.CORRECTED, CellStatus.RECHECK)


class Stage(StrEnum):
    """What a cell that has not settled needs next."""

    PAGES = "pages"
    MODEL = "model"


class Reason(StrEnum):
    """Why a claim is rejected, a cell has no value from the model, or its value is doubtful."""

    BLANK_CLAIM = "blank_claim"
    TRIVIAL_QUOTE = "trivial_quote"
    LONG_QUOTE = "long_quote"
    ABSENT_QUOTE = "absent_quote"
    CUT_QUOTE = "cut_quote"
    JOINED_QUOTE = "joined_quote"
    BAD_ADDRESS = "bad_address"
    FILTERED_PAGE = "filtered_page"
    UNREADABLE_PAGE = "unreadable_page"
    UNREAD_PAGE = "unread_page"
    OTHER_ROW = "other_row"

    NOTHING_FOUND = "nothing_found"
    WRONG_TYPE = "wrong_type"
    OUT_OF_STEPS = "out_of_steps"
    NO_PAGE = "no_page"
    NO_QUOTE = "no_quote"
    ITEM_UNQUOTED = "item_unquoted"
    PAGES_CUT = "pages_cut"
    PAGE_MISSING = "page_missing"

    READ_ONCE = "read_once"
    OTHER_VALUE = "other_value"
    NOT_IN_QUOTE = "not_in_quote"

    SEARCH_FAILED = "search_failed"
    CALL_FAILED = "call_failed"
    CALL_REFUSED = "call_refused"
    NO_ROOM = "no_room"
    CUT_SHORT = "cut_short"
    NO_ANSWER = "no_answer"


FAILURES = (
    Reason.SEARCH_FAILED,
    Reason.CALL_FAILED,
    Reason.CALL_REFUSED,
    Reason.NO_ROOM,
    Reason.CUT_SHORT,
    Reason.NO_ANSWER,
)
"""These say nothing about the pages, so the question may be asked again."""
