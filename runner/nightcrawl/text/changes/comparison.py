"""Compares two copies of a page: first by lines, then by sentences, then by words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from nightcrawl.text.changes.alignment import differences, paired
from nightcrawl.text.changes.comparable import comparable
from nightcrawl.text.changes.edits import Edit, edits_between
from nightcrawl.text.changes.order import is_same_in_any_order
from nightcrawl.text.changes.reading import changed_stretches, read_copy
from nightcrawl.text.changes.stamps import is_copyright
from nightcrawl.text.changes.surroundings import Surroundings
from nightcrawl.text.changes.words import Words
from nightcrawl.text.markdown import TABLE, Line, LineKind
from nightcrawl.text.sentences import sentence_spans

Ignores = Callable[[str], bool]

_LONG_PASSAGE = 1_500
_MOST_MOVED_LINES_COMPARED = 3
_LEAST_RENUMBERED = 3
_MOST_LINE_PAIRS = 400
_SLACK = 8  # characters, for the spaces and marks at the edges of edits
_LONGEST_SECTION = 80


def is_substantive(old: str, new: str, ignores: Ignores | None = None) -> bool:
    """Whether a reader would learn something from the change. `ignores` says which lines the user calls noise."""
    return old != new and next(_edits(old, new, ignores), None) is not None


def substantive_edits(old: str, new: str, ignores: Ignores | None = None) -> list[Edit]:
    """The edits that a reader would learn from, the largest first. None when the change is cosmetic."""
    return sorted(_edits(old, new, ignores), key=lambda edit: -edit.size)


def cosmetic_edits(old: str, new: str) -> list[Edit]:
    """Every edit, to markup and link targets too, the largest first."""
    edits: list[Edit] = []
    for gone, come in _changed_stretches(old, new):
        for was, now in _passages("\n".join(gone), "\n".join(come)):
            edits += edits_between(Words.exact(was), Words.exact(now), "", None)
    return sorted(edits, key=lambda edit: -edit.size)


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

    def section_at(self, at: int) -> str | None:
        """Places must be asked for in order."""
        for line in reversed(self.lines[self._searched : at]):
            if line.kind is LineKind.HEADING:
                self._heading = line.text[:_LONGEST_SECTION]
                break
        self._searched = at
        return self._heading


def _edits(old_text: str, new_text: str, ignores: Ignores | None) -> Iterator[Edit]:
    """One changed number may be a figure. When many items of a list get other numbers, the list was numbered anew."""
    old_text, new_text = comparable(old_text, new_text)
    renumbered: list[Edit] = []
    for edit in _edits_of(_Copy(read_copy(old_text), ignores), _Copy(read_copy(new_text), ignores)):
        if edit.is_list_number:
            renumbered.append(edit)
        else:
            yield edit
    if len(renumbered) < _LEAST_RENUMBERED:
        yield from renumbered


def _edits_of(old: _Copy, new: _Copy) -> Iterator[Edit]:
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
        above, section = new.lines[come.start - 1].text if come.start else "", new.section_at(come.start)
        if len(was) + len(now) > 2 * _MOST_MOVED_LINES_COMPARED and all(line.text in moved for line in was + now):
            if _text(was) != _text(now):
                yield Edit(_text(was), _text(now), section=section)
            continue
        edits = list(_word_edits(was, now, above, section))
        # A line that was split in two may have left a part that looks like a menu.
        has_noise = len(was) + len(now) < len(old.lines[gone]) + len(new.lines[come])
        if edits and (not has_noise or next(_word_edits(old.lines[gone], new.lines[come], "", None), None)):
            yield from _line_by_line(was, now, above, section, edits)


def _line_by_line(was: list[Line], now: list[Line], above: str, section: str | None, whole: list[Edit]) -> list[Edit]:
    """Keep a changed line apart from a new line beside it, unless that makes more of the change than there is."""
    if len(was) == len(now) or not 0 < len(was) * len(now) <= _MOST_LINE_PAIRS:
        return whole
    edits: list[Edit] = []
    for gone, come in paired([line.text for line in was], [line.text for line in now]):
        edits += _word_edits(was[gone], now[come], now[come.start - 1].text if come.start else above, section)
    return edits if 0 < sum(edit.size for edit in edits) <= sum(edit.size for edit in whole) + _SLACK else whole


def _without(lines: list[Line], texts: set[str]) -> list[Line]:
    return [line for line in lines if line.text not in texts]


def _text(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _word_edits(was: Sequence[Line], now: Sequence[Line], above: str, section: str | None) -> Iterator[Edit]:
    """Marks count only when both sides have them: a table that became plain lines says what it said."""
    is_code, has_cells = (
        all(any(line.kind in kinds for line in lines) for lines in (was, now)) for kinds in ([LineKind.CODE], TABLE)
    )
    old_text, new_text = _text(was), _text(now)
    has_cells = has_cells or ("|" in old_text and "|" in new_text and len(was) == len(now))
    for passages in _passages(old_text, new_text):
        old, new = (Words.exact(text) if is_code else Words.meant(text, has_cells=has_cells) for text in passages)
        yield from edits_between(old, new, above if new_text.startswith(passages[1]) else "", section)


def _passages(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Leave out the sentences of a long stretch that did not change, since words cost far more to compare."""
    if max(len(old), len(new)) <= _LONG_PASSAGE:
        yield old, new
        return
    before, after = list(_sentences(old)), list(_sentences(new))
    for gone, come in differences([text.strip() for text in before], [text.strip() for text in after]):
        yield "".join(before[gone]), "".join(after[come])


def _sentences(text: str) -> Iterator[str]:
    """Each with the space after it. A stop beside a figure may be inside a date, which must stay with its label."""
    for line in text.splitlines(keepends=True):
        spans = sentence_spans(line, 0, len(line))
        starts = [
            start for (_, end), (start, _) in pairwise(spans) if not (line[end - 2].isdigit() or line[start].isdigit())
        ]
        yield from (line[start:end] for start, end in pairwise([0, *starts, len(line)]))
