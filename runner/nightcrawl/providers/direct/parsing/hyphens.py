"""Tells a hyphen that belongs to its word from one that only ends a line, by the rest of the document."""

import re

LINE_END_HYPHEN = "\x02"
"""PDFium's own mark."""

_BROKEN = re.compile(rf"{LINE_END_HYPHEN}([^\W\d_]*+)")
_FIRST_HALF = re.compile(r"(-?)([^\W\d_]*)\Z")
_WORD = re.compile(r"[^\W\d_]++")
_COMPOUND = re.compile(r"(?<![^\W\d_])([^\W\d_]++)-(?=([^\W\d_]++))")
_PREFIXES = frozenset({"anti", "co", "cross", "e", "ex", "half", "long", "multi", "non", "self", "sub", "well"})
_ENDING = re.compile(r"(?:[ai]ble|[ae]nce|al|ed|er|ful|ing|it(?:y|ie)|ive|ly|ment|ness|a?[st]ion)s?")
_LONGEST_HALF = 40
_SHORTEST_WORD = 3


def settle_hyphens(text: str) -> str:
    breaks = [_halves(found) for found in _BROKEN.finditer(text)]
    if not breaks:
        return text
    # A half of a broken word is no evidence for itself.
    whole = re.sub(rf"(?<!\S)[^\s{LINE_END_HYPHEN}]*+{LINE_END_HYPHEN}\S*+", " ", text).lower()
    words, compounds = set(_WORD.findall(whole)), set(_COMPOUND.findall(whole))
    prefixes = {first for first, _ in compounds}
    # Word processors break no words unless they are asked to, and typesetters break many.
    breaks_words = 4 * sum((first + second).lower() in words for _, first, second in breaks) > len(breaks)

    def is_real(is_in_compound: bool, first: str, second: str) -> bool:
        if not (first and second) or (second[0].isupper() and not first.isupper()):
            return True
        first, second = first.lower(), second.lower()
        if (first, second) in compounds or first + second in words:
            return (first, second) in compounds
        are_words = [len(half) >= _SHORTEST_WORD and half in words for half in (first, second)]
        if breaks_words:
            return is_in_compound or (are_words[1] and (are_words[0] or first in prefixes))
        is_ending = _ENDING.fullmatch(second)
        return is_in_compound or (not is_ending and (any(are_words) or first in prefixes or first in _PREFIXES))

    return _BROKEN.sub(lambda found: "-" * is_real(*_halves(found)) + found[1], text)


def _halves(found: re.Match[str]) -> tuple[bool, str, str]:
    """Whether the word has another hyphen, and its letters on each side of this one."""
    before = _FIRST_HALF.search(found.string, max(0, found.start() - _LONGEST_HALF), found.start())
    assert before
    return bool(before[1]) or found.string.startswith("-", found.end()), before[2], found[1]
