"""A message, and how it is cut to a service's limit: the least important parts go first."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from nightcrawl.output.printable import printable
from nightcrawl.text.passwords import hide_logins, hide_passwords
from nightcrawl.text.scripts import UNSPACED

_MOST_TRIED = 50
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]{{1,100}}")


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
    items: Sequence[Sequence[str]] = ()  # the news, the most important first, each from its shortest form up
    total: int = 0  # of items, with those that were never listed
    more: str = "{count}"  # the line that counts the items left out
    closing: Sequence[str] = ()  # the run's figures

    def body(self, fits: Callable[[str], bool]) -> str:
        """Every item gets its shortest form before any gets a fuller one."""
        rounds = range(max(map(len, self.items), default=0))
        steps = [(at, forms[depth]) for depth in rounds for at, forms in enumerate(self.items) if depth < len(forms)]
        fewest = min(1, len(steps))
        lines = next((n for n in range(len(self.closing), -1, -1) if fits(self._body(steps[:fewest], n))), None)
        if lines is not None:
            counts = range(fewest, len(steps) + 1)
            first_over = bisect_left(counts, True, key=lambda count: not fits(self._body(steps[:count], lines)))
            taken = steps[: counts[first_over - 1]]
            # One item that is too long must not keep the others from their fuller forms.
            named = dict(taken)
            for step in [step for step in steps[len(taken) + 1 :] if step[0] in named][:_MOST_TRIED]:
                taken += [step] if fits(self._body([*taken, step], lines)) else []
            return self._body(taken, lines)
        text = self._body(steps[:fewest], 0)
        ends = [0, *(found.end() for found in _WORD.finditer(text))]
        first_over = bisect_left(ends, True, key=lambda end: not fits(text[:end] + "…"))
        return text[: ends[max(0, first_over - 1)]] + "…"

    def _body(self, steps: Sequence[tuple[int, str]], closing_lines: int) -> str:
        items = dict(steps).values()
        more = self.more.replace("{count}", f"{self.total - len(items):,}", 1) if self.total > len(items) else ""
        parts = ["\n".join(self.opening), *items, more, "\n".join(self.closing[:closing_lines])]
        return safe("\n\n".join(filter(None, parts)))


@dataclass
class Sent:
    services: int = 0  # that took the message
    warnings: list[str] = field(default_factory=list)  # one for each of the others


def safe(text: str) -> str:
    return hide_passwords(hide_logins(printable(text)))
