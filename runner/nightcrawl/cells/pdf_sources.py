"""A cell's source within a PDF: the address that opens the file at its quote's page."""

from nightcrawl.text.pdf_pages import page_at
from nightcrawl_db.content import texts
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.queue.tasks import Copy


def source_of(tx: Transaction, url: str, copy: Copy | None, quote: str) -> str:
    """`url` itself for any other page. A quote of several parts goes by its first."""
    if not copy or copy.content_type != "application/pdf":
        return url
    text = texts.body(tx, copy.text_id) or ""
    offsets = (text.find(words) for words in (quote, quote.partition("\n")[0]))
    page = next((page_at(text, offset) for offset in offsets if offset >= 0), None)
    return f"{url}#page={page}" if page else url
