"""Whether lines that moved still mean the same: sorted rows, a sorted list, or a section that moved whole."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from nightcrawl.text.changes.reading import PATTERNS
from nightcrawl.text.markdown import Line, LineKind


def is_same_in_any_order(old: Sequence[Line], new: Sequence[Line]) -> bool:
    """Whether each line that both copies hold still stands under what it stood under."""
    in_old, in_new = (Counter(line.text for line in lines) for lines in (old, new))
    shared = {text for text, times in in_old.items() if in_new[text] == times}
    was, now = (Counter(place for place in _places(lines) if place[0] in shared) for lines in (old, new))
    return was == now


def _places(lines: Sequence[Line]) -> Iterator[tuple[str, object, str]]:
    """Each line with its headings, and with the line above it unless it is free to move."""
    headings: tuple[tuple[int, str], ...] = ()
    above = ""
    for kind, group in groupby(lines, key=lambda line: line.kind):
        block = list(group)
        is_sortable = kind in (LineKind.TABLE_ROW, LineKind.LIST_ITEM) and _is_sortable(block, above)
        for at, line in enumerate(block):
            if kind is LineKind.HEADING:
                headings = tuple(heading for heading in headings if heading[0] < line.level)
                # A heading such as "$20", or one straight after its like, is a value and no section.
                is_value = (at and block[at - 1].level >= line.level) or PATTERNS.needs_neighbour.search(line.text)
                above = above if is_value else ""
            yield line.text, headings, above
            above = above if is_sortable else line.text
            if kind is LineKind.HEADING:
                headings += ((line.level, line.text),)


def _is_sortable(block: list[Line], above: str) -> bool:
    if PATTERNS.ranked.search(above.lower()):
        return False
    if block[0].kind is LineKind.TABLE_ROW:
        # A row with an empty first cell goes on from the row above, and a row of one cell heads those below.
        rows = ([cell.strip() for cell in line.text.split("|")] for line in block)
        return all(cells[0] and any(cells[1:]) for cells in rows)
    return not any(
        line.level != block[0].level
        or line.source.endswith("**")
        or PATTERNS.needs_neighbour.search(line.text)
        or PATTERNS.ranked.search(line.text.lower())
        for line in block
    )
