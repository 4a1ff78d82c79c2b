"""Writes a page's tree as Markdown, in one walk: headings, lists, quotations, code blocks and table rows."""

import re
from collections.abc import Callable
from functools import lru_cache

from selectolax.lexbor import LexborNode

from nightcrawl.providers.direct.parsing.formulas import formula
from nightcrawl.providers.direct.parsing.icons import MARKS, SAYS_WHAT_IT_IS, Icons
from nightcrawl.providers.direct.parsing.numerals import item_numbers
from nightcrawl.providers.direct.parsing.styles import Look, is_one_run, is_struck, look_of, starts_cents
from nightcrawl.providers.direct.parsing.tables import holds_a_page, is_grid, rows_of, spread, table_lines
from nightcrawl.text.link_targets import document_address
from nightcrawl.text.prices import SIGNS
from nightcrawl.text.scripts import UNSPACED, WIDE_MARKS

_BLOCKS = """address article aside caption center dd details dialog div dl dt fieldset figcaption figure footer form
    header hgroup hr legend main nav noscript p search section summary"""
_LINES = "br,div,p,li,tr"
_DEEPEST = 150  # each level takes up to five of Python's thousand frames
_DEEPEST_INDENT = 40  # characters

# These stand between the pieces of a paragraph until it is written.
_EDGE, _SEAM, _STRIKE, _BREAK = "\x01", "\x02", "\x03", "\x04"
_MAY_TOUCH = frozenset(f"{_EDGE}0123456789")
_WIDE = UNSPACED + WIDE_MARKS
# Style sheets part two elements that touch, as in <span>$19</span><span>per month</span>.
_TOUCHING = re.compile(
    rf"{_EDGE * 2}(?:(?<=[^\W{_WIDE}]..){_EDGE}*+(?=[A-Z0-9{SIGNS}])|(?<=\d..){_EDGE}*+(?=[a-z]))",
)
_BREAK_IN_WIDE = re.compile(rf"\n(?<=[{_WIDE}]\n)\s*+(?=[{_WIDE}])")
_STRUCK = re.compile(f"{_STRIKE}([^{_STRIKE}]*+){_STRIKE}")
_STRUCK_WORDS = re.compile(rf"[^\s{_BREAK}](?:[^{_BREAK}]*[^\s{_BREAK}])?")
_OVERSTRUCK = re.compile("(?:[^\u0335\u0336][\u0335\u0336])++")
_FENCE = re.compile("`{3,}")


def to_markdown(body: LexborNode) -> str:
    writer = _Writer()
    writer.block(body, 0)
    return "\n".join(writer.written).strip()


def is_block(tag: str) -> bool:
    return tag in ("tr", "td", "th") or _WRITERS.get(tag) not in (None, _Writer._link, _Writer._picture)


class _Writer:
    def __init__(self) -> None:
        self.written: list[str] = []
        self._icons = Icons()
        self._pieces = [" "]  # of the paragraph in hand
        self._indent = ""
        self._first_indent: str | None = None  # with the bullets of items that have no line yet
        self._blank_line: str | None = None  # that is due before the next line
        self._is_struck = self._is_one_line = False
        self._numbers: dict[int, str] = {}
        self._lists = 0

    def block(self, node: LexborNode, depth: int) -> None:
        self._end_paragraph()
        self._children(node, depth)
        self._end_paragraph()

    def _children(self, parent: LexborNode, depth: int) -> None:
        pieces = self._pieces
        if depth > _DEEPEST:  # tags that were left open. Only the lines are kept
            for inner in parent.css(f"{_LINES},td,th,h1,h2,h3,h4"):
                inner.insert_before(" " if self._is_one_line or inner.tag in ("td", "th") else _BREAK)
            pieces.append(f" {parent.text()} ")
            return
        node = parent.first_child
        while node is not None:
            if text := node.text_content:
                pieces.append(text)
            else:
                attributes = node.attributes
                write = _writer_of(node.tag, attributes.get("class"), attributes.get("style"))
                if not SAYS_WHAT_IT_IS.isdisjoint(attributes) and node.first_child is None:
                    write = _Writer._icon
                write(self, node, depth + 1)
            node = node.next

    def _icon(self, node: LexborNode, depth: int) -> None:
        if icon := self._icons.text_of(node):
            self._pieces.append(f" {icon} ")
        else:
            _WRITERS.get(node.tag, _Writer._inline)(self, node, depth)

    def _struck(self, node: LexborNode, depth: int) -> None:
        was_struck = self._is_struck
        self._set_struck(was_struck or is_struck(node))
        _WRITERS.get(node.tag, _Writer._inline)(self, node, depth)
        self._set_struck(was_struck)

    def _set_struck(self, is_now: bool) -> None:
        if is_now != self._is_struck:
            self._is_struck = is_now
            self._pieces.append(_STRIKE)

    def _inline(self, node: LexborNode, depth: int) -> None:
        pieces = self._pieces
        previous = node.prev if pieces[-1][-1] in _MAY_TOUCH else None
        pieces.append(_EDGE if previous is None else self._joint(previous, node))
        self._children(node, depth)
        pieces.append(_EDGE)

    def _nothing(self, node: LexborNode, depth: int) -> None:
        """Not even an edge, since scripts put comments within a number."""

    def _before(self) -> str:
        return "".join(self._pieces[-12:]).replace(_EDGE, "")[-30:]

    def _joint(self, previous: LexborNode, node: LexborNode) -> str:
        """What stands between an element and the text or the element that it touches."""
        if (node.tag == previous.tag == "a") or (not node.attrs.get("lang") and starts_cents(self._before(), node)):
            return " "
        return _SEAM if is_one_run(previous, node) else _EDGE

    def _spaced(self, node: LexborNode, depth: int) -> None:
        self._pieces.append(" ")
        self._children(node, depth)
        self._pieces.append(" ")

    def _raised(self, node: LexborNode, depth: int) -> None:
        """Without a mark, 10^3 would read 103."""
        text = node.text().strip()
        if text[:1] not in ".," and any(map(str.isalnum, text)):
            below = node.next.next if node.next and node.next.text_content in ("/", "⁄") else None
            self._pieces.append(" " if text.isdecimal() and below and below.tag == "sub" else "^")
        self._children(node, depth)
        is_before_figure = text[-1:].isdigit() and node.next and node.next.text()[:1].isdigit()
        self._pieces.append(" " if is_before_figure else _EDGE)

    def _lowered(self, node: LexborNode, depth: int) -> None:
        if node.text()[:1].isdigit() and self._before()[-1:].isdigit():
            self._pieces.append("_")
        self._inline(node, depth)

    def _link(self, node: LexborNode, depth: int) -> None:
        """Only a document's address is kept: a new edition of it often changes nothing else on the page."""
        start, lines = len(self._pieces), len(self.written)
        self._inline(node, depth)
        if address := document_address(node.attrs.get("href") or ""):
            whole = "".join(self._pieces[start:])
            words = whole.strip(f" \n\t{_EDGE}")
            if words and lines == len(self.written) and _BREAK not in words:
                self._pieces[start:] = [whole.replace(words, f"[{words}]({address})", 1)]
            else:
                self._pieces.append(f" []({address}) ")

    def _picture(self, node: LexborNode, depth: int) -> None:
        self._pieces.append(_EDGE)

    def _line_break(self, node: LexborNode, depth: int) -> None:
        self._pieces.append(" " if self._is_one_line else _BREAK)

    def _formula(self, node: LexborNode, depth: int) -> None:
        edge = " " if node.attrs.get("display") == "block" or self._before()[-1:].isdigit() else _EDGE
        self._pieces.append(f"{edge}{formula(node)}{edge}")

    def _heading(self, node: LexborNode, depth: int) -> None:
        self._end_paragraph()
        if self._is_one_line:
            self._spaced(node, depth)
        elif words := self._one_line(node, depth):
            self._write([f"{'#' * int((node.tag or '')[1])} {words}"])
        self._end_paragraph()

    def _quotation(self, node: LexborNode, depth: int) -> None:
        self._end_paragraph()
        self._indented(node, depth, "> ", "> ")
        self._end_paragraph()

    def _list(self, node: LexborNode, depth: int) -> None:
        self._numbers |= item_numbers(node)
        self._end_paragraph(is_apart=not self._lists)
        self._lists += 1
        self._children(node, depth)
        self._lists -= 1
        self._end_paragraph(is_apart=not self._lists)

    def _item(self, node: LexborNode, depth: int) -> None:
        self._end_paragraph(is_apart=False)
        number, mark = self._numbers.pop(node.mem_id, ""), self._icons.of_item(node)
        lead = f"{number}. {mark}" if number else mark
        if self._is_one_line:
            self._pieces.append(f" {lead}")
        if number.isdigit():
            self._indented(node, depth, lead, " " * (len(number) + 2))
        else:  # Markdown numbers a list in figures only
            self._indented(node, depth, f"- {lead}", "  ")

    def _indented(self, node: LexborNode, depth: int, first: str, rest: str) -> None:
        indent, first_indent = self._indent, self._first_indent
        if len(indent) < _DEEPEST_INDENT:
            self._indent, self._first_indent = indent + rest, (first_indent or indent) + first
        self._children(node, depth)
        self._end_paragraph(is_apart=False, keeps_mark=False)
        self._indent, self._first_indent = indent, self._first_indent and first_indent

    def _code(self, node: LexborNode, depth: int) -> None:
        self._end_paragraph()
        for inner in node.css(_LINES):
            if inner.tag == "br" or not (
                inner.text().endswith("\n") or (inner.next and inner.next.text().startswith("\n"))
            ):
                inner.insert_child("\n")
        code = _visible(node.text()).replace("\xa0", " ").rstrip().lstrip("\n")
        if self._is_one_line:
            self._pieces.append(f" {code} ")
        elif code:
            fence = max(_FENCE.findall(code), default="``") + "`"
            self._write([fence, *map(str.rstrip, code.split("\n")), fence])
            self._end_paragraph()

    def _table(self, node: LexborNode, depth: int) -> None:
        self._end_paragraph(keeps_mark=False)
        for caption in node.iter():
            if caption.tag == "caption":
                self.block(caption, depth)
        rows = [[cell for cell in row if _writer_for(cell) is not _Writer._nothing] for row in rows_of(node)]
        if not self._is_one_line and is_grid(rows):
            texts = [self._row(row, depth) for row in rows]
            if any(map(any, texts)):
                self._write(table_lines(spread(rows, texts)))
                self._end_paragraph()
            return
        # It only arranges the page, which would be one line if it were written as a row.
        for row in rows:
            write = self.block if any(map(holds_a_page, row)) else self._spaced
            for cell in row:
                write(cell, depth)
            self._end_paragraph()

    def _row(self, row: list[LexborNode], depth: int) -> list[str]:
        in_struck_row = bool(
            row and row[0].parent and _writer_for(row[0].parent) is _Writer._struck and is_struck(row[0].parent)
        )
        return [self._cell(cell, depth, in_struck_row=in_struck_row) for cell in row]

    def _cell(self, cell: LexborNode, depth: int, *, in_struck_row: bool) -> str:
        words = self._one_line(cell, depth) or self._icons.text_of(cell)
        is_out = in_struck_row or (_writer_for(cell) is _Writer._struck and is_struck(cell))
        return f"~~{words.replace('~~', '')}~~" if is_out and words else words

    def _one_line(self, node: LexborNode, depth: int) -> str:
        self._is_one_line = True
        self._children(node, depth)
        self._is_one_line = False
        return self._take()

    def _end_paragraph(self, *, is_apart: bool = True, keeps_mark: bool = True) -> None:
        pieces = self._pieces
        if self._is_one_line:
            pieces.append(" ")
            return
        if len(pieces) == 2 and pieces[1].isspace():
            pieces.pop()
        elif len(pieces) > 1 and (words := self._take()):
            if keeps_mark and words in MARKS and self._icons.was_leading:
                pieces.append(f"{words} ")  # it has a box of its own, beside the words that it is about
                return
            self._write(words.split("\n"))
        if is_apart and self._first_indent is None:
            self._blank_line = self._indent

    def _take(self) -> str:
        text = "".join(self._pieces)
        del self._pieces[1:]
        if self._is_struck:
            text += _STRIKE
            self._pieces.append(_STRIKE)
        return _plain(text)

    def _write(self, lines: list[str]) -> None:
        if self._blank_line is not None:
            self.written.append(self._blank_line.rstrip())
        self.written.append((self._first_indent or self._indent) + f"\n{self._indent}".join(lines))
        self._first_indent = self._blank_line = None


_Write = Callable[[_Writer, LexborNode, int], None]
_WRITERS: dict[str | None, _Write] = {
    **dict.fromkeys(_BLOCKS.split(), _Writer.block),
    **dict.fromkeys(("button", "label", "option", "select", "input"), _Writer._spaced),
    **dict.fromkeys((None, "-comment", "-text", "wbr"), _Writer._nothing),
    "svg": _Writer._picture,
    "a": _Writer._link,
    "br": _Writer._line_break,
    "math": _Writer._formula,
    "blockquote": _Writer._quotation,
    "li": _Writer._item,
    "table": _Writer._table,
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), _Writer._heading),
    **dict.fromkeys(("ul", "ol", "menu", "dir"), _Writer._list),
    **dict.fromkeys(("pre", "xmp", "plaintext", "listing"), _Writer._code),
}
_BY_LOOK = {
    Look.STRUCK: _Writer._struck,
    Look.OLD_PRICE: _Writer._struck,
    Look.RAISED: _Writer._raised,
    Look.LOWERED: _Writer._lowered,
    Look.ICON: _Writer._icon,
    Look.NO_TEXT: _Writer._nothing,
}


@lru_cache(maxsize=4096)
def _writer_of(tag: str | None, classes: str | None, style: str | None) -> _Write:
    """A site repeats a few hundred tags, so they are worked out once."""
    look = look_of(tag or "", classes, style)
    return _BY_LOOK[look] if look else _WRITERS.get(tag, _Writer._inline)


def _writer_for(node: LexborNode) -> _Write:
    attributes = node.attributes
    return _writer_of(node.tag, attributes.get("class"), attributes.get("style"))


def _plain(text: str) -> str:
    """The pieces of a paragraph as its lines. A line break in the source is a space, or nothing within Chinese."""
    if _EDGE in text:
        text = _TOUCHING.sub(" ", text).replace(_EDGE, "").replace(_SEAM, "")
    if not text.isascii():
        text = _BREAK_IN_WIDE.sub("", _visible(text))
        if "\u0336" in text or "\u0335" in text:
            text = _OVERSTRUCK.sub(lambda struck: f"~~{struck[0][::2]}~~", text)
    if _STRIKE in text:
        text = _STRUCK.sub(lambda struck: _STRUCK_WORDS.sub(r"~~\g<0>~~", struck[1]), text.replace(_STRIKE * 2, ""))
        text = text.replace(_STRIKE, "")
    if _BREAK not in text:
        return " ".join(text.split())
    lines = "\n".join([" ".join(line.split()) for line in text.split(_BREAK)])
    return re.sub("\n{3,}", "\n\n", lines).strip()


def _visible(text: str) -> str:
    return text.replace("\xad", "").replace("\u200b", "")
