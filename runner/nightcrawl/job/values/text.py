"""Bytes to text, and the forms of text that the rest of the package compares and hands on."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import webencodings

from nightcrawl.job.faults import shown
from nightcrawl.text.folding import normalize

_BREAK = re.compile(r"(?<! ) *+[^\S \u3000]\s*")
# Zero-width marks ride along with text that was pasted from a web page.
BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff"
# The names that Windows and Python have for encodings that the web names otherwise.
_WEB_LABELS = {
    "cp936": "gbk",
    "cp950": "big5",
    "cp932": "sjis",
    "cp949": "euc-kr",
    "latin-1": "latin1",
    "mac-roman": "macintosh",
    "utf-16-be": "utf-16be",
    "utf-16-le": "utf-16le",
    "utf-8-sig": "utf-8",
}


class UndecodableError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def parse_encoding(label: str) -> str:
    spelt = label.lower().replace("_", "-")
    if not webencodings.lookup(name := _WEB_LABELS.get(spelt, spelt)):
        raise ValueError(f"{shown(label)} is not a known encoding. Use utf-8, gb18030, windows-1252 or such.")
    return name


def decode(file: BinaryIO, encoding: str = "utf-8") -> Iterator[str]:
    """The file's text in pieces, by its byte-order mark or else by `encoding`, with every line ending as LF."""
    line, newlines = 1, io.IncrementalNewlineDecoder(None, translate=True)
    try:
        pieces, _ = webencodings.iter_decode(iter(partial(file.read, 1 << 16), b""), encoding, errors="strict")
        for piece in map(newlines.decode, pieces):
            line += piece.count("\n")
            yield piece
    except UnicodeDecodeError as error:
        raise UndecodableError(line + error.object.count(b"\n", 0, error.start)) from None


def one_line(text: str) -> str:
    """With line breaks, tabs and no-break spaces as plain spaces."""
    return (text if text.isprintable() else _BREAK.sub(" ", text)).strip(BLANKS)


def column_key(name: str) -> str:
    """What two spellings of one column's name have in common."""
    return " ".join(normalize("NFKC", name).strip(BLANKS).casefold().split())
