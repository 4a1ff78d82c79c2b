"""The phrases for a run's news that the terminal, the message and the report share."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from nightcrawl.output.printable import one_line
from nightcrawl.output.words import ENGLISH, Words
from nightcrawl.text.changes import Part, Revision
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.text.scripts import UNSPACED, size_of
from nightcrawl.text.sentences import cut, sentence_spans
from nightcrawl.watch.news import ChangedPage, ChangedValue, Counts, Diff, LostPage, Place, Value

FEWEST_COUNTED = 4
"""Revisions of a page. Fewer are shown without a count."""

_MOST_NAMES = 3
_MOST_HEADINGS = 5
_LONGEST_NAME = 80
_LONGEST_VALUE = 300
_LONGEST_MARKED = 5_000
_MOST_MARKS = 2  # in a sentence of which little is left
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}][^\s{UNSPACED}]*")
_WORD_END = re.compile(r"[a-zA-Z\d]{1,20}$")


def summary(diff: Diff, words: Words = ENGLISH) -> str:
    """Such as "2 prices changed, 1 page lost": the most important first. Only a whole run can say "no news"."""
    counts = diff.counts
    parts = {
        "values": counts.values,
        "prices": counts.prices,
        "other_pages" if counts.prices else "pages": counts.substantive - counts.with_prices,
        "lost_values": counts.lost_values,
        "unavailable": counts.unavailable - counts.unread,
        "unread": counts.unread,
        "returned": counts.returned,
        "new": counts.new,
    }
    none = words("count.none" if diff.is_whole else "count.none_in" if counts.read else "count.none_read", counts.read)
    still = _counted({"still_unavailable": counts.still_unavailable}, words)
    return words("news.and").join(filter(None, (_counted(parts, words) or none, still)))


def beside_the_news(counts: Counts, words: Words = ENGLISH) -> str:
    """What changed and is no news. Empty when nothing did."""
    parts = {"cosmetic": counts.cosmetic, "gaps": counts.gaps - counts.lost_values}
    return _counted(parts | {"dropped": counts.dropped, "not_compared": counts.not_compared}, words)


def value_text(value: Value | None, words: Words = ENGLISH) -> str:
    if value is None or isinstance(value, bool):
        return words.value(value).lower()
    return shortened(words.value(value) if isinstance(value, list) else str(value), _LONGEST_VALUE)


def in_words(value: ChangedValue, words: Words = ENGLISH) -> str | None:
    """For a change that the old value and the new, side by side, would not show."""
    if value.is_recheck:
        theirs, found = (value_text(side, words) for side in (value.correction, value.after))
        return words("news.recheck", theirs=theirs, value=found, quote=shortened(value.quote or "", 2 * _LONGEST_VALUE))
    sides = (("news.came", value.added), ("news.went", value.removed))
    return " ".join(words(key, items=value_text(list(items), words)) for key, items in sides if items) or None


def row_names(places: Sequence[Place]) -> str:
    names = list(dict.fromkeys(shortened(place.row_name, _LONGEST_NAME) for place in places if place.row_name))
    return ", ".join(names[:_MOST_NAMES]) + (", …" if names[_MOST_NAMES:] else "")


def why_unavailable(page: LostPage, words: Words = ENGLISH) -> str:
    return words(f"{'lost' if page.since else 'status'}.{page.reason}")


def notes(page: ChangedPage, words: Words = ENGLISH) -> list[str]:
    """What a changed page's sentences do not show, in sentences of our own."""
    found = [words("news.back")] * page.came_back + [words("news.pruned")] * page.pruned
    if page.shrunk_to is not None:
        found.append(words("news.shrunk", min(99, round(100 * (1 - page.shrunk_to)))))
    if page.same_as:
        found.append(words("news.same_as", run=page.same_as))
    if len(page.revisions) >= FEWEST_COUNTED:
        added, removed = (
            sum(len(_WORD.findall(getattr(edit, side))) for edit in page.edits) for side in ("added", "removed")
        )
        found.append(words("news.extent", len(page.revisions), added=added, removed=removed))
    return found


def headings(revisions: Sequence[Revision], words: Words = ENGLISH) -> str:
    """Those under which most has changed. Empty if there are none."""
    sizes = Counter[str]()
    for revision in revisions:
        sizes[revision.section or ""] += len(revision.old) + len(revision.new)
    names = [shortened(name, _LONGEST_NAME) for name, _ in sizes.most_common(_MOST_HEADINGS + 2) if name]
    return words("news.heading_and").join(names[:_MOST_HEADINGS] + ["…"] * bool(names[_MOST_HEADINGS:]))


def more(revisions: Sequence[Revision], words: Words = ENGLISH) -> str:
    """Of those that are not shown."""
    under = headings(revisions, words)
    return words("news.more_edits", len(revisions)) + (under and words("news.under", headings=under))


def parts_of(revision: Revision, most: int) -> list[Part]:
    """On one line, and of about `most` bytes a side. A sentence that was rewritten is given twice, and not marked."""
    old, new = (_on_one_line(text[: most + _LONGEST_MARKED]) for text in (revision.old, revision.new))
    if old and new and max(len(revision.old), len(revision.new)) <= _LONGEST_MARKED:
        parts = Revision(old, new).parts()
        if len(parts) <= _MOST_MARKS + 1 or 2 * sum(len(part.same) for part in parts) >= max(len(old), len(new)):
            if max(size_of(old), size_of(new)) <= most:
                return parts
            width = max(_LONGEST_NAME, most * len(new) // size_of(new) // len(parts))
            return [Part(*(_both_ends(text, width) for text in part)) for part in parts]
    return [Part("", _first_sentences(old, most), _first_sentences(new, most))]


def marked(parts: Iterable[Part], marks: Sequence[str]) -> str:
    """`marks` are the forms for words removed, added and replaced."""
    forms = ["", *marks]
    return "".join(
        same + forms[bool(removed) + 2 * bool(added)].format(removed=removed, added=added)
        for same, removed, added in parts
    )


def shortened(text: str, width: int) -> str:
    """On one line. A long text keeps both its ends."""
    return _both_ends(_on_one_line(text), width)


def _on_one_line(text: str) -> str:
    """A password is hidden first, since a cut or a mark could part it from the @ that shows it to be one."""
    return one_line(hide_passwords(text).replace("\n", " / "))


def _both_ends(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    start, end = text[: width // 2], text[-(width // 2) :]
    return f"{_WORD_END.sub('', start)}…{_WORD_END.sub('', end[::-1])[::-1]}"


def _first_sentences(text: str, most: int) -> str:
    if size_of(text) <= most:
        return text
    longest = most * len(text) // size_of(text)
    ends = [end for _, end in sentence_spans(text, 0, len(text)) if longest // 4 <= end <= longest]
    return text[: ends[-1] if ends else cut(text, 0, longest)].rstrip() + " …"


def _counted(parts: Mapping[str, int], words: Words) -> str:
    return words("news.and").join(words(f"count.{name}", count) for name, count in parts.items() if count)
