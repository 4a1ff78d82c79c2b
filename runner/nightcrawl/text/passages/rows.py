"""On a page that lists many rows, tells one row's own lines from the other rows'.

A name in a list or a heading proves little, since a vendor's own page has it there too. So the lines beside it must
look like other rows, or else its line must speak of the topic about as well as any on the page.
"""

import re
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from nightcrawl.text.folding import fold
from nightcrawl.text.lines import Line, LineKind
from nightcrawl.text.names import name_pattern
from nightcrawl.text.passages.outline import Listing
from nightcrawl.text.passages.query import is_rare
from nightcrawl.text.passages.ranking import Ranking
from nightcrawl.text.passages.windows import MAX_EXCERPT_LENGTH, best_window
from nightcrawl.text.prices import SIGNS, has_price
from nightcrawl.text.terms import keywords, stemmed

_FEW = 4  # lines that have the name, besides those of the list
_SAMPLE = 9  # lines, by which a listing is judged
_NEARLY_AS_MUCH = 0.65  # of the topic
_LONGEST_LABEL = 60
_NUMBERING = re.compile(r"\A\d{1,3}(?:[.)] |、)")
_LABEL_END = re.compile(rf" ?[:(—{SIGNS}]| [-–|] | ?\.{{3}}")
_CODE = re.compile(r"[^\W\d_].*\d")


@dataclass(frozen=True)
class RowPart:
    """Both are empty unless the page lists rows."""

    own: tuple[range, ...] = ()
    others: Set[int] = frozenset()


class _Naming(IntEnum):
    """How a line has the name, the surest way first. Where "Widget" is a whole cell, "Widget Pro" is another row."""

    WHOLE = 0  # as a cell, a heading, or the label before a colon or a price
    OPENING = 1
    WITHIN = 2


class _Mention(NamedTuple):
    naming: _Naming
    column: int
    line: int


def part_of(ranking: Ranking) -> RowPart:
    name = ranking.wanted.name
    return _Finder(ranking, name).part() if name else RowPart()


def context_of(ranking: Ranking, sentences: range) -> list[int]:
    """The header of a table's row, and the caption or the sentence that introduces a table or a list."""
    page = ranking.page
    listing = page.listing_of[page.line_of[sentences.start]]
    above = page.sentences_in(listing.lines[0]).start - 1
    is_introduced = above >= 0 and page.is_text[above] and listing.kind is not LineKind.HEADING
    return [*page.header_of(sentences.start), *([above] if is_introduced else [])]


class _Finder:
    def __init__(self, ranking: Ranking, name: str) -> None:
        self._ranking, self._page, self._name = ranking, ranking.page, name
        self._pattern = name_pattern(name)
        self._same_but_numbers = name_pattern(name, any_number=True) if _CODE.match(name) else None

    def part(self) -> RowPart:
        page = self._page
        lines = sorted({page.line_of[at] for at in page.holders([stemmed(self._name).strip()])})
        if not self._same_but_numbers and all(_is_a_paragraph(page.lines[line]) for line in lines):
            return RowPart()
        mentions = list(filter(None, map(self._mention, lines)))
        entries = self._entries(mentions)
        if not entries and (mentions or not (self._same_but_numbers and self._may_have_codes)):
            return RowPart()
        own = [page.extent(entry.line) for entry in entries]
        inside = {at for extent in own for at in extent}
        listed = self._listed(entries)
        others = {at for line in listed - self._on_the_topic(own) for at in page.extent(line)} - inside
        elsewhere = [each for each in mentions if each.line not in listed and page.extent(each.line)[0] not in inside]
        return RowPart(_joined(own), others) if len(elsewhere) <= _FEW else RowPart()

    def _words(self, line: int) -> str:
        return _NUMBERING.sub("", fold(self._page.lines[line].text))

    def _label(self, line: int) -> str:
        return _LABEL_END.split(self._words(line), 1)[0]

    def _mention(self, line: int) -> _Mention | None:
        words, kind = self._words(line), self._page.listing_of[line].kind
        if kind is LineKind.MENU or not (found := self._pattern.search(words)):
            return None
        for column, cell in enumerate(words.split("|") if kind is LineKind.TABLE_ROW else [words]):
            start = self._pattern.match(cell := cell.strip())
            if start and (start.end() == len(cell) or _LABEL_END.match(cell, start.end())):
                return _Mention(_Naming.WHOLE, column, line)
        return _Mention(_Naming.WITHIN if found.start() else _Naming.OPENING, 0, line)

    def _entries(self, mentions: list[_Mention]) -> list[_Mention]:
        """The mentions that make a line the row's own."""
        by_listing: dict[Listing, list[_Mention]] = {}
        for mention in sorted(mentions):
            surest = by_listing.setdefault(self._page.listing_of[mention.line], [])
            if not surest or surest[0][:2] == mention[:2]:
                surest.append(mention)
        entries: list[_Mention] = []
        for listing, named in by_listing.items():
            is_weaker = entries and named[0].naming > entries[0].naming
            if is_weaker and (named[0].naming is _Naming.WITHIN or listing.kind is self._kind(entries[0])):
                continue
            if self._lists_rows(listing, named) or (len(mentions) <= _FEW and self._has_the_topic(named)):
                entries += named
        return sorted(entries, key=lambda entry: entry.line)

    def _kind(self, mention: _Mention) -> LineKind:
        return self._page.listing_of[mention.line].kind

    def _lists_rows(self, listing: Listing, named: list[_Mention]) -> bool:
        first, own = named[0], {mention.line for mention in named}
        # A table with no header of its own is written with its first row as one.
        is_row = self._page.lines[first.line].kind is LineKind.TABLE_ROW or (
            listing.kind is LineKind.TABLE_ROW and first.column == 0 and self._has_a_price(first.line)
        )
        if first.naming is _Naming.WHOLE and is_row:
            # In `| Company | Acme |` the name is a value, and the other lines are about the same row.
            return first.column == 0 or self._words(first.line).count("|") > 1 or self._has_codes(listing)
        beside = [line for line in listing.lines[: _SAMPLE + len(own)] if line not in own]
        return self._has_codes(listing) or (len(beside) >= len(own) and self._are_like(first, beside))

    def _has_codes(self, listing: Listing) -> bool:
        """Whether most of the lines have names that differ from the row's in their numbers."""
        if not (pattern := self._same_but_numbers) or listing not in self._may_have_codes:
            return False
        found = [pattern.search(self._words(line)) for line in listing.lines[:_SAMPLE]]
        return _most(found) and len({code[0] for code in found if code}) > 1

    @cached_property
    def _may_have_codes(self) -> set[Listing]:
        """The listings in which several lines have what stands before the name's first number."""
        page, opening = self._page, re.split(r"[0-9]", stemmed(self._name))[0].strip()
        lines = {page.line_of[at] for at in page.holders([opening])}
        return {listing for listing, count in Counter(page.listing_of[line] for line in lines).items() if count > 1}

    def _are_like(self, entry: _Mention, lines: list[int]) -> bool:
        kind = self._kind(entry)
        if kind is LineKind.TABLE_ROW:
            headers = {self._label(self._page.listing_of[line].lines[0]) for line in (entry.line, lines[0])}
            return self._page.listing_of[entry.line] is not self._page.listing_of[lines[0]] and len(headers) == 1
        if kind is LineKind.HEADING:
            is_offer = entry.naming is _Naming.WHOLE and self._has_a_price(entry.line)
            are_offers = is_offer and _most(map(self._has_a_price, lines))
            return are_offers or (entry.naming is not _Naming.WITHIN and _most(map(self._is_a_name, lines)))
        return entry.naming is _Naming.WHOLE and _most(map(self._has_a_label, lines))

    def _is_a_name(self, line: int) -> bool:
        words = list(keywords(label := self._label(line), stop_words_too=True))
        return 0 < len(words) <= 4 and words == list(keywords(label)) and is_rare(words[0])

    def _has_a_price(self, line: int) -> bool:
        return has_price(self._page.quote(self._page.extent(line)[:_SAMPLE]))

    def _has_a_label(self, line: int) -> bool:
        page, label = self._page, self._label(line)
        has_more = label != self._words(line) or page.extent(line) != page.sentences_in(line)
        return has_more and len(label) <= _LONGEST_LABEL

    def _has_the_topic(self, named: list[_Mention]) -> bool:
        page, ranking, line = self._page, self._ranking, named[0].line
        kind = page.lines[line].kind
        if kind not in (LineKind.TABLE_ROW, LineKind.LIST_ITEM, LineKind.HEADING) or len(named) > 1:
            return False
        if kind is LineKind.HEADING and len(page.listing_of[line].lines) == 1:
            return False
        # A contents list under a heading has the words of every topic.
        own = [at for at in page.extent(line) if page.kinds[at] is not LineKind.MENU]
        own += page.header_of(page.extent(line).start)
        weights = {word: word.weight for word in ranking.wanted.words}
        held = ranking.held(weights, own)
        best = best_window(page, ranking.odds, MAX_EXCERPT_LENGTH, frozenset()) if held else None
        return best is not None and held >= _NEARLY_AS_MUCH * ranking.weight_held(weights, best)

    def _listed(self, entries: list[_Mention]) -> set[int]:
        """The lines of the entries' listings, and of others like them, as in a price list with several tables."""
        page = self._page
        own = {page.listing_of[entry.line] for entry in entries}
        like = {self._kind(entry): entry for entry in entries if self._kind(entry) is not LineKind.HEADING}
        listings = [
            listing
            for listing in dict.fromkeys(page.listing_of)
            if listing in own
            or self._has_codes(listing)
            or (listing.kind in like and self._are_like(like[listing.kind], listing.lines[:_SAMPLE]))
        ]
        return {line for listing in listings for line in listing.lines}

    def _on_the_topic(self, own: list[range]) -> set[int]:
        """The lines that open with a word of the topic, as "Shipping: $5" does. They are not about another row."""
        page, name = self._page, stemmed(self._name)
        forms = [form for word in self._ranking.wanted.words for form in word.forms if form not in name]

        def opens(at: int, form: str) -> bool:
            return page.stems[at].lstrip(" 0123456789").startswith(form.lstrip())

        return {
            page.line_of[at]
            for form in forms
            if not any(opens(extent.start, form) for extent in own)
            for at in page.holders([form])
            if opens(at, form) and at == page.sentences_in(page.line_of[at]).start
        }


def _is_a_paragraph(line: Line) -> bool:
    return line.kind is LineKind.PROSE and not _LABEL_END.search(fold(line.source[:_LONGEST_LABEL]))


def _joined(extents: list[range]) -> tuple[range, ...]:
    joined: list[range] = []
    for extent in extents:
        if joined and extent.start <= joined[-1].stop:
            extent = range(joined[-1].start, max(extent.stop, joined.pop().stop))
        joined.append(extent)
    return tuple(joined)


def _most(verdicts: Iterable[object]) -> bool:
    votes = list(map(bool, verdicts))
    return 2 * sum(votes) > len(votes)
