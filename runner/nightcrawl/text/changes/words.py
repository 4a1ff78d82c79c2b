"""The words of a text, each with a key that is equal when two words say the same."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from nightcrawl.text.changes.reading import PATTERNS
from nightcrawl.text.changes.stamps import stamps_in
from nightcrawl.text.prices import SIGNS
from nightcrawl.text.scripts import UNSPACED
from nightcrawl.text.urls import comparable_url

_LETTER = rf"(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u0900-\u0eff])"
_ADDRESS = rf"(?:https?://|www\.)[^\s<>\"'|()\[\]{UNSPACED}，。；）]{{1,2000}}(?<![.,;:!?])"
_WORD = re.compile(
    rf"{_ADDRESS}|[a-zA-Z\d][a-zA-Z\d._+-]{{0,63}}+@[a-zA-Z\d-]++(?:\.[a-zA-Z\d-]++)+|\[email.protected\]"
    # "No, refunds are given" is not "No refunds are given".
    r"|(?:[Nn]o|不)[,，]|[〇零一二两三四五六七八九十百千万亿]{1,20}"
    rf"|(?:(?<!\S)--?(?=[a-z]))?{_LETTER}{{1,60}}+(?:['’]{_LETTER}{{1,9}}+)?"
    rf"|(?:(?<![a-zA-Z\d%])[-−–](?=[{SIGNS}.]?\d))?[{SIGNS}]?(?:(?<![\w.)])\.)?\d++(?:[.,:．]\d++)*[%％]?"
    rf"|(?<=\d)[-–—*](?=[{SIGNS}]?\d)|(?<=\d )[-–—](?= [{SIGNS}]?\d)|!="
    # A mark that has a cell or a line to itself stands for yes or no.
    r"|(?:^|(?<=\| ))[-–—•·?](?=$| \|)"
    r"|[^\s!\"#'()*,\-.:;?\[\\\]_`{}‐‑‒–—―‘’‚“”„«»‹›•·▪◦…¶®™↗🔗、。，：；！？（）【】《》〈〉「」『』]",
    re.MULTILINE,
)
_EXACT = re.compile(rf"[^\W{UNSPACED}]+|\S")
_SPACED = re.compile(rf"\s*+(?:{_WORD.pattern}|\S)", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)] $", re.MULTILINE)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SAME_MARK = str.maketrans("’−–—", "'---")
_HOST = re.compile(r"(?:[a-z\d-]{1,63}\.){1,9}[a-z]{2,24}(?:/|$)")
_HIDDEN_EMAIL = "[email protected]"
_LONGEST_JOINED = 200


class Words(NamedTuple):
    text: str
    spans: list[tuple[int, int]]
    keys: list[str]

    @classmethod
    def exact(cls, text: str) -> Self:
        """Every character counts, but for spaces."""
        found = list(_EXACT.finditer(text))
        return cls(text, [word.span() for word in found], [word[0] for word in found])

    @classmethod
    def meant(cls, text: str, *, has_cells: bool) -> Self:
        """Without punctuation and stamps, and without the bars between a table's cells unless those count."""
        found: list[re.Match[str]] = []
        at = 0
        for start, end in [*stamps_in(text), (len(text), len(text))]:
            found += _WORD.finditer(text, at, start)
            at = end
        if not has_cells and "|" in text:
            found = [word for word in found if word[0] != "|"]
        return cls(text, [word.span() for word in found], [_key(word[0]) for word in found])

    @classmethod
    def spaced(cls, text: str) -> Self:
        """Every character counts, and a word takes in the space before it."""
        found = list(_SPACED.finditer(text))
        return cls(text, [word.span() for word in found], [word[0] for word in found])

    def around(self, stretch: slice) -> tuple[int, int]:
        """From the end of the word before these to the start of the word after them."""
        start = self.spans[stretch.start - 1][1] if stretch.start else 0
        return start, self.spans[stretch.stop][0] if stretch.stop < len(self.spans) else len(self.text)

    def within(self, stretch: slice) -> tuple[int, int]:
        """From the start of the first of these words to the end of the last."""
        end, start = self.around(slice(stretch.stop, stretch.start))
        return start, end

    def is_list_number(self, at: int) -> bool:
        start, end = self.spans[at]
        return bool(_LIST_NUMBER.search(self.text, max(0, start - 1), end + 2))


def is_respelt(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the keys differ only in where words break, or in how an address is written or hidden."""
    if len(old) == len(new) == 1 and _HIDDEN_EMAIL in (*old, *new):
        return "@" in old[0] + new[0]
    # An address is one word while it starts with www. or http://, and several without.
    if min(len(old), len(new)) == 1 < max(len(old), len(new)) <= _LONGEST_JOINED:
        (address,), parts = sorted((old, new), key=len)
        if _HOST.match(address):
            return [_key(word) for word in _WORD.findall(address)] == list(parts)
    return len(old) + len(new) <= _LONGEST_JOINED and "".join(old) == "".join(new) and _joined(old) == _joined(new)


def _joined(keys: Sequence[str]) -> str:
    return "".join(f" {key} " if key[-1:].isdigit() else key for key in keys)


@lru_cache(maxsize=20_000)
def _key(word: str) -> str:
    if word.startswith(("http://", "https://", "www.")):
        return comparable_url(word)
    if PATTERNS.case_matters.fullmatch(word):
        return word
    if word == "&":
        return "and"
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word).translate(_SAME_MARK)
    return _THOUSANDS.sub("", word).casefold()
