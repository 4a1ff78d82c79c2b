"""The pages of a PDF within its stored text, and the note that stands for those which could not be read."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby

NOTE_START = "[Not read: "

_BREAK = "\n\f\n"
_NOTE = re.compile(rf"(?:\A|\f\n){re.escape(NOTE_START)}pages? (\d{{1,6}})(?:-(\d{{1,6}}))? of this PDF, ")


def join_pages(texts: Sequence[str], unread: Collection[int]) -> str:
    """`unread` has the numbers of pages, from 1. Each run of them gets one note, on its first page."""
    pages = list(texts)
    for is_unread, run in groupby(range(1, len(pages) + 1), unread.__contains__):
        if is_unread:
            first, *rest = run
            named = f"pages {first}-{rest[-1]}" if rest else f"page {first}"
            note = f"{NOTE_START}{named} of this PDF, with little or no text layer, as in a scan.]"
            pages[first - 1] = f"{note}\n\n{pages[first - 1]}".rstrip()
    return _BREAK.join(pages)


def page_at(text: str, offset: int) -> int | None:
    """The number of the page, from 1, that holds this character. None unless the text is of a PDF with several."""
    return text.count("\f", 0, offset) + 1 if _BREAK in text else None


def without_page(source: str | None) -> str | None:
    """The document's own address."""
    return source and re.sub(r"#page=\d+$", "", source)


def scanned_pages(text: str) -> list[range]:
    """The runs of pages that were not read. There are none if the text is of the whole document."""
    notes = _NOTE.findall(text) if NOTE_START in text else []
    return [range(int(first), int(last or first) + 1) for first, last in notes]
