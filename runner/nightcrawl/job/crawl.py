"""The bounds of a crawl."""

import json
import re
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from typing import Self
from urllib.parse import unquote, urlsplit

_NOT_A_PAGE = re.compile(
    r"""\.(?:
        a?png|avif|bmp|eps|gif|heic|ico|jpe?g|psd|svgz?|tiff?|webp
        |[cm]?js|wasm|css|(?:js|css)\.map|webmanifest|eot|[ot]tf|woff2?
        |7z|bz2|gz|jar|rar|tar|tbz2?|tgz|txz|xz|zip|zst|apk|deb|dmg|exe|iso|msi|rpm|whl
        |aac|avi|flac|flv|m4[av]|mkv|mov|mp[34]|mpe?g|og[gv]|wav|webm|wm[av]
    )$""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Crawl:
    include: tuple[str, ...] = ()
    """Globs on the path. They take the place of the start's folder."""
    exclude: tuple[str, ...] = ()
    max_pages: int = 100
    depth: int = 5

    def admits(self, start_url: str, url: str, *, listed: bool = False) -> bool:
        """Whether the crawl reads this URL. Both are normalised. A sitemap's `listed` pages may be in any folder."""
        return self.why_not(start_url, url, listed=listed) is None

    def why_not(self, start_url: str, url: str, *, listed: bool = False) -> str | None:
        start, page = urlsplit(start_url), urlsplit(url)
        if page.netloc != start.netloc:
            return "it is on another host"
        if _NOT_A_PAGE.search(page.path):
            return "its kind of file is not read"
        path = unquote(page.path)
        spellings = (path, f"{path}?{unquote(page.query)}") if page.query else (path,)
        if _matches(self.exclude, spellings):
            return "exclude matches it"
        if self.include:
            return None if _matches(self.include, spellings) else "include does not match it"
        is_inside = listed or page.path.startswith(start.path[: start.path.rfind("/") + 1])
        return None if is_inside else "it is outside the start's folder"

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text)
        return cls(tuple(parts["include"]), tuple(parts["exclude"]), parts["max_pages"], parts["depth"])


def _matches(globs: tuple[str, ...], spellings: tuple[str, ...]) -> bool:
    return any(fnmatchcase(spelling, glob) for glob in globs for spelling in spellings)
