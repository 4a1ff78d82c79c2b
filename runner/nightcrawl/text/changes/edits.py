"""The words that differ between two passages, each removed part beside what replaced it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nightcrawl.text.changes.alignment import Stretch, differences
from nightcrawl.text.changes.reading import PATTERNS
from nightcrawl.text.changes.stamps import starts_with_a_month
from nightcrawl.text.changes.words import Words, is_respelt
from nightcrawl.text.prices import PRICE
from nightcrawl.text.scripts import UNSPACED

_CONTEXT = 60
_MOST_WORDS_BETWEEN = 3
_LONGEST_PRICE_EDIT = 40
_LIST_MARKER = re.compile(r"\d{1,2}|[a-zA-Z]|[ivx]{1,5}")
_WORD_END = re.compile(r"[a-zA-Z\d]{1,20}$")
_WIDE = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True, slots=True)
class Edit:
    """Between `before` and `after` the page had `removed`, and now has `added`. "…" marks a cut in that context."""

    removed: str
    added: str
    before: str = ""
    after: str = ""
    section: str | None = None  # the heading above it

    @property
    def size(self) -> int:
        return len(self.removed) + len(self.added)

    @property
    def is_price(self) -> bool:
        """One amount of money became another."""
        return all(self._touches_price(words) for words in (self.removed, self.added))

    @property
    def is_list_number(self) -> bool:
        """The number or letter that starts an item became another. "1. März" is a date."""
        is_first = not self.before.removesuffix("(") or self.before.removesuffix("(").endswith(" / ")
        is_marker = all(_LIST_MARKER.fullmatch(words) for words in (self.removed, self.added))
        return is_first and is_marker and self.after[:2] in (". ", ") ") and not starts_with_a_month(self.after[2:])

    def _touches_price(self, words: str) -> bool:
        if not 0 < len(words) <= _LONGEST_PRICE_EDIT:
            return False
        start, end = len(self.before), len(self.before) + len(words)
        prices = PRICE.finditer(self.before + words + self.after)
        return any(price.start() < end and start < price.end() for price in prices)


def edits_between(old: Words, new: Words, section: str | None = None) -> Iterator[Edit]:
    stretches = [pair for pair in differences(old.keys, new.keys) if not _is_cosmetic(old, new, *pair)]
    if stretches and not is_respelt(old.keys, new.keys):
        yield from (_edit(old, new, gone, come, section) for gone, come in gathered(stretches, old, new))


def _edit(old: Words, new: Words, gone: slice, come: slice, section: str | None) -> Edit:
    """The context is only what both texts have. A mark or a stamp beside the words that differs goes with them."""
    (a, b), (c, d) = old.around(gone), new.around(come)
    # Each side's words lie between the two of its offsets, and an empty side has them the other way round.
    (old_first, old_last), (new_first, new_last) = old.within(gone), new.within(come)
    lead = len(_shared_start(old.text[a:old_first], new.text[c:new_first]))
    a, c = a + lead, c + lead
    trail = len(_shared_start(old.text[max(a, old_last) : b][::-1], new.text[max(c, new_last) : d][::-1]))
    was, now = old.text[a : b - trail], new.text[c : d - trail]
    before = _before(old.text[max(0, a - _CONTEXT - 1) : a], new.text[max(0, c - _CONTEXT - 1) : c])
    after = _after(old.text[b - trail : b - trail + _CONTEXT + 1], new.text[d - trail : d - trail + _CONTEXT + 1])
    before += " " * (bool(before.strip()) and " " in was[:1] + now[:1] and not before.endswith(" "))
    after = " " * (bool(after) and " " in was[-1:] + now[-1:] and not after.startswith(" ")) + after
    return Edit(was.strip(), now.strip(), before, after, section)


def _shared_start(old: str, new: str) -> str:
    """It never ends within a word."""
    if old == new:
        return old
    shared = old[: next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(new))]
    return _WORD_END.sub("", shared) if any(text[len(shared) :][:1].isalnum() for text in (old, new)) else shared


def _is_cosmetic(old: Words, new: Words, gone: slice, come: slice) -> bool:
    if _length(gone) + _length(come) == 1:
        # A list that gains or loses its numbers says the same. A number that became another may not.
        return old.is_list_number(gone.start) if _length(gone) else new.is_list_number(come.start)
    return is_respelt(old.keys[gone], new.keys[come])


def gathered(stretches: list[Stretch], old: Words, new: Words) -> list[Stretch]:
    found: list[Stretch] = []
    for gone, come in stretches:
        if found and _is_one_edit(found[-1], (gone, come), old, new):
            last_gone, last_come = found.pop()
            gone, come = slice(last_gone.start, gone.stop), slice(last_come.start, come.stop)
        found.append((gone, come))
    return found


def _is_one_edit(first: Stretch, second: Stretch, old: Words, new: Words) -> bool:
    """A rewritten sentence shares small words with the old one by chance, and reads better as one edit."""
    count = second[1].start - first[1].stop
    if count > _MOST_WORDS_BETWEEN or "|" in (between := new.keys[first[1].stop : second[1].start]):
        return False
    if all(count < max(map(_length, pair)) for pair in (first, second)):
        return True
    edges = [*old.keys[first[0].stop - 1 : second[0].start + 1], *new.keys[first[1].stop - 1 : second[1].start + 1]]
    if any(key[-1].isdigit() for key in edges):
        return False
    return all(map(PATTERNS.small_word.fullmatch, between)) or (count == 1 and bool(_WIDE.fullmatch(between[0])))


def _length(stretch: slice) -> int:
    return int(stretch.stop - stretch.start)


def _before(old: str, new: str) -> str:
    return _after(old[::-1], new[::-1])[::-1]


def _after(old: str, new: str) -> str:
    old, new = old.partition("\n")[0], new.partition("\n")[0]
    width = _CONTEXT // 3 if not new.isascii() and _WIDE.search(new) else _CONTEXT
    if old == new and len(new) <= width:
        return new
    shared = _shared_start(old, new)
    return (shared if len(shared) <= width else _WORD_END.sub("", shared[:width])).rstrip() + "…"
