"""A page's links, and the text in which they are stored.

The first line is `#` and the page's canonical address. Each other line is one link, with tabs between its parts. A
sitemap's text has no such first line, and its links are addresses alone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self


class Role(StrEnum):
    """What the markup shows of a link. The last two are told only of a link to another host."""

    PLAIN = ""
    NEXT = "next"
    SECTION = "section"  # it leads to a part of its own page
    FOOTER = "footer"
    WIDGET = "widget"


class Link(NamedTuple):
    """No part holds a tab or a line break."""

    url: str
    words: str = ""
    role: str = Role.PLAIN
    # The text on its line, for a link to another host.
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class PageLinks:
    text: str

    @classmethod
    def of(cls, links: Iterable[Link], canonical: str = "") -> Self:
        lines = dict.fromkeys("\t".join(link).rstrip("\t") for link in links)
        return cls("\n".join([f"#{canonical}", *lines]))

    def __iter__(self) -> Iterator[Link]:
        return self.besides(set())

    def besides(self, seen: set[str]) -> Iterator[Link]:
        """Those that no earlier call with this set has given. The pages of a site share most of their links."""
        for line in self.text.split("\n"):
            if line and line not in seen and line[0] != "#":
                seen.add(line)
                yield Link(*line.split("\t"))

    @property
    def canonical(self) -> str:
        return self.text.partition("\n")[0][1:] if self.text.startswith("#") else ""

    @property
    def urls(self) -> tuple[str, ...]:
        """Of other pages, each once."""
        return tuple(dict.fromkeys(link.url for link in self if link.role != Role.SECTION))
