"""Lays out text from the web for a terminal: harmless, and wrapped at 80 columns."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from nightcrawl.output.printable import one_line, printable

_WIDTH = 80
LABEL_WIDTH = 10

_LINE_END = re.compile("\r\n|[\r\n\u2028\u2029]")
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_CLOSING = "，。、；：！？）」』》”’"
# What no line ends within: a URL, one Chinese character with the marks that follow it, or a word.
_PIECE = re.compile(rf"( *)([^ {_WIDE}]*?://[^ {_CLOSING}]*[{_CLOSING}]*|(?:[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSING}]*)")


def wrapped(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """A paragraph that opens with `first`, and hangs under its end unless `rest` is given."""
    return list(_wrap(one_line(text), first, " " * cell_len(first) if rest is None else rest))


def fact(label: str, text: str | None) -> list[str]:
    return wrapped(text, label.ljust(LABEL_WIDTH)) if text and text.strip() else []


def quoted(text: str) -> list[str]:
    """Text with its own lines kept, behind a margin, so that a page cannot pass its words off as ours."""
    lines: list[str] = []
    for line in _LINE_END.split(text.strip("\r\n")):
        lines += _wrap(printable(line).expandtabs(4).rstrip(), "  | ", "  | ")
    return lines


def _wrap(text: str, first: str, rest: str) -> Iterator[str]:
    line, width, is_empty = first, cell_len(first), True
    for gap, piece in _PIECE.findall(text):
        size = cell_len(piece)
        if not is_empty and width + len(gap) + size > _WIDTH:
            yield line
            line, width, gap = rest, cell_len(rest), ""
        line, width, is_empty = line + gap + piece, width + len(gap) + size, False
    yield line.rstrip()
