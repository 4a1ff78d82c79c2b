"""Chooses runs of sentences that are likely to hold the answer."""

from collections import deque
from collections.abc import Collection, Mapping
from itertools import groupby

from nightcrawl.text.lines import LineKind
from nightcrawl.text.passages.outline import Outline

MAX_EXCERPT_LENGTH = 1000

_NEGLIGIBLE = 0.02  # of a window's odds


def best_window(page: Outline, odds: Mapping[int, float], length: int, taken: Collection[int]) -> range | None:
    """The sentences in a row, within the length, that are most likely to hold the answer."""
    spans, window = page.spans, deque[int]()
    best: list[int] = []
    total = most = 0.0
    for at, chance in odds.items():
        if at in taken or (window and _are_apart(page, window[-1], at, taken)):
            window.clear()
            total = 0.0
        if at not in taken:
            window.append(at)
            total += chance
        while window and spans[at][1] - spans[_with_heading(page, window[0], length, taken)][0] > length:
            total -= odds[window.popleft()]
        if window and total > most:
            most, best = total, list(window)
    if not best:
        return None
    # An excerpt starts where it begins to matter, and the room that this frees goes to what follows.
    passages = [list(group) for _, group in groupby(best, page.passage_of.__getitem__)]
    kept = [group for group in passages if sum(odds[at] for at in group) >= _NEGLIGIBLE * most] or passages
    return grown(page, range(_with_heading(page, kept[0][0], length, taken), kept[-1][-1] + 1), length, taken)


def _are_apart(page: Outline, first: int, second: int, taken: Collection[int]) -> bool:
    """Whether a menu, or part of another window, stands between two sentences. One link or picture does not count."""
    if second == first + 1:
        return False
    between = range(first + 1, second)
    return page.kinds[first + 1 : second].count(LineKind.MENU) > 1 or any(at in taken for at in between)


def _with_heading(page: Outline, at: int, length: int, taken: Collection[int]) -> int:
    """The heading just above a sentence, if there is room for both, or else the sentence."""
    is_headed = at > 0 and page.kinds[at - 1] is LineKind.HEADING and at - 1 not in taken
    return at - 1 if is_headed and page.spans[at][1] - page.spans[at - 1][0] <= length else at


def grown(page: Outline, window: range, length: int, taken: Collection[int]) -> range:
    """On to the end of its section, and then back to the start of its passage, as far as the length allows."""
    start, stop = window.start, window.stop

    def can_take(at: int) -> bool:
        is_free = 0 <= at < len(page.spans) and page.is_text[at] and at not in taken
        return is_free and page.spans[max(at, stop - 1)][1] - page.spans[min(at, start)][0] <= length

    while can_take(stop):
        stop += 1
    while can_take(start - 1) and page.passage_of[start - 1] == page.passage_of[start]:
        start -= 1
    return range(start, stop)
