"""Bytes to text, and the forms of text that the rest of the package compares and hands on."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import webencodings

from nightcrawl.job.faults import shown

_BREAK = re.compile(r" *[^\S \u3000]\s*")
# Zero-width marks ride along with text that was pasted from a web page.
BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff"


class UndecodableError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def parse_encoding(label: str) -> str:
    _codec(label)
    return label


def _codec(label: str) -> object:
    if known := webencodings.lookup(label):
        return known
    # webencodings knows the web's labels only, and Windows users know theirs as cp936 or cp850.
    try:
        "a".encode(label)
    except (LookupError, ValueError):
        raise ValueError(f"{shown(label)} is not a known encoding. Use utf-8, gb18030, windows-1252 or such.") from None
    return webencodings.Encoding(label, codecs.lookup(label))


def decode(file: BinaryIO, encoding: str = "utf-8") -> Iterator[str]:
    """The file's text in pieces, by its byte-order mark or else by `encoding`, with every line ending as LF."""
    line, held = 1, ""
    try:
        pieces, _ = webencodings.iter_decode(iter(partial(file.read, 1 << 16), b""), _codec(encoding), errors="strict")
        for piece in pieces:
            # UTF-16 without its mark passes for UTF-8 that is full of NULs.
            if piece.count("\0") > len(piece) // 5 + 1:
                raise UndecodableError(line)
            # A CR at the end may be half of a CRLF.
            whole = held + piece
            held = "\r" if whole.endswith("\r") else ""
            text = whole.removesuffix("\r").replace("\r\n", "\n").replace("\r", "\n")
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        raise UndecodableError(line + error.object.count(b"\n", 0, error.start)) from None
    except UnicodeError:
        raise UndecodableError(line) from None


def one_line(text: str) -> str:
    """With line breaks, tabs and no-break spaces as plain spaces."""
    return (text if text.isprintable() else _BREAK.sub(" ", text)).strip(BLANKS)


def column_key(name: str) -> str:
    """What two spellings of one column's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).strip(BLANKS).casefold().split())
