"""The stored text of a cell's pages, with the words marked on which the cell rests."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nightcrawl.cells.checks.quotes import Quoted, find_quote
from nightcrawl.output.findings import Finding
from nightcrawl.output.report.entries import title_of
from nightcrawl.output.words import Words
from nightcrawl.text.passages.select import OMISSION
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.text.pdf_pages import without_page

AROUND = 20_000  # characters on each side of a mark

_MOST_PAGES = 5


@dataclass(frozen=True, slots=True)
class MarkedPage:
    url: str
    title: str
    pieces: list[tuple[str, str | None]]  # each with "first" or "other" if it is marked


def marked_pages(finding: Finding, words: Words) -> list[MarkedPage]:
    """The pages of its quotes or else of its passages, the cell's own first. Without either, those that were read."""
    sought, pages = _sought(finding), {page.outcome.target: page for page in finding.pages if page.is_read}
    marked = []
    for url in [url for url in sought or pages if url in pages][:_MOST_PAGES]:
        if text := hide_passwords(finding.text_of(pages[url]) or ""):
            spans = [span for quote in sought.get(url, ()) for span in _spans(hide_passwords(quote), text)]
            marked.append(MarkedPage(url, title_of(pages[url]), list(_pieces(text, spans, words))))
    return marked


def _sought(finding: Finding) -> dict[str, list[str]]:
    cell, sought = finding.own, defaultdict(list)
    if cell.value is None:
        quotes = [(passage.url, piece) for passage in cell.passages for piece in passage.text.split(OMISSION)]
    else:
        quotes = [
            (it.url, it.quote) for it in finding.claims if it.step == finding.claims[-1].step and not it.rejection
        ]
        quotes.sort(key=lambda quote: quote != (without_page(cell.url), cell.quote))
    for url, quote in quotes:
        sought[url].append(quote)
    return dict(sought)


def _spans(quote: str, text: str) -> list[tuple[int, int]]:
    """A passage may open with a heading, or a table's header, that stands further up the page."""
    lines = quote.split("\n")
    for words in dict.fromkeys([quote, "\n".join(lines[1:]), max(lines, key=len)]):
        if isinstance(found := find_quote(words, text), Quoted):
            return [(found.start, found.start + len(found.text))]
    return []


def _pieces(text: str, spans: list[tuple[int, int]], words: Words) -> Iterator[tuple[str, str | None]]:
    def shortened(between: str) -> str:
        if (more := len(between) - 2 * AROUND) <= 0:
            return between
        return f"{between[:AROUND]}\n\n{words('review.left_out', more)}\n\n{between[-AROUND:]}"

    done = 0
    for start, end in sorted(set(spans)):
        if end > done:
            yield shortened(text[done:start]), None
            yield text[max(start, done) : end], "first" if (start, end) == spans[0] else "other"
            done = end
    yield shortened(text[done:]), None
