"""`diff` as text. Words are marked as `git diff --word-diff` marks them, which survives a pipe."""

from nightcrawl.output.changes import phrases
from nightcrawl.output.changes.change import ChangeKind
from nightcrawl.output.changes.news import ChangedPage, ChangedValue, Diff, ListedPage, LostPage
from nightcrawl.output.printable import one_line
from nightcrawl.output.wording import counted

_MOST_EDITS = 20
_WIDEST_EDIT = 400
_WIDEST_TITLE = 120
_MARKS = ("[-{removed}-]", "{{+{added}+}}", "[-{removed}-]{{+{added}+}}")


def format_diff(diff: Diff, *, everything: bool = False) -> str:
    """Cosmetic changes are only counted, unless `everything` is asked for."""
    if diff.older is None:
        return f"{diff.run} has no earlier run to compare with, so all is new: {counted(diff.counts.new, 'page')}."
    unchanged = f"{counted(diff.unchanged, 'page')} unchanged" if diff.unchanged else ""
    rest = ", ".join(filter(None, (phrases.beside_the_news(diff.counts), unchanged)))
    paragraphs = [
        [f"{diff.run} against {diff.older}: {phrases.summary(diff.counts)}", *([f"Also: {rest}"] if rest else [])],
        [line for value in diff.values for line in _value("value", value, diff)],
        *(_changed(page, diff) for page in diff.substantive),
        [line for page in diff.unavailable for line in _lost(page, diff)],
        [line for gap in diff.gaps for line in _value("gap", gap, diff)],
        [_named("back", page) for page in diff.returned],
        [_named("new", page) for page in diff.new],
        [_named("dropped", page) for page in diff.dropped],
    ]
    if everything:
        paragraphs += [_changed(page, diff) for page in diff.cosmetic]
        paragraphs.append([_named("skipped", page) for page in diff.not_compared])
    elif diff.cosmetic or diff.not_compared:
        paragraphs.append(["Add --all to see the pages that are only counted."])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _named(word: str, page: ListedPage | ChangedPage | LostPage) -> str:
    about = filter(None, (phrases.row_names(page.places), phrases.shortened(page.title or "", _WIDEST_TITLE)))
    return f"{word:<8} {one_line(page.url)}  {': '.join(about)}".rstrip()


def _since(since: str, diff: Diff) -> str:
    return "" if since == diff.older else f"  (since {since})"


def _value(word: str, value: ChangedValue, diff: Diff) -> list[str]:
    asked = ": ".join(phrases.shortened(text, _WIDEST_EDIT) for text in (value.row_name, value.question) if text)
    lines = [f"{word:<8} {asked}{_since(value.since, diff)}"]
    if value.before is not None or value.after is not None:
        change = f"{phrases.value_text(value.before)} -> {phrases.value_text(value.after)}"
        lines.append(f"  {change}  {one_line(value.url or '')}".rstrip())
    return lines


def _lost(page: LostPage, diff: Diff) -> list[str]:
    return [_named("lost", page) + _since(page.since, diff), f"  {page.reason}: {phrases.cause(page.reason)}"]


def _changed(page: ChangedPage, diff: Diff) -> list[str]:
    word = "changed" if page.change_kind is ChangeKind.SUBSTANTIVE else "cosmetic"
    lines = [_named(word, page) + _since(page.since, diff)]
    if page.came_back:
        lines.append("  It was unavailable, and is back.")
    if page.pruned:
        lines.append(f"  {phrases.PRUNED}")
    kept = set(page.edits_by_importance[:_MOST_EDITS])
    shown = [edit for edit in page.edits if edit in kept][:_MOST_EDITS]
    for edit in shown:
        section = f"  (under: {one_line(edit.section)})" if edit.section and edit.section != page.title else ""
        lines.append(f"  {phrases.marked(edit, _WIDEST_EDIT, _MARKS)}{section}")
    if len(page.edits) > len(shown):
        lines.append(f"  (and {counted(len(page.edits) - len(shown), 'more edit')}; --json gives them all)")
    return lines
