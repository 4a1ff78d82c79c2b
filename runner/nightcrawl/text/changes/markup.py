"""A page's lines as a reader sees them: without Markdown's marks, link targets and image addresses."""

import re
from enum import Enum, auto
from html import unescape
from typing import NamedTuple


class Form(Enum):
    TEXT = auto()
    HEADING = auto()
    BULLET = auto()
    ROW = auto()
    CODE = auto()


class Line(NamedTuple):
    text: str
    raw: str
    form: Form
    depth: int = 0  # a heading's level, a bullet's indent, or 1 for a table's header


# "[Team](billed at $20)" is no link.
_IS_ADDRESS = r"(?=[)</#?]|\.\.?/|[a-z]{3,10}:\S|[\w%-]{1,200}+[./][a-zA-Z]|[a-zA-Z][\w./%#?=&-]{0,500}+(?:\)| \"))"
_TARGET = rf"\({_IS_ADDRESS}(?:[^()\n\\]++|\\.|\([^()\n]{{0,300}}+\)){{0,60}}+\)"
_LABEL = r"\[((?:[^\[\]\\]|\\.){0,2000}+)\]"
_IMAGE = re.compile(rf"!{_LABEL}({_TARGET})")
LINK = re.compile(rf"\[((?:[^\[\]\\]|\\.|\[[^\[\]]{{0,200}}+\]){{0,2000}}+)\]({_TARGET})")
# What is left on each line of a link whose words take several.
_LINK_END = re.compile(rf"\](?=\((?:https?:|[/#])){_TARGET}")
_LINK_DEFINITION = re.compile(r"\[[^\]^]{1,100}\]: +(?:https?:|[/#])\S*(?: +\".*\")?$")
_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|h[1-6]|img|hr)|a|b|i|u|em|strong|span|font|small|mark|code|center)"
    r"(?: +[\w-]+=[^<>]{0,2000}+)? ?/?>",
    re.IGNORECASE,
)
_AUTOLINK = re.compile(r"<((?:https?://|[\w.+-]{1,64}@)[^\s<>]{1,2000}+)>")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~]|$)")
_EMPHASIS = re.compile(r"\*(?:(?<!\d\*)\**|\*+|(?!\d))|`+|_(?:(?<![^\W_]_)(?<!__)_*|(?<!__)_*+(?![^\W_]))")
_ENTITY = re.compile(r"&#?\w{2,8};")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")
_OPENING = re.compile(r"(?:>+(?: +(?![\d$€£¥])|$))*+(?:([-*+•·▪◦‣](?:\s+|$))++)?(?:\\?(#{1,6})(?:\s+|$))?")
_RULE = re.compile(r"[-=*_|:+\\ ]{3,}+$|==$")
_ROW_OF_DASHES = re.compile(r"\|(?: - \|)+$")
_FENCE = re.compile(r"(?:```++|~~~++)[\w+# -]*$")
# An icon is often all that a price list has for yes and no.
_VERDICT = re.compile(
    r"(?<![a-z])(?:yes|no|not|check(?:mark|ed)?|tick|cross|(?:in|ex)cluded|(?:un)?(?:available|supported))(?![a-z])"
    r"|[✓✔✗✘✅❌]|支持|包含|[$€£¥￥]\d",
    re.IGNORECASE,
)
_LONGEST_ICON_LABEL = 30


def read_pages(*pages: str) -> list[list[Line]]:
    """The lines that say something. Most stand in every copy of a page, and are read once."""
    known: dict[str, Line] = {}
    return [_read_page(page, known) for page in pages]


def _read_page(page: str, known: dict[str, Line]) -> list[Line]:
    lines: list[Line] = []
    is_code = follows_text = False
    for raw in page.splitlines():
        bare = raw.strip()
        if not bare:
            follows_text = False
        elif bare[0] in "`~" and _FENCE.match(bare):
            is_code, follows_text = not is_code, False
        elif is_code:
            lines.append(Line(" ".join(bare.split()), raw, Form.CODE))
        elif bare[0] in "-=*_|:+\\" and _RULE.match(bare) and not _ROW_OF_DASHES.match(bare):
            if follows_text and bare in ("=" * len(bare), "-" * len(bare)):
                lines[-1] = lines[-1]._replace(form=Form.HEADING, depth=1 if bare[0] == "=" else 2)
            elif "|" in bare and lines and lines[-1].form is Form.ROW:
                lines[-1] = lines[-1]._replace(depth=1)
            follows_text = False
        else:
            line = known.get(raw) or known.setdefault(raw, _read_line(raw, bare))
            if line.text:
                lines.append(line)
            follows_text = bool(line.text) and line.form is Form.TEXT
    return lines


def _read_line(raw: str, bare: str) -> Line:
    if bare in ("-", "•"):
        return Line(bare, raw, Form.TEXT)  # a cell of a grid that was flattened to one cell a line
    if bare[0] == "|":
        return Line(_plain(bare[1:].removesuffix("|"), is_row=True), raw, Form.ROW)
    if bare[0] == "[" and _LINK_DEFINITION.match(bare):
        return Line("", raw, Form.TEXT)
    if bare[0].isalnum() or not (opening := _OPENING.match(bare)):
        return Line(_plain(bare), raw, Form.TEXT)
    text = _plain(bare[opening.end() :])
    if opening[2]:
        return Line(text.rstrip("# ") if text.endswith(" #") else text, raw, Form.HEADING, len(opening[2]))
    return Line(text, raw, Form.BULLET, len(raw) - len(raw.lstrip())) if opening[1] else Line(text, raw, Form.TEXT)


def _plain(text: str, *, is_row: bool = False) -> str:
    if "](" in text:
        text = _IMAGE.sub(lambda image: _meaning_of(image[1], image[2], is_row=is_row), text)
        text = _LINK_END.sub("", LINK.sub(lambda link: link[1], text))
    if "<" in text:
        text = _AUTOLINK.sub(r"\1", _TAG.sub(lambda tag: " " if tag[1] else "", text))
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: escape[1], text)
    if "*" in text or "_" in text or "`" in text:
        text = _EMPHASIS.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    if is_row:
        text = text.replace("|", " | ")
    return " ".join(text.split())


def _meaning_of(label: str, address: str, *, is_row: bool) -> str:
    """What an image says, when it stands for a word."""
    if label and (is_row or (len(label) <= _LONGEST_ICON_LABEL and _VERDICT.search(label))):
        return f" {label} "
    named = _VERDICT.findall(address.partition("?")[0].rpartition("/")[2][:_LONGEST_ICON_LABEL])
    return f" {named[0]} " if named else " ▣ " if is_row else ""
