"""What is asked of a page: the words of a query and a question, each with its weight and its other wordings."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib import resources
from itertools import islice, pairwise

from nightcrawl.text.passages import vocabulary
from nightcrawl.text.passages.folding import fold
from nightcrawl.text.passages.terms import identifiers, is_cjk, keywords, stemmed, without_operators

_MOST_WORDS = 120
_GENERAL_WEIGHT = 0.2
_CHINESE_WEIGHT = 0.85
_RARE_SHARE = 0.02  # of all pages
_SHARED_LETTERS = 5
_FALSE_STARTS = {word[:_SHARED_LETTERS] for word in vocabulary.UNSTEMMED} | {"inter", "trans"}
_LONGEST_NAME = 6
_CAPITALISED = re.compile(r"\b[A-Z]\w*")


@dataclass(frozen=True, slots=True)
class Word:
    """An English word or a Chinese character. Each wording is a piece of what `terms.stemmed` gives.

    Chinese is not segmented, and a pair that straddles two words seldom matches. So each character counts as half a
    word, and is matched by either pair that holds it.
    """

    forms: tuple[str, ...]
    weight: float
    """1 for a rare word, and less for one that many pages have."""
    synonyms: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    character: str | None = None
    is_general: bool = False
    is_capitalised: bool = False
    opens_query: bool = False
    """It is in the query's first capitalised words, or its first run of Chinese. Those tend to name its subject."""


@dataclass(frozen=True, slots=True)
class Wanted:
    asked: tuple[tuple[Word, ...], ...]
    """The query's words, and the question's. A passage must fit one of the two."""
    words: tuple[Word, ...]
    """Those of both, each once."""
    names: tuple[Word, ...]
    """The row's values. They only choose among passages that fit."""
    identifiers: tuple[Word, ...]
    """Names such as `work_mem`, whole. They tell pages apart that all have the parts."""
    phrases: tuple[str, ...]
    """Neighbours in the query, which count for more as neighbours on the page."""
    statements: tuple[str, ...]
    """The words in which a rule on this topic is usually stated."""
    asks_for_a_figure: bool
    has_keywords: bool
    """Each keyword was chosen, where a question has words that its answer lacks."""


def read_query(query: str, question: str | None = None, row_values: Collection[str] = ()) -> Wanted:
    """A search query, in which `site:`, a leading minus and OR are operators."""
    return _read(without_operators(query), question or "", tuple(row_values))


def read_words(text: str) -> Wanted:
    """Plain words. Stop words count when there are no others."""
    wanted = _read(text, "", ())
    if wanted.words:
        return wanted
    words = _words(text, stop_words_too=True)
    return replace(wanted, asked=(words,), words=words)


@lru_cache(maxsize=256)
def _read(query: str, question: str, row_values: tuple[str, ...]) -> Wanted:
    asked, names, phrases = [], list[str](), list[str]()
    for text in filter(None, (query, question)):
        own, rest = _without_names(text, row_values)
        names += own
        if words := _words(rest):
            asked.append(words)
        phrases += _phrases(rest)
    each_once = {(word.character, *word.forms): word for words in asked for word in words}
    return Wanted(
        asked=tuple(asked),
        words=tuple(each_once.values()),
        names=_words(" ".join(names)),
        identifiers=tuple(
            Word((name,), len(name.split())) for name in identifiers(f"{query} {question}")[:_MOST_WORDS]
        ),
        phrases=tuple(dict.fromkeys(phrases)),
        statements=tuple(each for word in each_once.values() for each in _known().statements.get(word.forms[0], ())),
        asks_for_a_figure=vocabulary.ASKS_FOR_A_FIGURE.search(fold(f"{query} {question}")) is not None,
        has_keywords=vocabulary.QUESTION.search(fold(query)) is None,
    )


def _without_names(text: str, row_values: Collection[str]) -> tuple[list[str], str]:
    """The row's values that name what the query is about, and the rest of the query.

    A row may also give the topic, as in `{vendor} {feature}`, so some topic is always left.
    """
    found = []
    for value in {value.strip() for value in row_values}:
        if value and value in text and len(value.split()) <= _LONGEST_NAME and value[-1] not in "?？":
            whole = re.compile(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])")
            if place := whole.search(text):
                found.append((place.start(), -len(value), value, whole))
    found.sort(key=lambda each: each[:2])
    proper = [each for each in found if each[2] != each[2].lower() or "." in each[2]]
    first = (proper or found)[:1]
    for names in (proper or first, first):
        rest = text
        for *_, whole in sorted(names, key=lambda each: each[1]):
            rest = whole.sub(" , ", rest)
        if not all(word.is_general for word in _words(rest)):
            return [value for _, _, value, _ in names], rest
    # In `{vendor} support`, a general word is the topic if the row gives just the name.
    if len(found) == 1 and proper and _words(rest):
        return [found[0][2]], rest
    return [], text


def _words(text: str, *, stop_words_too: bool = False) -> tuple[Word, ...]:
    capitalised = {fold(word) for word in _CAPITALISED.findall(text)}
    whole = stemmed(text)
    phrases = {phrase: others for phrase, others in _known().phrases.items() if phrase in whole}
    words: dict[tuple[str, ...], Word] = {}
    opens = True
    for keyword in keywords(text, stop_words_too=stop_words_too):
        opens = not words if is_cjk(keyword) else opens and keyword in capitalised
        for word in _characters(keyword) if is_cjk(keyword) else [_word(keyword, phrases, keyword in capitalised)]:
            words.setdefault((word.character or "", *word.forms), replace(word, opens_query=opens))
            if len(words) == _MOST_WORDS:
                return tuple(words.values())
    return tuple(words.values())


def _word(keyword: str, phrases: Mapping[str, tuple[str, ...]], is_capitalised: bool) -> Word:
    known, form = _known(), stemmed(keyword)
    stem, is_general = form.strip(), form in known.general
    weight = math.log(known.shares.get(stem, _RARE_SHARE)) / math.log(_RARE_SHARE)
    synonyms = known.synonyms.get(form, ())
    synonyms += tuple(other for phrase, others in phrases.items() if form in phrase for other in others)
    related = known.related.get(form, ())
    if len(stem) >= _SHARED_LETTERS and stem.isalpha() and stem[:_SHARED_LETTERS] not in _FALSE_STARTS:
        # Egypt and Egyptian, refund and nonrefundable, and most slips of spelling.
        related += (f" {stem[:_SHARED_LETTERS]}", f"{stem} ")
    if is_general:
        weight = min(weight, _GENERAL_WEIGHT)
    return Word((form,), weight, synonyms, related, None, is_general, is_capitalised)


def _characters(run: str) -> Iterator[Word]:
    if len(run) == 1:
        yield Word((run,), _CHINESE_WEIGHT)
        return
    known = _known()
    for at, character in enumerate(run):
        if character in vocabulary.WEAK_CHARACTERS and len(run) > 2:
            continue
        forms, triples = (_around(run, at, length) for length in (2, 3))
        is_general = not known.general.isdisjoint(forms)
        synonyms = tuple(other for form in forms + triples for other in known.synonyms.get(form, ()))
        related = tuple(other for form in forms for other in known.related.get(form, ()))
        weight = _GENERAL_WEIGHT if is_general else _CHINESE_WEIGHT
        yield Word(forms, weight / 2, synonyms, related, character, is_general)


def _around(run: str, at: int, length: int) -> tuple[str, ...]:
    starts = range(max(at - length + 1, 0), min(at, len(run) - length) + 1)
    return tuple(run[start : start + length] for start in starts)


def _phrases(text: str) -> Iterator[str]:
    words = list(islice(keywords(text, stop_words_too=True), _MOST_WORDS))
    for first, second in pairwise(words):
        if not vocabulary.STOP_WORDS.issuperset((first, second)) and not is_cjk(first) and not is_cjk(second):
            yield stemmed(f"{first} {second}")
    for run in filter(is_cjk, words):
        yield from (run[at : at + 3] for at in range(min(len(run), _MOST_WORDS) - 2))


@dataclass(frozen=True)
class _Known:
    """The vocabulary as wordings."""

    general: frozenset[str]
    synonyms: Mapping[str, tuple[str, ...]]
    related: Mapping[str, tuple[str, ...]]
    statements: Mapping[str, tuple[str, ...]]
    phrases: Mapping[str, tuple[str, ...]]  # the synonyms of more than one word
    shares: Mapping[str, float]  # of all pages, those that have a stem


@cache
def _known() -> _Known:
    def wording(text: str) -> str:
        return text if is_cjk(text) else stemmed(text)

    def table(pairs: list[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
        others = defaultdict[str, tuple[str, ...]](tuple)
        for word, other in pairs:
            others[wording(word)] += (wording(other),)
        return dict(others)

    synonyms = table(vocabulary.SYNONYMS)
    phrases = {words: others for words, others in synonyms.items() if " " in words.strip()}
    _, *lines = resources.files(__package__).joinpath("common_words.txt").read_text("utf-8").splitlines()
    shares = {stem: float(share) for share, *stems in map(str.split, lines) for stem in stems}
    general = frozenset(map(wording, vocabulary.GENERAL_WORDS))
    return _Known(general, synonyms, table(vocabulary.RELATED), table(vocabulary.STATEMENTS), phrases, shares)
