"""A message, and how it is cut to a service's limit: the least important parts go first."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from nightcrawl.output.printable import printable
from nightcrawl.text.passwords import hide_logins, hide_passwords


class Kind(StrEnum):
    """Apprise's words, from which a service picks a colour or an icon."""

    INFO = "info"
    SUCCESS = "success"
    WARNING = "warning"
    FAILURE = "failure"


@dataclass(frozen=True)
class Message:
    title: str
    kind: Kind
    opening: Sequence[str] = ()  # lines that need the reader to act
    items: Sequence[str] = ()  # the news, the most important first
    total: int = 0  # of items, with those that were never listed
    more: str = "{count}"  # the line that counts the items left out
    closing: Sequence[str] = ()  # the run's figures

    def body(self, fits: Callable[[str], bool]) -> str:
        fewest = min(1, len(self.items))
        lines = next((n for n in range(len(self.closing), -1, -1) if fits(self._body(fewest, n))), None)
        if lines is not None:
            counts = range(fewest, len(self.items) + 1)
            first_over = bisect_left(counts, True, key=lambda count: not fits(self._body(count, lines)))
            return self._body(counts[first_over - 1], lines)
        text = self._body(fewest, 0)
        first_over = bisect_left(range(len(text)), True, key=lambda length: not fits(text[:length] + "…"))
        return text[: max(0, first_over - 1)] + "…"

    def _body(self, items: int, closing_lines: int) -> str:
        more = self.more.replace("{count}", f"{self.total - items:,}", 1) if self.total > items else ""
        parts = ["\n".join(self.opening), *self.items[:items], more, "\n".join(self.closing[:closing_lines])]
        return safe("\n\n".join(filter(None, parts)))


def safe(text: str) -> str:
    return hide_passwords(hide_logins(printable(text)))
