"""Whether lines that moved still mean the same: sorted rows, a sorted list, or a section that moved whole."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from nightcrawl.text.changes.markup import Form, Line
from nightcrawl.text.changes.words import Words

_IS_RANKED = re.compile(
    r"^to |\b(?:order|priorit|preceden|steps?\b|rank|first|then\b|next\b|finally|sequence|top\b|how to|instructions)"
    r"|顺序|优先|步骤|依次|排[名行]|首先|然后|最后|如何",
    re.IGNORECASE,
)
# An item that is a value, a sentence or the head of those below it may depend on its neighbours.
_NEEDS_NEIGHBOUR = re.compile(
    r"^[\W\d]|[:：?？.。]$"
    r"|^(?:yes|no|free|unlimited|(?:not )?included|(?:un)?available|[是否有无]|免费|不?支持|不?包含)$",
    re.IGNORECASE,
)


def is_same_in_any_order(old: Sequence[Line], new: Sequence[Line]) -> bool:
    """Whether each line that both copies hold still stands under what it stood under."""
    in_old, in_new = (Counter(line.text for line in lines) for lines in (old, new))
    shared = {text for text, times in in_old.items() if in_new[text] == times}
    return Counter(_places(old, shared)) == Counter(_places(new, shared))


def _places(lines: Sequence[Line], shared: Collection[str]) -> Iterator[tuple[object, ...]]:
    headings: list[tuple[int, str]] = []
    above = ""
    for form, grouped in groupby(lines, key=lambda line: line.form):
        block = list(grouped)
        is_sortable = _is_sortable(block, above)
        for at, line in enumerate(block):
            follows_heading = at > 0 and block[at - 1].depth >= line.depth
            while form is Form.HEADING and headings and headings[-1][0] >= line.depth:
                headings.pop()
            # A heading such as "$20", or one straight after its like, is a value and no section.
            is_section = form is Form.HEADING and not follows_heading and not _NEEDS_NEIGHBOUR.search(line.text)
            if line.text in shared:
                yield line.text, tuple(headings), None if is_section else above
            if not is_sortable or (form is Form.ROW and (at == 0 or line.depth)):
                above = line.text if line.text in shared else " ".join(Words.meant(line.text, has_cells=True).keys)
            if form is Form.HEADING:
                headings.append((line.depth, above))


def _is_sortable(block: list[Line], above: str) -> bool:
    if block[0].form not in (Form.ROW, Form.BULLET) or _IS_RANKED.search(above):
        return False
    if block[0].form is Form.ROW:
        # A row with an empty first cell goes on from the row above, and a row of one cell heads those below.
        rows = ([cell.strip() for cell in line.text.split("|")] for line in block[1:])
        return not _IS_RANKED.search(block[0].text) and all(cells[0] and any(cells[1:]) for cells in rows)
    return not any(
        line.depth != block[0].depth
        or line.raw.endswith("**")
        or _NEEDS_NEIGHBOUR.search(line.text)
        or _IS_RANKED.search(line.text)
        for line in block
    )
