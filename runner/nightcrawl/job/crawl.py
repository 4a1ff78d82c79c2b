"""The bounds of a crawl."""

import re
from fnmatch import fnmatchcase
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlsplit

from nightcrawl.job import limits
from nightcrawl.job.faults import shown
from nightcrawl.job.format.section import Key, Section, TemplateKey, main_key, whole
from nightcrawl.job.values.addresses import parse_glob
from nightcrawl.job.values.text import one_line
from nightcrawl.job.yaml.nodes import KeyValue
from nightcrawl.text.urls import is_same_site

OUTSIDE_THE_FOLDER = "it is outside the start's folder"

_NOT_A_PAGE = re.compile(
    r"""\.(?:
        a?png|avif|bmp|eps|gif|heic|ico|jpe?g|psd|svgz?|tiff?|webp
        |[cm]?js|wasm|css|(?:js|css)\.map|webmanifest|eot|[ot]tf|woff2?
        |7z|bz2|gz|jar|rar|tar|tbz2?|tgz|txz|xz|zip|zst|apk|deb|dmg|exe|iso|msi|rpm|whl
        |aac|avi|flac|flv|m4[av]|mkv|mov|mp[34]|mpe?g|og[gv]|wav|webm|wm[av]
    )$""",
    re.IGNORECASE | re.VERBOSE,
)


def entries(about: str) -> Key:
    """A key that holds entries of `find`."""
    return Key(about, is_list=True, is_prose=True, reader=_read_entries)


def _read_entries(typed: KeyValue) -> tuple[str, ...]:
    read = tuple(dict.fromkeys(filter(None, (typed.parsed(text, _parse_entry) for text in typed.texts()))))
    if len(read) > limits.PAGES_TO_FIND:
        typed.faults.add(typed.line, f"this list names {len(read):,} pages. Name up to {limits.PAGES_TO_FIND}.")
    return read


def _parse_entry(text: str) -> str:
    from nightcrawl.text.link_ranking import kind_of

    entry = one_line(text)
    if re.search("[,，、]", entry):
        raise ValueError(f"{shown(text)} is one page's name. Write a list, as in [terms, privacy].")
    if re.search("[{}]|^/|://", entry) or len(entry) > limits.PAGE_NAME_CHARS or not kind_of(entry).names:
        raise ValueError(f"{shown(text)} cannot name a page. Give the words of a link to it, as in refund policy.")
    return entry


def _globs(about: str) -> TemplateKey:
    return TemplateKey(about, lambda text: [parse_glob(text)], is_list=True)


class Crawl(Section, title="a crawl"):
    """A glob that names a column is a template until a row fills it in."""

    main = main_key("url", "A start page or a sitemap.", is_prose=False)
    if_missing = "this crawl has no page to start from. Add `url:` to it, with a dash before its first key only."

    find: Annotated[
        tuple[str, ...], entries("Pages to look for, such as terms, privacy and pricing. Little else is read.")
    ] = ()
    include: Annotated[
        tuple[Any, ...], _globs("Globs on the path, such as /guide/*. The default is the start's folder.")
    ] = ()
    exclude: Annotated[tuple[Any, ...], _globs("Globs on the path, such as */old/*.")] = ()
    max_pages: Annotated[int, whole("Most pages to read.", 1, limits.QUERIES)] = 100
    depth: Annotated[int, whole("Most links away from the start.", 0, 1_000_000)] = 5

    def admits(self, start_url: str, url: str) -> bool:
        """Whether a crawl without `find` reads this URL. Both are normalised."""
        return self.why_not(start_url, url) is None

    def why_not(self, start_url: str, url: str, *, in_any_folder: bool = False) -> str | None:
        if not is_same_site(start_url, url):
            return "it is on another host"
        if (why := self.why_not_by_path(url)) or self.include or in_any_folder:
            return why
        start = urlsplit(start_url).path
        return None if urlsplit(url).path.startswith(start[: start.rfind("/") + 1]) else OUTSIDE_THE_FOLDER

    def why_not_by_path(self, url: str) -> str | None:
        page = urlsplit(url)
        if _NOT_A_PAGE.search(page.path):
            return "its kind of file is not read"
        path = unquote(page.path)
        spellings = (path, f"{path}?{unquote(page.query)}") if page.query else (path,)
        if _matches(self.exclude, spellings):
            return "exclude matches it"
        return "include does not match it" if self.include and not _matches(self.include, spellings) else None

    def to_json(self) -> str:
        return self.model_dump_json()

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls.model_validate_json(text)


def _matches(globs: tuple[str, ...], spellings: tuple[str, ...]) -> bool:
    return any(fnmatchcase(spelling, glob) for glob in globs for spelling in spellings)
