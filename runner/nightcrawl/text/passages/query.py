"""What is asked of a page: the words of a query and a question, each with its weight and its other wordings."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from nightcrawl.text import data
from nightcrawl.text.folding import fold
from nightcrawl.text.operators import without_operators
from nightcrawl.text.terms import (
    STOP_WORDS,
    UNSTEMMED,
    WEAK_CHARACTERS,
    identifiers,
    is_cjk,
    keywords,
    stemmed,
)

_MOST_WORDS = 120
_GENERAL_WEIGHT = 0.2
_CHINESE_WEIGHT = 0.85
_RARE_SHARE = 0.02  # of all pages
_SHARED_LETTERS = 5
_LONGEST_NAME = 6
_PATTERNS = data.Patterns("queries")
_CAPITALISED = re.compile(r"\b[A-Z]\w*")


class QueryWord(NamedTuple):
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


@dataclass(frozen=True, slots=True, eq=False)
class Wanted:
    asked: tuple[tuple[QueryWord, ...], ...]
    """The query's words, and the question's. A passage must fit one of the two."""
    words: tuple[QueryWord, ...]
    """Those of both, each once."""
    names: tuple[QueryWord, ...]
    """Of the subject's name, where the query has it and a topic too. They only choose among passages that fit."""
    name: str | None
    """The row's name, wherever it stands."""
    identifiers: tuple[QueryWord, ...]
    """Names such as `work_mem`, whole. They tell pages apart that all have the parts."""
    phrases: tuple[str, ...]
    """Neighbours in the query, which count for more as neighbours on the page."""
    statements: tuple[str, ...]
    """The words in which a rule on this topic is usually stated."""
    asks_for_a_figure: bool
    asks_for_a_price: bool
    has_keywords: bool
    """Each keyword was chosen, where a question has words that its answer lacks."""


def read_query(query: str, question: str | None = None, name: str | None = None) -> Wanted:
    """A search query, in which `site:`, a leading minus and OR are operators."""
    return _read(without_operators(query), question or "", (name or "").strip())


def read_words(text: str) -> Wanted:
    """Plain words. Stop words count when there are no others."""
    wanted = _read(text, "", "")
    if wanted.words:
        return wanted
    words = _words(text, stop_words_too=True)
    return replace(wanted, asked=(words,), words=words)


@lru_cache(maxsize=256)
def _read(query: str, question: str, name: str) -> Wanted:
    known, texts = _known(), [text for text in (query, question) if text]
    subject = _subject(query, name)
    topics = _without_name(texts, subject)
    asked = list(filter(None, map(_words, topics)))
    phrases = [phrase for topic in topics for phrase in _phrases(topic)]
    folded = fold(f"{query} {question}")
    # A row's number is a name only if the query asks for it.
    is_a_name = any(map(str.isalpha, name)) or (any(map(str.isdigit, name)) and name in f"{query} {question}")
    each_once = {(word.character, *word.forms): word for words in asked for word in words}
    return Wanted(
        asked=tuple(asked),
        words=tuple(each_once.values()),
        names=_words(subject) if topics != texts else (),
        name=name if is_a_name else None,
        identifiers=tuple(
            QueryWord((each,), len(each.split())) for each in identifiers(f"{query} {question}")[:_MOST_WORDS]
        ),
        phrases=tuple(dict.fromkeys(phrases)),
        statements=tuple(each for word in each_once.values() for each in known.statements.get(word.forms[0], ())),
        asks_for_a_figure=_PATTERNS.asks_for_a_figure.search(folded) is not None,
        asks_for_a_price=_PATTERNS.asks_for_a_price.search(folded) is not None,
        has_keywords=_PATTERNS.question.search(fold(query)) is None,
    )


def _subject(query: str, name: str) -> str:
    """The row's name, unless the row gives the topic of a query about a proper name, as in `Acme Cloud {topic}`."""
    opening = query.removesuffix(name).strip()
    is_topic = name.islower() and "." not in name and query.endswith(name)
    return opening if is_topic and opening.istitle() and any(map(is_rare, keywords(opening))) else name


def _without_name(texts: list[str], name: str) -> list[str]:
    """The query and its question without the row's name, unless that is their topic, as in `{feature}`."""
    if not name or len(name.split()) > _LONGEST_NAME or name[-1] in "?？":
        return texts
    whole = re.compile(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])")
    topics = [whole.sub(" , ", text) for text in texts]
    # In `{vendor} support`, even a general word is the topic, since the name is a proper one.
    is_proper = name != name.lower() or "." in name
    rest = next((topic for topic, text in zip(topics, texts, strict=True) if topic != text), "")
    return topics if any(is_proper or not word.is_general for word in _words(rest)) else texts


@lru_cache(maxsize=256)
def _words(text: str, *, stop_words_too: bool = False) -> tuple[QueryWord, ...]:
    capitalised = {fold(word) for word in _CAPITALISED.findall(text)}
    whole = stemmed(text)
    phrases = {phrase: others for phrase, others in _known().phrases.items() if phrase in whole}
    words: dict[tuple[str, ...], QueryWord] = {}
    opens = True
    for keyword in keywords(text, stop_words_too=stop_words_too):
        opens = not words if is_cjk(keyword) else opens and keyword in capitalised
        for word in _characters(keyword) if is_cjk(keyword) else [_word(keyword, phrases, keyword in capitalised)]:
            words.setdefault((word.character or "", *word.forms), word._replace(opens_query=opens))
            if len(words) == _MOST_WORDS:
                return tuple(words.values())
    return tuple(words.values())


def _word(keyword: str, phrases: Mapping[str, tuple[str, ...]], is_capitalised: bool) -> QueryWord:
    known, form = _known(), stemmed(keyword)
    stem, is_general = form.strip(), form in known.general
    weight = math.log(known.shares.get(stem, _RARE_SHARE)) / math.log(_RARE_SHARE)
    synonyms = known.synonyms.get(form, ())
    synonyms += tuple(other for phrase, others in phrases.items() if form in phrase for other in others)
    related = known.related.get(form, ())
    if len(stem) >= _SHARED_LETTERS and stem.isalpha() and stem[:_SHARED_LETTERS] not in known.false_starts:
        # Egypt and Egyptian, refund and nonrefundable, and most slips of spelling.
        related += (f" {stem[:_SHARED_LETTERS]}", f"{stem} ")
    if is_general:
        weight = min(weight, _GENERAL_WEIGHT)
    return QueryWord((form,), weight, synonyms, related, None, is_general, is_capitalised)


def _characters(run: str) -> Iterator[QueryWord]:
    if len(run) == 1:
        yield QueryWord((run,), _CHINESE_WEIGHT)
        return
    known = _known()
    for at, character in enumerate(run):
        if character in WEAK_CHARACTERS and len(run) > 2:
            continue
        forms, triples = (_around(run, at, length) for length in (2, 3))
        is_general = not known.general.isdisjoint(forms)
        synonyms = tuple(other for form in forms + triples for other in known.synonyms.get(form, ()))
        related = tuple(other for form in forms for other in known.related.get(form, ()))
        weight = _GENERAL_WEIGHT if is_general else _CHINESE_WEIGHT
        yield QueryWord(forms, weight / 2, synonyms, related, character, is_general)


def _around(run: str, at: int, length: int) -> tuple[str, ...]:
    starts = range(max(at - length + 1, 0), min(at, len(run) - length) + 1)
    return tuple(run[start : start + length] for start in starts)


@lru_cache(maxsize=256)
def _phrases(text: str) -> list[str]:
    words = list(islice(keywords(text, stop_words_too=True), _MOST_WORDS))
    neighbours = [pair for pair in pairwise(words) if not STOP_WORDS.issuperset(pair) and not any(map(is_cjk, pair))]
    triples = [run[at : at + 3] for run in filter(is_cjk, words) for at in range(min(len(run), _MOST_WORDS) - 2)]
    return [stemmed(" ".join(pair)) for pair in neighbours] + triples


@dataclass(frozen=True)
class _Known:
    """The vocabulary as wordings."""

    general: frozenset[str]
    synonyms: Mapping[str, tuple[str, ...]]
    related: Mapping[str, tuple[str, ...]]
    statements: Mapping[str, tuple[str, ...]]
    phrases: Mapping[str, tuple[str, ...]]  # the synonyms of more than one word
    shares: Mapping[str, float]  # of all pages, those that have a stem
    false_starts: frozenset[str]


@cache
def _known() -> _Known:
    lists = data.table("queries")
    same = [[word, *(other for other in group if other != word)] for group in _groups(lists["same"]) for word in group]
    synonyms = _by_first(same + _groups(lists["said_as"]))
    return _Known(
        general=frozenset(map(_wording, lists["general"].split())),
        synonyms=synonyms,
        related=_by_first(_groups(lists["related"])),
        statements=_by_first(_groups(lists["stated_as"])),
        phrases={words: others for words, others in synonyms.items() if " " in words.strip()},
        shares={stem: float(share) for share, *stems in data.rows("common_words") for stem in stems},
        false_starts=frozenset(word[:_SHARED_LETTERS] for word in (*UNSTEMMED, *lists["false_starts"].split())),
    )


def _wording(text: str) -> str:
    return text if is_cjk(text) else stemmed(text)


def _groups(block: str) -> list[list[str]]:
    return [re.split("[,:] ", group.strip()) for group in re.split("[;\n]", block) if group.strip()]


def _by_first(groups: list[list[str]]) -> dict[str, tuple[str, ...]]:
    others = defaultdict[str, tuple[str, ...]](tuple)
    for first, *rest in groups:
        others[_wording(first)] += tuple(map(_wording, rest))
    return dict(others)


def is_rare(keyword: str) -> bool:
    """Whether few pages have the word, as is so of most names."""
    return all(word.weight >= (1 if word.character is None else _CHINESE_WEIGHT / 2) for word in _words(keyword))
