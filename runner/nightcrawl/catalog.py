"""The providers, their traits, limits and list prices. A search provider's code is `providers/search/NAME.py`."""

from collections.abc import Mapping
from dataclasses import dataclass

from nightcrawl_db.enums import Source

DEEPSEEK = "deepseek"
DIRECT = "direct"
LIBRARY = "library"
CUSTOM_CHAT = "custom"
"""The provider of a model call that goes to a server other than DeepSeek's."""


@dataclass(frozen=True, slots=True)
class Listing:
    title: str
    url: str | None
    """None for a server that the user runs."""
    qps: float
    prices: Mapping[str, str]
    """Per 1,000 calls, by currency. A provider with no price is free, and takes no key."""
    also_read: str | None = None
    """The name that other programs give to its key or, if it takes none, to its URL."""


SEARCH_SERVICES = {
    "searxng": Listing("SearXNG", None, 1, {}, also_read="SEARXNG_URL"),
    "brave": Listing("Brave", "https://api.search.brave.com", 50, {"USD": "5"}, also_read="BRAVE_SEARCH_API_KEY"),
    "tavily": Listing("Tavily", "https://api.tavily.com", 1.6, {"USD": "8"}),
    "exa": Listing("Exa", "https://api.exa.ai", 10, {"USD": "7"}),
    "bocha": Listing("Bocha", "https://api.bocha.cn", 2, {"CNY": "36"}),
}
SEARCH_PROVIDERS = (DEEPSEEK, LIBRARY, *SEARCH_SERVICES)


@dataclass(frozen=True, slots=True)
class Reader:
    """A provider of pages. Other code asks for these traits, and never tests a reader's name."""

    source: Source
    rendered_source: Source | None = None
    """For a reader that can run a page's scripts."""
    visits_sites: bool = False
    """It asks each site itself, so robots.txt binds it, a failure is that site's alone, and no call costs anything."""
    gives_links: bool = False
    reads_pdfs: bool = False
    version: int = 1
    """Raise it whenever the same page would give other text. Stored texts are then read again, and are no news."""
    most_in_flight: int | None = None
    """For a reader whose calls take up this machine's memory for as long as they last."""


READERS = {
    DEEPSEEK: Reader(Source.FETCH),
    DIRECT: Reader(
        Source.DIRECT,
        Source.BROWSER,
        visits_sites=True,
        gives_links=True,
        reads_pdfs=True,
        version=2,
        most_in_flight=128,
    ),
}

DEEPSEEK_CALL_PRICES = {"USD": "0.75", "CNY": "5"}
"""Per 1,000 calls of Search or Fetch."""

_FLASH = {"USD": ("0.30", "0.006", "1.20"), "CNY": ("2", "0.04", "8")}
DEFAULT_MODEL = "deepseek-flash"
MODEL_PRICES = {
    DEFAULT_MODEL: _FLASH,
    "deepseek-v4-flash": _FLASH,
    "deepseek-v4-pro": {"USD": ("1.32", "0.044", "3.96"), "CNY": ("9", "0.30", "27")},
}
"""DeepSeek's input, cached input and output, per million tokens, in peak hours."""


def is_local(provider: str) -> bool:
    """Whether a search is answered from the database, with no call."""
    return provider == LIBRARY


def visits_sites(provider: str) -> bool:
    """`Reader.visits_sites`, for a provider of any kind of call."""
    return provider in READERS and READERS[provider].visits_sites


def reader_version(provider: str) -> int:
    """`Reader.version`, for a provider of any kind of call."""
    return READERS[provider].version if provider in READERS else 1


def is_outdated(source: Source, version: int) -> bool:
    """Whether a stored text was made by another version of its reader."""
    return any(source in (each.source, each.rendered_source) and each.version != version for each in READERS.values())


def crawl_reader(provider: str) -> str:
    """Who reads a crawl's page, which `provider` would read otherwise."""
    return provider if READERS[provider].gives_links else DIRECT
