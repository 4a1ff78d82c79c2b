"""Rows that may only sum up the others. Total is a company too, so the user decides."""

import re
from collections.abc import Sequence

_WORD = r"(?:totals?|sum|average|平均值?|[总總][数數和])"
_CHINESE = r"(?:[合总總共小] *[计計]|[汇匯彙][总總])"
# As in "Total: 30" and "Total (30 vendors)".
_COUNT = r"(?: ?[:：(（].{0,40})?"
_SURE = re.compile(rf"(?i)(?:(?:grand |sub[- ]?)totals?|{_CHINESE}){_COUNT}")
_BARE = re.compile(rf"(?i){_WORD}{_COUNT}")
# Spreadsheets label a group's subtotal after the group, as in "Europe Total".
_OF_A_GROUP = re.compile(rf".{{1,60}} (?:Total|{_CHINESE})")
_AMOUNT = re.compile(r"\W{0,3}[0-9][0-9.,' ]*\W{0,3}")
_CLUES = ("total", "sum", "average", "平均", "计", "計", "总", "總")


def may_hold_total(text: str) -> bool:
    """A quick test of many rows at once, which `is_total` settles."""
    return any(map(text.casefold().__contains__, _CLUES))


def is_total(cells: Sequence[str], *, is_last: bool, width: int) -> bool:
    label, *others = filter(None, cells)
    only_amounts = width > 1 and all(map(_AMOUNT.fullmatch, others))
    if _BARE.fullmatch(label):
        return is_last or only_amounts
    return bool(_SURE.fullmatch(label) or (others and only_amounts and _OF_A_GROUP.fullmatch(label)))
