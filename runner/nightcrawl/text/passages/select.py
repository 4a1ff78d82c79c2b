"""The passages of a page that fit a query, verbatim.

Where a page lists rows, the `name` of one selects its own lines. Elsewhere a name makes no passage match.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice

from nightcrawl.text.passages.outline import Outline, outline_of, remembered
from nightcrawl.text.passages.query import QueryWord, Wanted, read_query
from nightcrawl.text.passages.ranking import Ranking, may_fit
from nightcrawl.text.passages.rows import RowPart, context_of, part_of
from nightcrawl.text.passages.windows import MAX_EXCERPT_LENGTH, best_window, grown
from nightcrawl.text.prices import has_price
from nightcrawl.text.sentences import cut
from nightcrawl.text.terms import stemmed

OMISSION = "\n[…]\n"

_WINDOWS_TRIED = 3
_OWN_PARTS_TRIED = 30
_WORDS, _PHRASES, _TITLE, _FITS = 0.5, 0.2, 0.2, 0.1  # the parts of a page's fit
_NO_WORD = 0.01  # the odds of a row's own sentence that is near no word of the query


def excerpt(text: str, query: str, *, question: str | None = None, name: str | None = None) -> str | None:
    """The passage that best fits the query or the question, or None when none matches."""
    return next(passages(text, query, question=question, name=name))


def passages(text: str, query: str, *, question: str | None = None, name: str | None = None) -> Iterator[str | None]:
    """The excerpt or None, and then the page's other passages that come nearest, whether they match or not."""
    wanted = read_query(query, question, name)
    # A price list need not have the word "price".
    is_hopeless = not (may_fit(text, wanted) or (wanted.name and wanted.asks_for_a_price and has_price(text)))
    if is_hopeless:
        yield None
    found = _candidates(text, wanted)
    ranking, page, part = found.ranking, found.ranking.page, found.part
    best = None if is_hopeless else found.own or found.fitting
    if not is_hopeless:
        yield page.quote(best) if best else None
    # If the best passage is wrong, the odds were too sure. So several fair sentences now beat a single good one.
    odds = {at: chance**0.5 for at, chance in ranking.odds.items()}
    yield from map(page.quote, _windows(page, odds, [*part.others, *(best or ())]))


def condense(text: str, query: str, limit: int, *, question: str | None = None, name: str | None = None) -> str:
    """At most `limit` characters of a page: all of it, or the passages that best fit, in order, or its opening.

    A table's row always comes with its header.
    """
    if len(text) <= limit:
        return text
    if limit <= 0:
        return ""
    page = outline_of(text, limit)
    ranking = Ranking(page, read_query(query, question, name))
    part = part_of(ranking)
    shown = _Shown(page, limit, part)
    if own := _own_odds(ranking, part):
        shown.fill(own)
    for extent in part.own[:_WINDOWS_TRIED]:
        for at in [*context_of(ranking, extent), *(at for at, under in page.sections.items() if extent.start in under)]:
            shown.add(range(at, at + 1))
    shown.fill(ranking.odds)
    if not shown.sentences:
        return text[: min([cut(text, 0, limit), *(page.spans[at][0] for at in part.others)])].rstrip()
    return OMISSION.join(map(page.quote, shown.pieces()))


def page_fit(title: str, text: str, wanted: Wanted, weights: Mapping[QueryWord, float]) -> tuple[float, str | None]:
    """How well a page answers, from 0 to 1, and its best passage: the row's own, or one that holds one of the words.

    The `weights` say how rare each word is among the pages that are compared.
    """
    found = _candidates(text, wanted)
    ranking, page, total = found.ranking, found.ranking.page, sum(weights.values()) or 1.0
    title_stems = stemmed(title)
    in_title = sum(weight for word, weight in weights.items() if any(form in title_stems for form in word.forms))
    fit = _TITLE * in_title / total
    if own := found.own:
        held = ranking.weight_held(weights, own, context_of(ranking, own))
        return fit + _WORDS * held / total + _PHRASES + _FITS, page.quote(own)
    best: list[range] = []
    if first := found.likeliest:
        best = [first, *islice(_windows(page, ranking.odds, [*found.part.others, *first]), _WINDOWS_TRIED - 1)]
        fit += _WORDS * max(ranking.weight_held(weights, window) for window in best) / total
        fit += _PHRASES * max(map(ranking.share_of_phrases, best)) + _FITS * bool(found.fitting)
    holders = page.holders(word.forms[0] for word in wanted.identifiers) or page.holders(
        form for word in wanted.words for form in word.forms
    )
    return fit, next((page.quote(window) for window in best if not holders.isdisjoint(window)), None)


def passage_with(text: str, wanted: Wanted) -> str:
    """The passage around the line that holds most of the words, be it a heading, a menu or a link's address."""
    page = Outline(text, MAX_EXCERPT_LENGTH, link_targets_too=True)
    others = part_of(Ranking(page, wanted)).others
    held = {at: 0.0 for at in range(len(page.spans)) if at not in others}
    for word in (*wanted.words, *wanted.names, *wanted.identifiers):
        for at in page.holders(word.forms) & held.keys():
            held[at] += word.weight
    if not held:
        return ""
    best = max(held, key=held.__getitem__)
    return page.quote(grown(page, range(best, best + 1), MAX_EXCERPT_LENGTH, others))


def _windows(page: Outline, odds: Mapping[int, float], closed: Iterable[int]) -> Iterator[range]:
    """Runs of sentences that would make an excerpt, best first. No two overlap."""
    taken = set(closed)
    while window := best_window(page, odds, MAX_EXCERPT_LENGTH, taken):
        yield window
        taken.update(window)


class _Candidates:
    """The passages of one page that may be a query's excerpt."""

    def __init__(self, text: str, wanted: Wanted) -> None:
        self.ranking = Ranking(outline_of(text, MAX_EXCERPT_LENGTH), wanted)
        self.part = part_of(self.ranking)

    @cached_property
    def likeliest(self) -> range | None:
        return best_window(self.ranking.page, self.ranking.odds, MAX_EXCERPT_LENGTH, self.part.others)

    @cached_property
    def fitting(self) -> range | None:
        return self.likeliest if self.likeliest and self.ranking.fits(self.likeliest) else None

    @cached_property
    def own(self) -> range | None:
        """The row's own passage if it fits, or if it has something of the topic and nothing else on the page fits."""
        ranking, wanted = self.ranking, self.ranking.wanted
        weights = {word: word.weight for word in wanted.words if not word.is_general}
        windows = filter(None, (_window_within(ranking, extent) for extent in self.part.own[:_OWN_PARTS_TRIED]))
        held = {window: ranking.weight_held(weights, window, context_of(ranking, window)) for window in windows}
        for window in sorted(held, key=lambda window: -held[window]):
            has_the_price = wanted.asks_for_a_price and has_price(ranking.page.quote(window))
            if has_the_price or ranking.fits(window, context_of(ranking, window)):
                return window
        return max(held, key=held.__getitem__) if any(held.values()) and not self.fitting else None


# A cell's pages are ranked by the library's search, and then give it their passages.
_candidates = remembered(_Candidates)


def _window_within(ranking: Ranking, extent: range) -> range | None:
    page = ranking.page
    if len(page.quote(extent)) <= MAX_EXCERPT_LENGTH:
        return extent if any(page.is_text[at] for at in extent) else None
    odds = {at: ranking.odds.get(at, _NO_WORD) for at in extent if page.is_text[at]}
    return best_window(page, odds, MAX_EXCERPT_LENGTH, {extent.start - 1, extent.stop})


def _own_odds(ranking: Ranking, part: RowPart) -> dict[int, float]:
    return {at: ranking.odds.get(at, _NO_WORD) for at in chain(*part.own) if ranking.page.is_text[at]}


class _Shown:
    """The sentences that are chosen so far, within a limit on their characters."""

    def __init__(self, page: Outline, limit: int, part: RowPart) -> None:
        self.sentences: set[int] = set()
        self._page, self._room, self._closed = page, limit, set(part.others)

    def fill(self, odds: Mapping[int, float]) -> None:
        length = min(self._room, MAX_EXCERPT_LENGTH)
        while window := best_window(self._page, odds, length, self._closed):
            if self.add(window):
                length = min(self._room, MAX_EXCERPT_LENGTH)
            else:
                length = min(length - 1, self._room - self._cost(self._header(window)))

    def add(self, window: range) -> bool:
        """Take the sentences, with any header that they need, if there is room."""
        header = self._header(window)
        cost = self._cost(window) + self._cost(header)
        if cost - len(OMISSION) > self._room or window.start in self._closed:
            return False
        self._room -= cost
        self.sentences.update(window, header)
        self._closed.update(window, header)
        return True

    def pieces(self) -> Iterable[range]:
        spans, pieces = self._page.spans, list[range]()
        for at in sorted(self.sentences):
            # Neighbours are one piece, unless the space between them is longer than the mark that it was counted as.
            if pieces and pieces[-1].stop == at and spans[at][0] - spans[at - 1][1] <= len(OMISSION):
                pieces[-1] = range(pieces[-1].start, at + 1)
            else:
                pieces.append(range(at, at + 1))
        return pieces

    def _header(self, window: range) -> range:
        """What is still missing of it. Only the window's first table can have its header outside the window."""
        missing = [at for at in self._page.header_of(window.start) if at < window.start and at not in self.sentences]
        return range(missing[0], missing[-1] + 1) if missing else range(0)

    def _cost(self, sentences: range) -> int:
        return len(self._page.quote(sentences)) + len(OMISSION) if sentences else 0
