"""Search, crawl and read the web in batches. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from nightcrawl.errors import (
    DatabaseError,
    JobError,
    NightcrawlError,
    OutputError,
    SettingsError,
    UnknownRunError,
    UsageError,
)

if TYPE_CHECKING:
    from nightcrawl.api.public import run, run_async, table
    from nightcrawl.output.status import Status

__all__ = [
    "DatabaseError",
    "JobError",
    "NightcrawlError",
    "OutputError",
    "SettingsError",
    "Status",
    "UnknownRunError",
    "UsageError",
    "run",
    "run_async",
    "table",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The rest is imported when first used, so that `nightcrawl --help` stays quick."""
        if name not in __all__:
            raise AttributeError(f"module 'nightcrawl' has no attribute {name!r}")
        return getattr(import_module("nightcrawl.api.public"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
