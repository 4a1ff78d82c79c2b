"""What can be asked of a reader that visits the sites itself."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PageRequest:
    url: str
    etag: str | None = None
    last_modified: str | None = None
    wants_links: bool = False
    may_be_sitemap: bool = False


@dataclass(frozen=True, slots=True)
class RobotsRequest:
    origin: str


SiteRequest = PageRequest | RobotsRequest
