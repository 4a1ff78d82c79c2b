"""BM25 on the full-text index, at a cost that hardly follows its size.

A text's token is a term and a digit, its level, which says how much of the text the term takes up. So the texts
that can score best are looked up first, and of the many that merely have a common word, few are read.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from math import log, log2
from typing import NamedTuple

from sqlalchemy import ColumnElement

from nightcrawl_db.engine.fulltext import Index

_USUAL_LENGTH = 600  # terms
_LEVELS = range(7)
_WORTH = [0.3, 0.42, 0.56, 0.7, 0.82, 0.91, 0.97]
"""By level. The repeats double from one to the next, and a term that stands once in a usual text has level 2."""
# Rarity is judged as if there were no more texts than this, so that a token's holders need not all be counted.
_MOST_TEXTS = 10_000
_MOST_HOLDERS = 1000


class Sought(NamedTuple):
    weights: Mapping[str, float]  # by term
    words: Sequence[Sequence[str]]  # a text has a word if it has one of that word's terms
    needed: Sequence[Sequence[str]]  # the words that a text must have


def tokens(counts: Mapping[str, int], length: int) -> list[str]:
    """What the index holds of a text, given how often it has each term."""
    usual = 0.25 + 0.75 * length / _USUAL_LENGTH
    levels = {count: str(min(max(int(log2(count / usual) + 2), 0), _LEVELS[-1])) for count in set(counts.values())}
    return [term + levels[count] for term, count in counts.items()]


class Scores:
    """A score is from 0 to 1. Given `among`, only those texts are looked at, and terms are rare or common in them."""

    def __init__(self, index: Index, sought: Sought, among: Collection[int] | None) -> None:
        self._index, self._sought, self._among = index, sought, among
        every = [f"{term}{level}" for term in sought.weights for level in _LEVELS]
        held = {} if among is None else index.held(among, every)
        if among is None:
            size, self._counts = index.size(_MOST_TEXTS), index.counts(every, _MOST_HOLDERS)
        else:
            size, self._counts = len(among), Counter(token for tokens in held.values() for token in tokens)
        holders = {term: min(self._count([term]), size) for term in sought.weights}
        self.rarities = {term: log(1 + (size - n + 1) / (n + 0.5)) for term, n in holders.items() if n}
        """Of each term that some text has."""
        total = sum(sought.weights[term] * rarity for term, rarity in self.rarities.items())
        self._worth = {
            token: sought.weights[token[:-1]] * self.rarities[token[:-1]] * _WORTH[int(token[-1])] / total
            for token in self._counts
        }
        self._scores = {text_id: self._score(held.get(text_id, ())) for text_id in among or ()}

    def of(self, text_ids: Collection[int]) -> dict[int, float]:
        """Without the texts that do not match."""
        new = {text_id for text_id in text_ids if text_id not in self._scores}
        held = self._index.held(new, list(self._counts))
        self._scores |= {text_id: self._score(held.get(text_id, ())) for text_id in new}
        return {text_id: self._scores[text_id] for text_id in text_ids if self._scores[text_id]}

    def candidates(
        self, admits: Callable[[ColumnElement[int]], ColumnElement[bool]], most: int
    ) -> tuple[Collection[int], bool]:
        """The texts that are worth scoring, and whether those are all that match."""
        if self._among is not None:
            return self._among, True
        needed = [self._tokens(word) for word in self._sought.needed]
        some = self._index.holders(needed or [self._counts], admits, most)
        if len(some) < most:
            return some, True
        words = sorted((word for word in self._sought.words if self._count(word)), key=self._count)
        found = set(some[: most // 4])
        for searches in (self._with_every_word(words), self._with_rare_words(words), self._with_best_tokens(most)):
            own: set[int] = set()
            for groups in searches:
                own.update(self._index.holders([*groups, *needed], admits, most))
                if len(own) >= most:
                    break
            found |= own
        return found, False

    def _with_every_word(self, words: Sequence[Sequence[str]]) -> Iterable[list[list[str]]]:
        for least in (6, 5, 4, 3, 2, 0) if words else ():
            yield [self._tokens(word, least) for word in words]

    def _with_rare_words(self, words: Sequence[Sequence[str]]) -> Iterable[list[list[str]]]:
        count = 0 if self._sought.needed == self._sought.words else len(words)
        while (count := count * 3 // 4) > 1:
            yield [self._tokens(word) for word in words[:count]]

    def _with_best_tokens(self, most: int) -> Iterable[list[list[str]]]:
        best: list[str] = []
        for token in sorted(self._worth, key=self._worth.__getitem__, reverse=True):
            if best and sum(self._counts[each] for each in [*best, token]) > most:
                yield [best]
                best = []
            best.append(token)
        yield [best]

    def _tokens(self, terms: Sequence[str], least: int = 0) -> list[str]:
        return [token for term in terms for level in _LEVELS[least:] if (token := f"{term}{level}") in self._counts]

    def _count(self, terms: Sequence[str]) -> int:
        return sum(self._counts[token] for token in self._tokens(terms))

    def _score(self, held: Collection[str]) -> float:
        terms = {token[:-1] for token in held}
        if any(terms.isdisjoint(word) for word in self._sought.needed):
            return 0.0
        return sum(sorted(self._worth[token] for token in held))
