"""Where a quote may begin and end: not inside a word, a number or a date, and not just after a "not"."""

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
_NEGATION = re.compile(rf"(?:{_LISTS['negation']})(?P<gap>[ \n])\Z", re.IGNORECASE)
_BETWEEN_CHARACTERS = re.compile(f"(?<=[{UNSPACED}])[{UNSPACED}]")
_CHINESE_NEGATION = re.compile(f"(?:{_LISTS['chinese_negation']})[{UNSPACED}]{{0,3}}\\Z")

_WORDS = frozenset(_LISTS["words"].split())
_LONGEST_WORD = max(map(len, _WORDS))
_PARTICLES = frozenset(_LISTS["particles"])


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether this stretch of the text may be quoted."""
    before = text[max(start - _REACH, 0) : start]
    negation = _NEGATION.search(before)
    if negation and (negation["gap"] == " " or text[start].islower()):  # a capital on a new line begins afresh
        return False
    if _BETWEEN_CHARACTERS.match(text, start) and _CHINESE_NEGATION.search(before):
        return False
    return not (_cuts(text, start) or _cuts(text, end))


def _cuts(text: str, at: int) -> bool:
    if at in (0, len(text)):
        return False
    if _IN_A_WORD.match(text, at) or _is_accent(text[at]) or (_is_accent(text[at - 1]) and text[at].isalpha()):
        return True
    first = max(at - _REACH, 0)
    if any(number.start < at - first < number.end for number in written_values(text[first : at + _REACH])):
        return True
    return _BETWEEN_CHARACTERS.match(text, at) is not None and not _parts_words(text, at)


def _is_accent(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc")


def _parts_words(text: str, at: int) -> bool:
    around = range(max(at - _LONGEST_WORD, 0), at + 1)
    known = [
        (start, end) for start in around for end in range(at, start + _LONGEST_WORD + 1) if text[start:end] in _WORDS
    ]
    if any(start < at < end for start, end in known) or text[at] in _LISTS["suffixes"]:
        return False
    return bool(known) or text[at - 1] in _PARTICLES or text[at] in _PARTICLES
