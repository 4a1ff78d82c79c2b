"""What a call can come to."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from nightcrawl.text.content.rejection import Rejection
from nightcrawl.text.links import PageLinks
from nightcrawl.text.urls import Address
from nightcrawl_db.enums import Billing

TOO_LARGE_FOR_MEMORY = "The page needs more memory than one page may take, or than this process is allowed."
Validators = tuple[str | None, str | None]
"""A page's ETag and Last-Modified."""


class Failure(Enum):
    BAD_KEY = auto()
    NO_BALANCE = auto()
    NOT_THE_SERVICE = auto()  # a wrong base URL, or a proxy in the way
    BAD_CERTIFICATE = auto()
    GATEWAY_REFUSED = auto()  # a 403 that is not the service's own
    REFUSED = auto()
    NOT_RETRIEVED = auto()
    INVALID = auto()
    THROTTLED = auto()
    TEMPORARY = auto()  # also a call that got no reply, and a 200 that cannot be read
    UNREACHABLE = auto()  # it was never sent: the provider is down or, for a site, our own network is
    THIS_MACHINE = auto()  # such as a full temporary folder
    # Only a direct fetch gives these.
    PRIVATE_ADDRESS = auto()
    DISALLOWED = auto()  # what a rendered page needs
    NOT_FOUND = auto()
    UNREADABLE = auto()


@dataclass(frozen=True, slots=True)
class Hit:
    """One search result."""

    address: Address
    score: float | None
    authority: int | None
    published: date | None
    title: str | None
    site_name: str | None
    snippet: str | None
    summary: str | None
    content: str | None


@dataclass(frozen=True, slots=True)
class Hits:
    hits: tuple[Hit, ...]  # a page once, at its first place


@dataclass(frozen=True, slots=True)
class FetchedPage:
    title: str
    content: str
    # Only a direct fetch knows the rest.
    content_type: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    links: PageLinks | None = None  # when asked for
    body_sha256: bytes | None = None
    is_checked: bool = False  # it has taken the content check already
    rejection: Rejection | None = None
    awaits_scripts: bool = False
    """Its markup shows that scripts would add to it, if only a part. Of a rendered page: it is still a shell."""
    is_rendered: bool = False


@dataclass(frozen=True, slots=True)
class Redirect:
    to: Address


@dataclass(frozen=True, slots=True)
class NotModified:
    """The copy that we hold is still the page: its site says so, or has sent the same body again."""

    validators: Validators | None = None  # that came with that body


@dataclass(frozen=True, slots=True)
class Sitemap:
    urls: tuple[str, ...]  # normalised, each once
    is_index: bool  # the URLs are those of more sitemaps


@dataclass(frozen=True, slots=True)
class Robots:
    """A site's robots.txt. A missing file is an empty one."""

    text: str
    crawl_delay: float | None


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int  # the cached ones included
    cached_input_tokens: int
    output_tokens: int


@dataclass(frozen=True, slots=True)
class Turn:
    choice: str  # JSON: the model's `message`, and its `finish_reason`


@dataclass(frozen=True, slots=True)
class Weights:
    """What a server says of the file behind a model's name."""

    description: str


@dataclass(frozen=True, slots=True)
class Balance:
    is_available: bool
    amounts: tuple[tuple[str, str], ...]  # currency and total


@dataclass(frozen=True, slots=True)
class Reply:
    content: Hits | FetchedPage | Redirect | NotModified | Sitemap | Robots | Turn | Weights | Balance | Failure
    billing: Billing
    message: str | None = None
    usage: Usage | None = None
    status: int | None = None
    request_id: str | None = None
    retry_after: float | None = None
    cost: int | None = None  # in ledger units, when the provider states what this call cost
    is_private: bool = False  # the user's own headers were sent
