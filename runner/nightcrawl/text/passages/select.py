"""The passages of a page that fit a query, verbatim."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby, islice

from nightcrawl.text.passages.blocks import Kind
from nightcrawl.text.passages.page import Page, cut, read_page
from nightcrawl.text.passages.query import Wanted, Word, read_query
from nightcrawl.text.passages.ranking import Ranking
from nightcrawl.text.passages.terms import stemmed

MAX_EXCERPT_LENGTH = 1000
OMISSION = "\n[…]\n"

_WINDOWS_TRIED = 3
_WORDS, _PHRASES, _TITLE, _FITS = 0.5, 0.2, 0.2, 0.1  # the parts of a page's fit
_NEGLIGIBLE = 0.02  # of a window's odds


def excerpt(text: str, query: str, *, question: str | None = None, row_values: Collection[str] = ()) -> str | None:
    """The passage that best fits the query or the question, or None when none matches.

    The `row_values` that stand in the query, such as a vendor's name, do not make a passage match.
    """
    ranking = Ranking(read_page(text, MAX_EXCERPT_LENGTH), read_query(query, question, row_values))
    window = next(windows(ranking), None)
    return ranking.page.quote(window) if window and ranking.fits(window) else None


def condense(
    text: str, query: str, limit: int, *, question: str | None = None, row_values: Collection[str] = ()
) -> str:
    """At most `limit` characters of a page: all of it, or the passages that best fit, in order, or its opening."""
    if len(text) <= limit:
        return text
    if limit <= 0:
        return ""
    page = read_page(text, limit)
    odds = dict(Ranking(page, read_query(query, question, row_values)).odds)
    taken: set[int] = set()
    room = limit
    while window := _best_window(page, odds, min(room, MAX_EXCERPT_LENGTH), taken):
        taken.update(window)
        room -= len(page.quote(window)) + len(OMISSION)
    if not taken:
        return text[: cut(text, 0, limit)].rstrip()
    pieces: list[range] = []
    for at in sorted(taken):
        # Neighbours are one piece, unless the space between them is longer than the mark that it was counted as.
        if pieces and pieces[-1].stop == at and page.spans[at][0] - page.spans[at - 1][1] <= len(OMISSION):
            pieces[-1] = range(pieces[-1].start, at + 1)
        else:
            pieces.append(range(at, at + 1))
    return OMISSION.join(map(page.quote, pieces))


def page_fit(title: str, text: str, wanted: Wanted, weights: Mapping[Word, float]) -> tuple[float, str | None]:
    """How well a page answers, from 0 to 1, and its best passage that holds one of the words themselves.

    The `weights` say how rare each word is among the pages that are compared.
    """
    ranking = Ranking(read_page(text, MAX_EXCERPT_LENGTH), wanted)
    page, total = ranking.page, sum(weights.values()) or 1.0
    best = list(islice(windows(ranking), _WINDOWS_TRIED))
    title_stems = stemmed(title)
    in_title = sum(weight for word, weight in weights.items() if any(form in title_stems for form in word.forms))
    fit = _TITLE * in_title / total
    if best:
        fit += _WORDS * max(ranking.weight_held(weights, window) for window in best) / total
        fit += _PHRASES * max(map(ranking.share_of_phrases, best)) + _FITS * ranking.fits(best[0])
    holders = page.holders(word.forms[0] for word in wanted.identifiers) or page.holders(
        form for word in wanted.words for form in word.forms
    )
    return fit, next((page.quote(window) for window in best if not holders.isdisjoint(window)), None)


def passage_with(text: str, wanted: Wanted) -> str:
    """The passage around the line that holds most of the words, be it a heading, a menu or a link's address."""
    page = Page(text, MAX_EXCERPT_LENGTH, link_targets_too=True)
    held = [0.0] * len(page.spans)
    for word in (*wanted.words, *wanted.names, *wanted.identifiers):
        for at in page.holders(word.forms):
            held[at] += word.weight
    if not held:
        return ""
    best = held.index(max(held))
    return page.quote(_grown(page, range(best, best + 1), MAX_EXCERPT_LENGTH, ()))


def windows(ranking: Ranking) -> Iterator[range]:
    """Runs of sentences that would make an excerpt, best first. No two overlap."""
    taken: set[int] = set()
    while window := _best_window(ranking.page, ranking.odds, MAX_EXCERPT_LENGTH, taken):
        yield window
        taken.update(window)


def _best_window(page: Page, odds: Mapping[int, float], length: int, taken: Collection[int]) -> range | None:
    """The sentences in a row, within the length, that are most likely to hold the answer."""
    spans, window = page.spans, deque[int]()
    best: list[int] = []
    total = most = 0.0
    for at, chance in odds.items():
        if at in taken or (window and _are_apart(page, window[-1], at, taken)):
            window.clear()
            total = 0.0
        if at not in taken:
            window.append(at)
            total += chance
        while window and spans[at][1] - spans[_with_heading(page, window[0], length, taken)][0] > length:
            total -= odds[window.popleft()]
        if window and total > most:
            most, best = total, list(window)
    if not best:
        return None
    # An excerpt starts where it begins to matter, and the room that this frees goes to what follows.
    passages = [list(group) for _, group in groupby(best, page.passage_of.__getitem__)]
    kept = [group for group in passages if sum(odds[at] for at in group) >= _NEGLIGIBLE * most] or passages
    return _grown(page, range(_with_heading(page, kept[0][0], length, taken), kept[-1][-1] + 1), length, taken)


def _are_apart(page: Page, first: int, second: int, taken: Collection[int]) -> bool:
    """Whether a menu, or part of another window, stands between two sentences. One link or picture does not count."""
    if second == first + 1:
        return False
    between = range(first + 1, second)
    return page.kinds[first + 1 : second].count(Kind.MENU) > 1 or any(at in taken for at in between)


def _with_heading(page: Page, at: int, length: int, taken: Collection[int]) -> int:
    """The heading just above a sentence, if there is room for both, or else the sentence."""
    is_headed = at > 0 and page.kinds[at - 1] is Kind.HEADING and at - 1 not in taken
    return at - 1 if is_headed and page.spans[at][1] - page.spans[at - 1][0] <= length else at


def _grown(page: Page, window: range, length: int, taken: Collection[int]) -> range:
    """On to the end of its section, and then back to the start of its passage, as far as the length allows."""
    start, stop = window.start, window.stop

    def can_take(at: int) -> bool:
        is_free = 0 <= at < len(page.spans) and page.kinds[at] is Kind.TEXT and at not in taken
        return is_free and page.spans[max(at, stop - 1)][1] - page.spans[min(at, start)][0] <= length

    while can_take(stop):
        stop += 1
    while can_take(start - 1) and page.passage_of[start - 1] == page.passage_of[start]:
        start -= 1
    return range(start, stop)
