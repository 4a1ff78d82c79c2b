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
_WIDE = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True, slots=True)
class Edit:
    """`before` + `added` + `after` reads as the page does now. The context keeps its spaces, and "…" marks a cut."""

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


def edits_between(old: Words, new: Words, above: str, section: str | None) -> Iterator[Edit]:
    """`above` is the line before the passages, which gives a changed line of one word its context."""
    stretches = [pair for pair in differences(old.keys, new.keys) if not _is_cosmetic(old, new, *pair)]
    if stretches and is_respelt(old.keys, new.keys):
        return
    for gone, come in _gathered(stretches, old, new):
        # The context of words that were only removed is on the page that had them.
        shown, place = (new, come) if come.stop > come.start else (old, gone)
        start, end = shown.spans[place.start][0], shown.spans[place.stop - 1][1]
        before, after = _before(shown.text, start, above), _after(shown.text, end)
        yield Edit(_written(old, gone), _written(new, come), before, after, section)


def _is_cosmetic(old: Words, new: Words, gone: slice, come: slice) -> bool:
    if _length(gone) + _length(come) == 1:
        # A list that gains or loses its numbers says the same. A number that became another may not.
        return old.is_list_number(gone.start) if _length(gone) else new.is_list_number(come.start)
    return is_respelt(old.keys[gone], new.keys[come])


def _gathered(stretches: list[Stretch], old: Words, new: Words) -> list[Stretch]:
    gathered: list[Stretch] = []
    for gone, come in stretches:
        if gathered and _is_one_edit(gathered[-1], (gone, come), old, new):
            last_gone, last_come = gathered.pop()
            gone, come = slice(last_gone.start, gone.stop), slice(last_come.start, come.stop)
        gathered.append((gone, come))
    return gathered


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


def _written(words: Words, stretch: slice) -> str:
    if stretch.start == stretch.stop:
        return ""
    return words.text[words.spans[stretch.start][0] : words.spans[stretch.stop - 1][1]]


def _before(text: str, start: int, above: str) -> str:
    near = text[max(0, start - _CONTEXT - 1) : start]
    if start <= _CONTEXT:
        near = f"{above[-_CONTEXT - 1 :]}\n{near}"
    earlier, _, context = near.rpartition("\n")
    label = earlier.rpartition("\n")[2]
    if not context and 0 < len(label) <= _CONTEXT // 2 and "|" not in label:
        return f"{label} / "
    width = _width(context)
    return context if len(context) <= width else "…" + re.sub(r"^[a-zA-Z\d]{0,20} ", "", context[-width:])


def _after(text: str, end: int) -> str:
    context = text[end : end + _CONTEXT + 1].partition("\n")[0]
    width = _width(context)
    return context if len(context) <= width else re.sub(r" [a-zA-Z\d]{0,20}$", "", context[:width]) + "…"


def _width(context: str) -> int:
    return _CONTEXT // 3 if not context.isascii() and _WIDE.search(context) else _CONTEXT
