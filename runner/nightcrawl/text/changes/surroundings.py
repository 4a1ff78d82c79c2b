"""Lines that surround a page's content: menus, buttons, banners and contents lists."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from nightcrawl.text import menus
from nightcrawl.text.changes.reading import PATTERNS
from nightcrawl.text.changes.stamps import is_stamp_under
from nightcrawl.text.markdown import LINK, TABLE, Line, LineKind
from nightcrawl.text.prices import has_price

_FIGURE = re.compile(r"[\d%✓✔✗✘✅❌]|[.:。：]$")
_LONGEST_ENTRY = 32
_LONGEST_APPEAL = 140
_LONGEST_BANNER = 400
_MOST_FEATURES = 40
_MOST_COOKIE_LINES = 4  # a page with more is about cookies


class Surroundings:
    """Judges the lines of one page, each in its place. Only lines that changed are asked about."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._in_menu: dict[int, bool] = {}

    def holds(self, at: int) -> bool:
        line = self._lines[at]
        if len(line.text) > _LONGEST_BANNER or line.kind in (*TABLE, LineKind.CODE):
            return False
        is_short = len(line.text) <= 2 * _LONGEST_ENTRY
        if at and is_short and is_stamp_under(self._lines[at - 1].text, line.text, is_title=at == 1):
            return True
        # A plain item of a list is a feature or a clause, whatever it says.
        is_item = line.kind is LineKind.LIST_ITEM and not _is_links(line)
        is_noise = self._is_under_a_title(at) or (
            not is_item and (self._is_button_or_banner(at) or self._is_navigation(at))
        )
        return is_noise and not has_price(line.text) and not self._is_in_a_plan(at)

    def _is_in_a_plan(self, at: int) -> bool:
        """Among the short lines under a price or a plan's name. A plan may offer a blog, a cart and a site map."""
        if self._lines[at].kind is LineKind.HEADING:
            return False
        for line in reversed(self._lines[max(0, at - _MOST_FEATURES) : at]):
            if len(line.text) > _LONGEST_APPEAL:
                break
            is_label = line.kind is LineKind.HEADING or line.source.endswith((":", "：", "**"))
            if has_price(line.text) or (is_label and PATTERNS.names_a_plan.search(line.text)):
                return True
            if line.kind is LineKind.HEADING:
                break
        return False

    def _is_navigation(self, at: int) -> bool:
        line = self._lines[at]
        is_on_top = _is_links(line) and at < self._content_start and not _may_tell(line.text)
        return is_on_top or self._leads_to_a_section(at) or self._is_in_menu(at)

    def _is_button_or_banner(self, at: int) -> bool:
        text = self._lines[at].text
        if PATTERNS.answer.fullmatch(text):
            above = range(max(0, at - 2), at)
            return any(
                self._is_cookie_banner(n) or PATTERNS.asks_for_a_vote.fullmatch(self._lines[n].text) for n in above
            )
        is_appeal = len(text) <= _LONGEST_APPEAL and PATTERNS.appeal.match(text) and not PATTERNS.terms.search(text)
        return bool(is_appeal or PATTERNS.button.fullmatch(text)) or self._is_cookie_banner(at)

    def _is_cookie_banner(self, at: int) -> bool:
        text = self._lines[at].text
        if len(text) > _LONGEST_BANNER or not PATTERNS.uses_cookies.search(text) or PATTERNS.terms.search(text):
            return False
        has_buttons = any(PATTERNS.consents.match(line.text) for line in self._lines[at + 1 : at + 3])
        return has_buttons or (bool(PATTERNS.asks_consent.search(text)) and self._cookie_lines <= _MOST_COOKIE_LINES)

    def _leads_to_a_section(self, at: int) -> bool:
        """An entry of a contents list names a heading of the page, or stands among other links to its sections."""
        line, near = self._lines[at], self._lines[max(0, at - 1) : at + 2]
        if "#" not in line.source or line.kind is LineKind.HEADING or not _is_links(line):
            return False
        return line.text in self._headings or ("](#" in line.source and sum("](#" in each.source for each in near) > 1)

    def _is_in_menu(self, at: int) -> bool:
        line = self._lines[at]
        if len(entries := _entries(line)) != 1:
            return bool(entries and menus.menu_among(entries, are_links=_is_links(line)))
        if at not in self._in_menu:

            def is_alike(other: int) -> bool:
                each = self._lines[other]
                return each.kind is line.kind and _is_links(each) == _is_links(line) and len(_entries(each)) == 1

            start = min(takewhile(is_alike, range(at, -1, -1)))
            run = list(takewhile(is_alike, range(start, len(self._lines))))
            is_introduced = start > 0 and self._lines[start - 1].text.endswith((":", "："))
            menu = range(0) if is_introduced else menus.menu_among([self._lines[each].text for each in run])
            self._in_menu |= {each: each - start in menu for each in run}
        is_lone_link = _is_links(line) and menus.is_menu_entry(line.text, surely=True)
        return line.kind is not LineKind.HEADING and (self._in_menu[at] or is_lone_link)

    def _is_under_a_title(self, at: int) -> bool:
        line = self._lines[at]
        is_entry = _is_links(line) or line.text in self._headings
        return (is_entry or any(_titles(line))) and at in self._under_a_title

    @cached_property
    def _under_a_title(self) -> set[int]:
        """A title such as "On this page" or "Related articles", with the entries below it."""
        found: set[int] = set()
        is_contents = is_other_pages = False
        for at, line in enumerate(self._lines):
            is_entry = (is_contents and line.text in self._headings) or (is_other_pages and _is_links(line))
            if (is_entry or (is_contents and self._leads_to_a_section(at))) and line.kind is not LineKind.HEADING:
                found |= {at - 1, at}
            else:
                is_contents, is_other_pages = _titles(line)
        return found

    @cached_property
    def _content_start(self) -> int:
        """The first line that is no link, button or entry of a menu. A page with no prose is content throughout."""
        if not any(len(line.text) > _LONGEST_APPEAL and not _is_links(line) for line in self._lines):
            return 0
        return next(
            at
            for at, line in enumerate(self._lines)
            if not _is_links(line)
            and (
                line.kind is LineKind.HEADING
                or not (PATTERNS.button.fullmatch(line.text) or menus.is_menu_entry(line.text))
            )
        )

    @cached_property
    def _cookie_lines(self) -> int:
        return sum("ookie" in line.source for line in self._lines)

    @cached_property
    def _headings(self) -> set[str]:
        return {line.text for line in self._lines if line.kind is LineKind.HEADING}


def _is_links(line: Line) -> bool:
    """A figure beside a link is the line's own, unless it numbers the line."""
    return menus.is_links(line.source) and not any(
        map(str.isdigit, menus.outside_links(line.source).lstrip("0123456789"))
    )


def _titles(line: Line) -> tuple[bool, bool]:
    """Whether the line is the title of a contents list, and whether of a list of other pages."""
    if len(line.source) > 2 * _LONGEST_ENTRY:
        return False, False
    return menus.is_contents_title(line.text), bool(PATTERNS.heads_other_pages.fullmatch(line.text))


def _may_tell(text: str) -> bool:
    is_entry = len(text) <= _LONGEST_ENTRY and not _FIGURE.search(text)
    return not is_entry and (
        len(text) > _LONGEST_APPEAL or bool(PATTERNS.terms.search(text)) or any(map(str.isdigit, text))
    )


def _entries(line: Line) -> list[str]:
    """The line's entries, if it could be part of a menu."""
    if len(line.text) > _LONGEST_BANNER or _FIGURE.search(line.text):
        return []
    if line.source.count("](") > 1 and _is_links(line):
        entries = [link[1].strip("* ") for link in LINK.finditer(line.source) if not link[1].startswith("!")]
    else:
        entries = menus.entries_of(line.text)
    return entries if all(len(entry) <= _LONGEST_ENTRY for entry in entries) else []
