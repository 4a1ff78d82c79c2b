"""The bounds of a crawl."""

import re
from fnmatch import fnmatchcase
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlsplit

from nightcrawl.job import limits
from nightcrawl.job.format.section import Section, TemplateKey, main_key, whole
from nightcrawl.job.values.addresses import parse_glob

_NOT_A_PAGE = re.compile(
    r"""\.(?:
        a?png|avif|bmp|eps|gif|heic|ico|jpe?g|psd|svgz?|tiff?|webp
        |[cm]?js|wasm|css|(?:js|css)\.map|webmanifest|eot|[ot]tf|woff2?
        |7z|bz2|gz|jar|rar|tar|tbz2?|tgz|txz|xz|zip|zst|apk|deb|dmg|exe|iso|msi|rpm|whl
        |aac|avi|flac|flv|m4[av]|mkv|mov|mp[34]|mpe?g|og[gv]|wav|webm|wm[av]
    )$""",
    re.IGNORECASE | re.VERBOSE,
)


def _globs(about: str) -> TemplateKey:
    return TemplateKey(about, lambda text: [parse_glob(text)], is_list=True)


class Crawl(Section, title="a crawl"):
    """A glob that names a column is a template until a row fills it in."""

    main = main_key("url", "A start page or a sitemap.", is_prose=False)
    if_missing = "this crawl has no page to start from. Add `url:` to it, with a dash before its first key only."

    include: Annotated[
        tuple[Any, ...], _globs("Globs on the path, such as /guide/*. The default is the start's folder.")
    ] = ()
    exclude: Annotated[tuple[Any, ...], _globs("Globs on the path, such as */old/*.")] = ()
    max_pages: Annotated[int, whole("Most pages to read.", 1, limits.QUERIES)] = 100
    depth: Annotated[int, whole("Most links away from the start.", 0, 1_000_000)] = 5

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
        return self.model_dump_json()

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls.model_validate_json(text)


def _matches(globs: tuple[str, ...], spellings: tuple[str, ...]) -> bool:
    return any(fnmatchcase(spelling, glob) for glob in globs for spelling in spellings)
