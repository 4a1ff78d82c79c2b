"""What a page's tags, classes and styles say about how its words look: struck out, raised, or set apart."""

import re
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from nightcrawl.providers.direct.parsing.icons import may_be_icon
from nightcrawl.text import data
from nightcrawl.text.prices import PRICE, SIGNS


class Look(Enum):
    STRUCK = auto()
    OLD_PRICE = auto()  # by its class, which only a style sheet that we do not have would strike
    RAISED = auto()
    LOWERED = auto()
    ICON = auto()
    NO_TEXT = auto()


_BY_TAG = {
    **dict.fromkeys(("s", "del", "strike"), Look.STRUCK),
    **dict.fromkeys(("svg", "img", "input"), Look.ICON),
    "sup": Look.RAISED,
    "sub": Look.LOWERED,
}
_CLASSES = data.Patterns("markup", "(?i){}")
_LINE_THROUGH = re.compile(r"text-decoration(?:-line)?\s*:[^;{}]{0,100}line-through", re.IGNORECASE)
_NO_LINE = re.compile(r"text-decoration(?:-line)?\s*:\s*none", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_LAID_OUT = re.compile(r"display|float|margin|padding|position|vertical-align|width", re.IGNORECASE)
_FONT_SIZE = re.compile(r"(?<![\w-])font-size\s*:\s*([^;]*)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_WHOLE_AMOUNT = re.compile(rf"[{SIGNS}] ?\d[\d,]*\Z")
_RUNS = frozenset({"span", "font", "b", "strong", "i", "em", "u"})
_MOST_RULES = 100  # each is a search of the whole page
_LONGEST_OLD_PRICE = 60


def apply_style_sheets(tree: LexborHTMLParser) -> None:
    """Give a style of its own to each element that the page's `<style>` strikes out."""
    sheets = [sheet for node in tree.tags("style") if "line-through" in (sheet := node.text())]
    rules = (rule.rpartition("{") for sheet in sheets for rule in _COMMENT.sub("", sheet).split("}"))
    strikes = {
        re.split("[{;]", head)[-1]: not _NO_LINE.search(body)
        for head, _, body in rules
        if _LINE_THROUGH.search(body) or (_NO_LINE.search(body) and "." in head)
    }
    # Those that strike come first among the few that are tried. The one with most classes and ids decides.
    tried = set(sorted(strikes, key=strikes.__getitem__, reverse=True)[:_MOST_RULES])
    struck: dict[int, LexborNode | None] = {}
    for selector in sorted(filter(tried.__contains__, strikes), key=_specificity):
        with suppress(SelectolaxError):
            struck |= {node.mem_id: node if strikes[selector] else None for node in tree.css(selector)}
    for node in struck.values():
        if node and not _NO_LINE.search(node.attrs.get("style") or ""):
            node.attrs["style"] = "text-decoration: line-through"


def _specificity(selector: str) -> tuple[int, int]:
    return min((each.count("#"), each.count(".")) for each in selector.split(","))


def look_of(tag: str, classes: str | None, style: str | None) -> Look | None:
    classes, style = classes or "", style or ""
    if _LINE_THROUGH.search(style):
        return Look.STRUCK
    if tag in _BY_TAG:
        return _BY_TAG[tag]
    if tag == "td" and "gutter" in classes.split():
        return Look.NO_TEXT
    if _RAISED.search(style):
        return Look.RAISED
    if look := next(filter(None, map(_look_of_class, classes.split())), None):
        return None if look is Look.NO_TEXT and tag not in ("a", "span", "td") else look
    return Look.ICON if tag == "i" or "icon" in tag or "url(" in style else None


@lru_cache(maxsize=4096)
def _look_of_class(name: str) -> Look | None:
    if found := _CLASSES.look.fullmatch(name):
        return Look[found.lastgroup or ""]
    return Look.ICON if may_be_icon(name) else None


def is_struck(node: LexborNode) -> bool:
    attributes = node.attributes
    look = look_of(node.tag or "", attributes.get("class"), attributes.get("style"))
    if look is not Look.OLD_PRICE:
        return look is Look.STRUCK
    # Such a class is also given to the box that holds both prices.
    text = " ".join(node.text().split())
    return len(text) <= _LONGEST_OLD_PRICE and len(PRICE.findall(text)) < 2 and any(map(str.isdigit, text))


def starts_cents(before: str, node: LexborNode) -> bool:
    """As in $19<span>99</span>, where a style sheet makes the cents small."""
    return before[-1:].isdigit() and bool(_WHOLE_AMOUNT.search(before) and re.match(r"\d\d(?![\d.,]?\d)", node.text()))


def is_one_run(first: LexborNode, second: LexborNode) -> bool:
    """Whether two elements that touch are one word or number, which an editor has split."""
    if first.tag != second.tag or first.tag not in _RUNS:
        return False
    one, other = first.attributes, second.attributes
    style, other_style = one.get("style") or "", other.get("style") or ""
    if one.get("class") != other.get("class") or _FONT_SIZE.findall(style) != _FONT_SIZE.findall(other_style):
        return False
    if _LAID_OUT.search(style + other_style):
        return False
    if one == other and (style or "lang" in one or first.tag == "font"):
        return True
    if not (first.text()[-1:].isdigit() and second.text()[:1].isdigit()):
        return False
    # Style sheets space the items of a row, such as years or the numbers of pages. A sentence is no such row.
    parent = first.parent
    in_sentence = any(side and (side.text_content or "").strip() for side in (first.prev, second.next))
    return in_sentence or not (one.get("class") or (parent and parent.attrs.get("class")))
