"""`diff` as text. Words are marked as `git diff --word-diff` marks them, which survives a pipe."""

from itertools import groupby

from nightcrawl.output import news
from nightcrawl.output.printable import one_line
from nightcrawl.output.wording import counted
from nightcrawl.output.words import ENGLISH
from nightcrawl.watch.news import ChangedPage, ChangedValue, Diff, Item, ListedPage, LostPage, NewsKind

_MOST_EDITS = 20
_WIDEST_EDIT = 400
_WIDEST_TITLE = 120
_LABELS = {
    NewsKind.PRICE: "changed",
    NewsKind.EMPTIED: "gap",
    NewsKind.RETURNED: "back",
    NewsKind.NOT_COMPARED: "skipped",
}
_ONLY_COUNTED = (NewsKind.NOT_COMPARED, NewsKind.COSMETIC)
_MARKS = ("[-{removed}-]", "{{+{added}+}}", "[-{removed}-]{{+{added}+}}")


def format_diff(diff: Diff, *, everything: bool = False) -> str:
    """Cosmetic changes are only counted, unless `everything` is asked for."""
    if diff.older is None:
        return f"{diff.run} has no earlier run to compare with, so all is new: {counted(diff.counts.new, 'page')}."
    unchanged = f"{counted(diff.unchanged, 'page')} unchanged" if diff.unchanged else ""
    rest = ", ".join(filter(None, (news.beside_the_news(diff.counts), unchanged)))
    paragraphs = [
        [f"{diff.run} against {diff.older}: {news.summary(diff.counts)}", *([f"Also: {rest}"] if rest else [])],
    ]
    for kind, items in groupby(diff.items(), key=lambda item: item[0]):
        if kind in _ONLY_COUNTED and not everything:
            paragraphs.append(["Add --all to see the pages that are only counted."])
            break
        entries = [_lines(_LABELS.get(kind, kind.value), item, diff) for _, item in items]
        is_long = kind in (NewsKind.PRICE, NewsKind.CHANGED, NewsKind.COSMETIC)
        paragraphs += entries if is_long else [[line for entry in entries for line in entry]]
    return "\n\n".join(map("\n".join, paragraphs))


def _lines(word: str, item: Item, diff: Diff) -> list[str]:
    match item:
        case ChangedValue():
            return _value(word, item, diff)
        case ChangedPage():
            return _changed(word, item, diff)
        case LostPage():
            return [_named(word, item) + _since(item.since, diff), f"  {item.reason}: {ENGLISH('lost.' + item.reason)}"]
    return [_named(word, item)]


def _named(word: str, page: ListedPage | ChangedPage | LostPage) -> str:
    about = filter(None, (news.row_names(page.places), news.shortened(page.title or "", _WIDEST_TITLE)))
    return f"{word:<8} {one_line(page.url)}  {': '.join(about)}".rstrip()


def _since(since: str, diff: Diff) -> str:
    return "" if since == diff.older else f"  (since {since})"


def _value(word: str, value: ChangedValue, diff: Diff) -> list[str]:
    asked = ": ".join(news.shortened(text, _WIDEST_EDIT) for text in (value.row_name, value.question) if text)
    lines = [f"{word:<8} {asked}{_since(value.since, diff)}"]
    if value.before is not None or value.after is not None:
        change = f"{news.value_text(value.before)} -> {news.value_text(value.after)}"
        lines.append(f"  {change}  {one_line(value.url or '')}".rstrip())
    return lines


def _changed(word: str, page: ChangedPage, diff: Diff) -> list[str]:
    lines = [_named(word, page) + _since(page.since, diff)]
    if page.came_back:
        lines.append("  It was unavailable, and is back.")
    if page.pruned:
        lines.append(f"  {ENGLISH('news.pruned')}")
    kept = set(page.edits_by_importance[:_MOST_EDITS])
    shown = [edit for edit in page.edits if edit in kept][:_MOST_EDITS]
    for edit in shown:
        section = f"  (under: {one_line(edit.section)})" if edit.section and edit.section != page.title else ""
        lines.append(f"  {news.marked(edit, _WIDEST_EDIT, _MARKS)}{section}")
    if len(page.edits) > len(shown):
        lines.append(f"  (and {counted(len(page.edits) - len(shown), 'more edit')}; --json gives them all)")
    return lines
