"""What can be asked of a reader that visits the sites itself."""

from dataclasses import dataclass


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


@dataclass(frozen=True, slots=True)
class RobotsRequest:
    origin: str
    hops: tuple[str, ...] = ()
    """Where the file's redirects have led so far."""

    @property
    def url(self) -> str:
        return self.hops[-1] if self.hops else f"{self.origin}/robots.txt"


SiteRequest = PageRequest | RobotsRequest
