"""A run's news as short items for a phone. Each names the row, the page and the words."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from urllib.parse import quote

from nightcrawl.output import news
from nightcrawl.output.notify.fitting import safe
from nightcrawl.output.printable import one_line
from nightcrawl.output.words import Words
from nightcrawl.text.changes import Revision
from nightcrawl.watch.news import ChangedPage, ChangedValue, Diff, Item, LostPage

_MOST_REVISIONS = 600  # in all
_MOST_REVISIONS_A_PAGE = 150
_LONGEST_REVISION = 600  # bytes a side, while other revisions wait for room
_LONGEST_WHOLE = 3_000
_LONGEST_IN_LINE = 40
_WIDEST_LABEL = 100
_FORMS = ("removed", "added", "replaced")
# Chat services read marks even in what is sent as plain text, so each becomes a character that only looks like it.
_LOOK_ALIKES = str.maketrans("*`~", "∗'～")
_MARKUP = re.compile(r"\](?=\()|\|(?=\|)|&(?=#?\w+;)")
_UNDERLINE = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_MENTION = re.compile(r"(?<![a-zA-Z\d])@|@(?=everyone|here)|@(?![\w-]+\.[a-zA-Z])")


def news_items(diff: Diff, words: Words) -> list[list[str]]:
    """Each in its forms, from the shortest to the fullest."""
    items = [(kind, item) for kind, item in diff.items() if kind.is_news]
    pages = sum(isinstance(item, ChangedPage) for _, item in items)
    most = min(_MOST_REVISIONS_A_PAGE, _MOST_REVISIONS // max(1, pages))
    return [_item(kind, item, most, words) for kind, item in items]


def without_mentions(text: str) -> str:
    return _MENTION.sub("＠", safe(text)).replace("<", "＜").replace(">", "＞")


def _item(kind: str, item: Item, most: int, words: Words) -> list[str]:
    if isinstance(item, ChangedValue):
        labels = [item.row_name, item.question]
        sides = " → ".join(news.value_text(side, words) for side in (item.before, item.after))
        forms = [[_inert(f"- {news.in_words(item, words) or sides}")]]
    else:
        labels = [news.row_names(item.places), item.title]
        forms = [[f"- {news.why_unavailable(item, words)}"] if isinstance(item, LostPage) else []]
    if isinstance(item, ChangedPage):
        forms = list(_page_forms(item, most, words))
    label = " · ".join(news.shortened(label, _WIDEST_LABEL) for label in labels if label)
    head = words(f"message.{kind}") + (words("top.colon") + label if label else "")
    address = [re.sub(r"[<>\[\]@*`|\s]", lambda mark: quote(mark[0]), safe(item.url))] if item.url else []
    return ["\n".join([_inert(head), *lines, *address]) for lines in forms]


def _page_forms(page: ChangedPage, most: int, words: Words) -> Iterator[list[str]]:
    """With one more revision each time, in page order. The last form gives each of them whole."""
    notes, ranking = news.notes(page, words), page.ranking()
    line = cache(lambda at, longest: _line(page.revisions[at], longest, words))
    shown = min(most, len(ranking))
    if len(ranking) >= news.FEWEST_COUNTED and not page.prices:
        under = news.headings(page.revisions, words)
        yield [*notes, *([_inert(words("message.headings", headings=under))] if under else [])]
    for count, longest in [*((count, _LONGEST_REVISION) for count in range(1, shown + 1)), (shown, _LONGEST_WHOLE)]:
        lines = notes.copy()
        for heading, under_it in groupby(sorted(ranking[:count]), key=lambda at: page.revisions[at].section):
            if heading and heading != page.title:
                lines.append(_inert(words("message.under", heading=one_line(heading))))
            lines += (line(at, longest) for at in under_it)
        if rest := [page.revisions[at] for at in ranking[count:]]:
            lines.append(_inert(f"- {news.more(rest, words)}"))
        yield lines


def _line(revision: Revision, longest: int, words: Words) -> str:
    first, *rest = parts = news.parts_of(revision, longest)
    is_all = not (first.same or any(part.same for part in rest))
    is_short = first.removed and first.added and len(first.removed + first.added) <= _LONGEST_IN_LINE
    group = "message.all_" if is_all and not is_short else "message."
    return _inert(
        "- " + news.marked(parts, [words(group + form, removed="{removed}", added="{added}") for form in _FORMS])
    )


def _inert(text: str) -> str:
    """Web text that can mention nobody, and can hide no link behind other words."""
    return _UNDERLINE.sub("＿", _MARKUP.sub(r"\g<0> ", without_mentions(text).translate(_LOOK_ALIKES)))
