"""The links of an HTML page, each with its words and with what the markup shows of it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from nightcrawl.text.link_targets import link_resolver, resolve
from nightcrawl.text.links import Link, PageLinks, Role
from nightcrawl.text.storable import storable
from nightcrawl.text.urls import UnusableUrl, origin_of

_LONGEST_WORDS = 100
_LONGEST_SECTION_NAME = 20
_NEIGHBOURS = 6
_MOST_ANCESTORS = 30
_LAST_LINKS = 20
_INLINE = frozenset({"-text", "a", "b", "em", "font", "i", "img", "small", "span", "strong", "sup", "u"})
_FOOTER = re.compile(r"foot(?!note)|contentinfo|copyright|colophon")
_WIDGET = re.compile(r"captcha|turnstile|chat|embed|comment|disqus|powered|sponsor|advert|^blockquote|gm-style")


def read_links(tree: LexborHTMLParser, url: str, encoding: str = "utf-8") -> PageLinks:
    """Call it before the menus are removed. A link's query is written in the page's `encoding`, as browsers do."""
    base = url
    if (node := tree.css_first("base[href]")) and (target := node.attrs.get("href")):
        with suppress(UnusableUrl):
            base = resolve(url, target)
    resolved, origin = link_resolver(base, "utf-8" if "utf" in encoding.lower() else encoding), f"{origin_of(url)}/"
    nodes = tree.css("a[href],area[href],frame[src],iframe[src],link[rel~=next],link[rel~=canonical]")
    # What follows a footer is a part of it, and so are the last links of a page that marks none.
    first_late, in_footer = len(nodes) - _LAST_LINKS, {node.mem_id for node in tree.css("footer a[href]")[-1:]}
    first_late = max([first_late, *(place for place, node in enumerate(nodes) if node.mem_id in in_footer)])
    links, canonical = [], ""
    for place, node in enumerate(nodes):
        attributes = node.attributes
        target, relations = attributes.get("href") or attributes.get("src") or "", attributes.get("rel") or ""
        if not (address := resolved(target)):
            if len(target) > 1 and target[0] == "#" and 0 < len(words := _words(node)) <= _LONGEST_SECTION_NAME:
                links.append(Link(url, words, Role.SECTION))
        elif "canonical" in relations.lower() and node.tag == "link":
            canonical = canonical or address
        elif "next" in relations.lower():
            links.append(Link(address, _words(node), Role.NEXT))
        elif address.startswith(origin):
            links.append(Link(address, _words(node)))
        else:
            role = _role(node, is_late=place >= first_late)
            links.append(Link(address, _words(node), role, *_beside(node)))
    return PageLinks(storable(PageLinks.of(links, canonical).text))


def meta_refresh(tree: LexborHTMLParser, *, may_render: bool) -> str:
    """One in `<noscript>` counts only if no script will run."""
    meta = tree.css_first('meta[http-equiv="refresh" i]' + ":not(noscript *)" * may_render)
    return (meta.attrs.get("content") if meta else None) or ""


def _words(node: LexborNode) -> str:
    if node.tag in ("frame", "iframe"):
        return ""
    if not (text := node.text(separator=" ").strip()):
        labelled = (each.attributes for each in (node, node.css_first("img")) if each)
        text = next(
            (said for each in labelled for name in ("aria-label", "title", "alt") if (said := each.get(name))), ""
        )
    return " ".join(text[: 10 * _LONGEST_WORDS].split())[:_LONGEST_WORDS]


def _role(node: LexborNode, *, is_late: bool) -> Role:
    """The nearest element that is marked as a footer or as a widget decides."""
    is_content = False
    for each in islice(_ancestors(node), _MOST_ANCESTORS):
        attributes = each.attributes
        marks = " ".join([each.tag or "", *(attributes.get(name) or "" for name in ("id", "class", "role"))]).lower()
        if _WIDGET.search(marks):
            return Role.WIDGET
        if _FOOTER.search(marks):
            return Role.PLAIN if each.parent and each.parent.tag == "article" else Role.FOOTER
        is_content |= each.tag in ("main", "article")
    return Role.FOOTER if is_late and not is_content else Role.PLAIN


def _ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    """The classes of the body are about the whole page."""
    while node and node.tag != "body":
        yield node
        node = node.parent


def _beside(node: LexborNode) -> tuple[str, str]:
    """The text before it and after it on its line. Another link there ends in |, as if a bar parted the two."""
    for _ in range(_NEIGHBOURS):
        if not (node.parent and node.parent.tag in _INLINE) or node.prev or node.next:
            break
        node = node.parent
    before, after = "".join(reversed(list(_texts(node, "prev")))), "".join(_texts(node, "next"))
    return " ".join(before.split())[-_LONGEST_WORDS:], " ".join(after.split())[: _LONGEST_WORDS // 2]


def _texts(node: LexborNode, side: str) -> Iterator[str]:
    for _ in range(_NEIGHBOURS):
        node = getattr(node, side)
        if not node or node.tag not in _INLINE:
            return
        yield f"|{node.text()}|" if node.tag == "a" or (node.tag != "-text" and node.css_first("a")) else node.text()
