"""Split a page into pieces and measure how much of it is writing rather than links and labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

# Each character class stops at the bracket that starts the next attempt, which keeps the search linear.
_TARGET = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_IMAGE = re.compile(rf"!\[[^\[\]\n]*+\]{_TARGET}")
_LINK = re.compile(rf"\[([^\[\]\n]*+)\]{_TARGET}")
_URL = re.compile(r"https?://\S+")
_TAG = re.compile(r"</?(?:a|br|div|h\d|iframe|img|li|[ou]l|p|span)\b[^<>]*+>")  # left over from a <noscript>
_MARKER = re.compile(r"(?:[#>*+•·-]{1,6}\s+|\d{1,2}\.\s+){1,4}")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"“])|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]+ )|(?<=[。！？])(?![”」』）])")
_STOPS = (".", "!", "?", "。", "！", "？", "；", "…", "।", "؟")
_RUNNING_ENDS = (".", ",", ":", ";", '"', "”", "|", "{")  # of sentences, wrapped lines, table rows and code
_CLOSERS = "\"'”’」』)）*_ \t\r"
_CODE = re.compile(
    r"[{};]$|\w\(|\s[-+:=!<>]?=\s|\w=\S|^\$ |\s--?[a-z]|^(?:import|from|def|pip|npm|git|sudo) |^[a-z_-]+: \S"
)
_MEASURE = re.compile(
    r"[$£€¥￥]\s?\d|\d\s?(?:[%元€°]|(?:[kmgt]i?b|[kmc]?[gm]|ml|usd|eur|cny)\b)|\d ?[ap]m\b|[:：]\s?\d|\d[,\t]\d", re.I
)
_CHANGE = re.compile(
    r"(?:Added|Fix(?:ed)?|Removed|Changed|Improved|Bump(?:ed)?|Deprecated):? \w+ |修复|修復|修正|新增|优化|優化"
)
_STEM = re.compile(r"(?=((?<![a-z])[a-z]{4}|[^\W\x00-\xff]{2}))")
_COMMON_STEMS = frozenset(
    {"this", "that", "your", "with", "from", "page", "site", "have", "acce", "cont", "页面", "网站"}
)
# A line of a reference or a table of contents: a code or a section's number, then words.
_ENTRY = re.compile(
    r"(?:[-*#]+ +)?[`*]*([A-Z]{0,8}[-_]?\d{3,6}|[A-Z]\d\d?|[A-Za-z]+_\w+|(?:\d+|[A-Z])\.\d[\d.]*)[`*:：]*\s+\D"
)
_DATES = re.compile(
    r"(?:[\W_]*+(?:\d{4}\s?[-/.年]\s?)?\d\d?\s?[-/月]\s?\d\d?日?(?:\s?\d\d?:\d\d(?::\d\d)?)?|[\W_]*+\d{4}[-/.年]\d\d?(?:\.\d\d?|月)?)++[\W_]*+"
)
_DIGIT = re.compile(r"\d")
# Walls talk about these at length, so such prose says less about whether there is an article.
_WALL_TALK = ("ookie", "ubscri", "onsent", "ersonali", "订阅", "訂閱")


class Form(Enum):
    PROSE = auto()  # a sentence
    DATA = auto()  # a table row, a line of code, a price or a measure
    PHRASE = auto()  # a headline, a list item, a date or a question
    LABEL = auto()
    LINK = auto()


@dataclass(frozen=True, slots=True)
class Piece:
    """A sentence, or a line that holds none, without its Markdown."""

    text: str
    form: Form
    size: int
    heading: bool = False
    literal: bool = False  # in a code fence, a table or a list of codes, where a notice is an example


def size_of(text: str) -> int:
    """UTF-8 bytes: a Chinese character says about as much as three Latin letters."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def stems_of(text: str) -> set[str]:
    """Rough words, to tell whether two texts share a subject: the start of a word, or two Chinese characters."""
    return set(_STEM.findall(text[:400].lower())) - _COMMON_STEMS


def is_chinese(text: str) -> bool:
    """Whether over an eighth of the text's size, link targets aside, is Chinese characters."""
    if text.isascii():
        return False
    start = _URL.sub("", text[:4000]).encode(errors="replace")
    # In UTF-8, these bytes begin a Chinese character and occur nowhere else.
    return 24 * (len(start) - len(start.translate(None, b"\xe4\xe5\xe6\xe7\xe8\xe9"))) > len(start)


def sentences_of(line: str) -> list[str]:
    return list(filter(None, _SENTENCE_BREAK.split(line)))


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
            line = _LINK.sub("", line)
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


def pieces_of(lines: list[str]) -> Iterator[Piece]:
    """Each distinct piece, in order: saying a thing twice adds nothing."""
    seen_lines = set()
    seen_pieces = set()
    fenced = False
    lines = _unwrapped(lines)
    entries = {line: found[1] for line in lines if (found := _ENTRY.match(line))}
    is_reference = len(set(entries.values())) >= 3
    for line, following in pairwise([*lines, ""]):
        underlined = following.startswith(("==", "--"))
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif (line, underlined) not in seen_lines:
            seen_lines.add((line, underlined))
            for piece in _read_line(line, fenced or (is_reference and line in entries), underlined):
                if (piece.text, piece.heading) not in seen_pieces:
                    seen_pieces.add((piece.text, piece.heading))
                    yield piece


def _unwrapped(lines: list[str]) -> list[str]:
    """Rejoin hard-wrapped sentences and drop blank lines."""
    lines = [line.strip() for line in lines]
    if len(lines) < 20 and lines and (lines[0] == "{" or lines[0].startswith(("<?xml", "<Error>"))):
        return [" ".join(lines)]  # an API's reply is one statement, however it is laid out
    paragraphs: list[list[str]] = []
    previous = ""
    for line in lines:
        if len(previous) >= 40 and line[:1].islower() and (previous[-1].isalpha() or previous[-1] == ","):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        previous = line
    return [" ".join(parts) for parts in paragraphs]


def _read_line(line: str, literal: bool, underlined: bool) -> Iterator[Piece]:
    if literal:
        yield Piece(line, Form.DATA, size_of(line), literal=True)
        return
    heading = underlined or (line.startswith("#") and len(line) < 200 and not line.endswith((",", ".")))
    if marker := _MARKER.match(line):
        line = line[marker.end() :]
    if "<" in line:
        line = _TAG.sub(" ", line)
    linked = False
    if "](" in line:
        line = _IMAGE.sub("", line)
        unlinked = _LINK.sub("", line)
        line = _LINK.sub(r"\1", line)
        linked = sum(map(str.isalnum, unlinked)) < 4
    line = " ".join(line.replace("**", "").split()).strip("_*")
    if not any(map(str.isalnum, line)):
        return
    if linked or _URL.fullmatch(line) or _DATES.fullmatch(line):
        yield Piece(line, Form.LINK, size_of(line), heading)
    elif line.startswith("|") and line.count("|") > 2:
        yield Piece(line, Form.DATA, size_of(line), literal=True)
    else:
        for sentence in sentences_of(line):
            size = size_of(sentence)
            yield Piece(sentence, _form_of(sentence, size, heading), size, heading)


def _form_of(text: str, size: int, heading: bool) -> Form:
    if size < 40 and text.endswith(("?", "？")):
        return Form.PHRASE
    if not heading:
        if text.rstrip(_CLOSERS).endswith(_STOPS) or (size > 60 and "，" in text) or (size > 160 and ", " in text):
            return Form.PROSE
        if (size < 70 and _MEASURE.search(text)) or _CHANGE.match(text) or _CODE.search(text):
            return Form.DATA
    words = text.count(" ") + 1 + (size - len(text)) // 4
    return Form.PHRASE if words >= 5 or ": " in text or _DIGIT.search(text) else Form.LABEL
