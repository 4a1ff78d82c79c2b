"""Lays out the pieces of a PDF's page as lines. They keep the order that the file gives them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

from nightcrawl.providers.direct.parsing.hyphens import LINE_END_HYPHEN
from nightcrawl.text.scripts import UNSPACED, WIDE_MARKS

_BULLETS = frozenset("•·▪◦‣●○■□➢➤►-–*\uf0b7\uf0a7\uf0d8")
_WIDE = re.compile(f"[{UNSPACED}{WIDE_MARKS}]")
_HYPHEN = re.compile(rf"\w[-{LINE_END_HYPHEN}]")
LEADER = re.compile(r"\.(?: ?\.){5,}+")  # between an entry and its page number
_STOPS = tuple(".!?:。！？：")
_TOUCH, _SPACE, _WIDE_GAP, _LEAST_RISE = 0.12, 0.35, 0.9, 0.15
_MOST_FIELDS = 1000  # on a page


class Piece(NamedTuple):
    """A word, or a part of one. Its place is in points, with `base` growing upwards."""

    text: str
    left: float
    right: float
    base: float
    size: float  # the height of its line, which all distances here are measured in
    before: str  # a space, a line break or nothing, in PDFium's view


class Rule(NamedTuple):
    """An upright line, which may part two cells."""

    x: float
    bottom: float
    top: float


@dataclass(slots=True)
class Phrase:
    """The words on one line, as far as the next wide gap."""

    parts: list[str]
    left: float
    right: float
    base: float
    size: float
    starts_line: bool

    @property
    def text(self) -> str:
        return "".join(self.parts)


def with_fields(pieces: list[Piece], fields: list[Piece]) -> list[Piece]:
    """Put each of a form's values beside the words on its line, or else after the words above it."""
    places: dict[int, list[Piece]] = {}
    for count, field in enumerate(sorted(fields, key=lambda field: (-field.base - field.size, field.left))):
        place, field = _place_of(field, pieces if count < _MOST_FIELDS else [])
        places.setdefault(place, []).append(field)
    if not places:
        return pieces
    merged = []
    for at in range(len(pieces) + 1):
        merged += sorted(places.get(at, ()), key=lambda field: (-field.base, field.left)) + pieces[at : at + 1]
    return merged + places.get(-1, [])


def _place_of(field: Piece, pieces: list[Piece]) -> tuple[int, Piece]:
    level = [at for at, piece in enumerate(pieces) if -0.2 * piece.size <= piece.base - field.base < field.size]
    if at_left := [at for at in level if pieces[at].left < field.left]:
        at = max(at_left, key=lambda at: (round(pieces[at].base), pieces[at].left))
        return at + 1, field._replace(base=pieces[at].base, size=pieces[at].size)
    if level:
        at = min(level, key=lambda at: (-round(pieces[at].base), pieces[at].left))
        return at, field._replace(base=pieces[at].base, size=pieces[at].size, before="\n")
    above = [at for at, piece in enumerate(pieces) if piece.base > field.base]
    at = min(above, key=lambda at: (round(pieces[at].base), -at), default=-1 if pieces else -2)
    return at + 1, field._replace(size=min(field.size, 12), before="\n")


def phrases(pieces: list[Piece], rules: list[Rule]) -> list[Phrase]:
    """A narrow gap parts two cells as well, if it has a rule, or if other cells of the page start where it ends."""
    found = _phrases(pieces, rules := sorted(rules), ())
    starts = Counter(round(second.left) for first, second in pairwise(found) if second.left > first.right)
    stops = {start for start, count in starts.items() if count > 1}
    return _phrases(pieces, rules, stops) if stops else found


def _phrases(pieces: list[Piece], rules: list[Rule], stops: Collection[int]) -> list[Phrase]:
    found: list[Phrase] = []
    phrase, last_rise, last_space = Phrase([], 0, 0, inf, 0, True), 0.0, 0.0
    for piece in pieces:
        text, left, right, base, size, before = piece
        height = (size if size > phrase.size else phrase.size) or 1
        gap, rise = (left - phrase.right) / height, (base - phrase.base) / height
        is_mark = gap < _SPACE and (size < 0.95 * height or phrase.size < 0.95 * height or len(text) < 3)
        # PDFium also breaks a line at a raised mark.
        starts_line = not found or (before == "\n" and (gap < -0.5 or abs(rise) > (0.7 if is_mark else 0.3)))
        # The spaces of a justified line, or of code, are wide too, but all alike.
        is_wide = gap > _SPACE and gap > 1.5 * last_space and (gap > _WIDE_GAP or round(left) in stops)
        is_apart = before and (is_wide or (gap > _SPACE and abs(rise) > 0.3)) and not _is_bullet(phrase)
        if starts_line or is_apart or (rules and gap > 0.05 and _is_ruled(rules, phrase.right, left, base)):
            found.append(phrase := Phrase([text], left, right, base, size, starts_line))
            last_rise = last_space = 0
            continue
        joint = " " if before == " " or (before and gap > _TOUCH) else ""
        last_space = gap if joint else last_space
        is_raised = _LEAST_RISE < rise < 0.7 and size < 1.1 * phrase.size
        if abs(rise - last_rise) > _LEAST_RISE / 2 and text[0].isalnum():
            joint = "^" if is_raised and gap < _TOUCH else joint or _after_figure(phrase, piece)
        if not is_raised and size > 0.9 * phrase.size:
            phrase.base, phrase.size, rise = base, size, 0
        phrase.parts += joint, text
        phrase.right, last_rise = max(phrase.right, right), rise
    return found


def _is_bullet(phrase: Phrase) -> bool:
    return len(phrase.parts) == 1 and phrase.parts[0] in _BULLETS


def _after_figure(phrase: Phrase, piece: Piece) -> str:
    """Figures at two heights are two numbers, and a footnote's own number is no part of its first word."""
    return " " * (phrase.parts[-1][-1].isdigit() and (piece.text[0].isdigit() or piece.size > 1.1 * phrase.size))


def _is_ruled(rules: list[Rule], left: float, right: float, base: float) -> bool:
    first = bisect_left(rules, (left,))
    between = rules[first : bisect_left(rules, (right,), first)]
    return bool(between) and any(rule.bottom <= base <= rule.top for rule in between)


def unwrapped(run: list[Phrase], full: int) -> str:
    """Join the lines that the margin broke in the middle of a sentence, so that the sentence can be quoted."""
    lines = "".join([("\n" if phrase.starts_line else " ") + phrase.text for phrase in run]).strip().split("\n")
    lines = [LEADER.sub("...", line) for line in lines]
    return "".join([lines[0], *(_joint(before, line, full) + line for before, line in pairwise(lines))])


def full_width(found: list[Phrase]) -> int:
    """How many characters a line of the page has when it reaches the margin."""
    widths = [0]
    for phrase in found:
        widths += [0] * (phrase.starts_line and widths[-1] > 0)
        widths[-1] += _width(LEADER.sub("...", phrase.text)) + 1
    return sorted(widths)[len(widths) * 4 // 5] - 1


def cell_text(lines: list[Phrase]) -> str:
    joints = ["" if _is_one_word(one.text, other.text) else " " for one, other in pairwise(lines)]
    return "".join(joint + line.text for joint, line in zip(["", *joints], lines, strict=True))


def _is_one_word(before: str, line: str) -> bool:
    return bool(_HYPHEN.search(before[-2:]) or (_WIDE.match(before[-1]) and _WIDE.match(line)))


def _joint(before: str, line: str, full: int) -> str:
    if before.endswith(LINE_END_HYPHEN):
        return ""
    if _width(before) < max(30, 0.75 * full) or before.endswith(_STOPS):
        return "\n"
    if _is_one_word(before, line):
        # The cells of a table's row are parted by spaces, which Chinese prose seldom has.
        return "" if before.count(" ") < 2 or before[-1] == "-" or "，" in before or "。" in before else "\n"
    return " " if line[0].islower() or before.endswith(",") else "\n"


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_WIDE.findall(line))
