"""A run's news as short items for a phone. Each names the row, the page and the words."""

import re
from urllib.parse import quote

from nightcrawl.output import news
from nightcrawl.output.notify.fitting import safe
from nightcrawl.output.words import Words
from nightcrawl.watch.news import ChangedPage, ChangedValue, Diff, Item, LostPage

_MOST_ITEMS = 50
_MOST_EDITS = 12  # in all, but each page shows one at least
_MOST_EDITS_A_PAGE = 5
_WIDEST_EDIT = 140
_WIDEST_LABEL = 100
# Chat services read marks even in what is sent as plain text, so each becomes a character that only looks like it.
_LOOK_ALIKES = str.maketrans("*`~", "∗'～")
_MARKUP = re.compile(r"\](?=\()|\|(?=\|)|&(?=#?\w+;)")
_UNDERLINE = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_MENTION = re.compile(r"(?<![a-zA-Z\d])@|@(?=everyone|here)|@(?![\w-]+\.[a-zA-Z])")


def news_items(diff: Diff, words: Words) -> list[str]:
    items = [(kind, item) for kind, item in diff.items() if kind.is_news][:_MOST_ITEMS]
    pages = sum(isinstance(item, ChangedPage) for _, item in items)
    edits_a_page = max(1, min(_MOST_EDITS_A_PAGE, _MOST_EDITS // max(1, pages)))
    return [_item(kind, item, edits_a_page, words) for kind, item in items]


def without_mentions(text: str) -> str:
    return _MENTION.sub("＠", safe(text)).replace("<", "＜").replace(">", "＞")


def _item(kind: str, item: Item, most_edits: int, words: Words) -> str:
    if isinstance(item, ChangedValue):
        labels = [item.row_name, item.question]
        lines = [" → ".join(news.value_text(side, words) for side in (item.before, item.after))]
    else:
        labels = [news.row_names(item.places), item.title]
        lines = [words(f"lost.{item.reason}")] if isinstance(item, LostPage) else []
    if isinstance(item, ChangedPage):
        kind, lines = "back_and_changed" if item.came_back else kind, _edits(item, most_edits, words)
    label = " · ".join(news.shortened(label, _WIDEST_LABEL) for label in labels if label)
    head = words(f"message.{kind}") + (words("top.colon") + label if label else "")
    address = [re.sub(r"[<>\[\]@*`|\s]", lambda mark: quote(mark[0]), safe(item.url))] if item.url else []
    return "\n".join([_inert(head), *(_inert(f"- {line}") for line in lines), *address])


def _edits(page: ChangedPage, most: int, words: Words) -> list[str]:
    marks = [
        words(f"message.{form}", removed="{removed}", added="{added}") for form in ("removed", "added", "replaced")
    ]
    lines = [news.marked(edit, _WIDEST_EDIT, marks) for edit in page.edits_by_importance[:most]]
    if more := len(page.edits) - len(lines):
        lines.append(words("message.more_edits", more))
    return lines or [words("news.pruned")]


def _inert(text: str) -> str:
    """Web text that can mention nobody, and can hide no link behind other words."""
    return _UNDERLINE.sub("＿", _MARKUP.sub(r"\g<0> ", without_mentions(text).translate(_LOOK_ALIKES)))
