"""Signs that the model misread: its quote begins or ends inside a word, a number or a date, or just after a "not"."""

import re
import unicodedata

from nightcrawl.text import data
from nightcrawl.text.scripts import UNSPACED
from nightcrawl.text.values import written_values

PARAGRAPH = "\u2029"

_LISTS = data.table("quotes")
_REACH = 80
_LETTER = rf"[^\W{UNSPACED}]"
_IN_A_WORD = re.compile(
    rf"""(?<={_LETTER})[-'+\#]?{_LETTER} | (?<={_LETTER}[-']){_LETTER} | (?<=[0-9])[%‰] | (?<=[A-Za-z])[+\#]
    | (?<=[a-z])-\n[a-z] | (?<=[a-z]-)\n[a-z] | (?<=[a-z]-\n)[a-z]  # broken at the end of a line
    | (?<=[a-z0-9])[.@][a-z] | (?<=[a-z0-9][.@])[a-z]  # a host's name, or an e-mail address
    | (?<=[0-9])[–/*`]++[0-9] | (?<=[0-9][–/*`])[0-9] | (?<=[0-9]\*\*)[0-9]  # 10–20, 24/7
    """,
    re.VERBOSE,
)
_AFTER_NEGATION = re.compile(rf"(?:{_LISTS['negation']})(?P<gap>[ \n])\Z", re.IGNORECASE)
_BETWEEN_CHARACTERS = re.compile(f"(?<=[{UNSPACED}])[{UNSPACED}]")
_AFTER_CHINESE_NEGATION = re.compile(f"(?:{_LISTS['chinese_negation']})[{UNSPACED}]{{0,3}}\\Z")


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether this stretch of the text may be quoted."""
    before = text[max(start - _REACH, 0) : start]
    negation = _AFTER_NEGATION.search(before)
    if negation and (negation["gap"] == " " or text[start].islower()):  # a capital on a new line begins afresh
        return False
    if _BETWEEN_CHARACTERS.match(text, start) and _AFTER_CHINESE_NEGATION.search(before):
        return False
    return not (_cuts(text, start) or _cuts(text, end))


def _cuts(text: str, at: int) -> bool:
    if at in (0, len(text)):
        return False
    if _IN_A_WORD.match(text, at) or _is_accent(text[at]) or (_is_accent(text[at - 1]) and text[at].isalpha()):
        return True
    first = max(at - _REACH, 0)
    return any(number.start < at - first < number.end for number in written_values(text[first : at + _REACH]))


def _is_accent(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc")
