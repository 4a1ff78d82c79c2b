"""Whether lines that moved still mean the same: sorted rows, a sorted list, or a section that moved whole."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from nightcrawl.evidence.changes.markup import Form, Line

_IS_RANKED = re.compile(
    r"\b(?:order|priorit|preceden|steps?\b|rank|first|then\b|sequence|top\b)|顺序|优先|步骤|依次|排[名行]|首先",
    re.IGNORECASE,
)
# An item that is a value, or that heads those below it, means nothing away from its neighbours.
_NEEDS_NEIGHBOUR = re.compile(
    r"^[\W\d]|[:：?？]$|^(?:yes|no|free|unlimited|(?:not )?included|(?:un)?available|[是否有无]|免费|不?支持|不?包含)$",
    re.IGNORECASE,
)


def is_same_in_any_order(old: Sequence[Line], new: Sequence[Line], shared: Collection[str]) -> bool:
    """Whether each line that both copies hold still stands under what it stood under."""
    before, after = (Counter(_places([line for line in lines if line.text in shared])) for lines in (old, new))
    return before == after


def _places(lines: Sequence[Line]) -> Iterator[tuple[object, ...]]:
    headings: list[Line] = []
    above = ""
    for form, grouped in groupby(lines, key=lambda line: line.form):
        block = list(grouped)
        is_sortable = _is_sortable(block, above)
        for at, line in enumerate(block):
            while form is Form.HEADING and headings and headings[-1].depth >= line.depth:
                headings.pop()
            section = tuple(heading.text for heading in headings)
            if form is Form.HEADING:
                # A heading such as "$20" belongs to the one before it.
                yield line.text, section, above if _NEEDS_NEIGHBOUR.search(line.text) else None
                headings.append(line)
            else:
                yield line.text, section, above
            if not is_sortable or (form is Form.ROW and at == 0):
                above = line.text


def _is_sortable(block: list[Line], above: str) -> bool:
    if _IS_RANKED.search(above):
        return False
    if block[0].form is Form.ROW:
        # A row with an empty first cell goes on from the row above, and a row of one cell heads those below.
        rows = ([cell.strip() for cell in line.text.split("|")] for line in block[1:])
        return all(cells[0] and any(cells[1:]) for cells in rows)
    return block[0].form is Form.BULLET and not any(
        line.depth != block[0].depth or _NEEDS_NEIGHBOUR.search(line.text) or line.raw.endswith("**") for line in block
    )
