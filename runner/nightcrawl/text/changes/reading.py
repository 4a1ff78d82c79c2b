"""A page's lines as they are compared: by the words that a reader sees."""

import re
from collections.abc import Iterator

from nightcrawl.text import data
from nightcrawl.text.changes.alignment import Stretch, differences
from nightcrawl.text.markdown import Line, LineKind, marked_lines
from nightcrawl.text.prices import SIGNS
from nightcrawl.text.scripts import size_of
from nightcrawl.text.sentences import STOPS

PATTERNS = data.Patterns("changes", "(?i){}", SIGN=f"[{SIGNS}]")
_SHORTEST_WRAPPED = 50
_MOST_WRAPPED = 10
_WIDEST_BREAK = 12  # with an indent. More is a line that was left out
_SURELY_WORDS = re.compile(r"[-*#|>_ ]{0,9}(?:[^\W_]|\[[^\W_][^\]]{0,200}+\]\()")


def read_copy(text: str) -> list[Line]:
    """The lines that say something. Most are the same in both copies, and their words are never worked out."""
    return [line for line in marked_lines(text) if _SURELY_WORDS.match(line.source) or line.text]


def runs_on(line: Line, following: Line) -> bool:
    """Whether a sentence goes on from one to the other, as in a PDF or in plain text."""
    if line.kind not in (LineKind.PROSE, LineKind.LIST_ITEM) or following.kind is not LineKind.PROSE:
        return False
    is_open = size_of(line.text) >= _SHORTEST_WRAPPED and not line.text.endswith((*STOPS, ":", "："))
    is_next = following.start - line.end <= _WIDEST_BREAK
    return is_open and is_next and (following.text[:1].islower() or not following.starts_paragraph)


def shared_run_on(old: list[Line], new: list[Line], i: int, j: int, step: int) -> int:
    """How many lines from these places on, or back, are in both copies and belong to the sentence beside them."""
    found = 0
    while 0 <= i < len(old) and 0 <= j < len(new) and old[i].source == new[j].source and found < _MOST_WRAPPED:
        firsts = ((old, i - (step > 0)), (new, j - (step > 0)))
        if not any(0 <= at < len(lines) - 1 and runs_on(lines[at], lines[at + 1]) for lines, at in firsts):
            break
        found, i, j = found + 1, i + step, j + step
    return found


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
