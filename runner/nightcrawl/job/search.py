"""One search, in no provider's terms, and the filter that its results must pass."""

import json
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Self
from urllib.parse import urlsplit

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.job.values.operators import split_operators


class Unsupported(ValueError):
    """A provider cannot make this search. `key` is the job's key at fault, such as `lang` or `query`."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True, slots=True)
class Filter:
    """What a query asks of its results. Providers treat sites as a hint, so we enforce them."""

    sites: tuple[str, ...] = ()
    """Each is `host` or `host/path-prefix`."""
    exclude_sites: tuple[str, ...] = ()
    min_score: float = 0.0
    min_authority: int = 0

    def passes(self, url: str, score: float | None, authority: int | None) -> bool:
        """Whether to keep a result, given its normalised URL. An unknown score or authority passes."""
        if self.min_score and score is not None and score < self.min_score:
            return False
        if authority is not None and 0 <= authority < self.min_authority:
            return False
        if any(covers(site, url) for site in self.exclude_sites):
            return False
        return not self.sites or any(covers(site, url) for site in self.sites)

    def to_json(self) -> str:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        return json.dumps({name: value for name, value in parts.items() if value}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**_with_tuples(text))


def covers(site: str, url: str) -> bool:
    """Whether the URL is on the site or a subdomain of it, and under the site's path if it has one."""
    name, _, prefix = site.partition("/")
    parts = urlsplit(url)
    if not f".{parts.hostname}".endswith(f".{name.strip('[]')}"):
        return False
    # People type github.com/acme for github.com/Acme, and no site keeps two sections apart by case alone.
    return not prefix or f"{parts.path}/".lower().startswith(f"/{prefix}/".lower())


@dataclass(frozen=True, slots=True)
class Search:
    words: str
    """The query as it was typed, with any operators in it."""
    provider: str = DEEPSEEK
    question: str | None = None
    count: int = 10
    sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    after: date | None = None
    before: date | None = None
    localization: str | None = None
    need_content: bool = False
    min_score: float = 0.0
    min_authority: int = 0

    @property
    def filter(self) -> Filter:
        """With the sites that are typed in the words."""
        whole = self.without_typed_operators()
        return Filter(whole.sites, whole.exclude_sites, self.min_score, self.min_authority)

    def without_typed_operators(self) -> Self:
        """With each typed site:, -site:, lang:, after: and before: moved from the words to its field.

        Where a field is set too, both hold. If nothing could meet both, the field stays as it is.
        """
        if ":" not in self.words:
            return self
        words, typed = split_operators(self.words)
        if not typed:
            return self
        sites, languages = typed.get("site", []), typed.get("lang", [])
        afters, befores = ([date.fromisoformat(day) for day in typed.get(name, [])] for name in ("after", "before"))
        return replace(
            self,
            words=words,
            sites=common_sites(self.sites, tuple(sites)) or self.sites or tuple(sites),
            exclude_sites=tuple(dict.fromkeys([*self.exclude_sites, *typed.get("-site", [])])),
            languages=tuple(code for code in languages if code in (self.languages or languages)) or self.languages,
            after=max(filter(None, [self.after, *afters]), default=None),
            before=min(filter(None, [self.before, *befores]), default=None),
        )

    def options_json(self) -> str | None:
        """The parts that are not at their defaults, without the words and the question."""
        options = {name: value for name, default in _OPTIONS.items() if (value := getattr(self, name)) != default}
        return json.dumps(options, ensure_ascii=False, separators=(",", ":"), default=str) if options else None

    @classmethod
    def from_stored(cls, words: str, question: str | None, options_json: str | None) -> Self:
        options = _with_tuples(options_json or "{}")
        options |= {name: date.fromisoformat(options[name]) for name in ("after", "before") if name in options}
        return cls(words, question=question, **options)


_OPTIONS = {part.name: part.default for part in fields(Search) if part.name not in ("words", "question")}


def _with_tuples(text: str) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in json.loads(text).items()}


def common_sites(these: tuple[str, ...], those: tuple[str, ...]) -> tuple[str, ...]:
    """The sites that both lists cover."""
    inside = (
        site
        for sites, others in ((these, those), (those, these))
        for site in sites
        if any(covers(other, f"//{site}") for other in others)
    )
    return tuple(dict.fromkeys(inside))
