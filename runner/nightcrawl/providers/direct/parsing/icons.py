"""Icons as text. A price list often has nothing else for yes and no."""

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from string import ascii_lowercase
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from nightcrawl.text import data

YES, NO, DASH, CHECKED, UNCHECKED = MARKS = tuple("✓✗–☑☐")

_WORDS = {kind: frozenset(words.split()) for kind, words in data.table("icons")["words"].items()}
_FILLER = _WORDS["filler"]
_NO = _WORDS["no"] | _WORDS["cross"]
_VERDICTS = _WORDS["yes"] | _NO | _WORDS["dash"]
_MARKUP = data.Patterns("markup", "(?i){}")
_WORD = re.compile(r"[A-Z]?[a-z]++(?!\d)|[A-Z]++(?![a-z\d])|[^\W_]++|[^\w\s\x00-\x7f]")
_PART_OF_NAME = re.compile(r"__|--|[.:#]")
_LABELS = ("aria-label", "alt", "title", "data-tooltip")
_NAMES = ("class", "data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name")
_ADDRESSES = ("data-src", "src", "href", "xlink:href")
_SHAPES = ("class", "d", "points", "fill", "stroke", "style")
_PICTURES = ("svg", "img")
_CONTROLS = ("a", "button", "label", "summary")
_ICONS = "svg,img,i"
_MOST_WRAPPERS = 8
_NEIGHBOURS = 16
_LONGEST_LABEL = 80
_LONGEST_LINE = 200  # beside more text than this, a cross closes a dialog

SAYS_WHAT_IT_IS = frozenset({*_LABELS, *_NAMES, "aria-checked"} - {"class", "name"})


def may_be_icon(class_name: str) -> bool:
    return bool(_MARKUP.drawn.search(class_name) or _mark_in(class_name, True))


class Icons:
    """The icons of one page."""

    def __init__(self) -> None:
        self.was_leading = False  # the last icon came before the words that it is about
        self._sizes: dict[int, int] = {}
        self._two_kinds: dict[int, bool] = {}

    def text_of(self, node: LexborNode) -> str:
        """Nothing for an icon that only decorates, and for an element that is no icon."""
        glyph = node.text().strip()
        if glyph and not _is_glyph(node, glyph):
            return ""
        # The boxes around it that hold no words, from the inside out, and the one that holds its words.
        boxes, size = [node], len(glyph)
        while (holder := boxes[-1].parent) and self._size(holder) <= size and not _is_cell(boxes[-1]):
            if len(boxes) == _MOST_WRAPPERS:
                return ""
            boxes.append(holder)
        if holder is None:
            return ""
        is_cell, tags = _is_cell(boxes[-1]), {each.tag for each in (*boxes, holder)}
        if not is_cell and node.tag != "input" and not tags.isdisjoint(_CONTROLS):
            return ""
        is_first = not any(each.text().strip() for each in islice(_earlier(boxes[-1]), _NEIGHBOURS))
        is_alone = is_cell or (not is_first and self._is_in_grid(boxes[-1], holder))
        self.was_leading = is_first and not is_alone
        if (box := _checkbox(node)) or node.tag == "input":
            return box if is_alone or _is_fixed(node) else ""
        item = next((each for each in (holder, holder.parent) if is_first and each and each.tag == "li"), None)
        if not (is_alone or item or self._size(holder) <= _LONGEST_LINE):
            return ""
        is_expected = bool(is_alone or item or _is_cell(holder))
        label = next(_labels(boxes), "")
        if label and is_alone and "a" not in tags and not _mark(label) and not _MARKUP.file_name.search(label):
            return f"[{label[:_LONGEST_LABEL]}]"
        marks = (_mark_in(name, is_expected) for name in (glyph, *_names(boxes)))
        if mark := _mark(label) or next(filter(None, marks), ""):
            # Elsewhere a dash folds a section, and a cross closes a notice.
            is_meant = is_expected or mark == YES or (mark == NO and _says_no(label, holder))
            return mark if is_meant else ""
        is_telling = is_alone or (item and item.parent and self._has_two_kinds(item.parent))
        return f"[icon {_code(node)}]" if is_telling and "a" not in tags and _is_drawn(node) and not glyph else ""

    def of_item(self, item: LexborNode) -> str:
        """The mark that a style sheet draws before a list's item, with a space after it."""
        if not (classes := (item.attrs.get("class") or "").split()):
            return ""
        mark = next(filter(None, (_mark_in(name, False) for name in classes)), "")
        return f"{mark} " if mark in (YES, NO) and not item.css_first(f"a,button,{_ICONS}") else ""

    def _size(self, node: LexborNode) -> int:
        if (size := self._sizes.get(node.mem_id)) is None:
            text = node.text().strip()
            size = self._sizes[node.mem_id] = len(text if len(text) > 20 * _LONGEST_LINE else "".join(text.split()))
        return size

    def _is_in_grid(self, box: LexborNode, row: LexborNode) -> bool:
        """A table that is made of other tags: rows that are alike, each of a few words and then two boxes or more."""
        if box.tag != "div" or self._size(row) > _LONGEST_LINE or not (width := _width(row)):
            return False
        return any(_width(other) == width and other.css_first(_ICONS) for other in _beside(row))

    def _has_two_kinds(self, items: LexborNode) -> bool:
        """One icon on each item is a bullet, and many are pictures."""
        if items.mem_id not in self._two_kinds:
            codes = [(icon := item.css_first(_ICONS)) and _code(icon) for item in items.iter() if item.tag == "li"]
            self._two_kinds[items.mem_id] = len(codes) > 2 and len(set(codes)) == 2 and all(codes)
        return self._two_kinds[items.mem_id]


def _earlier(node: LexborNode | None) -> Iterator[LexborNode]:
    while node and (node := node.prev):
        yield node


def _later(node: LexborNode | None) -> Iterator[LexborNode]:
    while node and (node := node.next):
        yield node


def _beside(node: LexborNode) -> list[LexborNode]:
    """The nearest elements of its kind, on both sides."""
    return [each for side in (_earlier, _later) for each in islice(side(node), _NEIGHBOURS) if each.tag == node.tag]


def _width(row: LexborNode) -> int:
    """How many boxes follow the one with the row's words, or 0 if it is no such row."""
    boxes = [box for box in islice(row.iter(), _NEIGHBOURS) if box.is_element_node]
    is_row = len(boxes) > 2 and boxes[0].text().strip() and all(box.tag == "div" for box in boxes[1:])
    return len(boxes) - 1 if is_row else 0


def _says_no(label: str, line: LexborNode) -> bool:
    """Whether a cross outside a table or a list means no: by its label, or since the lines beside it have ticks."""
    if _WORDS["no"].intersection(_words(label)):
        return True
    icons = (icon for each in _beside(line) if (icon := each.css_first(_ICONS)))
    return any(_mark_in(name, False) == YES for icon in icons for name in (*_labels([icon]), *_names([icon])))


def _is_fixed(checkbox: LexborNode) -> bool:
    """One that the visitor is to fill in, or that works a menu, says nothing."""
    attributes = checkbox.attributes
    is_field = any(name in attributes for name in ("name", "id", "class", "tabindex"))
    return not is_field or any(name in attributes for name in ("disabled", "readonly", "aria-readonly"))


def _is_cell(node: LexborNode) -> bool:
    return node.tag in ("td", "th") or node.attrs.get("role") in ("cell", "gridcell")


def _is_glyph(node: LexborNode, text: str) -> bool:
    """An icon font draws a private character, or a word such as `check_circle`."""
    if len(text) == 1 and "\ue000" <= text <= "\uf8ff":
        return True
    return text.isidentifier() and bool(_MARKUP.icon_font.search(f"{node.tag} {node.attrs.get('class')}"))


def _is_drawn(node: LexborNode) -> bool:
    attributes = node.attributes
    if node.tag in _PICTURES:
        is_tiny = any(attributes.get(side) in ("0", "1", "2") for side in ("width", "height"))
        return not is_tiny and not _MARKUP.spacer.search(attributes.get("data-src") or attributes.get("src") or "")
    return node.tag == "i" or bool(
        _MARKUP.drawn.search(f"{node.tag} {attributes.get('class')} {attributes.get('style')}")
    )


def _checkbox(node: LexborNode) -> str:
    attributes = node.attributes
    if node.tag == "input" and (attributes.get("type") or "").lower() in ("checkbox", "radio"):
        return CHECKED if "checked" in attributes else UNCHECKED
    return {"true": CHECKED, "false": UNCHECKED}.get(attributes.get("aria-checked") or "", "")


def _labels(boxes: list[LexborNode]) -> Iterator[str]:
    labels = (label for box in boxes for label in map(box.attributes.get, _LABELS))
    return (" ".join(label.split()) for label in labels if label)


def _names(boxes: list[LexborNode]) -> Iterator[str]:
    """The classes and files that may name the icon, the nearest first."""
    for node in (*boxes[0].css("use"), *boxes):
        attributes = node.attributes
        yield from (word for name in _NAMES for word in (attributes.get(name) or "").split())
        addresses = [attributes.get(name) for name in _ADDRESSES] if node.tag != "a" else []
        for address in (*addresses, *_MARKUP.background.findall(attributes.get("style") or "")):
            if address and not address.startswith("data:"):
                yield _file_name(address)


def _file_name(address: str) -> str:
    return unquote(address.partition("?")[0].rpartition("/")[2][-_LONGEST_LABEL:])


def _words(name: str) -> list[str]:
    words = map(str.lower, _WORD.findall(name[: 2 * _LONGEST_LABEL]))
    return [word for word in words if word not in _FILLER and (word.isalpha() or not word.isalnum())]


def _mark(name: str) -> str:
    """What a name means if it says nothing but yes or no."""
    words = set(_words(name))
    if not words or not words <= _VERDICTS:
        return ""
    return NO if words & _NO else DASH if words & _WORDS["dash"] else YES


@lru_cache(maxsize=4096)
def _mark_in(name: str, is_expected: bool) -> str:
    """Where yes or no is expected, it is enough that the name ends with it. But `inset-x` is about an axis."""
    if _VERDICTS.isdisjoint(_words(name)):
        return ""
    if not _WORDS["qualifiers"].isdisjoint(_words(name)):
        return ""
    for part in (name, *_PART_OF_NAME.split(name)):
        ending = " ".join(takewhile(_VERDICTS.__contains__, reversed(_words(part))))
        if mark := _mark(ending if is_expected and ending != "x" else part):
            return mark
    return ""


def _code(icon: LexborNode) -> str:
    """Three letters that tell this icon from another, here and on the next night."""
    parts = icon.css("*")
    shapes = [node.attrs.get(name) or "" for node in parts for name in _SHAPES]
    address = next((found for node in parts for name in _ADDRESSES if (found := node.attrs.get(name))), "")
    number = zlib.crc32(
        " ".join([icon.text(), address if "data:" in address else _file_name(address), *shapes]).encode()
    )
    return "".join(ascii_lowercase[number // 26**place % 26] for place in range(3))
