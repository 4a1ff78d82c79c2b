"""Chooses runs of sentences that are likely to hold the answer."""

from collections import deque
from collections.abc import Mapping, Set
from itertools import groupby

from nightcrawl.text.lines import LineKind
from nightcrawl.text.passages.outline import Outline

MAX_EXCERPT_LENGTH = 1000

_NEGLIGIBLE = 0.02  # of a window's odds


def best_window(page: Outline, odds: Mapping[int, float], length: int, taken: Set[int]) -> range | None:
    """The sentences in a row, within the length, that are most likely to hold the answer."""
    spans, window = page.spans, deque[int]()
    first = last = previous = limit = -1
    total = most = 0.0
    for at, chance in odds.items():
        if at in taken:
            continue
        if not window or (at > previous + 1 and _are_apart(page, previous, at, taken)):
            window.clear()
            total, limit = 0.0, spans[_with_heading(page, at, length, taken)][0] + length
        window.append(previous := at)
        total += chance
        while window and spans[at][1] > limit:
            total -= odds[window.popleft()]
            if window:
                limit = spans[_with_heading(page, window[0], length, taken)][0] + length
        if total > most and window:
            most, first, last = total, window[0], at
    if last < 0:
        return None
    best = [at for at in range(first, last + 1) if at in odds]
    # An excerpt starts where it begins to matter, and the room that this frees goes to what follows.
    passages = [list(group) for _, group in groupby(best, page.passage_of.__getitem__)]
    kept = [group for group in passages if sum(odds[at] for at in group) >= _NEGLIGIBLE * most] or passages
    return grown(page, range(_with_heading(page, kept[0][0], length, taken), kept[-1][-1] + 1), length, taken)


def _are_apart(page: Outline, first: int, second: int, taken: Set[int]) -> bool:
    """Whether a menu, or part of another window, stands between two sentences. One link or picture does not count."""
    return page.kinds[first + 1 : second].count(LineKind.MENU) > 1 or not taken.isdisjoint(range(first + 1, second))


def _with_heading(page: Outline, at: int, length: int, taken: Set[int]) -> int:
    """The heading just above a sentence, if there is room for both, or else the sentence."""
    is_headed = at > 0 and page.kinds[at - 1] is LineKind.HEADING and at - 1 not in taken
    return at - 1 if is_headed and page.spans[at][1] - page.spans[at - 1][0] <= length else at


def grown(page: Outline, window: range, length: int, taken: Set[int]) -> range:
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
