"""The text layer of a PDF."""

import re
from contextlib import closing
from itertools import pairwise

import pypdfium2  # type: ignore[import-untyped]

from nightcrawl.providers.direct.parsing.documents import MOST_BYTES, TOO_LARGE, Unreadable

# PDFium puts one of these in place of a hyphen that ends a line, and joins the lines.
_LINE_END_HYPHENS = "\x02\ufffe"
_CLEANED = str.maketrans(
    dict.fromkeys(_LINE_END_HYPHENS + "\r\xad", "")
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xa0": " "}
)
_HAN = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_LEADER = re.compile(r"\.(?: ?\.){5,}+")  # between an entry and its page number
_STOPS = tuple(".!?:。！？：")


def read_pdf(body: bytes) -> tuple[str, str]:
    """The title and the text, with a blank line between pages."""
    pages, size = [], 0
    try:
        with closing(pypdfium2.PdfDocument(body)) as document:
            title: str = document.get_metadata_value("Title")
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(_unwrapped(layer.get_text_range().translate(_CLEANED)))
                if (size := size + len(pages[-1])) > MOST_BYTES:
                    raise Unreadable(TOO_LARGE)
    except pypdfium2.PdfiumError as error:
        raise Unreadable("The PDF needs a password." if "password" in str(error) else "The PDF is broken.") from None
    text = "\n\n".join(filter(None, pages))
    if not any(map(str.isalpha, text)):
        raise Unreadable("The PDF has no text layer. It may be a scan, and pictures of text are not read.")
    return title, text


def _unwrapped(text: str) -> str:
    """Join the lines that the margin broke in the middle of a sentence, so that the sentence can be quoted."""
    lines = [line for line in map(str.strip, _LEADER.sub("...", text).split("\n")) if line]
    if not lines:
        return ""
    full = sorted(map(_width, lines))[len(lines) * 4 // 5]
    parts = [lines[0]]
    for before, line in pairwise(lines):
        parts += _joint(before, line, full), line
    return "".join(parts)


def _joint(before: str, line: str, full: int) -> str:
    if _width(before) < max(30, 0.75 * full) or before.endswith(_STOPS):
        return "\n"
    if _HAN.match(before[-1]) and _HAN.match(line):
        # The cells of a table's row are parted by spaces, which Chinese prose seldom has.
        return "" if before.count(" ") < 2 or "，" in before or "。" in before else "\n"
    return " " if line[0].islower() or before.endswith(",") else "\n"


def _width(line: str) -> int:
    return len(line) + len(_HAN.findall(line))
