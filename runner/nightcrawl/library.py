"""Ranked full-text search of the stored readable pages, for `find` and for the model."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from nightcrawl.evidence.excerpts.folding import fold
from nightcrawl.evidence.excerpts.query import Wanted, read_query, read_words
from nightcrawl.evidence.excerpts.select import passage_with
from nightcrawl.evidence.excerpts.terms import index_terms, is_cjk
from nightcrawl.evidence.urls import parse_url
from nightcrawl.job import Search
from nightcrawl.providers.replies import Hit
from nightcrawl_db.content import page_search, texts
from nightcrawl_db.content.page_search import Found, Scope
from nightcrawl_db.engine import fulltext
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.fulltext import Sought

__all__ = ["Match", "Scope", "search_pages", "search_run"]

# A batch is one turn at the write lock, which a run may be waiting for.
_BATCH_TEXTS = 50
_BATCH_CHARACTERS = 250_000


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
    return _search(database, read_words(text), most, scope, every_term, allows)


def search_run(
    database: Database, run_id: int, search: Search, row: int | None, allows: Callable[[str], bool]
) -> list[Hit]:
    """The results of the library provider: the run's own `urls` and `crawl` pages that this row may see."""
    scope = Scope(run_id, None, listed_only=True, row=row)
    matches = _search(database, read_query(search.words, search.question), search.count, scope, False, allows)
    return [Hit(parse_url(m.url), None, None, None, m.title, None, m.excerpt, None, None) for m in matches]


def _search(
    database: Database, wanted: Wanted, most: int, scope: Scope | None, every_term: bool, allows: Callable[[str], bool]
) -> list[Match]:
    needs = [[term for form in word.forms for term in index_terms(form)] for word in wanted.words]
    if not needs or most < 1:
        return []
    sought = Sought(list(dict.fromkeys(term for need in needs for term in need)), needs if every_term else [])
    newest = None
    while True:
        # The snapshot that is searched is one in which nothing was lacking, whatever a prune does meanwhile.
        with database.reading() as tx:
            # A run may store pages as fast as we index them, so later ones wait for the next search.
            newest = newest or page_search.newest_text(tx)
            lacking = page_search.unindexed(tx, scope, newest)
            if not lacking:
                pages = islice(page_search.best(tx, sought, scope, allows), most)
                return [_match(page, texts.body(tx, page.text_id) or "", wanted) for page in pages]
        _index(database, lacking)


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


def _match(page: Found, body: str, wanted: Wanted) -> Match:
    passage = passage_with(body, wanted)
    return Match(page.url, page.title or "", passage, page.run, datetime.fromtimestamp(page.fetched_at, UTC))
