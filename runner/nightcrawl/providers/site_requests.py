"""What can be asked of a reader that visits the sites itself."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class PageRequest:
    url: str
    etag: str | None = None
    last_modified: str | None = None
    wants_links: bool = False
    may_be_sitemap: bool = False
    first_url: str = ""
    """The page's own address, before any redirect."""
    body_sha256: bytes | None = None
    """Of the copy that we hold. A body with this hash is not parsed again."""
    is_copy_private: bool = False
    may_log_in: bool = True
    """With the user's own headers for the site."""
    browser: Literal["auto", "always"] | None = None
    wants_every_part: bool = False
    """A rendered page fails if its site failed to send any of its scripts or data, however much text it has."""


@dataclass(frozen=True, slots=True)
class RobotsRequest:
    origin: str
    hops: tuple[str, ...] = ()
    """Where the file's redirects have led so far."""
    may_log_in: bool = True

    @property
    def url(self) -> str:
        return self.hops[-1] if self.hops else f"{self.origin}/robots.txt"


SiteRequest = PageRequest | RobotsRequest
