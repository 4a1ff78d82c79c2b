"""Splits a page into pieces, and measures how much of it is writing rather than links and labels."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from nightcrawl.text import data
from nightcrawl.text.lines import unwrapped
from nightcrawl.text.markdown import TABLE, Line, LineKind, marked_lines
from nightcrawl.text.menus import is_links, outside_links
from nightcrawl.text.prices import SIGNS
from nightcrawl.text.scripts import size_of
from nightcrawl.text.sentences import STOPS, sentences_of

PATTERNS = data.Patterns("content", SIGN=f"[{SIGNS}]")
URL = re.compile(r"https?://\S+")

_WALL_TALK = data.table("content")["wall_talk"]
_NUMBERING = re.compile(r"\A\d{1,2}\. ")
_RUN_TOGETHER = re.compile(r"[.!?](?<=[a-z]{2}.)(?=[A-Z][a-z]+ )")  # sentences, where a capture lost the space
_STOPS = (*STOPS, "；", "…", "।", "؟")
_RUNNING_ENDS = (".", ",", ":", ";", '"', "”", "|", "{")  # of sentences, wrapped lines, table rows and code
_TWO_SENTENCES = 12  # characters, at the least
_DIGIT = re.compile(r"\d")


class PieceForm(Enum):
    PROSE = auto()  # a sentence
    DATA = auto()  # a table row, a line of code, a price or a measure
    PHRASE = auto()  # a headline, a list item, a date or a question
    LABEL = auto()
    LINK = auto()


class Piece(NamedTuple):
    """A sentence, or a line that holds none, without its Markdown."""

    text: str
    form: PieceForm
    size: int
    is_heading: bool = False
    is_literal: bool = False  # in a code fence, a table or a list of codes, where a notice is an example
    is_item: bool = False


def prose_in(lines: list[str], enough: int) -> int:
    """A quick, generous measure. It stops at `enough`, which most pages reach within a few paragraphs."""
    seen, total = set(), 0
    for line in lines:
        if len(line) < 30 or line in seen:
            continue
        seen.add(line)
        line = line.strip()
        if "](" in line:
            if not ("。" in line or ". " in line or line.endswith(".")):
                continue
            line = outside_links(line)
        if ". " in line or "。" in line or "，" in line or line.endswith(_RUNNING_ENDS) or line[:1].islower():
            size = size_of(line)
            if size > 500:
                size //= line.count(line[:30])  # one notice, over and over
            for word in _WALL_TALK:
                if word in line:
                    size //= 5
                    break
            total += size
            if total >= enough:
                break
    return total


def pieces_of(text: str) -> Iterator[Piece]:
    """Each distinct piece, in order: saying a thing twice adds nothing."""
    if text.lstrip().startswith(("{\n", "<?xml", "<Error>")) and text.count("\n") < 20:
        # An API's reply is one statement, however it is laid out, and its tags are part of it.
        text = " ".join(text.split()).replace("<", "&lt;")
    lines = {(line.source, line.kind): line for line in unwrapped(marked_lines(text))}.values()
    codes = {line.source: found[1] for line in lines if (found := PATTERNS.reference_entry.match(line.source))}
    is_reference = len(set(codes.values())) >= 3
    seen = set()
    for line in lines:
        for piece in _pieces_in(line, line.kind is LineKind.CODE or (is_reference and line.source in codes)):
            if (piece.text, piece.is_heading) not in seen:
                seen.add((piece.text, piece.is_heading))
                yield piece


def _pieces_in(line: Line, is_literal: bool) -> Iterator[Piece]:
    text = (_NUMBERING.sub("", line.text) if line.kind is LineKind.LIST_ITEM else line.text).strip("| ")
    is_heading = line.kind is LineKind.HEADING and len(text) < 200 and not text.endswith((",", "."))
    if not any(map(str.isalnum, text)):
        return
    is_dates = not text[0].isalpha() and PATTERNS.dates.fullmatch(text)
    is_link = is_links(line.source, stray_letters=3) or URL.fullmatch(text) or is_dates
    if is_link and not is_literal:
        yield Piece(text, PieceForm.LINK, size_of(text), is_heading)
    elif is_literal or line.kind in TABLE:
        yield Piece(text, PieceForm.DATA, size_of(text), is_literal=True)
    else:
        is_short = len(text) < _TWO_SENTENCES
        for sentence in [text] if is_short else sentences_of(_RUN_TOGETHER.sub(_with_a_space, text)):
            size = size_of(sentence)
            yield Piece(
                sentence,
                _form_of(sentence, size, is_heading),
                size,
                is_heading,
                is_item=line.kind is LineKind.LIST_ITEM,
            )


def _with_a_space(stop: re.Match[str]) -> str:
    return f"{stop[0]} "


def _form_of(text: str, size: int, is_heading: bool) -> PieceForm:
    if size < 40 and text.endswith(("?", "？")):
        return PieceForm.PHRASE
    if not is_heading:
        if (
            text.rstrip("\"'”’」』)）").endswith(_STOPS)
            or (size > 60 and "，" in text)
            or (size > 160 and ", " in text)
        ):
            return PieceForm.PROSE
        if (
            (size < 70 and PATTERNS.measure.search(text))
            or PATTERNS.changelog_entry.match(text)
            or PATTERNS.code.search(text)
        ):
            return PieceForm.DATA
    words = text.count(" ") + 1 + (size - len(text)) // 4
    return PieceForm.PHRASE if words >= 5 or ": " in text or _DIGIT.search(text) else PieceForm.LABEL
