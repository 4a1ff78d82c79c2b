"""A page's lines as a reader takes them, with the headings, menus and contents lists that Markdown does not mark."""

import re
from itertools import groupby, pairwise

from nightcrawl.text.markdown import LINK, TABLE, Line, LineKind, marked_lines, without_targets
from nightcrawl.text.menus import is_contents_title, is_links, menu_among, outside_links
from nightcrawl.text.pdf_pages import NOTE_START
from nightcrawl.text.prices import has_price
from nightcrawl.text.scripts import size_of

__all__ = ["PLAIN_HEADING", "Line", "LineKind", "read_lines", "unwrapped"]

PLAIN_HEADING = 7
"""The level of a heading that has no mark, under Markdown's six."""

_LONGEST_HEADING = 100  # bytes
_USUAL_MENU_ENTRY = 24
_SHORTEST_WRAPPED = 40  # characters
_SHORTEST_STATEMENT = 40
_RUNNING_TEXT = (LineKind.PROSE, LineKind.LIST_ITEM)
_NEVER_MENUS = (LineKind.HEADING, LineKind.TABLE_HEADER, LineKind.CODE)
_TITLES = (None, LineKind.HEADING, LineKind.MENU)
_UNLABELLED = (*TABLE, LineKind.CODE)

_NUMBERING = re.compile(r"(?:[-*+•·#_\s]|\(?\d{1,3}(?:\.\d{1,3})*\\?[.)、]|\d{1,3}(?:\.\d{1,3})+\s|[IVX]{1,4}\.\s)*")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_FIGURE = re.compile(r"[\d✓✔✗]|[:：]\s*[^\s*_]")
_VALUE = re.compile(r"[:：][\s*_]*\d")
_LEADERS = re.compile(r"[.·…] ?[.·…] ?[.·…] ?\d{1,4}$")
_SEPARATOR = re.compile(r" [|·•>»/] ")

_Kinds = list[LineKind | None]
"""By line. None is a short line, until its neighbours tell what it is."""


def read_lines(text: str) -> list[Line]:
    """The lines of a page, in order. One that only continues a sentence is joined to the line above."""
    lines = unwrapped(marked_lines(text))
    labels = [_label(line) for line in lines]
    kinds = [_kind_alone(line, label) for line, label in zip(lines, labels, strict=True)]
    _mark_contents(kinds, labels)
    for is_short, run in groupby(range(len(lines)), [kind is None for kind in kinds].__getitem__):
        if is_short:
            _settle_short_lines(list(run), lines, kinds, labels)
    return [
        line
        if kind in (None, line.kind)
        else line._replace(kind=kind, level=PLAIN_HEADING * (kind is LineKind.HEADING))
        for line, kind in zip(lines, kinds, strict=True)
        if kind
    ]


def unwrapped(lines: list[Line]) -> list[Line]:
    """Text from a PDF or an e-mail has a line break every few words."""
    joined: list[Line] = []
    rests: dict[int, list[Line]] = {}
    for above, line in pairwise([*lines[:1], *lines]):
        if not line.starts_paragraph and line.source[0].islower() and _goes_on(joined[-1], above, line):
            rests.setdefault(len(joined) - 1, [joined[-1]]).append(line)
        else:
            joined.append(line)
    for at, parts in rests.items():
        joined[at] = parts[0]._replace(end=parts[-1].end, source=" ".join(part.source for part in parts))
    return joined


def _goes_on(first: Line, last: Line, line: Line) -> bool:
    is_open = first.kind in _RUNNING_TEXT and last.source[-1] not in ".!?|`" and not is_links(last.source)
    # The lines of a list of codes start alike.
    is_entry = line.source[:4] == last.source[:4] and not line.source[:5].replace(" ", "").isalpha()
    return is_open and line.kind is LineKind.PROSE and last.end - first.start > _SHORTEST_WRAPPED and not is_entry


def _label(line: Line) -> str:
    """The words of a line that may be a title or an entry of a menu, without its marks and numbering."""
    source = without_targets(line.source)
    if len(source) > 2 * _LONGEST_HEADING or line.kind in _UNLABELLED:
        return ""
    return _NUMBERING.sub("", source.replace("[", "").replace("]", ""), 1).rstrip("*_# ")


def _kind_alone(line: Line, label: str) -> LineKind | None:
    if "](" in line.source and line.kind not in _NEVER_MENUS and _is_navigation(line):
        return LineKind.MENU
    if line.source.startswith(NOTE_START):  # it is ours, and no passage of the page
        return LineKind.MENU
    if not label:
        return (
            LineKind.PROSE if len(line.source) > 2 * _LONGEST_HEADING and line.kind is LineKind.HEADING else line.kind
        )
    is_sentence = label.rstrip("\"'”’)）").endswith((".", "!", ";", ",", "。", "！", "；", "，"))
    if line.kind is LineKind.HEADING:
        # Some pages set a whole statement as a heading.
        return LineKind.PROSE if is_sentence and len(label) >= _SHORTEST_STATEMENT else line.kind
    if label[-1].isdigit() and _LEADERS.search(label[-12:]) and not has_price(label):
        return LineKind.MENU
    if not is_sentence and len(_SEPARATOR.findall(label)) > 1 and not _FIGURE.search(label):
        return LineKind.MENU
    return None if size_of(label) <= _LONGEST_HEADING and (not is_sentence or _is_title(line, label)) else line.kind


def _is_navigation(line: Line) -> bool:
    if line.kind in TABLE:
        return is_links(line.source) and not _FIGURE.search(outside_links(line.source))
    stray_letters = 14 if line.source.count("](") > 2 else 3
    return is_links(line.source, stray_letters=stray_letters) and not has_price(outside_links(line.source))


def _is_one_link(line: Line) -> bool:
    return line.starts_paragraph and LINK.fullmatch(line.source.strip("*")) is not None


def _is_bulleted(line: Line) -> bool:
    return line.kind is LineKind.LIST_ITEM and not line.source[0].isdigit()


def _is_title(line: Line, label: str) -> bool:
    """Whether a line that ends as a sentence does is a title even so, as `5. FEES.` is."""
    is_set_apart = not line.source.startswith(label) and not _is_bulleted(line)
    return is_set_apart and len(label.split()) <= 4 and label.isascii() and (label.istitle() or label.isupper())


def _is_text(kinds: _Kinds, at: int) -> bool:
    return at < len(kinds) and kinds[at] not in _TITLES


def _mark_contents(kinds: _Kinds, labels: list[str]) -> None:
    """A contents list is short lines in a row that come again later, each above its own text."""
    titles = {
        at: _NOT_LETTERS.sub("", label).lower() for at, label in enumerate(labels) if label and kinds[at] in _TITLES
    }
    above_text = {
        title: at
        for at, title in titles.items()
        if title and (kinds[at] is LineKind.HEADING or (kinds[at] is None and _is_text(kinds, at + 1)))
    }
    come_again = {
        at
        for at, title in titles.items()
        if above_text.get(title, 0) > at and kinds[at] is not LineKind.HEADING and not has_price(labels[at])
    }
    entries = [at for at in come_again if at - 1 in come_again or at + 1 in come_again]
    for at, title in titles.items():
        if len(title) <= _USUAL_MENU_ENTRY and is_contents_title(labels[at]):
            kinds[at] = LineKind.MENU
            while (at := at + 1) < len(kinds) and kinds[at] is None and not _is_text(kinds, at + 1):
                kinds[at] = LineKind.MENU
    for at in entries:
        kinds[at] = LineKind.MENU


def _settle_short_lines(run: list[int], lines: list[Line], kinds: _Kinds, labels: list[str]) -> None:
    """Short lines in a row are a menu, or a list of facts. The last is the heading of any text that follows."""
    last = run[-1]
    if _is_text(kinds, last + 1) and not _is_bulleted(lines[last]) and not _states_a_value(labels[last]):
        kinds[run.pop()] = LineKind.HEADING
    if not run:
        return
    words = [labels[at] for at in run]
    first = run[0]
    if first and kinds[first - 1] is LineKind.MENU and _is_one_link(lines[first - 1]) and has_price(words[0]):
        kinds[first - 1] = LineKind.HEADING  # a product's name, which leads to its page
    is_introduced = first > 0 and (kinds[first - 1] is LineKind.HEADING or lines[first - 1].source[-1] in ":：")
    is_list = is_introduced or words[0].endswith((":", "：")) or any(_is_bulleted(lines[at]) for at in run)
    is_terse = sum(map(size_of, words)) <= _USUAL_MENU_ENTRY * len(words)
    kind = None
    if not (is_list or len(run) == len(lines) or any(map(_FIGURE.search, words))):
        if len(run) > 2:
            kind = LineKind.MENU if is_terse else None
        elif is_terse or words[0].isupper() or words[0].istitle():
            kind = LineKind.HEADING
    menu = menu_among(words, are_links=True)
    for place, at in enumerate(run):
        kinds[at] = LineKind.MENU if place in menu and not _states_a_value(labels[at]) else kind or lines[at].kind
    for at, below in pairwise(run):
        if kinds[at] is LineKind.PROSE and _heads_facts(lines[at], labels[at], lines[below], labels[below]):
            kinds[at] = LineKind.HEADING


def _states_a_value(label: str) -> bool:
    return bool(_VALUE.search(label) or has_price(label))


def _heads_facts(line: Line, label: str, below: Line, label_below: str) -> bool:
    """A line that stands alone, with no figure of its own, is the title of a list or of figures under it."""
    if not line.starts_paragraph or not (below.kind is LineKind.LIST_ITEM or _FIGURE.search(label_below)):
        return False
    is_name = not (label[0].isdigit() or label[0].islower() or ":" in label or "：" in label or has_price(label))
    is_like_it = _FIGURE.search(label) and _NOT_LETTERS.sub("", label)[:3] == _NOT_LETTERS.sub("", label_below)[:3]
    return is_name and not is_like_it and len(label.split()) <= 5
