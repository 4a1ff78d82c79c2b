"""Ranked search of the stored readable pages, for `find`, the library provider and the model.

The full-text index names the pages that have most of the words. Those are then ranked by their best passage.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime

from nightcrawl.cells.row_pages import RowPages
from nightcrawl.job import Search
from nightcrawl.providers.replies import Hit
from nightcrawl.text.folding import fold
from nightcrawl.text.operators import quoted_and_excluded
from nightcrawl.text.passages.query import QueryWord, Wanted, read_query, read_words
from nightcrawl.text.passages.select import page_fit, passage_with
from nightcrawl.text.terms import (
    MAX_TERM_LENGTH,
    identifiers,
    index_terms,
    is_cjk,
    keywords,
    stemmed,
)
from nightcrawl.text.urls import parse_url
from nightcrawl_db.content import page_index, text_scores, texts
from nightcrawl_db.content.page_search import Everything, PageSearch, Public, StoredPage
from nightcrawl_db.content.text_scores import Sought
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import TaskState

_PAGES_READ = 16  # at least, for their passages
_MOST_WITH_COPIES = 200
_PASSAGE_SHARE = 0.5  # of a page's score
_SYNONYM = 0.4
_MOST_TERMS = 60  # after which no synonyms are added
_HEADING = re.compile(r"(?m)^#{1,6} .{1,200}")
_HEADING_REPEATS = 3


@dataclass(frozen=True)
class Match:
    url: str
    title: str
    excerpt: str
    run: str
    fetched_at: datetime


@dataclass(frozen=True)
class Narrowed:
    """What one cell may see."""

    scope: Everything
    text_of: Callable[[StoredPage], str | None]
    name: str | None  # of its row
    canonical: Callable[[int], str] = lambda page_id: ""


def indexed(database: Database, scope: Everything) -> AbstractContextManager[Transaction]:
    """A snapshot in which all that the scope's runs have read so far can be searched."""
    return page_index.up_to_date(database, scope.has_run, _tokens)


def search_pages(
    database: Database, text: str, most: int, narrowed: Narrowed | None = None, *, private_too: bool = True
) -> list[Match]:
    """The pages that best fit the text, each URL once. Unless it is narrowed, all those that have every word."""
    wanted = read_query(text, None, narrowed.name) if narrowed else read_words(text)
    sought = _sought(wanted, () if narrowed else wanted.words)
    scope = narrowed.scope if narrowed else Everything() if private_too else Public()
    with indexed(database, scope) as tx:
        seen = narrowed or Narrowed(scope, lambda page: texts.body(tx, page.text_id), None)
        found = _search(tx, wanted, sought, seen, most, lambda url: True)
    return [
        Match(page.url, page.title or "", passage, page.run, datetime.fromtimestamp(page.fetched_at, UTC))
        for page, passage in found
    ]


def search_row(tx: Transaction, search: Search, row: RowPages) -> list[Hit]:
    """The library provider's results: those of the run's own `urls` and `crawl` pages that count for this row."""
    quoted, excluded = quoted_and_excluded(search.words)
    phrases, excluded = [*search.phrases, *quoted], [*search.exclude, *excluded]
    wanted = read_query(" , ".join([*search.phrases, search.words]), search.question, row.name)
    sought = _sought(wanted, [word for phrase in phrases for word in read_words(phrase).words])
    with_them, without = ([each for each in map(_as_phrase, given) if each] for given in (phrases, excluded))

    def text_of(page: StoredPage) -> str | None:
        text = row.text_of(page.id, page.url, page.title, page.text_id) or ""
        stems = stemmed(text) if with_them or without else ""
        fits = all(phrase.search(stems) for phrase in with_them) and not any(phrase.search(stems) for phrase in without)
        return text if fits else None

    seen, passes = Narrowed(row.scope(), text_of, row.name, row.canonical), search.filter.passes
    found = _search(tx, wanted, sought, seen, search.count, lambda url: passes(url, None, None))
    hits = {page.url: (page.title, passage) for page, passage in found}
    # The pages of `from` are the cell's even if they have none of its words.
    named = row.found(TaskState.RECEIVED)[: search.count] if row.found_as else []
    hits |= {page.url: (page.title, "") for page in named if page.url not in hits and passes(page.url, None, None)}
    return [as_hit(url, title, passage) for url, (title, passage) in hits.items()]


def as_hit(url: str, title: str | None, passage: str | None) -> Hit:
    return Hit(parse_url(url), None, None, None, title, None, passage or None, None, None)


def _search(
    tx: Transaction, wanted: Wanted, sought: Sought, seen: Narrowed, most: int, allows: Callable[[str], bool]
) -> list[tuple[StoredPage, str]]:
    """Pages, each with its best passage."""
    if not sought.weights or most < 1:
        return []
    search = PageSearch(tx, sought, seen.scope)
    weights = _weights(wanted, search.scores.rarities)
    scored, text_ids, originals = [], set[int](), set[tuple[str, str | None]]()
    for page in search.best(allows):
        if page.text_id not in text_ids and (text := seen.text_of(page)):
            text_ids.add(page.text_id)
            originals.add(original := (seen.canonical(page.id) or page.url, page.title))
            fit, passage = page_fit(page.title or "", text, wanted, weights)
            scored.append((_PASSAGE_SHARE * fit + (1 - _PASSAGE_SHARE) * page.score, original, page, passage))
            if len(originals) >= max(most, _PAGES_READ) or len(scored) >= _MOST_WITH_COPIES:
                break
    scored.sort(key=lambda each: -each[0])
    # A copy by `rel=canonical` only comes last, since sites also say that of pages that differ.
    best = {original: page for _, original, page, _ in reversed(scored)}
    scored.sort(key=lambda each: best[each[1]] is not each[2])
    return [(page, passage or passage_with(seen.text_of(page) or "", wanted)) for *_, page, passage in scored[:most]]


def _sought(wanted: Wanted, needed: Collection[QueryWord]) -> Sought:
    words = [*wanted.words, *wanted.names]
    weights = defaultdict[str, float](float)
    for word in dict.fromkeys([*words, *needed]):
        for term in (terms := _terms(word)):
            weights[term] += word.weight / len(terms)
    for word in wanted.identifiers:
        weights[_joined(word.forms[0])] = word.weight
    for word in wanted.words:
        for synonym in word.synonyms:
            terms = [term for keyword in keywords(synonym) for term in index_terms(keyword)]
            if len(terms) == 1 and len(weights) < _MOST_TERMS:
                weights.setdefault(terms[0], _SYNONYM * word.weight)
    return Sought(weights, list(_each_of(words)), list(_each_of(needed)))


def _each_of(words: Collection[QueryWord]) -> Iterator[list[str]]:
    """A Chinese character needs either of the pairs that hold it, and `SOC2` needs both its terms."""
    for word in words:
        yield from [_terms(word)] if word.character else ([term] for term in _terms(word))


def _terms(word: QueryWord) -> list[str]:
    return " ".join(word.forms).split()


def _joined(identifier: str) -> str:
    return identifier.replace(" ", "")[:MAX_TERM_LENGTH]


def _weights(wanted: Wanted, rarities: Mapping[str, float]) -> dict[QueryWord, float]:
    """A word that no page has may still be there as a synonym, so it counts as a usual one."""
    usual = sum(rarities.values()) / len(rarities) if rarities else 1.0
    terms = {word: _terms(word) for word in wanted.words}
    terms |= {word: [_joined(word.forms[0])] for word in wanted.identifiers}
    return {
        word: word.weight * min([rarities[term] for term in own if term in rarities], default=usual)
        for word, own in terms.items()
    }


def _as_phrase(text: str) -> re.Pattern[str] | None:
    """For `stemmed` text, in which a Chinese word may be the middle of a longer run."""
    parts = [stem if is_cjk(stem) else f"(?<= ){stem}(?= )" for stem in stemmed(text).split()]
    return re.compile(" ".join(parts)) if parts else None


def _tokens(body: str) -> list[str]:
    terms = index_terms(body)
    counts = Counter(terms)
    counts.update(index_terms("\n".join(_HEADING.findall(body))) * _HEADING_REPEATS)
    counts.update(map(_joined, identifiers(body)))
    if not body.isascii():
        # One character can be a word.
        for character, count in Counter(fold(body)).items():
            if is_cjk(character):
                counts[character] = count
    return text_scores.tokens(counts, len(terms))
