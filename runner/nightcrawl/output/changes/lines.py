"""The lines by which two texts differ, whitespace aside.

`difflib` alone is quadratic, and takes minutes on a long table. So, as in patience diff, lines that stand once in
each text are matched first, and `difflib` gets only short stretches between them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

_MOST_PAIRS = 400  # on repeated lines `difflib` is cubic

_Places = Sequence[int]


def changed_lines(old: str, new: str) -> tuple[list[str], list[str]]:
    """The lines removed and the lines added, each in page order. A line that moved is both."""
    old_lines, new_lines = ([line.strip() for line in text.splitlines() if line.strip()] for text in (old, new))
    before, after = (["".join(line.split()) for line in lines] for lines in (old_lines, new_lines))
    removed: list[str] = []
    added: list[str] = []
    i = j = 0
    for next_i, next_j in [*_anchors(before, after), (len(before), len(after))]:
        for gone, come in _differences(before[i:next_i], after[j:next_j]):
            # Text that was only wrapped anew is the same once its lines are joined.
            if "".join(before[i + at] for at in gone) != "".join(after[j + at] for at in come):
                removed += (old_lines[i + at] for at in gone)
                added += (new_lines[j + at] for at in come)
        i, j = next_i + 1, next_j + 1
    return removed, added


def abridged(lines: Sequence[str], counterparts: Sequence[str], width: int) -> list[str]:
    """Each long line cut down to the place where it departs from its counterpart."""
    shown = []
    for at, line in enumerate(lines):
        shared = _shared(line, counterparts[at]) if at < len(counterparts) else 0
        start = max(0, shared - width // 3) if len(line) > width and shared > width // 2 else 0
        shown.append("…" * (start > 0) + line[start : start + width] + "…" * (start + width < len(line)))
    return shown


def _anchors(before: list[str], after: list[str]) -> list[tuple[int, int]]:
    """The places of the most lines that stand once in each text, and in the same order."""
    in_before, in_after = Counter(before), Counter(after)
    place = {line: j for j, line in enumerate(after) if in_after[line] == in_before[line] == 1}
    pairs = [(i, place[line]) for i, line in enumerate(before) if line in place]
    ends: list[int] = []  # for each length, the least place at which a rising sequence that long can end
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    chosen: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]


def _differences(before: list[str], after: list[str]) -> Iterator[tuple[_Places, _Places]]:
    if before == after:
        return
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    if len(old) * len(new) <= _MOST_PAIRS:
        for tag, i, i_end, j, j_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if tag != "equal":
                yield range(head + i, head + i_end), range(head + j, head + j_end)
    elif Counter(old) == Counter(new):
        moved = [at for at, (was, now) in enumerate(zip(old, new, strict=True), head) if was != now]
        yield moved, moved
    else:
        yield _surplus(old, new, head), _surplus(new, old, head)


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of the opening that the two have in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


def _surplus(lines: list[str], others: list[str], start: int) -> list[int]:
    """The places of the lines that `others` has fewer of."""
    left = Counter(others)
    places = []
    for at, line in enumerate(lines, start):
        left[line] -= 1
        if left[line] < 0:
            places.append(at)
    return places
