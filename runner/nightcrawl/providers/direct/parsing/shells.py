"""Tells a page that scripts would fill from one that has its content, by its markup and by how little it says."""

from enum import IntEnum
from typing import TYPE_CHECKING

from nightcrawl.text import data
from nightcrawl.text.content.pieces import prose_in
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl.text.scripts import size_of

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

SHELL = Rejection(
    Reason.NEEDS_BROWSER, "The page's content comes from scripts. To run them, set fetch.browser to auto in the job."
)

_PATTERNS = data.Patterns("shells", "(?im){}")
_SELECTORS = data.table("shells")["selectors"]
_NO_TEXT = frozenset({"script", "style", "noscript", "template", "title"})
_MOST_NODES = 60  # of a root that is still empty


class Sign(IntEnum):
    """How surely the markup shows that scripts add content, the surest last."""

    NO_SCRIPTS = 0
    SCRIPTS = 1
    EMPTY_BOX = 2  # an element that a script could find by its name
    NOTICE = 3  # that the page needs JavaScript
    PLACEHOLDER = 4  # "Loading…", or a template that is not filled in
    EMPTY_ROOT = 5  # of an application


# The most bytes of text, and of prose, that a shell has beside each sign: a slogan, a menu, a footer, a cookie notice.
_ROOM = {
    Sign.EMPTY_BOX: (300, 60),
    Sign.NOTICE: (1000, 300),
    Sign.PLACEHOLDER: (1000, 400),
    Sign.EMPTY_ROOT: (5000, 1200),
}


def sign_of(tree: "LexborHTMLParser") -> Sign:
    """Call it before the scripts are removed."""
    if not any(map(_may_add_content, tree.tags("script"))):
        return Sign.NO_SCRIPTS
    if any(map(_is_unfilled, tree.css(_SELECTORS["root"]))):
        return Sign.EMPTY_ROOT
    if tree.css_first(_SELECTORS["placeholder"]):
        return Sign.PLACEHOLDER
    if any(_PATTERNS.notice.search(node.text()) for node in tree.tags("noscript")):
        return Sign.NOTICE
    return Sign.EMPTY_BOX if tree.css_first(_SELECTORS["box"]) else Sign.SCRIPTS


def sign_in_text(sign: Sign, text: str) -> Sign:
    """The surer of the markup's sign and the text's."""
    if not Sign.SCRIPTS <= sign < Sign.PLACEHOLDER:
        return sign
    outside_code = "\n".join(text.split("\n```")[::2])
    return Sign.PLACEHOLDER if _PATTERNS.loading.search(outside_code) else sign


def is_shell(sign: Sign, text: str, rejection: Rejection | None, *, is_route: bool = False) -> bool:
    """`rejection` is the content check's. A page that turns its visitor away is no shell, whatever its scripts do."""
    reason = rejection.reason if rejection else None
    if reason not in (None, Reason.EMPTY_PAGE, Reason.ERROR_PAGE):
        return False
    if reason is Reason.EMPTY_PAGE and (sign or _PATTERNS.notice.search(text)):
        return True
    if sign and is_route:
        return True  # the site never sees a route, so it sends one page for them all
    if sign not in _ROOM or (reason and sign < Sign.NOTICE):
        return False
    most_text, most_prose = _ROOM[sign]
    return size_of(text) <= most_text and prose_in(text.split("\n"), most_prose) < most_prose


def adds_nothing(before: str, after: str) -> bool:
    """Whether a page's text has no new line once its scripts have run, but such as "Loading…"."""
    return all(map(_PATTERNS.loading.search, set(after.splitlines()) - {"", *before.splitlines()}))


def _may_add_content(script: "LexborNode") -> bool:
    attributes = script.attributes
    if not _PATTERNS.runs.fullmatch(attributes.get("type") or ""):
        return False
    if source := attributes.get("src"):
        return not _PATTERNS.counts_visits.search(source)
    code = script.text()
    return bool(_PATTERNS.acts.search(code)) and not (len(code) < 1000 and _PATTERNS.counts_visits.search(code))


def _is_unfilled(root: "LexborNode") -> bool:
    words = []
    for count, node in enumerate(root.traverse(include_text=True)):
        if count > _MOST_NODES:
            return False
        if node.is_text_node and node.parent and node.parent.tag not in _NO_TEXT:
            words += node.text().split()
    return not words or bool(_PATTERNS.loading.fullmatch(" ".join(words)))
