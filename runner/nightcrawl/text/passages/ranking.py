"""Scores each sentence of a page by how likely it is to answer, and judges whether a passage fits at all."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import dropwhile, repeat, takewhile
from operator import countOf, itemgetter, mul
from typing import NamedTuple

from nightcrawl.text.markdown import without_targets
from nightcrawl.text.passages.outline import Outline
from nightcrawl.text.passages.query import QueryWord, Wanted
from nightcrawl.text.terms import stemmed


class Features(NamedTuple):
    """Of one sentence. The first six are shares of the query, in which a word weighs more the rarer it is."""

    own: float
    neighbours: float  # what the two sentences on either side add
    passage: float
    passage_squared: float
    heading: float
    phrases_and_names: float
    has_figure: float  # when one is asked for
    states_a_rule: float
    opens_passage: float
    passage_length: float  # the logarithm of its sentences


WEIGHTS = Features(3.9, 1.4, 2.0, 2.4, 3.2, 0.5, 1.1, 3.2, 0.3, -0.9)
"""Of a log-linear model, fitted by benchmarks/passages/fit.py. The weight of phrases is set by judgement."""

_RELATED = 0.5
_LONE_CHARACTER = 0.4
_NEIGHBOURS = ((-2, 0.7), (-1, 0.7), (1, 1.0), (2, 1.0))  # step and share
_HEADING_REACH = 800  # characters after which a heading's words count half
_USUAL_QUERY = 8.0  # its words' weights, times their rarities
_WHOLE_SENTENCE = 60  # characters; a shorter line has less room for an answer
_DIGIT = re.compile(r" \d")

_LEAST_SHARE = 0.36
_LEAST_SHARE_WITHOUT_A_NAME = 0.46  # when the page lacks a capitalised word of the query
# One word of two is a large share, and still no answer. So a passage needs this weight too, or most of the query.
_LEAST_WEIGHT_OF_KEYWORDS = 1.3
_LEAST_WEIGHT_OF_A_QUESTION = 0.65
_MOST_OF_A_QUERY = 0.68
_CHINESE_TOPIC = 4  # characters
_ROUNDING = 1e-9
_OFTEN = 3  # sentences

_Strengths = Mapping[int, float]
"""By sentence: 1 where a word or its synonym stands, and less for a related word."""


def may_fit(text: str, wanted: Wanted) -> bool:
    """Whether the page as a whole has enough of the query. If not, no passage has, and it need not be divided."""
    lower = text.encode(errors="replace").lower()

    def seems_to_have(wording: str) -> bool:
        return wording.rstrip().removesuffix("i").encode() in lower  # the stem of "party" is "parti"

    def has_enough(has: Callable[[str], bool], words: Sequence[QueryWord]) -> bool:
        lacking = _least_on_a_page(words, wanted)
        for word in words:
            strength = 1 if any(map(has, word.forms + word.synonyms)) else _RELATED * any(map(has, word.related))
            if (lacking := lacking - word.weight * strength) < _ROUNDING:
                return True
        return False

    # The first test is only a guess, but it saves the cost of stemming twice a page that will be divided anyway.
    tests = (seems_to_have, lambda wording: wording in _stems_of(text))
    return any(has_enough(has, words) for has in tests for words in wanted.asked)


def _least_on_a_page(words: Sequence[QueryWord], wanted: Wanted) -> float:
    """The lowest weight that `Ranking.fits` can accept."""
    topic = list(dropwhile(lambda word: word.opens_query, words))
    total = sum(word.weight for word in (words if all(word.is_general for word in topic) else topic))
    return max(_LEAST_SHARE * total, min(_least_weight(wanted), _MOST_OF_A_QUERY * total))


def _least_weight(wanted: Wanted) -> float:
    return _LEAST_WEIGHT_OF_KEYWORDS if wanted.has_keywords else _LEAST_WEIGHT_OF_A_QUESTION


@lru_cache(maxsize=8)
def _stems_of(text: str) -> str:
    return stemmed(without_targets(text))


class Ranking:
    def __init__(self, page: Outline, wanted: Wanted) -> None:
        self.page, self.wanted = page, wanted
        self._found: dict[QueryWord, _Strengths] = {}

    @cached_property
    def odds(self) -> dict[int, float]:
        """How likely each sentence is to answer, in page order. Headings, menus and unrelated text are left out."""
        spans, odds = self.page.spans, {}
        for at, features in self.features():
            size = spans[at][1] - spans[at][0]
            odds[at] = math.exp(sum(map(mul, WEIGHTS, features))) * min(size / _WHOLE_SENTENCE, 1)
        return odds

    def features(self) -> Iterator[tuple[int, tuple[float, ...]]]:
        """Each sentence that is near a word of the query, with its values of `Features`."""
        page = self.page
        own, near, by_passage, headed = ([0.0] * len(page.spans) for _ in range(4))
        weighted = [self._weighted(word) for word in (*self.wanted.words, *self.wanted.identifiers)]
        # A long query's matches are surer than a short one's, so its shares add up to more than 1.
        total = (sum(weight for weight, _ in weighted) or 1.0) ** 0.4 * _USUAL_QUERY**0.6
        for weight, strengths in filter(itemgetter(0), weighted):
            for sums, shares in (
                (own, strengths),
                (near, self._from_neighbours(strengths)),
                (by_passage, self._by_passage(strengths)),
                (headed, self._from_headings(strengths)),
            ):
                for at, share in shares.items():
                    sums[at] += share * weight / total
        extra = {at: min(weight / total, 1) for at, weight in self._phrases_and_names().items()}
        statements, wants_figure = page.holders(self.wanted.statements), self.wanted.asks_for_a_figure
        for passage, share in zip(page.passages, by_passage, strict=False):
            if not page.is_text[passage.start]:
                continue
            squared, length = share**2, math.log(len(passage))
            for at in passage:
                if share or near[at] or headed[at]:
                    has_figure = wants_figure and _DIGIT.search(page.stems[at]) is not None
                    of_query = own[at], near[at], share, squared, headed[at], extra.get(at, 0.0)
                    yield at, (*of_query, has_figure, at in statements, at == passage.start, length)

    def fits(self, sentences: range, context: Sequence[int] = ()) -> bool:
        """Whether these sentences hold enough of the query, or of the question, to be shown as its excerpt."""
        return any(self._holds_enough(words, sentences, context) for words in self.wanted.asked)

    def weight_held(self, weights: Mapping[QueryWord, float], sentences: range, context: Sequence[int] = ()) -> float:
        """The mean of what the best one of these sentences holds and what all of them do, with their headings.

        The sentences of `context`, such as a table's header, count as headings.
        """
        page = self.page
        headings = [at for at, under in page.sections.items() if at < sentences.stop and under.stop > sentences.start]
        each = (
            self.held(weights, [at, *context, *(heading for heading in headings if at in page.sections[heading])])
            for at in sentences
            if page.is_text[at]
        )
        return (max(each, default=0.0) + self.held(weights, [*sentences, *context, *headings])) / 2

    def held(self, weights: Mapping[QueryWord, float], sentences: Collection[int]) -> float:
        """The weight of the words that stand in any of the sentences."""
        found = ((weight, self.strengths(word)) for word, weight in weights.items())
        return sum(weight * max(map(each.get, sentences, repeat(0.0))) for weight, each in found if each)

    def share_of_phrases(self, sentences: range) -> float:
        """Of the query's neighbours, those that are neighbours in these sentences too."""
        stems, phrases = "\n".join(self.page.stems[sentences.start : sentences.stop]), self.wanted.phrases
        return sum(phrase in stems for phrase in phrases) / (len(phrases) or 1)

    def strengths(self, word: QueryWord) -> _Strengths:
        if (found := self._found.get(word)) is None:
            related, same = self.page.holders(word.related), self.page.holders(word.forms + word.synonyms)
            found = self._found[word] = dict.fromkeys(related, _RELATED) | dict.fromkeys(same, 1.0)
        return found

    def _holds_enough(self, words: Sequence[QueryWord], sentences: range, context: Sequence[int]) -> bool:
        if self._holds_only_the_opening(words, sentences, context):
            return False
        weights = {word: word.weight for word in words}
        # A query tends to open with its subject. That alone is no answer, and its own page need not repeat it.
        subject = list(takewhile(lambda word: word.opens_query, words))
        topic = {word: word.weight for word in words[len(subject) :]}
        if subject and not all(word.is_general for word in topic):
            held = self.weight_held(topic, sentences, context)
            # A short question in Chinese often has no word in common with its answer but the subject.
            if not held and (self.wanted.has_keywords or not subject[0].character):
                return False
            is_named = all(1 in self.strengths(word).values() for word in subject)
            if is_named and held >= _MOST_OF_A_QUERY * sum(topic.values()):
                return True
            if self.wanted.has_keywords:
                for word in takewhile(self._is_pages_subject, subject):
                    del weights[word]
        total, held = sum(weights.values()), self.weight_held(weights, sentences, context)
        if held < min(_least_weight(self.wanted), _MOST_OF_A_QUERY * total):
            return False
        on_page = sum(word.weight * max(self.strengths(word).values(), default=0) for word in weights)
        lacks_a_name = any(word.is_capitalised and not self.strengths(word) for word in words)
        return 0.88 * held + 0.12 * on_page >= (_LEAST_SHARE_WITHOUT_A_NAME if lacks_a_name else _LEAST_SHARE) * total

    def _holds_only_the_opening(self, words: Sequence[QueryWord], sentences: range, context: Sequence[int]) -> bool:
        """Chinese marks no names. So the subject is as much of the query's opening as the page has."""
        rest = list(dropwhile(self.strengths, words))
        topic = [word.character for word in rest if word.character]
        is_specific = len(topic) >= _CHINESE_TOPIC and not all(word.is_general for word in rest)
        if not is_specific or self.weight_held(dict.fromkeys(rest, 1.0), sentences, context):
            return False
        stems = "".join(self.page.stems[sentences.start : sentences.stop])
        return 2 * sum(character in stems for character in topic) < len(topic)

    def _is_pages_subject(self, word: QueryWord) -> bool:
        return word.is_capitalised and len(self.strengths(word)) >= _OFTEN

    def _weighted(self, word: QueryWord) -> tuple[float, _Strengths]:
        strengths = self.strengths(word)
        same = countOf(strengths.values(), 1)
        if word.character:
            strengths = {**dict.fromkeys(self.page.holders([word.character]), _LONE_CHARACTER), **strengths}
        return word.weight * self._rarity(same or len(strengths)), strengths

    def _rarity(self, holders: int) -> float:
        """BM25's, with the page's sentences as the documents."""
        return math.log(1 + (len(self.page.spans) - holders + 1.5) / (holders + 0.5)) if holders else 0.0

    def _from_neighbours(self, strengths: _Strengths) -> _Strengths:
        is_text, added = self.page.is_text, dict[int, float]()
        for at, strength in strengths.items():
            if is_text[at]:
                for step, share in _NEIGHBOURS:
                    gain = strength * share - strengths.get(other := at + step, 0.0)
                    if gain > added.get(other, 0.0) and 0 <= other < len(is_text):
                        added[other] = gain
        return added

    def _by_passage(self, strengths: _Strengths) -> _Strengths:
        held = defaultdict[int, list[float]](list)
        for at, strength in strengths.items():
            held[self.page.passage_of[at]].append(strength)
        return {passage: max(each) * 1.5 * len(each) / (len(each) + 0.5) for passage, each in held.items()}

    def _from_headings(self, strengths: _Strengths) -> _Strengths:
        spans, lent = self.page.spans, dict[int, float]()
        for heading in strengths.keys() & self.page.sections.keys():
            for at in self.page.sections[heading]:
                distance = (spans[at][0] - spans[heading][1]) / _HEADING_REACH
                if distance > 8:
                    break
                lent[at] = max(lent.get(at, 0), strengths[heading] / (1 + distance))
        return lent

    def _phrases_and_names(self) -> defaultdict[int, float]:
        sought: Iterable[tuple[Sequence[str], float]] = [
            *(([phrase], 1.0 if phrase.startswith(" ") else 0.5) for phrase in self.wanted.phrases),
            *((word.forms, word.weight) for word in self.wanted.names),
        ]
        sums = defaultdict[int, float](float)
        for wordings, weight in sought:
            holders = self.page.holders(wordings)
            weight *= self._rarity(len(holders))
            for at in holders:
                sums[at] += weight
        return sums
