"""HTML to text that can be quoted and compared: headings, lists, code blocks and table rows, and no other markup.

Most link targets, images and emphasis are left out. They break a quotation, and change when the words do not.
"""

import re
from collections import Counter
from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from nightcrawl.providers.direct.parsing.boilerplate import remove_boilerplate
from nightcrawl.providers.direct.parsing.documents import Document, Refresh
from nightcrawl.providers.direct.parsing.links import meta_refresh, read_links
from nightcrawl.providers.direct.parsing.refresh import refresh_of
from nightcrawl.providers.direct.parsing.shells import Sign, sign_of
from nightcrawl.providers.direct.parsing.styles import apply_style_sheets
from nightcrawl.providers.direct.parsing.writer import is_block, to_markdown
from nightcrawl.text.links import PageLinks

_XML_TAG = re.compile(
    r"<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)|<(?P<slash>/?)(?:\w++:)?(?P<name>[a-zA-Z][\w-]*+)(?P<rest>[^<>]*+)>",
    re.DOTALL,
)
_DEEPEST_SHADOW = 20

_SOURCE_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|<(/?)([a-zA-Z][^\s/<>]*+)[^<>]*+>", re.DOTALL | re.IGNORECASE
)
# Pages seldom close these, so they cannot be counted. The first kind is as deep as what contains it.
_CONTAINERS = {"li": ("ul", "ol")} | dict.fromkeys(("thead", "tbody", "tfoot", "tr", "td", "th"), ("table",))
_NEVER_NESTED = re.compile(
    "a|area|base|body|br|col|dd|dt|embed|head|hr|html|img|input|link|meta|option|p|param|script|source|style|track|wbr"
)
_SVG_SHAPES = ("path", "use", "circle", "rect", "line", "polyline", "polygon")
_MANY_TAGS = 25_000
_DEEPEST = 200


class Html(NamedTuple):
    title: str
    text: str
    links: PageLinks | None  # if the document wants them
    sign: Sign


def read_html(html: str, document: Document | None, encoding: str = "utf-8") -> Html | Refresh:
    if html.count("<") > _MANY_TAGS:
        html = _flattened(html)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    if tree.tags("template"):
        _attach_shadow_roots(tree)
    links = read_links(tree, document.url, encoding) if document and document.wants_links else None
    refresh, sign = meta_refresh(tree, may_render=bool(document and document.may_render)), sign_of(tree)
    title = node.text() if (node := tree.head and tree.head.css_first("title")) else ""
    text = ""
    if (body := tree.body) is not None:
        apply_style_sheets(tree)
        remove_boilerplate(body)
        if not title.strip() and (node := body.css_first("h1")):
            title = node.text().rstrip("¶")
        text = to_markdown(body)
    return (document and refresh_of(document.url, text, refresh)) or Html(title, text, links, sign)


def xhtml_as_html(xhtml: str) -> str:
    """XML may close any element in its first tag. To HTML, <script/> would make a script of the rest of the page."""

    def rewritten(found: re.Match[str]) -> str:
        if found["text"] is not None:
            return escape(found["text"], quote=False)
        name, rest = found["name"], found["rest"]
        is_closed = rest.endswith("/") and name != "br"
        return f"<{name}{rest[:-1]}></{name}>" if is_closed else f"<{found['slash']}{name}{rest}>"

    return _XML_TAG.sub(rewritten, xhtml)


def _attach_shadow_roots(tree: LexborHTMLParser) -> None:
    """Put what each root shows in the place of its template, and the host's own children in their slots."""
    for _ in range(_DEEPEST_SHADOW):
        if not (templates := tree.css("template[shadowrootmode],template[shadowroot]")):
            return
        for template in templates:
            host, root = template.parent, tree.create_node("div")
            root.inner_html = "".join(fragment.html or "" for fragment in template.template_fragments()[:1])
            slots = {slot.attrs.get("name") or "": slot for slot in reversed(root.css("slot"))}
            filled = set()
            for child in list(host.iter(include_text=True)) if host else ():
                name = (child.attrs.get("slot") or "") if child.is_element_node else ""
                if name in slots and child.mem_id != template.mem_id:
                    slots[name].insert_before(child, move=True)
                    if child.is_element_node or child.text().strip():
                        filled.add(name)
            for name in filled:
                slots[name].decompose(recursive=False)  # what it held is shown only while it is empty
            template.replace_with(root, move=True)
            root.unwrap(delete_empty=True)


def _flattened(html: str) -> str:
    """Drop the tags that nest in too many of their own name. A parser's time grows with the square of the depth."""
    depths: Counter[str] = Counter()

    def flatten(tag: re.Match[str]) -> str:
        name = (tag[2] or "script").lower()
        if name in _CONTAINERS:
            depth = max(depths[container] for container in _CONTAINERS[name])
        elif _NEVER_NESTED.fullmatch(name) or (name in _SVG_SHAPES and tag[0].endswith("/>")):
            depth = 0
        else:
            depth = depths[name] + (not tag[1])
            depths[name] = max(0, depth - bool(tag[1]))
        return tag[0] if depth <= _DEEPEST else "<br>" if is_block(name) else ""

    return _SOURCE_TAG.sub(flatten, html)
