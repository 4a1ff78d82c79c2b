"""Compares two copies of a page: first by lines, then by sentences, then by words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from nightcrawl.text.changes.alignment import differences
from nightcrawl.text.changes.comparable import comparable
from nightcrawl.text.changes.edits import Edit
from nightcrawl.text.changes.order import is_same_in_any_order
from nightcrawl.text.changes.reading import changed_stretches, read_copy, shared_run_on
from nightcrawl.text.changes.revisions import Revision
from nightcrawl.text.changes.stamps import is_copyright
from nightcrawl.text.changes.stretches import Revised, Side, moved_whole, revised, revised_exactly
from nightcrawl.text.changes.surroundings import Surroundings
from nightcrawl.text.markdown import Line, LineKind

Ignores = Callable[[str], bool]

_MOST_MOVED_LINES_COMPARED = 3
_LEAST_RENUMBERED = 3


class Changes(NamedTuple):
    edits: list[Edit]  # the largest first
    revisions: list[Revision]  # the sentences that hold them, in page order


def is_substantive(old: str, new: str, ignores: Ignores | None = None) -> bool:
    """Whether a reader would learn something from the change. `ignores` says which lines the user calls noise."""
    return old != new and next(_substantive(old, new, ignores), None) is not None


def substantive_changes(old: str, new: str, ignores: Ignores | None = None) -> Changes:
    """Those that a reader would learn from. There are none when the change is cosmetic."""
    return _changes(_substantive(old, new, ignores))


def cosmetic_changes(old: str, new: str) -> Changes:
    """Every change, to markup and link targets too."""
    return _changes(each for lines in _changed_stretches(old, new) for each in revised_exactly(*lines))


def _changes(found: Iterable[Revised]) -> Changes:
    every = list(found)
    edits = sorted((edit for each in every for edit in each.edits), key=lambda edit: -edit.size)
    return Changes(edits, [each.revision for each in every])


def changed_lines(old: str, new: str) -> tuple[list[str], list[str]]:
    """The lines removed and the lines added, whitespace aside, each in page order. A line that moved is both."""
    stretches = list(_changed_stretches(old, new))
    return [line for gone, _ in stretches for line in gone], [line for _, come in stretches for line in come]


def _changed_stretches(old: str, new: str) -> Iterator[tuple[list[str], list[str]]]:
    before, after = (list(filter(None, map(str.strip, text.splitlines()))) for text in (old, new))
    for gone, come in differences(before, after):
        was, now = (["".join(line.split()) for line in lines] for lines in (before[gone], after[come]))
        for left, came in differences(was, now):
            # Text that was only wrapped anew is the same once its lines are joined.
            if "".join(was[left]) != "".join(now[came]):
                yield before[gone][left], after[come][came]


class _Copy:
    """One side of a comparison."""

    def __init__(self, lines: list[Line], ignores: Ignores | None) -> None:
        self.lines = lines
        self._ignores = ignores
        self._surroundings = Surroundings(lines)
        self._heading: str | None = None
        self._searched = 0

    @cached_property
    def has_copyright(self) -> bool:
        return any("©" in line.text or is_copyright(line.text) for line in reversed(self.lines))

    def sort_out(self, stretch: slice) -> tuple[list[Line], set[str]]:
        """The stretch's content, and the text of its other lines."""
        content: list[Line] = []
        noise: set[str] = set()
        for at, line in enumerate(self.lines[stretch], stretch.start):
            is_ignored = self._ignores and (self._ignores(line.source) or self._ignores(line.text))
            if is_ignored or self._surroundings.holds(at):
                noise.add(line.text)
            else:
                content.append(line)
        return content, noise

    def side(self, lines: list[Line], stretch: slice, before: int, after: int) -> Side:
        """The stretch's lines with a few beside it. Stretches must be asked for in order."""
        at = stretch.start - before
        headings = (line.text for line in reversed(self.lines[self._searched : at]) if line.kind is LineKind.HEADING)
        self._heading, self._searched = next(headings, self._heading), at
        lines = [*self.lines[at : stretch.start], *lines, *self.lines[stretch.stop : stretch.stop + after]]
        return Side(lines, self.lines[at - 1].text if at else "", self._heading)


def _substantive(old_text: str, new_text: str, ignores: Ignores | None) -> Iterator[Revised]:
    """One changed number may be a figure. When many items of a list get other numbers, the list was numbered anew."""
    old_text, new_text = comparable(old_text, new_text)
    renumbered: list[Revised] = []
    for each in _revised(_Copy(read_copy(old_text), ignores), _Copy(read_copy(new_text), ignores)):
        if all(edit.is_list_number for edit in each.edits):
            renumbered.append(each)
        else:
            yield each
    if sum(len(each.edits) for each in renumbered) < _LEAST_RENUMBERED:
        yield from renumbered


def _revised(old: _Copy, new: _Copy) -> Iterator[Revised]:
    changes: list[tuple[list[Line], list[Line], slice, slice]] = []
    for gone, come in changed_stretches(old.lines, new.lines):
        (was, old_noise), (now, new_noise) = old.sort_out(gone), new.sort_out(come)
        was, now = _without(was, new_noise), _without(now, old_noise)
        # A copyright line that comes or goes is part of a footer. One that names another owner is news.
        if any(is_copyright(line.text) for line in was + now) and not (old.has_copyright and new.has_copyright):
            was, now = ([line for line in lines if not is_copyright(line.text)] for lines in (was, now))
        if was or now:
            changes.append((was, now, gone, come))
    removed = Counter(line.text for was, *_ in changes for line in was)
    added = Counter(line.text for _, now, *_ in changes for line in now)
    moved = {text for text, times in removed.items() if added[text] == times}
    is_sorted_anew = bool(moved) and is_same_in_any_order(old.lines, new.lines)
    for was, now, gone, come in changes:
        if is_sorted_anew:
            was, now = _without(was, moved), _without(now, moved)
        if not (was or now):
            continue
        before = shared_run_on(old.lines, new.lines, gone.start - 1, come.start - 1, -1)
        after = shared_run_on(old.lines, new.lines, gone.stop, come.stop, 1)
        sides = old.side(was, gone, before, after), new.side(now, come, before, after)
        if len(was) + len(now) > 2 * _MOST_MOVED_LINES_COMPARED and all(line.text in moved for line in was + now):
            yield from moved_whole(*sides)
            continue
        # A line that was split in two may have left a part that looks like a menu.
        has_noise = len(was) + len(now) < len(old.lines[gone]) + len(new.lines[come])
        if not has_noise or next(revised(Side(old.lines[gone]), Side(new.lines[come])), None):
            yield from revised(*sides)


def _without(lines: list[Line], texts: set[str]) -> list[Line]:
    return [line for line in lines if line.text not in texts]
