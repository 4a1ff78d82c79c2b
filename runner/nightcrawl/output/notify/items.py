"""A run's news as short items for a phone. Each names the row, the page and the words."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from nightcrawl.output.changes import phrases
from nightcrawl.output.changes.news import ChangedPage, ChangedValue, Diff, ListedPage, LostPage
from nightcrawl.output.notify.fitting import safe

_MOST_ITEMS = 50
_MOST_EDITS = 12  # in all, but each page shows one at least
_MOST_EDITS_A_PAGE = 5
_WIDEST_EDIT = 140
_WIDEST_LABEL = 100
_MARKS = (
    ("[removed: {removed}]", "[added: {added}]", "[{removed} → {added}]"),
    ("【删除：{removed}】", "【新增：{added}】", "【{removed} → {added}】"),
)
_CHINESE = {
    "Value": "数值",
    "Value lost": "数值缺失",
    "Changed": "有变化",
    "Back and changed": "已恢复且有变化",
    "Lost": "无法读取",
    "Back": "已恢复",
    "New": "新页面",
    phrases.PRUNED: "旧文本已清理，无法显示改动。",
    "and {count} more on this page": "本页另有 {count} 处改动",
}
# Chat services read marks even in what is sent as plain text, so each becomes a character that only looks like it.
_LOOK_ALIKES = str.maketrans("*`~", "∗'～")
_MARKUP = re.compile(r"\](?=\()|\|(?=\|)|&(?=#?\w+;)")
_UNDERLINE = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_MENTION = re.compile(r"(?<![a-zA-Z\d])@|@(?=everyone|here)|@(?![\w-]+\.[a-zA-Z])")


def news_items(news: Diff, *, in_chinese: bool) -> list[str]:
    """The most important first: values, prices, what was lost, other changes, and then pages that came."""
    pages = news.by_importance[:_MOST_ITEMS]
    writer = _Writer(in_chinese, max(1, min(_MOST_EDITS_A_PAGE, _MOST_EDITS // max(1, len(pages)))))
    return [
        *(writer.value("Value", value) for value in news.values),
        *(writer.changed(page) for page in pages if page.prices),
        *(writer.page("Lost", page, [phrases.cause(page.reason, in_chinese=in_chinese)]) for page in news.unavailable),
        *(writer.value("Value lost", gap) for gap in news.gaps if gap.before is not None),
        *(writer.changed(page) for page in pages if not page.prices),
        *(writer.page("Back", page) for page in news.returned),
        *(writer.page("New", page) for page in news.new),
    ][:_MOST_ITEMS]


def without_mentions(text: str) -> str:
    return _MENTION.sub("＠", safe(text)).replace("<", "＜").replace(">", "＞")


class _Writer:
    def __init__(self, in_chinese: bool, edits_a_page: int) -> None:
        self._in_chinese, self._edits_a_page = in_chinese, edits_a_page

    def value(self, word: str, value: ChangedValue) -> str:
        sides = (phrases.value_text(side, in_chinese=self._in_chinese) for side in (value.before, value.after))
        return self._item(word, [value.row_name, value.question], ["- " + " → ".join(sides)], value.url)

    def changed(self, page: ChangedPage) -> str:
        edits = page.edits_by_importance[: self._edits_a_page]
        lines = [phrases.marked(edit, _WIDEST_EDIT, _MARKS[self._in_chinese]) for edit in edits]
        if more := len(page.edits) - len(edits):
            lines.append(self._words("and {count} more on this page").format(count=f"{more:,}"))
        word = "Back and changed" if page.came_back else "Changed"
        return self.page(word, page, lines or [self._words(phrases.PRUNED)])

    def page(self, word: str, page: ListedPage | ChangedPage | LostPage, lines: Sequence[str] = ()) -> str:
        return self._item(word, [phrases.row_names(page.places), page.title], [f"- {line}" for line in lines], page.url)

    def _item(self, word: str, labels: Sequence[str | None], lines: Sequence[str], url: str | None) -> str:
        label = " · ".join(phrases.shortened(label, _WIDEST_LABEL) for label in labels if label)
        head = self._words(word) + (("：" if self._in_chinese else ": ") + label if label else "")
        address = [re.sub(r"[<>\[\]@*`|\s]", lambda mark: quote(mark[0]), safe(url))] if url else []
        return "\n".join([_inert(head), *map(_inert, lines), *address])

    def _words(self, english: str) -> str:
        return _CHINESE[english] if self._in_chinese else english


def _inert(text: str) -> str:
    """Web text that can mention nobody, and can hide no link behind other words."""
    return _UNDERLINE.sub("＿", _MARKUP.sub(r"\g<0> ", without_mentions(text).translate(_LOOK_ALIKES)))
