"""Removes what is plainly not the page's own text: scripts, menus, footers and cookie notices.

Extractors that look for "the article" drop prices, tables and tabs. So here a block stays unless both its markup and
its text speak against it.
"""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from nightcrawl.text import data
from nightcrawl.text.prices import has_price

# With the words within a drawing, and a formula's second spelling.
_NEVER_TEXT_TAGS = """script style template canvas iframe object video audio datalist textarea noembed noframes
    title rp rt text desc metadata foreignObject annotation annotation-xml"""
_NEVER_TEXT = frozenset(_NEVER_TEXT_TAGS.split())
_BLOCKS = frozenset({"div", "nav", "ul", "aside", "footer", "header", "section", "noscript", "select", "h1"})
_WORD = r"(?<![a-z])(?:{})(?![a-z])"
_NAVIGATION = re.compile("breadcrumb|" + _WORD.format("(?:sub|main|top|site|mobile)?nav(?:bar|igation|header|footer)?"))
_LINK_LISTS = "menu|sidebar|share|sharing|social|pagination|pager|skip|banner|related|popular|trending|widget|footer"
_LINK_LIST = re.compile(_WORD.format(f"(?:mega|sub|main|top|mobile|sphinx)?(?:{_LINK_LISTS})"))
_FOOTER = re.compile(r"contentinfo|(?:site|page|global|main)[-_]*footer|(?<!\S)footer(?!\S)")
_COOKIE_NOTICE = re.compile(r"cookie|consent|gdpr|onetrust|cybot|didomi|cmplz|usercentrics")
_ANY_NAME = re.compile(f"nav|breadcrumb|contentinfo|{_LINK_LISTS}|{_COOKIE_NOTICE.pattern}")
_TABS = re.compile(_WORD.format("tabs?|tablist|pills"))
_FOOTERS = "footer,address,[role=contentinfo],[class*=footer],[id*=footer]"
_CONTACTS = "address,a[href^='tel:']"
_OTHER_LINKS = "a:not([href^='tel:']):not([href^='mailto:'])"
_MARKUP = data.Patterns("markup")
_SHORT = 200  # characters, without spaces, like every size here
_PLENTY = 2500


def remove_boilerplate(body: LexborNode) -> None:
    never_text, blocks = [], []
    for node in body.traverse():  # a selector would take longer for each tag that it names
        if (tag := node.tag) in _BLOCKS:
            blocks.append(node)
        elif tag in _NEVER_TEXT:
            never_text.append(node)
    for node in never_text:
        is_drawn = node.parent and node.parent.tag in ("svg", "g", "switch", "symbol")
        if node.tag == "title" and node.parent and is_drawn:
            node.parent.attrs["title"] = node.text()  # it names an icon
        if is_drawn or node.tag not in ("text", "desc"):
            node.decompose(recursive=False)
    layout = _Layout(body, blocks)
    surplus = layout.find_surplus()
    # A page that is nothing but menus is an index, or an empty page. The content check tells which.
    if layout.size - sum(size for _, size in surplus) >= min(_SHORT, layout.size / 2):
        for node, _ in surplus:
            for contact in _contacts(node):
                node.insert_before(contact, move=True)
                contact.insert_after(body.parser.create_node("hr"), move=True)
            node.decompose(recursive=False)


class _Layout:
    def __init__(self, body: LexborNode, blocks: list[LexborNode]) -> None:
        self.size = _size(body.text())
        self._blocks = blocks
        mains = body.css("main,[role=main]")
        self._inside = {node.mem_id for main in mains for node in main.traverse()}
        self._main_size = max((_size(main.text()) for main in mains), default=0)
        self._has_main = self._main_size >= _SHORT

    def find_surplus(self) -> list[tuple[LexborNode, int]]:
        """The outermost blocks that can go, with their sizes."""
        surplus = []
        removed: set[int] = set()
        is_above_heading = any(node.tag == "h1" for node in self._blocks)
        for node in self._blocks:
            tag, identity = node.tag or "", node.mem_id
            if tag == "h1":
                is_above_heading = False
            if tag == "h1" or identity in removed:
                continue
            is_outside = identity not in self._inside and (self._has_main or is_above_heading)
            names = _names(node, tag)
            if is_outside or tag not in ("div", "ul", "section") or _is_suspect(names):
                text = node.text()
                if (size := _size(text)) and self._is_surplus(node, names, text, size, is_outside=is_outside):
                    surplus.append((node, size))
                    removed.update(inner.mem_id for inner in node.traverse())
        return surplus

    def _is_surplus(self, node: LexborNode, names: str, text: str, size: int, *, is_outside: bool) -> bool:
        """`is_outside` says that the block lies outside the page's `<main>`, or else above its first heading."""
        tag = node.tag
        is_navigation = tag == "nav" or bool(_NAVIGATION.search(names))
        may_be_priced = not (is_outside and tag == "nav")
        if node.css_first("main,[role=main],h1,pre") or (may_be_priced and has_price(" ".join(text.split()))):
            return False
        if tag == "noscript":
            return size < _SHORT  # some forums put a whole thread there
        if tag == "select":
            return len(node.css("option")) > 12  # countries, languages, months
        if _COOKIE_NOTICE.search(names) and "cookie" in text.lower():
            # A cookie policy has such names too, but no button.
            return size < self.size * 0.7 and bool(node.css_first("button,[role=button],[class*=btn],[class*=button]"))
        # Manuals lay out their Previous and Next in a table.
        if node.css_first("table") and not (is_navigation and size < 2 * _SHORT):
            return False
        # A newsletter's form, or one to log in. Beside a short text it stays: it may be what hides the rest.
        if is_outside and self._main_size >= max(_PLENTY, size) and node.css_first("input,button"):
            return True
        linked = sum(_size(link.text()) for link in node.css("a,button")) / size
        if tag == "footer" or _FOOTER.search(names):
            return not _is_within_text(node) and (linked >= 0.5 or size < self.size * 0.1)
        if is_navigation or (tag == "header" and is_outside):
            return not _TABS.search(names) and linked >= (
                0.01 if size < _SHORT or (is_outside and tag == "nav") else 0.3 if is_outside else 0.6
            )
        if tag == "aside" or _LINK_LIST.search(names) or (is_outside and self._has_main):
            return linked >= 0.55 and (is_outside or size < self.size / 2)
        return is_outside and linked >= 0.7 and len(node.css("a")) >= 3


def _contacts(block: LexborNode) -> list[LexborNode]:
    """The parts of a footer that give an address, a telephone number or an e-mail address."""
    if not block.css_first(_FOOTERS):
        return []
    found: list[LexborNode] = []
    waiting = [block]
    while waiting:
        node = waiting.pop()
        text = node.text(separator=" ")
        is_written = _MARKUP.contact_clue.search(text) and _MARKUP.contact.search(" ".join(text.split()))
        if not (is_written or (node.is_element_node and node.css_first(_CONTACTS))):
            continue
        is_menu = node.is_element_node and len(node.css(_OTHER_LINKS)) > 1
        if node.is_text_node or (node is not block and _size(text) <= _SHORT and not is_menu):
            found.append(node)
        else:
            waiting += reversed(list(node.iter(include_text=True, skip_empty=True)))
    return found


def _names(node: LexborNode, tag: str) -> str:
    attributes = node.attributes
    names = f"{attributes.get('class')} {attributes.get('role')}"
    # The id of a manual's section is made from its heading, which may well be "Navigation".
    if tag != "section" and not names.startswith("sect"):
        names += f" {attributes.get('id')}"
    # This site builder calls every part of a page a widget.
    return names.lower().replace("elementor-widget", "")


@lru_cache(maxsize=4096)
def _is_suspect(names: str) -> bool:
    return bool(_ANY_NAME.search(names))


def _is_within_text(node: LexborNode) -> bool:
    """The footer of an article, a quotation or a card belongs to it."""
    parent = node.parent
    while parent is not None:
        if parent.tag in ("article", "blockquote", "figure", "section", "main", "li"):
            return True
        parent = parent.parent
    return False


def _size(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
