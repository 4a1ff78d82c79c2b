"""Reads Markdown by its marks alone. `lines.py` adds the headings and menus that have no mark."""

import re
from enum import IntEnum, auto
from functools import cached_property
from html import unescape
from typing import NamedTuple

from nightcrawl.text import data
from nightcrawl.text.prices import SIGNS


class LineKind(IntEnum):
    PROSE = auto()
    HEADING = auto()
    LIST_ITEM = auto()
    TABLE_HEADER = auto()
    TABLE_ROW = auto()
    CODE = auto()
    MENU = auto()  # or a contents list


TABLE = (LineKind.TABLE_HEADER, LineKind.TABLE_ROW)


class _Fields(NamedTuple):
    start: int
    end: int
    kind: LineKind
    level: int  # a heading's, from 1, or else the line's indent
    starts_paragraph: bool
    source: str  # the line as written, without the space around it


class Line(_Fields):
    """`start` and `end` are offsets in the page. They take in a rule under the line, and a fence beside it."""

    @cached_property
    def text(self) -> str:
        """What a reader sees of the line. The cells of a table are parted by " | "."""
        return _text_of(self)


# "[Team](billed at $20)" is no link. Every repeat is bounded or possessive, which keeps a search linear.
_IS_ADDRESS = (
    r"(?=[)</#?]|\.\.?/|[a-z]{3,10}:\S|[\w%-]{1,200}+[./](?:[a-zA-Z]|\d++/)|[a-zA-Z_~%][^\s()]{0,500}+(?:[()]| \"))"
)
_TARGET = rf"\({_IS_ADDRESS}((?:[^()\n\\]++|\\.|\([^()\n]{{0,300}}+\)){{0,60}}+)\)"
LINK = re.compile(rf"\[((?:[^\[\]\\]++|\\.|\[[^\[\]]{{0,200}}+\]){{0,100}}+)\]{_TARGET}")
"""Its groups are the words and the target. It also matches an image, without the "!"."""
IMAGE = re.compile(rf"!\[((?:[^\[\]\\]++|\\.){{0,100}}+)\]{_TARGET}")
LINK_TARGET = re.compile(rf"\]{_TARGET}")

_OPENING = re.compile(
    rf"(?:>+(?: +(?![\d{SIGNS}])|$))*+(?P<bullet>[-*+•·▪◦‣](?:\s+|$))*+(?:\\?(?P<heading>#{{1,6}})(?:\s+|$))?"
)
_CLOSING = re.compile(r" #++$")
_NUMBERED = re.compile(r"\d{1,3}(?:[.)] |、)")
_RULE = re.compile(r"(?!\|(?: - \|)+$)[-=*_|:+\\ ]{3,}+$|==$")  # a row of single dashes says "no" in each cell
_FENCE = re.compile(r"(?:```++|~~~++)[^`~]*$")
_LONGEST_UNDERLINED = 200

_LINK_DEFINITION = re.compile(r"\[[^\]^]{1,100}\]: +(?:https?:|[/#])\S*(?: +\".*\")?$")
_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|h[1-6]|img|hr|iframe)|a|b|i|u|em|strong|span|font|small|mark|code|center)"
    r"(?: +[\w-]+=[^<>]{0,2000}+)? ?/?>",
    re.IGNORECASE,
)
_AUTOLINK = re.compile(r"<((?:https?://|[\w.+-]{1,64}@)[^\s<>]{1,2000}+)>")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~]|$)")
_EMPHASIS = re.compile(r"\*(?:(?<!\d\*)\**|\*+|(?!\d))|`+|_(?:(?<![^\W_]_)(?<!__)_*|(?<!__)_*+(?![^\W_]))")
_ENTITY = re.compile(r"&#?\w{2,8};")
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")
_ICONS = data.Patterns("icons", "(?i){}", SIGN=f"[{SIGNS}]")
_LONGEST_ICON_LABEL = 30


def marked_lines(text: str) -> list[Line]:
    """The lines of a page, but for blank ones, rules and fences."""
    lines: list[Line] = []
    offset, after_blank, in_code = 0, True, False
    fence_start: int | None = None
    prose = LineKind.PROSE
    for raw in text.splitlines(keepends=True):
        start, offset = offset, offset + len(raw)
        if not (source := raw.strip()):
            after_blank = True
            continue
        first = source[0]
        kind, level = prose, raw.index(first)
        start += level
        end = start + len(source)
        if first in "`~" and _FENCE.match(source):
            if in_code and fence_start is None:
                lines[-1] = lines[-1]._replace(end=end)
            in_code, after_blank = not in_code, True
            fence_start = start if in_code else None
            continue
        if in_code:
            kind, start, fence_start = LineKind.CODE, start if fence_start is None else fence_start, None
        elif first in "-=*_|:+\\" and _RULE.match(source):
            if not after_blank:
                lines[-1] = _underlined(lines[-1], source)._replace(end=end)
            after_blank = after_blank or "|" not in source
            continue
        elif first == "|" or (not after_blank and lines[-1].kind in TABLE and "|" in source):
            kind = LineKind.TABLE_ROW
        elif not first.isalpha():
            kind, level = _kind_by_mark(source, level)
        # This is `Line(...)` in half the time, and every reader of a page pays it for each line.
        lines.append(tuple.__new__(Line, (start, end, kind, level, after_blank, source)))
        after_blank = False
    return lines


def _kind_by_mark(source: str, indent: int) -> tuple[LineKind, int]:
    if (opening := _OPENING.match(source)) and opening["heading"]:
        return LineKind.HEADING, len(opening["heading"])
    if (opening and opening["bullet"] and len(source) > 1) or _NUMBERED.match(source):
        return LineKind.LIST_ITEM, indent
    return LineKind.PROSE, indent


def _underlined(line: Line, rule: str) -> Line:
    if "|" in rule:
        return line._replace(kind=LineKind.TABLE_HEADER) if "|" in line.source else line
    is_text = line.kind is LineKind.PROSE or _NUMBERED.match(line.source)
    if is_text and rule[0] in "=-" and not rule.strip(rule[0]) and len(line.source) < _LONGEST_UNDERLINED:
        return line._replace(kind=LineKind.HEADING, level=1 if rule[0] == "=" else 2)
    return line


def _text_of(line: Line) -> str:
    source = line.source
    if line.kind is LineKind.CODE or source in ("-", "•"):  # a mark alone is a cell of a grid that was flattened
        return " ".join(source.split())
    if line.kind in TABLE:
        return _plain(source.removeprefix("|").removesuffix("|"), is_row=True)
    if source[0].isalnum() or not (opening := _OPENING.match(source)):
        return _plain(source)
    words = "" if _LINK_DEFINITION.match(source) else _plain(source[opening.end() :])
    return _CLOSING.sub("", words) if opening["heading"] else words


def without_targets(text: str) -> str:
    """The text without the addresses of its links and images."""
    return LINK_TARGET.sub("]", text) if "](" in text else text


def link_targets(text: str) -> list[str]:
    """The addresses of the links and images, as written."""
    return [target.partition(" ")[0].strip("<>") for target in LINK_TARGET.findall(text) if target]


def _plain(text: str, *, is_row: bool = False) -> str:
    if "](" in text:
        text = IMAGE.sub(lambda image: _meaning_of(image[1], image[2], is_row=is_row), text)
        # A link whose words take several lines leaves its target on the last.
        text = LINK_TARGET.sub("", LINK.sub(lambda link: link[1], text))
    if "<" in text:
        text = _AUTOLINK.sub(r"\1", _TAG.sub(lambda tag: " " if tag[1] else "", text))
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: escape[1], text)
    if "*" in text or "_" in text or "`" in text:
        text = _EMPHASIS.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    if not text.isascii():
        text = INVISIBLE.sub("", text)
    if is_row:
        text = text.replace("|", " | ")
    return " ".join(text.split())


def _meaning_of(label: str, address: str, *, is_row: bool) -> str:
    """What an image says, when it stands for a word."""
    if label and (is_row or (len(label) <= _LONGEST_ICON_LABEL and _ICONS.verdict.search(label))):
        return f" {label} "
    named = _ICONS.verdict.findall(address.partition("?")[0].rpartition("/")[2][:_LONGEST_ICON_LABEL])
    return f" {named[0]} " if named else " ▣ " if is_row else ""
