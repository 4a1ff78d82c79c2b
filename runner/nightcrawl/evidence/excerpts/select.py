"""The passages of a page that fit a query, verbatim, ranked by BM25 with the page's passages as the corpus."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from nightcrawl.evidence.excerpts.terms import WEAK_CHARACTERS, fold, is_cjk, occurrences, query_keywords

MAX_EXCERPT_LENGTH = 1000
OMISSION = "\n[…]\n"

_K1, _B = 1.2, 0.75
_LONGEST_HEADING = 100
# Questions hold words that their answers do not, so a page need not have them all.
_LEAST_SHARE = 0.4

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]{0,2}(?=\s|\Z)|[。！？][”’」）]{0,2}""")
_TO_LAST_SENTENCE = re.compile(r"""(?s).+(?:[.!?]["'”’)]{0,2}(?=\s)|[。！？][”’」）]{0,2})""")
_TO_LAST_LINE = re.compile(r"(?s).+(?=\n)")
_TO_LAST_GAP = re.compile(r"(?s).+(?:(?=\s)|[，；、])")
_VISIBLE = re.compile(r"\S")
_DIGIT = re.compile(r"\d")

_Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class _Query:
    """A query as words to be matched.

    Chinese is not segmented, and a pair that straddles two words never matches. So each character counts as half a
    word, and is matched by either pair that holds it.
    """

    terms: tuple[str, ...]
    parts: tuple[tuple[float, frozenset[str]], ...]
    """For each word or character, its worth in words and the terms that match it."""
    words: float

    def matched(self, terms: Collection[str]) -> float:
        """How many words of the query these terms amount to."""
        return sum(worth for worth, matches in self.parts if not matches.isdisjoint(terms))

    def is_met_by(self, terms: Collection[str]) -> bool:
        """Whether a page with these terms may speak of the query."""
        matched = self.matched(terms)
        if not matched or matched < max(min(2, self.words), _LEAST_SHARE * self.words):
            return False
        # A query tends to open with its subject. A name of two words, without what is asked about it, is no answer.
        found = [not matches.isdisjoint(terms) for worth, matches in self.parts if worth]
        return matched > self.words / 2 or found != sorted(found, reverse=True)


@dataclass(frozen=True, slots=True)
class _Fit:
    """A passage that holds some of a query's terms."""

    span: _Span
    score: float
    words: float
    has_rarest_term: bool
    is_bare: bool


def excerpt(text: str, query: str, *, question: str | None = None, row_values: Collection[str] = ()) -> str | None:
    """The passage that best fits the query, or None when the page does not speak of it."""
    wanted = _parse(query)
    present = _terms_in(text, wanted)
    if not wanted.is_met_by(present):
        return None
    fits = _rank(text, wanted, present, MAX_EXCERPT_LENGTH)
    best = next((fit for fit in fits if fit.words >= min(2, wanted.words)), None)
    if best is None and wanted.matched(present) == wanted.words:
        # Acme's own page need not repeat "Acme" where it gives its pricing.
        best = next((fit for fit in fits if fit.has_rarest_term and not fit.is_bare), None)
    return text[slice(*best.span)] if best else None


def condense(
    text: str, query: str, limit: int, *, question: str | None = None, row_values: Collection[str] = ()
) -> str:
    """At most `limit` characters of a page: all of it, or the passages that best fit the question, or its opening."""
    if len(text) <= limit:
        return text
    if limit <= 0:
        return ""
    wanted = _parse(f"{query} {question or ''}")
    chosen: list[_Span] = []
    room = limit + len(OMISSION)
    for fit in _rank(text, wanted, _terms_in(text, wanted), min(limit, MAX_EXCERPT_LENGTH)):
        size = fit.span[1] - fit.span[0] + len(OMISSION)
        if size <= room:
            chosen.append(fit.span)
            room -= size
    if not chosen:
        return text[: _cut(text, 0, limit, limit)]
    return OMISSION.join(text[start:end] for start, end in sorted(chosen))


@lru_cache(maxsize=1024)
def _parse(query: str) -> _Query:
    parts: list[tuple[float, frozenset[str]]] = []
    for keyword in query_keywords(query):
        if len(keyword) == 1 or not is_cjk(keyword):
            parts.append((1, frozenset([keyword])))
            continue
        for at, character in enumerate(keyword):
            pairs = frozenset(keyword[start : start + 2] for start in (at - 1, at) if 0 <= start < len(keyword) - 1)
            parts.append((0 if character in WEAK_CHARACTERS else 0.5, pairs))
    terms = dict.fromkeys(term for _, matches in parts for term in sorted(matches))
    return _Query(tuple(terms), tuple(parts), sum(worth for worth, _ in parts))


def _terms_in(text: str, query: _Query) -> list[str]:
    folded = fold(text)
    return [term for term in query.terms if next(occurrences(term, folded), None) is not None]


def _rank(text: str, query: _Query, terms: list[str], longest: int) -> list[_Fit]:
    """The passages that hold any of the terms, best first, and in page order among equals."""
    if not terms:
        return []
    spans = list(_passages(text, longest))
    # Folding can change a text's length, so passages are folded apart and offsets counted anew.
    passages = [fold(text[start:end]) for start, end in spans]
    ends = list(accumulate(len(passage) + 1 for passage in passages))
    folded = "\n".join(passages)
    counts: defaultdict[int, dict[str, int]] = defaultdict(dict)
    rarity: dict[str, float] = {}
    for term in terms:
        holders = Counter(bisect_right(ends, at) for at in occurrences(term, folded))
        rarity[term] = math.log(1 + (len(spans) - len(holders) + 0.5) / (len(holders) + 0.5))
        for index, count in holders.items():
            counts[index][term] = count
    rarest = max(reversed(terms), key=rarity.__getitem__)
    usual_length = len(folded) / len(spans)

    fits = []
    for index, found in sorted(counts.items()):
        start, end = spans[index]
        # Below half the usual length, being shorter is no merit: it would favour headings.
        damping = _K1 * (1 - _B + _B * max(len(passages[index]) / usual_length, 0.5))
        bm25 = sum(rarity[term] * count * (_K1 + 1) / (count + damping) for term, count in found.items())
        is_prose = _SENTENCE_END.search(text, start, end) is not None
        # With neither a sentence nor a figure, it is a heading or a menu rather than a table.
        is_bare = not is_prose and not _DIGIT.search(text, start, end)
        words = query.matched(found)
        score = bm25 * words * (1 if is_prose else 0.2 if is_bare else 0.6)
        fits.append(_Fit((start, end), score, words, rarest in found, is_bare))
    return sorted(fits, key=lambda fit: -fit.score)


def _passages(text: str, longest: int) -> Iterator[_Span]:
    """Paragraphs, each with the heading above it. Other short lines in a row, as of a list or a menu, go together."""
    lines: list[_Span] = []
    for start, end in _paragraphs(text, longest):
        is_line = end - start <= _LONGEST_HEADING and not _SENTENCE_END.search(text, start, end)
        if not is_line and lines and end - lines[-1][0] <= longest:
            start = lines.pop()[0]
        if lines and (not is_line or text[start] == "#" or end - lines[0][0] > longest // 2):
            yield lines[0][0], lines[-1][1]
            lines = []
        if is_line:
            lines.append((start, end))
        else:
            yield start, end
    if lines:
        yield lines[0][0], lines[-1][1]


def _paragraphs(text: str, longest: int) -> Iterator[_Span]:
    """What stands between blank lines, trimmed, and in pieces where it is too long."""
    start = 0
    for stop in [*(blank.start() for blank in _BLANK_LINE.finditer(text)), len(text)]:
        while visible := _VISIBLE.search(text, start, stop):
            start = visible.start()
            # Cutting early leaves room for a heading, and keeps the last piece from being a scrap.
            end = stop if stop - start <= longest else _cut(text, start, longest * 7 // 10, longest)
            yield start, start + len(text[start:end].rstrip())
            start = end
        start = stop


def _cut(text: str, start: int, usual: int, longest: int) -> int:
    """Where to end a piece: after a sentence if possible, else after a line, else between words."""
    for pattern, reach in (
        (_TO_LAST_SENTENCE, usual),
        (_TO_LAST_LINE, usual),
        (_TO_LAST_SENTENCE, longest),
        (_TO_LAST_GAP, longest),
    ):
        if piece := pattern.match(text, start + reach // 8, start + reach):
            return piece.end()
    return start + longest
