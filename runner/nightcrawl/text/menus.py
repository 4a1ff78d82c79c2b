"""Tells a site's navigation from its content, in text. What HTML marks as navigation is dropped before this."""

import re
from collections.abc import Sequence

from nightcrawl.text import data
from nightcrawl.text.markdown import LINK
from nightcrawl.text.scripts import HAN

_PATTERNS = data.Patterns("menus", r"\W{0,4}{}\W{0,4}")
_SEPARATOR = rf" ?[|·•»›｜] ?| [/>—] |(?<=[{HAN}]) (?=[{HAN}])"  # slow to compile, so `re` does it on first use
_LETTER = re.compile(r"[^\W\d_]")


def is_menu_entry(words: str, *, surely: bool = False) -> bool:
    return bool(_PATTERNS.sure.fullmatch(lower := words.lower()) or (not surely and _PATTERNS.likely.fullmatch(lower)))


def is_contents_title(words: str) -> bool:
    return bool(_PATTERNS.contents.fullmatch(words.lower()))


def entries_of(words: str) -> list[str]:
    """The parts of a line such as "Home | Pricing | Blog"."""
    return list(filter(None, re.split(_SEPARATOR, words)))


def menu_among(entries: Sequence[str], *, are_links: bool = False) -> range:
    """The part of a run of short entries that is a menu. It may be empty.

    A list is no menu in itself, even of links, since a vendor lists its countries and its features in just that way.
    A list of countries may also run straight into the footer, so the menu starts at its first known entry.
    """
    if len(entries) < 2 or len(set(filter(_PATTERNS.sure.fullmatch, map(str.lower, entries)))) < 2:
        return range(0)
    known = [at for at, entry in enumerate(entries) if is_menu_entry(entry)]
    return range(known[0], known[-1] + 1) if are_links or 2 * len(known) >= len(entries) else range(0)


def outside_links(source: str) -> str:
    """What a line says besides its links and images."""
    return LINK.sub("", source)


def is_links(source: str, *, stray_letters: int = 0) -> bool:
    """Whether a line holds links, and no words of its own."""
    return "](" in source and len(_LETTER.findall(outside_links(source))) <= stray_letters
