"""Ranked full-text search of the stored readable pages, for `find` and for the model."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from nightcrawl.evidence.excerpts.select import condense, excerpt
from nightcrawl.evidence.excerpts.terms import WEAK_CHARACTERS, fold, index_terms, is_cjk, query_keywords, search_terms
from nightcrawl_db.content import page_search, texts
from nightcrawl_db.content.page_search import Found, Scope
from nightcrawl_db.engine import fulltext
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.fulltext import Sought

__all__ = ["Match", "Scope", "search_pages"]

# A batch is one turn at the write lock, which a run may be waiting for.
_BATCH_TEXTS = 50
_BATCH_CHARACTERS = 250_000
_LOOSE_EXCERPT_LENGTH = 400
_NOT_A_WORD = re.compile(r"\W+")


@dataclass(frozen=True)
class Match:
    url: str
    title: str
    excerpt: str
    run: str
    fetched_at: datetime


def search_pages(
    database: Database,
    text: str,
    *,
    most: int,
    scope: Scope | None = None,
    every_term: bool = True,
    allows: Callable[[str], bool] = lambda url: True,
) -> list[Match]:
    """The pages that best fit the text, each URL once. Without a scope, every stored readable page is searched."""
    terms = search_terms(text)
    if not terms or most < 1:
        return []
    # Excerpts and keywords take a query, in which a leading minus, site: or OR would be an operator.
    words = _NOT_A_WORD.sub(" ", fold(text))
    sought = Sought(terms, _needs(query_keywords(words) or terms) if every_term else [])
    newest = None
    while True:
        # The snapshot that is searched is one in which nothing was lacking, whatever a prune does meanwhile.
        with database.reading() as tx:
            # A run may store pages as fast as we index them, so later ones wait for the next search.
            newest = newest or page_search.newest_text(tx)
            lacking = page_search.unindexed(tx, scope, newest)
            if not lacking:
                pages = islice(page_search.best(tx, sought, scope, allows), most)
                return [_match(page, texts.body(tx, page.text_id) or "", words) for page in pages]
        _index(database, lacking)


def _needs(keywords: Sequence[str]) -> list[tuple[str, ...]]:
    """What it takes for a page to have every word.

    Chinese is not segmented, and a pair that straddles two words is on a page only if they are neighbours there too.
    So each character needs just one of the two pairs that hold it.
    """
    needs: list[tuple[str, ...]] = []
    for keyword in keywords:
        if not is_cjk(keyword) or len(keyword) <= 2:
            needs.append((keyword,))
            continue
        pairs = index_terms(keyword)
        # A character such as 和 or 在 between two words is rarely there on the page.
        needs += [
            tuple(pairs[max(at - 1, 0) : at + 1])
            for at, character in enumerate(keyword)
            if character not in WEAK_CHARACTERS
        ]
    return needs


def _index(database: Database, text_ids: Sequence[int]) -> None:
    left = list(reversed(text_ids))
    while left:
        bodies: dict[int, str] = {}
        characters = 0
        with database.reading() as tx:
            while left and len(bodies) < _BATCH_TEXTS and characters < _BATCH_CHARACTERS:
                text_id = left.pop()
                if (body := texts.body(tx, text_id)) is not None:
                    bodies[text_id] = body
                    characters += len(body)
        fulltext.add(database, {text_id: _count_terms(body) for text_id, body in bodies.items()})


def _count_terms(body: str) -> Counter[str]:
    """A text's terms, and the single characters of its pairs, since one character can be a word."""
    terms = Counter(index_terms(body))
    if not body.isascii():
        for character, count in Counter(fold(body)).items():
            if is_cjk(character):
                terms[character] = count
    return terms


def _match(page: Found, body: str, words: str) -> Match:
    passage = excerpt(body, words) or condense(body, words, _LOOSE_EXCERPT_LENGTH)
    return Match(page.url, page.title or "", passage, page.run, datetime.fromtimestamp(page.fetched_at, UTC))
