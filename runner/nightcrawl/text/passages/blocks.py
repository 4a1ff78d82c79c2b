"""Tells a page's text from its headings, and from its menus and contents lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

_LONGEST_HEADING = 100
_PLAIN_HEADING = 7  # the level of a heading that has no mark, under Markdown's six

_LINE = re.compile(r"\S[^\n]*")
_MARKED = re.compile(r"#{1,6}(?=\s)")
_RULE = re.compile(r"[-=*_ ]{3,}|[-|: ]{5,}")
_BULLET = re.compile(r"[-*+•·]\s")
_NUMBERING = re.compile(r"(?:[-*+•·#_\s]|\(?\d{1,3}(?:\.\d{1,3})*\\?[.)、]|\d{1,3}(?:\.\d{1,3})+\s|[IVX]{1,4}\.\s)*")
LINK_TARGET = re.compile(r"\]\([^()\s]{0,2000}(?:\([^()\s]{0,200}\)[^()\s]{0,200})?(?: \"[^\"\n]{0,200}\")?\)")
_LINK = re.compile(rf"!?\[[^\[\]]{{0,300}}{LINK_TARGET.pattern}")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_FIGURE = re.compile(r"[\d✓✔✗]|[:：]\s*[^\s*_]")
_LEADERS = re.compile(r"[.·…] ?[.·…] ?[.·…] ?\d{1,4}$")
_SEPARATOR = re.compile(r" [|·•>»/] ")
_CONTENTS = re.compile(r"(?i)(tableof)?contents|onthispage|inthisarticle|目[录錄]")
_MENU_ITEM = re.compile(
    r"(?i)home|about(us)?|contact(us)?|log[io]n|sign(in|up)|blog|careers|首页|登录|注册|[关联].我们"
)


class Kind(Enum):
    TEXT = auto()
    HEADING = auto()
    MENU = auto()  # or a contents list
    LABEL = auto()  # a short line, until its neighbours tell which of the others it is


@dataclass(slots=True)
class Block:
    """A line, with those that only continue its sentence."""

    start: int
    end: int
    kind: Kind
    level: int
    starts_paragraph: bool
    words: str = ""  # of a short line, without its marks and numbering


def blocks(text: str) -> list[Block]:
    found = list(_lines(text))
    _mark_contents(found)
    at = 0
    for is_label, group in groupby([block.kind is Kind.LABEL for block in found]):
        count = len(list(group))
        if is_label:
            _settle_labels(text, found, at, at + count)
        at += count
    return found


def _lines(text: str) -> Iterator[Block]:
    last: Block | None = None
    end, in_code = 0, False
    for match in _LINE.finditer(text):
        line, start = match[0].rstrip(), match.start()
        is_next_line = last is not None and text.count("\n", end, start) < 2
        end = start + len(line)
        is_fence = line.startswith("```") and "`" not in line.lstrip("`")
        if last and (in_code or _RULE.fullmatch(line)):
            if not in_code and is_next_line and line[0] in "=-" and "|" not in line and last.end - last.start < 200:
                last.kind, last.level = Kind.HEADING, 1 if line[0] == "=" else 2
            if (is_next_line and not in_code) or is_fence:
                last.end = end
            if not in_code or is_fence:
                in_code = False
                continue
        if last and is_next_line and not in_code and _continues(text, last, line):
            last.end, last.kind, last.words = end, Kind.TEXT, ""
            continue
        if last:
            yield last
        in_code = in_code or is_fence
        last = Block(start, end, Kind.TEXT, _PLAIN_HEADING, not is_next_line)
        if not in_code:
            _classify(last, line)
    if last:
        yield last


def _continues(text: str, last: Block, line: str) -> bool:
    """Text from a PDF or an e-mail has a line break every few words."""
    is_open = last.kind in (Kind.TEXT, Kind.LABEL) and text[last.end - 1] not in ".!?|`"
    return is_open and last.end - last.start > 40 and line[0].islower()


def _classify(block: Block, line: str) -> None:
    marked = _MARKED.match(line)
    if "](" in line:
        if not marked and _is_links(line):
            block.kind = Kind.MENU
            return
        line = LINK_TARGET.sub("", line).replace("[", "")
    if len(line) > 2 * _LONGEST_HEADING or line[:1] == "|":
        return
    numbering = _NUMBERING.match(line)
    words = line[numbering.end() if numbering else 0 :].rstrip("*_# ")
    block.words = words
    # A Chinese character says as much as three letters, and takes three bytes.
    is_short = len(words.encode(errors="replace")) <= _LONGEST_HEADING
    is_sentence = words.rstrip("\"'”’)）").endswith((".", "!", ";", ",", "。", "！", "；", "，"))
    if marked:
        # Some pages set a whole statement as a heading.
        if not is_sentence or len(words) < 40:
            block.kind, block.level = Kind.HEADING, len(marked[0])
    elif _LEADERS.search(words) or (
        len(_SEPARATOR.findall(words)) > 1 and not is_sentence and not _FIGURE.search(words)
    ):
        block.kind = Kind.MENU
    elif is_short and (not is_sentence or _is_title(line, words)):
        block.kind = Kind.LABEL


def _is_links(line: str) -> bool:
    own = len(_NOT_LETTERS.sub("", _LINK.sub("", _LINK.sub("", line))))
    if line[0] == "|":
        return own == 0 and not _FIGURE.search(_LINK.sub("", line))
    return own < 4 or (own < 15 and line.count("](") > 2)


def _is_title(line: str, words: str) -> bool:
    """Whether a line that ends as a sentence does is a title even so, as `5. FEES.` is."""
    is_set_apart = not line.startswith(words) and not _BULLET.match(line)
    return len(words.split()) <= 4 and words.isascii() and is_set_apart and (words.istitle() or words.isupper())


def _mark_contents(found: list[Block]) -> None:
    """A contents list is short lines in a row that come again later, each above its own text."""
    titles = [_NOT_LETTERS.sub("", block.words).lower() for block in found]
    above_text = {
        title: at
        for at, (title, block, following) in enumerate(zip(titles, found, found[1:], strict=False))
        if title and (block.kind is Kind.HEADING or (block.kind is Kind.LABEL and following.kind is Kind.TEXT))
    }
    comes_again = [
        block.kind is not Kind.HEADING and above_text.get(title, 0) > at
        for at, (title, block) in enumerate(zip(titles, found, strict=True))
    ]
    under_contents = False
    for at, block in enumerate(found):
        is_last_label = at + 1 < len(found) and found[at + 1].kind is Kind.TEXT
        under_contents = under_contents and block.kind is Kind.LABEL and not is_last_label
        if under_contents or (comes_again[at] and sum(comes_again[max(at - 1, 0) : at + 2]) > 1):
            block.kind = Kind.MENU
        elif _CONTENTS.fullmatch(titles[at]):
            block.kind, under_contents = Kind.MENU, True


def _settle_labels(text: str, found: list[Block], first: int, stop: int) -> None:
    """Short lines in a row are a menu, or a list of facts. The last is the heading of any text that follows."""
    labels = found[first:stop]
    is_bulleted = [_BULLET.match(text, label.start) is not None for label in labels]
    if stop < len(found) and found[stop].kind is Kind.TEXT and not is_bulleted[-1]:
        labels.pop().kind = Kind.HEADING
    if not labels:
        return
    words = [label.words for label in labels]
    has_figures = any(_FIGURE.search(each) for each in words)
    is_introduced = first > 0 and (found[first - 1].kind is Kind.HEADING or text[found[first - 1].end - 1] in ":：")
    is_list = any(is_bulleted) or is_introduced or words[0].endswith((":", "："))
    is_terse = sum(len(each.encode(errors="replace")) for each in words) <= 24 * len(words)
    if sum(_MENU_ITEM.fullmatch(_NOT_LETTERS.sub("", each)) is not None for each in words) > 1 + has_figures:
        kind = Kind.MENU
    elif has_figures or is_list or len(labels) == len(found):
        kind = Kind.TEXT
    elif len(labels) > 2:
        kind = Kind.MENU if is_terse else Kind.TEXT
    else:
        kind = Kind.HEADING if is_terse or words[0].isupper() or words[0].istitle() else Kind.TEXT
    for label in labels:
        label.kind = kind
