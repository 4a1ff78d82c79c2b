"""Removes what is plainly not the page's own text: menus, footers, cookie notices.

Extractors that look for "the article" drop prices, tables and tabs. So here a thing stays unless its markup and its
text both say that it is furniture.
"""

import re

from selectolax.lexbor import LexborNode

_NEVER_TEXT = (
    "script,style,template,svg,canvas,iframe,object,embed,video,audio,map,datalist,textarea,noembed,noframes,title,"
    "rp,rt,annotation,annotation-xml,a.headerlink,a.hash-link,a.header-anchor,td.linenos,span.linenos,td.gutter"
)
_BLOCKS = "div,nav,ul,aside,footer,header,section,dialog,noscript,select"
_WORD = r"(?<![a-z])(?:{})(?![a-z])"
_MENU = re.compile(
    "nav(?:bar|igation|header|footer)|breadcrumb|(?:mega|sub|main|top)-?(?:menu|nav)|"
    + _WORD.format("nav|menu|sidebar|sphinxsidebar|share|sharing|social|pagination|pager|skip|related")
)
_FOOTER = re.compile(_WORD.format("(?:site|page|global|main)[-_]*footer|colophon") + r"|(?<!\S)footer(?!\S)")
_COOKIE_NOTICE = re.compile(r"cookie|consent|gdpr|onetrust|cybot|didomi|cmplz|usercentrics")
_ANY_NAME = re.compile(
    "nav|menu|bread|sidebar|shar|social|pagin|pager|skip|related|footer|colophon|contentinfo|banner|"
    + _COOKIE_NOTICE.pattern
)
_PRICE = re.compile(r"[$€£¥￥]\s?\d|\d\s?[€元]")
_OWN_TEXT = "main,[role=main],h1,pre"
_SHORT = 200  # characters


def prune(body: LexborNode) -> None:
    for node in body.css(_NEVER_TEXT):
        node.decompose(recursive=False)
    size = 0
    removed: set[int] = set()
    furniture, furniture_size = [], 0
    for node in body.css(_BLOCKS):
        tag, attributes = node.tag or "", node.attributes
        names = f"{attributes.get('class')} {attributes.get('id')} {attributes.get('role')}".lower()
        if (tag in ("div", "ul", "section") and not _ANY_NAME.search(names)) or node.mem_id in removed:
            continue
        size = size or _size(body.text())
        text = node.text()
        if _is_furniture(node, tag, names, text, size):
            furniture.append(node)
            furniture_size += _size(text)
            removed.update(inner.mem_id for inner in node.css(_BLOCKS))
    # A page that is nothing but menus is an index, or an empty page. The content check tells which.
    if size - furniture_size >= min(_SHORT, size / 2):
        for node in furniture:
            node.decompose(recursive=False)


def _is_furniture(node: LexborNode, tag: str, names: str, text: str, page_size: int) -> bool:
    size = _size(text)
    if not size or _PRICE.search(text) or node.css_first(_OWN_TEXT):
        return False
    if tag == "noscript":
        return size < _SHORT  # some forums put a whole thread there
    if tag == "select":
        return len(node.css("option")) > 12  # countries, languages, months
    if _COOKIE_NOTICE.search(names) and "cookie" in text.lower():
        # A cookie policy has such names too, but no button.
        return size < page_size * 0.7 and bool(node.css_first("button,[role=button],[class*=btn],[class*=button]"))
    is_footer = tag == "footer" or "contentinfo" in names or _FOOTER.search(names)
    if not (is_footer or tag in ("nav", "header", "aside") or "banner" in names or _MENU.search(names)):
        return False
    if node.css_first("table") and not (size < 2 * _SHORT and "nav" in names):
        return False
    linked = sum(_size(link.text()) for link in node.css("a,button"))
    if is_footer:
        return not _is_within_text(node) and (linked >= size * 0.5 or size < page_size * 0.1)
    if tag == "nav" or "nav" in names:
        return "tab" not in names.replace("table", "") and (linked >= size * 0.5 or (linked > 0 and size < _SHORT))
    return linked >= size * 0.7 and not (tag == "header" and _is_within_text(node))


def _is_within_text(node: LexborNode) -> bool:
    """The footer of an article, a quotation or a card belongs to it."""
    parent = node.parent
    while parent is not None:
        if parent.tag in ("article", "blockquote", "figure", "section", "main", "li"):
            return True
        parent = parent.parent
    return False


def _size(text: str) -> int:
    return len("".join(text.split()))
