"""Rows that may only sum up the others. Total is a company too, so the user decides."""

import re
from collections.abc import Sequence

_WORD = r"(?:totals?|sum)"
_CHINESE = r"(?:[合总總共小] *[计計]|[汇匯彙][总總])"
# As in "Total: 30" and "Total (30 vendors)".
_COUNT = r"(?: ?[:：(（].{0,40})?"
_SURE = re.compile(rf"(?i)(?:(?:grand |sub[- ]?)totals?|{_CHINESE}){_COUNT}")
_BARE = re.compile(rf"(?i){_WORD}{_COUNT}")
# Spreadsheets label a group's subtotal after the group, as in "Europe Total".
_OF_A_GROUP = re.compile(rf".{{1,60}} (?:Total|{_CHINESE})")
_START = re.compile("(?i)total|grand |su[bm]|[合总總共小汇匯彙]")
_ENDS = ("Total", "计", "計", "总", "總")
_AMOUNT = re.compile(r"\W{0,3}[0-9][0-9.,' ]*\W{0,3}")


def may_be_total(cells: Sequence[str]) -> bool:
    """A quick test, which `is_total` settles."""
    label = cells[0] or next(filter(None, cells))
    return label.endswith(_ENDS) or bool(_START.match(label))


def is_total(cells: Sequence[str], *, is_last: bool, width: int) -> bool:
    label, *others = filter(None, cells)
    only_amounts = width > 1 and all(map(_AMOUNT.fullmatch, others))
    if _BARE.fullmatch(label):
        return is_last or only_amounts
    return bool(_SURE.fullmatch(label) or (others and only_amounts and _OF_A_GROUP.fullmatch(label)))
