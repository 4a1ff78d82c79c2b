"""The quote check. It proves that these words are on that page, and not that they entail the claim."""

import re

from nightcrawl.evidence.excerpts.terms import is_cjk, query_terms

_FEWEST_LETTERS = 10
_FEWEST_WORDS = 3
# With the spaces that have no width, and the soft hyphen: a reader sees none of them.
_WHITESPACE = re.compile(r"[\s\u00ad\u200b\u2060\ufeff]+")


def quote_fault(quote: str, page: str) -> str | None:
    """Why the quote supports nothing, or None if it stands in the page, whitespace aside."""
    if _is_trivial(quote):
        return "The quote is blank or too short to support anything. Quote a whole sentence."
    if _WHITESPACE.sub("", quote) not in _WHITESPACE.sub("", page):
        return "The quote is not on that page. Copy the page's own words exactly, in one piece."
    return None


def _is_trivial(quote: str) -> bool:
    """A Chinese character counts as two letters, and as half a word."""
    characters = sum(map(is_cjk, quote))
    rest = "".join(char if char.isalnum() and not is_cjk(char) else " " for char in quote).split()
    letters, words = sum(map(len, rest)) + 2 * characters, len(rest) + characters / 2
    has_substance = characters or query_terms(" ".join(rest).lower())
    return letters < _FEWEST_LETTERS or words < _FEWEST_WORDS or not has_substance
