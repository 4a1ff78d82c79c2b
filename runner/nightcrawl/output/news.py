"""The phrases for a run's news that the terminal, the message and the report share."""

from collections.abc import Mapping, Sequence

from nightcrawl.output.printable import one_line
from nightcrawl.output.words import ENGLISH, Words
from nightcrawl.text.changes import Edit
from nightcrawl.watch.news import Counts, Place, Value

_MOST_NAMES = 3
_LONGEST_NAME = 80
_LONGEST_VALUE = 120


def summary(counts: Counts, words: Words = ENGLISH) -> str:
    """Such as "2 prices changed, 1 page lost": the most important first."""
    parts = {
        "values": counts.values,
        "prices": counts.prices,
        "other_pages" if counts.prices else "pages": counts.substantive - counts.with_prices,
        "lost_values": counts.lost_values,
        "unavailable": counts.unavailable,
        "returned": counts.returned,
        "new": counts.new,
    }
    return _counted(parts, words) or words("count.none")


def beside_the_news(counts: Counts, words: Words = ENGLISH) -> str:
    """What changed and is no news. Empty when nothing did."""
    parts = {"cosmetic": counts.cosmetic, "gaps": counts.gaps - counts.lost_values}
    return _counted(parts | {"dropped": counts.dropped, "not_compared": counts.not_compared}, words)


def value_text(value: Value | None, words: Words = ENGLISH) -> str:
    is_ours = value is None or isinstance(value, bool)
    return words.value(value).lower() if is_ours else shortened(str(value), _LONGEST_VALUE)


def row_names(places: Sequence[Place]) -> str:
    names = list(dict.fromkeys(shortened(place.row_name, _LONGEST_NAME) for place in places if place.row_name))
    return ", ".join(names[:_MOST_NAMES]) + (", …" if names[_MOST_NAMES:] else "")


def marked(edit: Edit, width: int, marks: Sequence[str]) -> str:
    """The edit in its context, on one line. `marks` are the forms for words removed, added and replaced."""
    removed, added = shortened(edit.removed, width), shortened(edit.added, width)
    form = marks[2] if removed and added else marks[0] if removed else marks[1]
    return one_line(edit.before + form.format(removed=removed, added=added) + edit.after)


def shortened(text: str, width: int) -> str:
    """On one line. A long text keeps both its ends."""
    ends = text if len(text) <= 4 * width else text[: 2 * width] + text[-2 * width :]
    text = one_line(ends.replace("\n", " / "))
    return text if len(text) <= width else f"{text[: width - width // 4]}…{text[-(width // 4) :]}"


def _counted(parts: Mapping[str, int], words: Words) -> str:
    return words("news.and").join(words(f"count.{name}", count) for name, count in parts.items() if count)
