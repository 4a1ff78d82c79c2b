"""What is left of a Chinese portal without its scripts: labels and dates, or a slogan, and a footer.

Dates and a footer's numbers look like facts to the regression, and there are too few such pages to teach it otherwise.
"""

from nightcrawl.text import data
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl.text.markdown import IMAGE, without_targets
from nightcrawl.text.menus import is_menu_entry

_PATTERNS = data.Patterns("portals", "(?i){}")
_LONGEST = 3000  # characters, like the rest
_LONGEST_LABEL, _LONGEST_SLOGAN, _LONGEST_FOOTER_LINE = 8, 30, 300
_FEWEST_DATES = 3


def bare_portal(title: str, text: str) -> Rejection | None:
    if len(text) > _LONGEST:
        return None
    lines = without_targets(IMAGE.sub("", text)).split("\n")
    footer = [line for line in lines if len(line) < _LONGEST_FOOTER_LINE and _PATTERNS.footer.search(line)]
    rest, dates = _PATTERNS.date.subn(" ", "\n".join(line for line in lines if line not in footer))
    entries = [entry for entry in _PATTERNS.entry.findall(rest) if entry not in title]
    labels = [entry for entry in entries if len(entry) <= _LONGEST_LABEL and entry[-1] not in "。！!"]
    sentences = [entry for entry in entries if entry not in labels]
    if any(map(_PATTERNS.figure.search, entries)) or sum(map(len, sentences)) > _LONGEST_SLOGAN or len(sentences) > 1:
        return None
    # Under any other title, labels and dates may be a timetable, and one sentence may be the answer.
    name = next(iter(_PATTERNS.title_part.findall(title)), "")
    is_front_page = bool(_PATTERNS.site.fullmatch(name)) or (len(name) > 1 and any(name in line for line in footer))
    has_notice = any(map(_PATTERNS.legal_notice.search, footer))
    known = sum(bool(_PATTERNS.label.fullmatch(label)) or is_menu_entry(label) for label in labels)
    are_sections = not sentences and known >= _FEWEST_DATES and 3 * known >= 2 * len(labels)
    if are_sections and (dates or has_notice):
        return Rejection(Reason.EMPTY_PAGE, f'The page holds only labels and dates, from "{labels[0]}" on.')
    if is_front_page and (has_notice or (dates >= _FEWEST_DATES and not sentences)):
        return Rejection(
            Reason.EMPTY_PAGE, "The page holds only the site's name, its labels or slogan, and its footer."
        )
    return None
