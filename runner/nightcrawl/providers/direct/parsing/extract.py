"""HTML to text that can be quoted and compared: headings, lists, code blocks and table rows, and no other markup.

Link targets, images and emphasis are left out. They break a quotation, and change when the words do not.
"""

import re
from collections import Counter
from contextlib import suppress

import html_to_markdown
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from nightcrawl.providers.direct.parsing.boilerplate import remove_boilerplate
from nightcrawl.providers.direct.parsing.documents import Refresh
from nightcrawl.text.urls import UnusableUrl, resolve, resolve_all

_OPTIONS = html_to_markdown.ConversionOptions(
    bullets="-",
    compact_tables=True,
    extract_metadata=False,
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
)
_REFRESH = re.compile(r"\s*+\d(?:\.\d*+)?\s*+[;,]\s*+(?:url\s*+=\s*+)?[\"']?([^\"']+)", re.IGNORECASE)
_LONGEST_REFRESH_NOTICE = 500
_LONGEST_CELL = 1500

# The tags that the converter is given. It never sees an attribute but these, so it drops no hidden tab or toggle.
_KEPT = "h[1-6]|p|div|ul|ol|li|blockquote|pre|table|thead|tbody|tfoot|tr|td|th|br|del|s"
_OTHER_BLOCKS = (
    "address|article|aside|caption|center|dd|details|dialog|dl|dt|fieldset|figcaption|figure|footer|form|header|"
    "hgroup|hr|legend|main|menu|nav|noscript|section|summary"
)
_SPACED = frozenset({"button", "label", "option", "select", "input"})
_KEPT_TAG, _BLOCK_TAG = re.compile(_KEPT), re.compile(_OTHER_BLOCKS)
_SPAN = re.compile(r' (?:colspan|rowspan)="\d\d?"| start="\d{1,6}"')
_TAG = re.compile(r"(<[^>]*+>)")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_ANY_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*+)[^<>]*+>")
_SOURCE_TAG = re.compile(
    rf"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|{_ANY_TAG.pattern}", re.DOTALL | re.IGNORECASE
)
# Pages seldom close these, so they cannot be counted. The first kind is as deep as what contains it.
_CONTAINERS = {"li": ("ul", "ol")} | dict.fromkeys(("thead", "tbody", "tfoot", "tr", "td", "th"), ("table",))
_NEVER_NESTED = re.compile(
    "a|area|base|body|br|col|dd|dt|embed|head|hr|html|img|input|link|meta|option|p|param|script|source|style|track|wbr"
)
_MANY_TAGS = 10_000

# Unicode reserves these for a program's own use.
_BACKSLASH, _EDGE = "\ufdd0", "\ufdd1"
_HAN = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_BREAK_IN_HAN = re.compile(rf"\n(?<=[{_HAN}]\n)\s*+(?=[{_HAN}])")
# Style sheets part two elements that touch, as in <span>$19</span><span>99</span>. But editors also split words so.
_TOUCHING = re.compile(
    rf"{_EDGE}(?<=[^\W{_HAN}]{_EDGE}){_EDGE}++(?=[A-Z0-9$€£¥])|{_EDGE}(?<=\d{_EDGE}){_EDGE}++(?=[a-z])"
)
_EMPTY_ITEM = re.compile(r"<li>(?:\s++|</?div>)*+</li>")  # it held a picture
_ESCAPE = re.compile(r"\\(?!\|)")  # within a cell, a bare | would start another


def read_html(html: str, url: str | None) -> tuple[str, str, tuple[str, ...]] | Refresh:
    """The title, the text and, given the page's `url`, its links."""
    if html.count("<") > _MANY_TAGS:
        html = _flattened(html, 200)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    links = _links(tree, url) if url else ()
    title = node.text() if (node := tree.head and tree.head.css_first("title")) else ""
    text = ""
    if (body := tree.body) is not None:
        remove_boilerplate(body)
        if not title.strip() and (node := body.css_first("h1")):
            title = node.text()
        for node in body.css("table,xmp,plaintext"):
            if node.tag == "table":
                _lay_out(tree, node)
            else:
                _rename(tree, node, "pre")
        text = _convert(_simplified(body.html or ""))
    refresh = _refresh(tree) if len(text) < _LONGEST_REFRESH_NOTICE else None
    return refresh or (title, text, links)


def _links(tree: LexborHTMLParser, url: str) -> tuple[str, ...]:
    targets, base = [], None
    for node in tree.css("a,area,frame,iframe,base"):
        tag = node.tag
        if target := node.attrs.get("src" if tag in ("frame", "iframe") else "href"):
            if tag == "base":
                base = base or target
            else:
                targets.append(target)
    if base:
        with suppress(UnusableUrl):
            url = resolve(url, base)
    return resolve_all(url, targets)


def _refresh(tree: LexborHTMLParser) -> Refresh | None:
    for meta in tree.tags("meta"):
        if (meta.attrs.get("http-equiv") or "").lower() == "refresh" and meta.parent and meta.parent.tag != "noscript":
            found = _REFRESH.match(meta.attrs.get("content") or "")
            return Refresh(found[1]) if found else None
    return None


def _lay_out(tree: LexborHTMLParser, table: LexborNode) -> None:
    """Turn a table that only arranges the page into blocks, or the whole page would be one line."""
    groups = [group for group in table.iter() if group.tag in ("thead", "tbody", "tfoot")]
    rows = {row: [cell for cell in row.iter() if cell.tag in ("td", "th")] for group in groups for row in group.iter()}
    cells = [cell for row in rows.values() for cell in row]
    # The converter pads each row to the widest.
    is_grid = len(cells) > 1 and len(rows) * max(map(len, rows.values())) < 20 * len(cells)
    if is_grid and (any(cell.tag == "th" for cell in cells) or not any(map(_holds_a_page, cells))):
        for caption in [child for child in table.iter() if child.tag == "caption"]:
            table.insert_before(caption, move=True)
        return
    for row, own in rows.items():
        is_split = any(map(_holds_a_page, own))
        for cell in own:
            if is_split:
                _rename(tree, cell, "div")
            else:
                cell.insert_after(" ")
                cell.unwrap(delete_empty=True)
        _rename(tree, row, "div")
    for group in groups:
        group.unwrap(delete_empty=True)
    _rename(tree, table, "div")


def _holds_a_page(cell: LexborNode) -> bool:
    return bool(cell.css_first("table,h1,pre")) or (
        len(cell.text()) > _LONGEST_CELL and bool(cell.css_first("p,br,div"))
    )


def _rename(tree: LexborHTMLParser, node: LexborNode, tag: str) -> None:
    block = tree.create_node(tag)
    for child in list(node.iter(include_text=True)):
        block.insert_child(child, move=True)
    node.replace_with(block, move=True)


class _PlainTags(dict[str, str]):
    """What the converter is given for each tag. A site repeats a few hundred tags, so they are worked out once."""

    def __missing__(self, tag: str) -> str:
        slash, name = found.groups() if (found := _ANY_TAG.match(tag)) else ("", "")
        if _KEPT_TAG.fullmatch(name):
            plain = f"<{slash}{name}{''.join(_SPAN.findall(tag))}>"
        elif _BLOCK_TAG.fullmatch(name):
            plain = "<div></div>" if name == "hr" else f"<{slash}div>"
        elif name == "sup" and not slash:
            plain = "^"  # or 10^3 would read 103
        else:
            plain = " " if name in _SPACED else _EDGE
        if len(self) > 5000:
            self.clear()
        if len(tag) < 200:
            self[tag] = plain
        return plain


_PLAIN_TAGS = _PlainTags()


def _simplified(html: str) -> str:
    """`html` is the parser's own output, in which every tag is closed and every other < is escaped."""
    parts = _TAG.split(_COMMENT.sub("", html).replace("</a><a ", "</a> <a "))
    parts[1::2] = map(_PLAIN_TAGS.__getitem__, parts[1::2])
    html = "".join(parts).replace("\\", _BACKSLASH).replace("&nbsp;", " ").replace("\xad", "").replace("\u200b", "")
    first, *rest = html.split("<pre>")
    parts = [_unwrapped(first)]
    for part in rest:
        code, end, prose = part.rpartition("</pre>") if "</pre>" in part else (part, "", "")
        parts += "<pre>", code, end, _unwrapped(prose)
    return _EMPTY_ITEM.sub("", "".join(parts).replace(_EDGE, ""))


def _unwrapped(prose: str) -> str:
    """A line break in the source is a space, or nothing between Chinese characters."""
    prose = _TOUCHING.sub(" ", prose).replace(_EDGE, "")
    return (prose if prose.isascii() else _BREAK_IN_HAN.sub("", prose)).replace("\n", " ")


def _convert(html: str) -> str:
    converted = html_to_markdown.convert(html, _OPTIONS)
    if converted.warnings:  # it leaves out what is nested too deeply
        converted = html_to_markdown.convert(_flattened(html, 20), _OPTIONS)
    text = _ESCAPE.sub("", converted.content or "").replace(_BACKSLASH, "\\")
    return text.replace("  \n", "\n").strip()


def _flattened(html: str, deepest: int) -> str:
    """Drop the tags that nest in `deepest` of their own name. A parser's time grows with the square of the depth."""
    depths: Counter[str] = Counter()

    def flatten(tag: re.Match[str]) -> str:
        name = (tag[2] or "script").lower()
        if name in _CONTAINERS:
            depth = max(depths[container] for container in _CONTAINERS[name])
        elif _NEVER_NESTED.fullmatch(name):
            depth = 0
        else:
            depth = depths[name] + (not tag[1])
            depths[name] = max(0, depth - bool(tag[1]))
        if depth <= deepest:
            return tag[0]
        return "<br>" if _KEPT_TAG.fullmatch(name) or _BLOCK_TAG.fullmatch(name) else ""

    return _SOURCE_TAG.sub(flatten, html)
