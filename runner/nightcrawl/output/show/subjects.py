"""Works out which page or queries of a run the user means."""

import heapq
from collections.abc import Iterable, Iterator
from contextlib import suppress

from nightcrawl.errors import UsageError
from nightcrawl.evidence.excerpts.terms import fold
from nightcrawl.evidence.urls import UnusableUrl, parse_url, twins
from nightcrawl.output.hints import command_line
from nightcrawl.output.printable import one_line
from nightcrawl.settings import Where
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue.tasks import key_of
from nightcrawl_db.read import show
from nightcrawl_db.read.reads import Outcome
from nightcrawl_db.runs import Run

_SUGGESTIONS = 5
_LEAST_LIKENESS = 0.4


def page_at(tx: Transaction, run: Run, subject: str) -> Outcome | None:
    """The page that the URL names, or the direct URL that was unusable as it was written."""
    with suppress(UnusableUrl):
        return _first_page(tx, run, [parse_url(subject).url])
    for page_id, url in list(show.urls(tx, run.id, invalid_only=True)):
        if url.strip() == subject.strip():
            return show.outcomes(tx, [page_id])[page_id]
    return None


def page_like(tx: Transaction, run: Run, subject: str) -> Outcome | None:
    """The page that differs from the URL only in its scheme, a www or a last slash."""
    try:
        url = parse_url(subject if "://" in subject else f"https://{subject.strip()}").url
    except UnusableUrl:
        return None
    path, mark, query = url.partition("?")
    slashed = (path[:-1] if path.endswith("/") else f"{path}/") + mark + query
    return _first_page(tx, run, [url, slashed, *twins(url), *twins(slashed)])


def queries_named(tx: Transaction, run: Run, subject: str) -> list[int]:
    """The queries with this text, sent text or question; failing those, with case and spacing aside."""
    exact, loose = [], []
    wanted = _plain(subject)
    for query_id, *names in show.wordings(tx, run.id):
        if subject in names:
            exact.append(query_id)
        elif any(name is not None and _plain(name) == wanted for name in names):
            loose.append(query_id)
    return exact or loose


def unknown(tx: Transaction, run: Run, subject: str, where: Where) -> UsageError:
    near = _nearest(subject, _subjects(tx, run))
    listing = command_line(where, "export", run.name, "-o", "results.csv")
    mend = "The nearest are:" if near else f"List them with: {listing}"
    cause = f'{run.name} has no URL or query "{one_line(subject)}". {mend}'
    return UsageError("\n  ".join([cause, *map(one_line, near)]))


def _first_page(tx: Transaction, run: Run, urls: Iterable[str]) -> Outcome | None:
    keys = [key_of(Lane.FETCH, url) for url in urls]
    found = show.pages(tx, run.id, keys)
    return next((found[key] for key in keys if key in found), None)


def _subjects(tx: Transaction, run: Run) -> Iterator[str]:
    yield from (wording.text for wording in show.wordings(tx, run.id))
    yield from (url for _, url in show.urls(tx, run.id))


def _nearest(subject: str, candidates: Iterable[str]) -> list[str]:
    """By shared pairs of characters, which suits Chinese and URLs, and is quick enough for a large run."""
    wanted = _bare(subject)
    pairs = _pairs(wanted)

    def likeness(candidate: str) -> float:
        bare = _bare(candidate)
        own = _pairs(bare)
        return (wanted in bare) + 2 * len(pairs & own) / (len(pairs) + len(own) or 1)

    scored = ((likeness(candidate), candidate) for candidate in dict.fromkeys(candidates))
    best = heapq.nlargest(_SUGGESTIONS, scored, key=lambda pair: pair[0])
    return [candidate for score, candidate in best if score >= _LEAST_LIKENESS]


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def _bare(text: str) -> str:
    return _plain(text).removeprefix("https://").removeprefix("http://").removeprefix("www.")


def _pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text) - 1)}
