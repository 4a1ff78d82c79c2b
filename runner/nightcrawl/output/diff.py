"""`diff` as text. Words are marked as `git diff --word-diff` marks them, which survives a pipe."""

from itertools import groupby

from nightcrawl.output import news
from nightcrawl.output.printable import one_line
from nightcrawl.output.wording import counted
from nightcrawl.output.words import ENGLISH
from nightcrawl.watch.news import ChangedPage, ChangedValue, Diff, Item, ListedPage, LostPage, NewsKind

_MOST_REVISIONS = 20
_LONGEST_REVISION = 1_500
_WIDEST_QUESTION = 400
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
        first = f"{diff.run} has no earlier run to compare with, so all is new: {counted(diff.counts.new, 'page')}."
        return "\n".join([first, *(line for page in diff.unavailable for line in _lines("unread", page, diff))])
    unchanged = f"{counted(diff.unchanged, 'page')} unchanged" if diff.unchanged else ""
    rest = ", ".join(filter(None, (news.beside_the_news(diff.counts), unchanged)))
    also = [rest and f"Also: {rest}", ENGLISH("news.untold", diff.untold) if diff.untold else ""]
    paragraphs = [[f"{diff.run} against {diff.older}: {news.summary(diff)}", *filter(None, also)]]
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
            return [_named(word, item) + _since(item.since, diff), f"  {item.reason}: {news.why_unavailable(item)}"]
    return [_named(word, item)]


def _named(word: str, page: ListedPage | ChangedPage | LostPage) -> str:
    about = filter(None, (news.row_names(page.places), news.shortened(page.title or "", _WIDEST_TITLE)))
    return f"{word:<8} {one_line(page.url)}  {': '.join(about)}".rstrip()


def _since(since: str | None, diff: Diff) -> str:
    return "" if since in (None, diff.older) else f"  (since {since})"


def _value(word: str, value: ChangedValue, diff: Diff) -> list[str]:
    asked = ": ".join(news.shortened(text, _WIDEST_QUESTION) for text in (value.row_name, value.question) if text)
    lines = [f"{word:<8} {asked}{_since(value.since, diff)}"]
    if value.before is not None or value.after is not None:
        change = news.in_words(value) or f"{news.value_text(value.before)} -> {news.value_text(value.after)}"
        lines.append(f"  {change}  {one_line(value.url or '')}".rstrip())
    return lines


def _changed(word: str, page: ChangedPage, diff: Diff) -> list[str]:
    lines, ranking = news.notes(page), page.ranking()
    for revision in (page.revisions[at] for at in sorted(ranking[:_MOST_REVISIONS])):
        heading = revision.section
        section = f"  (under: {one_line(heading)})" if heading and heading != page.title else ""
        lines.append(news.marked(news.parts_of(revision, _LONGEST_REVISION), _MARKS) + section)
    if rest := [page.revisions[at] for at in ranking[_MOST_REVISIONS:]]:
        lines.append(f"({news.more(rest)}. --json gives them all)")
    return [_named(word, page) + _since(page.since, diff), *(f"  {line}" for line in lines)]
