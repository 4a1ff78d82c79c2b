"""Finds a row's name in a text."""

import re
from functools import lru_cache

from nightcrawl.text.folding import fold

# Chinese puts no space around a name, so only Latin letters and figures run on into one.
# What stands before a name is tested after its first character, which lets a search skip to the next of those.
_BEFORE = r"(?<![a-z0-9].)"
_AFTER = r"(?![a-z0-9])"
_BEFORE_A_CODE = rf"{_BEFORE}(?<![a-z0-9][-_.].)"
_AFTER_A_CODE = r"(?![-_.]?[a-z0-9])"
_GAP = re.compile(r"[\s_‐‑–-]+")
_DIGITS = re.compile(r"[0-9]+")


@lru_cache(maxsize=256)
def name_pattern(name: str, *, any_number: bool = False) -> re.Pattern[str]:
    """Matches the whole name in text that `fold` gave. `SKU-15` is not in `SKU-150` or `SKU-15-B`.

    With `any_number`, a name that starts with a letter also matches those that differ in their numbers alone.
    """
    folded = fold(name).strip()
    before, after = (_BEFORE_A_CODE, _AFTER_A_CODE) if _DIGITS.search(folded) else (_BEFORE, _AFTER)
    first, rest = folded[:1], folded[1:]
    words = [re.escape(word) for word in _GAP.split(rest)]
    body = r"[\s\\_‐‑–-]++".join(_DIGITS.sub("[0-9]++", word) if any_number else word for word in words)
    opening = re.escape(first) + (before if first.isascii() else "")
    return re.compile(opening + body + (after if folded[-1:].isascii() else ""))
