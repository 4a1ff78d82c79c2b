"""Words that change by themselves: date stamps, counters and tracking ids.

A date is a stamp only beside a label that says so. "Effective", "until" and "expires" are no such labels.
"""

from nightcrawl.text import data
from nightcrawl.text.months import MONTH

_PATTERNS = data.Patterns("stamps", "(?im){}", ENGLISH_MONTH=MONTH)
_LONGEST_LABEL = 60


def stamps_in(text: str) -> list[tuple[int, int]]:
    """The span of each, with its label."""
    spans: list[tuple[int, int]] = []
    start = 0
    for line in text.split("\n"):
        if _PATTERNS.may_vary.search(line) and _PATTERNS.clue.search(line.lower()):
            spans += ((start + stamp.start(), start + stamp.end()) for stamp in _PATTERNS.stamp.finditer(line))
        start += len(line) + 1
    return spans


def is_stamp_under(above: str, line: str, *, is_title: bool) -> bool:
    """Whether the line is only a date, under a stamp's label or a policy's title. `is_title` is said of `above`."""
    if len(above) > _LONGEST_LABEL or not _PATTERNS.date.fullmatch(line):
        return False
    return bool(_PATTERNS.heads_a_stamp.search(above) or (is_title and _PATTERNS.names_a_document.search(above)))


def is_copyright(line: str) -> bool:
    """A notice that names a year and an owner, and no more."""
    return bool(_PATTERNS.copyright_line.fullmatch(line))


def starts_with_a_month(text: str) -> bool:
    return bool(_PATTERNS.month.match(text))
