"""A page's lines as they are compared: by the words that a reader sees."""

import re
from collections.abc import Iterator

from nightcrawl.text import data
from nightcrawl.text.changes.alignment import Stretch, differences
from nightcrawl.text.markdown import Line, marked_lines
from nightcrawl.text.prices import SIGNS

PATTERNS = data.Patterns("changes", "(?i){}", SIGN=f"[{SIGNS}]")
_SURELY_WORDS = re.compile(r"[-*#|>_ ]{0,9}(?:[^\W_]|\[[^\W_][^\]]{0,200}+\]\()")


def read_copy(text: str) -> list[Line]:
    """The lines that say something. Most are the same in both copies, and their words are never worked out."""
    return [line for line in marked_lines(text) if _SURELY_WORDS.match(line.source) or line.text]


def changed_stretches(old: list[Line], new: list[Line]) -> Iterator[Stretch]:
    """Where the words differ, among the lines that are written differently."""
    for gone, come in differences([line.source for line in old], [line.source for line in new]):
        was, now = [line.text for line in old[gone]], [line.text for line in new[come]]
        if set(was).isdisjoint(now):
            yield gone, come
        else:
            yield from ((_within(gone, left), _within(come, came)) for left, came in differences(was, now))


def _within(outer: slice, inner: slice) -> slice:
    return slice(outer.start + inner.start, outer.start + inner.stop)
