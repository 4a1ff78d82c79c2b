"""Colours and sizes that every tab shares. Widths are in characters, and heights in points."""

from collections.abc import Iterable, Sequence
from math import ceil

from nightcrawl_db.enums import CellStatus

HEADER, DETAIL_HEADER, LINK = "#243B53", "#486581", "#0B57D0"
CELL_STYLE = {"valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": "#D0D5DD"}
HEADER_STYLE = {"bold": True, "valign": "vcenter", "text_wrap": True, "font_color": "#FFFFFF", "bg_color": HEADER}
DATE = "yyyy-mm-dd"
BOOLEAN = '"TRUE";"TRUE";"FALSE"'  # or LibreOffice may print 1 and 0
TO_CHECK = frozenset({CellStatus.INFERRED, CellStatus.DOUBTFUL, CellStatus.RECHECK})

# Excel's limits. It calls a file that passes one of them damaged.
LINKS_A_TAB, LONGEST_LINK = 65_530, 2_000

_MOST_LINES, _LINE_POINTS = 16, 15
_LINE_FILLED = 0.95  # lines end between words
_GAP_FILL = "#FDE3E1"
_FILLS: dict[str, str | None] = {
    **dict.fromkeys(CellStatus),
    **dict.fromkeys((CellStatus.UNCONFIRMED, CellStatus.NO_PASSAGE), "#E9ECEF"),
    **dict.fromkeys((CellStatus.ACCEPTED, CellStatus.CORRECTED), "#B5E8E0"),
    CellStatus.CITED: "#DCF5E3",
    CellStatus.INFERRED: "#FFF3C4",
    CellStatus.DOUBTFUL: "#FFD8A8",
    CellStatus.RECHECK: "#E5D0FA",
    CellStatus.NOT_STATED: "#DDE7F5",
}


def fill_of(status: str) -> str | None:
    return _FILLS.get(status, _GAP_FILL)


def in_order(statuses: Iterable[str]) -> list[str]:
    """The gaps come last."""
    left = set(statuses)
    return [status.value for status in CellStatus if status in left] + sorted(left - _FILLS.keys())


def can_link(url: str) -> bool:
    # XlsxWriter escapes brackets, and then each takes three characters.
    return url.startswith(("http://", "https://")) and len(url) + 2 * (url.count("[") + url.count("]")) <= LONGEST_LINK


def height_of(row: Sequence[object], widths: Sequence[int]) -> int:
    """LibreOffice does not fit a row to its text on opening. One that is taller than the window cannot be scrolled."""
    lines = [lines_of(text, width) for text, width in zip(row, widths, strict=False) if isinstance(text, str)]
    return min(max(lines, default=1), _MOST_LINES) * _LINE_POINTS + 3


def lines_of(text: str, width: int) -> int:
    if "\n" in text:
        return sum(lines_of(line, width) for line in text.split("\n"))
    return 1 if (length := length_of(text)) < width else ceil(length / width / _LINE_FILLED)


def length_of(text: str) -> int:
    """About its width on the screen: a Chinese character has three bytes, and takes the room of two letters."""
    return len(text) if text.isascii() else (len(text) + len(text.encode())) // 2
