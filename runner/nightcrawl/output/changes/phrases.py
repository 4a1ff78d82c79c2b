"""The words for a run's news that the terminal and the message share."""

from collections.abc import Sequence

from nightcrawl.output.changes.news import Counts, Place, Value
from nightcrawl.output.printable import one_line
from nightcrawl.text.changes import Edit

PRUNED = "The text was pruned, so the changed words cannot be shown."

_MOST_NAMES = 3
_LONGEST_NAME = 80
_LONGEST_VALUE = 120
_REASONS = {
    "refused": ("the site or the service refused", "访问被拒绝"),
    "not_retrieved": ("the service could not get it", "服务未能获取"),
    "invalid": ("the address was not accepted", "网址无效"),
    "retries_exhausted": ("no answer after every retry", "多次重试均失败"),
    "login_wall": ("it now asks for a login", "需要登录"),
    "paywall": ("it now asks for payment", "需要付费"),
    "bot_check": ("it now checks for robots", "需要人机验证"),
    "soft_404": ("it now says that it was not found", "显示页面不存在"),
    "error_page": ("it now shows an error", "显示错误页"),
    "empty_page": ("it is now empty", "页面为空"),
    "disallowed": ("robots.txt forbids it", "robots.txt 禁止访问"),
    "private_address": ("its address is not public", "不是公网地址"),
    "not_found": ("the site says that it does not exist", "页面不存在"),
    "unreadable": ("it cannot be read as text", "无法读取为文本"),
}


def summary(counts: Counts, *, in_chinese: bool = False) -> str:
    """Such as "2 prices changed, 1 page lost": the most important first."""
    pages = counts.substantive - counts.with_prices
    parts = [
        (counts.values, "value{s} changed", "个值有变化"),
        (counts.prices, "price{s} changed", "处价格有变化"),
        (pages, "other page{s} changed" if counts.prices else "page{s} changed", "个页面有变化"),
        (counts.lost_values, "value{s} lost", "个值缺失"),
        (counts.unavailable, "page{s} lost", "个页面无法读取"),
        (counts.returned, "page{s} back", "个页面已恢复"),
        (counts.new, "new page{s}", "个新页面"),
    ]
    if in_chinese:
        return "，".join(f"{count:,} {words}" for count, _, words in parts if count) or "没有新变化"
    return _counted([(count, words) for count, words, _ in parts]) or "no news"


def beside_the_news(counts: Counts, *, in_chinese: bool = False) -> str:
    """What changed and is no news. Empty when nothing did."""
    parts = [
        (counts.cosmetic, "cosmetic change{s}", "处无实质内容的改动"),
        (counts.gaps - counts.lost_values, "new gap{s}", "个新缺口"),
        (counts.dropped, "page{s} no longer listed", "个页面不再列出"),
        (counts.not_compared, "page{s} read in another way and not compared", "个页面因读取方式不同而未比较"),
    ]
    if in_chinese:
        return "，".join(f"{count:,} {words}" for count, _, words in parts if count)
    return _counted([(count, words) for count, words, _ in parts])


def cause(reason: str, *, in_chinese: bool = False) -> str:
    return _REASONS.get(reason, (reason, reason))[in_chinese]


def value_text(value: Value | None, *, in_chinese: bool = False) -> str:
    if value is None:
        return "无" if in_chinese else "no value"
    if isinstance(value, bool):
        return ("否", "是")[value] if in_chinese else ("no", "yes")[value]
    return shortened(str(value), _LONGEST_VALUE)


def row_names(places: Sequence[Place]) -> str:
    names = list(dict.fromkeys(shortened(place.row_name, _LONGEST_NAME) for place in places if place.row_name))
    return ", ".join(names[:_MOST_NAMES]) + (", …" if names[_MOST_NAMES:] else "")


def marked(edit: Edit, width: int, marks: tuple[str, str, str]) -> str:
    """The edit in its context, on one line. `marks` are the forms for words removed, added and replaced."""
    removed, added = shortened(edit.removed, width), shortened(edit.added, width)
    form = marks[2] if removed and added else marks[0] if removed else marks[1]
    return one_line(edit.before + form.format(removed=removed, added=added) + edit.after)


def shortened(text: str, width: int) -> str:
    """On one line. A long text keeps both its ends."""
    ends = text if len(text) <= 4 * width else text[: 2 * width] + text[-2 * width :]
    text = one_line(ends.replace("\n", " / "))
    return text if len(text) <= width else f"{text[: width - width // 4]}…{text[-(width // 4) :]}"


def _counted(parts: Sequence[tuple[int, str]]) -> str:
    return ", ".join(f"{count:,} {words.format(s='s' * (count != 1))}" for count, words in parts if count)
