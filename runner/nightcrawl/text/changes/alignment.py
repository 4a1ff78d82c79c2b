"""Where two sequences differ, in about linear time.

An exact alignment is quadratic. So, as in patience diff, long sequences are first matched on the items that stand
once in each, and what is still long after that is aligned a window at a time. Whatever is given as equal is equal.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import count

_WINDOW = 2_000
_MOST_ANCHORINGS = 3
_LEAST_LIKENESS = 0.6
_MOST_COMPARED = 500  # characters of a sentence
_MOST_PAIRS = 20_000
_LEAST_REACH = 5

Stretch = tuple[slice, slice]


def differences(old: list[str], new: list[str]) -> list[Stretch]:
    """Each stretch of `old` with the stretch of `new` that replaces it, in order. Either may be empty."""
    if old == new:
        return []
    if not old or not new or len(old) == len(new) == 1:
        return [(slice(0, len(old)), slice(0, len(new)))]
    numbers = dict(zip(dict.fromkeys([*old, *new]), count()))
    found: list[Stretch] = []
    for i, i_end, j, j_end in _align([numbers[item] for item in old], [numbers[item] for item in new], 0, 0, 0):
        if found and (found[-1][0].stop, found[-1][1].stop) == (i, j):
            i, j = (side.start for side in found.pop())
        found.append((slice(i, i_end), slice(j, j_end)))
    return found


def paired(old: list[str], new: list[str]) -> Iterator[Stretch]:
    """Cut two lists of sentences into stretches: each with the one that is most like it, and those in between."""
    i = j = 0
    for at, match in _alike(list(map(_compared, old)), list(map(_compared, new))):
        if at > i or match > j:
            yield slice(i, at), slice(j, match)
        i, j = at + 1, match + 1
        yield slice(at, i), slice(match, j)
    if i < len(old) or j < len(new):
        yield slice(i, len(old)), slice(j, len(new))


def likeness(old: str, new: str) -> float:
    """From 0 to 1."""
    from rapidfuzz.distance.Indel import normalized_similarity

    return normalized_similarity(_compared(old), _compared(new))


def _compared(text: str) -> str:
    return text[:_MOST_COMPARED].lower()


def _alike(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    from rapidfuzz.distance.Indel import normalized_similarity
    from rapidfuzz.process import extractOne

    if not old or not new:
        return []
    # Rows that swap their prices are more like each other than like themselves.
    if len(old) == len(new) and all(likeness(*pair) >= _LEAST_LIKENESS for pair in zip(old, new, strict=True)):
        return [(at, at) for at in range(len(old))]
    reach = max(_LEAST_REACH, _MOST_PAIRS // len(old))
    best: dict[int, tuple[float, int]] = {}
    for at, text in enumerate(old):
        middle = at * len(new) // len(old)
        start = max(0, middle - reach)
        if found := extractOne(
            text, new[start : middle + reach], scorer=normalized_similarity, score_cutoff=_LEAST_LIKENESS
        ):
            best[start + found[2]] = max(best.get(start + found[2], (0, 0)), (found[1], at))
    return _in_order(sorted((at, match) for match, (_, at) in best.items()))


def _align(old: list[int], new: list[int], i: int, j: int, depth: int) -> Iterator[tuple[int, int, int, int]]:
    if not old or not new or len(old) == len(new) == 1:
        yield i, i + len(old), j, j + len(new)
        return
    is_long = max(len(old), len(new)) > _WINDOW
    anchors = _anchors(old, new) if is_long and depth < _MOST_ANCHORINGS else []
    if not anchors:
        yield from _by_windows(old, new, i, j)
        return
    at_old = at_new = 0
    for next_old, next_new in [*anchors, (len(old), len(new))]:
        gone, come = old[at_old:next_old], new[at_new:next_new]
        if gone != come:
            yield from _align(gone, come, i + at_old, j + at_new, depth + 1)
        at_old, at_new = next_old + 1, next_new + 1


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """The places of the most items that stand once in each sequence, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    place = {item: j for j, item in enumerate(new) if in_new[item] == in_old[item] == 1}
    return _in_order([(i, place[item]) for i, item in enumerate(old) if item in place])


def _in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most of these pairs of places whose second places rise too."""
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


def _by_windows(old: list[int], new: list[int], i: int, j: int) -> Iterator[tuple[int, int, int, int]]:
    from rapidfuzz.distance import Hamming, Indel

    at_old = at_new = 0
    while at_old < len(old) and at_new < len(new):
        from_old, from_new = at_old, at_new
        is_last = max(len(old) - at_old, len(new) - at_new) <= _WINDOW
        was, now = old[at_old : at_old + _WINDOW], new[at_new : at_new + _WINDOW]
        # Two prices that swap places read better as two replacements than as one move.
        is_in_place = len(was) == len(now) and 2 * Hamming.distance(was, now) <= Indel.distance(was, now)
        for step in Hamming.opcodes(was, now) if is_in_place else Indel.opcodes(was, now):
            # The far half of a window is aligned without what follows it, so the next window does it again.
            if not is_last and max(step.src_start, step.dest_start) > _WINDOW // 2:
                break
            if step.tag != "equal":
                yield i + at_old, i + from_old + step.src_end, j + at_new, j + from_new + step.dest_end
            at_old, at_new = from_old + step.src_end, from_new + step.dest_end
    if at_old < len(old) or at_new < len(new):
        yield i + at_old, i + len(old), j + at_new, j + len(new)
