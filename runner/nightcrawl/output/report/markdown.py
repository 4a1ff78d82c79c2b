"""Any text as Markdown that shows that text and does nothing else."""

import re
from urllib.parse import quote

from nightcrawl.output.printable import one_line
from nightcrawl.output.report.text import site_of

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# An underscore within a word is harmless; a last ! would make the next link an image, and a first - a list.
_MARKUP = re.compile(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])|!$|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
# Renderers link bare addresses after undoing escapes, so an invisible word joiner has to break them.
_BARE_ADDRESS = re.compile(r":(?=//)|\bwww(?=\.)|@(?=[\w.-]+\.\w)", re.IGNORECASE)


class Markdown(str):
    """Needs no more escaping."""


def escaped(value: object) -> Markdown:
    """On one line, so that it cannot leave the quote, the list item or the table cell that it stands in."""
    if isinstance(value, Markdown):
        return value
    text = _MARKUP.sub(r"\\\g<0>", one_line(str(value)).translate(_ENTITIES))
    return Markdown(_BARE_ADDRESS.sub(r"\g<0>&#8288;", _LIST_NUMBER.sub(r"\1\\\2", text)))


def link(text: str, url: str) -> Markdown:
    if not site_of(url):
        return escaped(text)
    # `&copy;` in an address would be read as a character.
    address = re.sub(r"&(?=#?\w+;)", "&amp;", quote(url, safe="%/:?#@!$&'*+,;=[]"))
    return Markdown(f"[{escaped(text)}]({address})")


def code(text: str) -> Markdown:
    """Not for a table's cell, which a | ends even here."""
    line = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return Markdown(f"{fence} {line} {fence}" if "`" in line else f"`{line}`")


def prose(words: str) -> Markdown:
    """The report's own words, which are Markdown already."""
    return Markdown(words)
