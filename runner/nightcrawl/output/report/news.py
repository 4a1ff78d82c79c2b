"""What has changed since the last run that was told, the most important first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from nightcrawl.output.news import in_words, notes, parts_of, summary, why_unavailable
from nightcrawl.output.report.tables import TableCell, Tables
from nightcrawl.output.report.text import clipped, legible
from nightcrawl.output.words import Words, sentence
from nightcrawl.text.changes import Part, substantive_changes
from nightcrawl.watch.news import ChangedPage, ChangedValue, Diff, ListedPage, LostPage, NewsKind, Place

MOST_OF_A_KIND = 1_000

_ROOM = 1_500_000  # bytes, for all items together
_MARKUP = 60  # bytes, about, for each edit, place and item
_OPEN_ITEMS = 5
_NEVER_FOLDED = ("recheck", "value", "price", "emptied", "gap", "lost")  # the first of each
_FOLDED = (NewsKind.NEW, NewsKind.DROPPED, NewsKind.NOT_COMPARED, NewsKind.COSMETIC)
_OPEN_EDITS = 2
_MOST_PLACES = 3
_LONGEST_MARK = 40
_LONGEST_OPEN = 160
_LONGEST_OPEN_EDIT = 400
_LONGEST_WHOLE = 20_000


@dataclass(frozen=True, slots=True)
class Mention:
    subject: str | None
    question: str | None
    number: int | None  # of its cell, if the report has it
    row: int | None


@dataclass(frozen=True, slots=True)
class Item:
    kind: str
    mentions: Sequence[Mention]
    url: str | None = None
    title: str | None = None
    since: str | None = None  # when it is not the run before
    said: str | None = None
    edits: Sequence[Sequence[Part]] = ()
    all_edits: Sequence[Sequence[Part]] = ()  # whole, when `edits` are not
    rows: Sequence[int] = ()  # that use the page, be they mentioned or not

    @property
    def size(self) -> int:
        edits = ("".join(part) for edit in (*self.edits, *self.all_edits) for part in edit)
        mentions = (f"{each.subject}{each.question}" for each in self.mentions)
        rest = f"{self.url}{self.title}{self.said}{self.rows}"
        return sum(len(text.encode()) + _MARKUP for text in (*edits, *mentions, rest))


@dataclass(frozen=True, slots=True)
class News:
    older: str
    summary: str
    first: list[Item]
    folded: list[tuple[str, list[Item]]]  # each list with its heading
    left_out: int


class NewsWriter:
    """Also marks the cells that the news is about."""

    def __init__(self, diff: Diff, tables: Tables, names: Mapping[int, str], words: Words) -> None:
        self._diff, self._tables, self._names, self._words = diff, tables, names, words
        self._room = _ROOM

    def news(self) -> News:
        diff, words, counts = self._diff, self._words, self._diff.counts
        lists: dict[str, list[Item]] = {name: [] for name in ("more", *_FOLDED)}
        for kind, change in diff.items():
            lists[kind if kind in _FOLDED else "more"] += self._fitted(self._item(kind, change))
        first, lists["more"] = _split(lists["more"])
        for passage in diff.passages:
            if cell := self._tables.cell_at(passage.row, passage.query_id):
                old, new = (str(side or "") for side in (passage.before, passage.after))
                revisions = substantive_changes(old, new).revisions[:_OPEN_EDITS]
                cell.mark(words("cell.passage"), [parts_of(revision, _LONGEST_OPEN_EDIT) for revision in revisions])
        total = counts.values + counts.gaps + counts.substantive + counts.unavailable + counts.returned
        total += counts.new + counts.dropped + counts.not_compared + counts.cosmetic
        gaps = counts.gaps - counts.lost_values
        parts = [summary(diff, words)] if counts.has_news or not gaps or not diff.is_whole else []
        parts += [words("count.gaps", gaps)] if gaps else []
        return News(
            older=diff.older or "",
            summary=sentence(words("news.and").join(parts)),
            first=first,
            folded=[(words(f"news.{name}", len(items)), items) for name, items in lists.items() if items],
            left_out=total - len(first) - sum(map(len, lists.values())),
        )

    def _item(self, kind: NewsKind, change: ChangedValue | ChangedPage | LostPage | ListedPage) -> Item:
        match change:
            case ChangedValue():
                return self._value(kind, change)
            case ChangedPage():
                return self._changed(kind, change)
            case LostPage():
                return replace(self._page(kind, change), said=sentence(why_unavailable(change, self._words)))
        return self._page(kind, change)

    def _fitted(self, item: Item) -> list[Item]:
        """Half of the room is saved for the names and first words of the items to come."""
        if item.all_edits and item.size >= self._room - _ROOM // 2:
            item = replace(item, all_edits=(), said=f"{item.said or ''} {self._words('news.cut')}".strip())
        if item.size > self._room:
            return []
        self._room -= item.size
        return [item]

    def _value(self, kind: str, value: ChangedValue) -> Item:
        words, cell = self._words, self._tables.cell_at(value.row, value.query_id)
        before, after = (
            "" if side is None else clipped(words.value(side), _LONGEST_OPEN) for side in (value.before, value.after)
        )
        if said := in_words(value, words):
            before = after = ""
        if cell:
            cell.mark(words("cell.was", value=clipped(before, _LONGEST_MARK)) if before else words(f"cell.{kind}"))
        return Item(
            kind=kind,
            mentions=[self._mention(Place(value.row, value.row_name, value.query_id, value.question), cell)],
            since=self._since(value.since),
            said=said or (cell.entry.causes[0].label if cell and cell.entry.causes and not after else None),
            edits=[[Part("", before, after)]] if before or after else (),
        )

    def _changed(self, kind: str, page: ChangedPage) -> Item:
        short = [parts_of(page.revisions[at], _LONGEST_OPEN_EDIT) for at in sorted(page.ranking()[:_OPEN_EDITS])]
        whole = [parts_of(revision, _LONGEST_WHOLE) for revision in page.revisions]
        said = " ".join(notes(page, self._words)) or None
        return replace(self._page(kind, page, short), said=said, all_edits=whole if whole != short else ())

    def _page(self, kind: str, page: ListedPage | ChangedPage | LostPage, edits: Sequence[Sequence[Part]] = ()) -> Item:
        """The change marks the page's own entry. It names each row, and a question only if its quote is on the page."""
        mentions: dict[int | None, list[Mention]] = {}
        for place in page.places:
            if place.question is None:
                cell = self._tables.cell_at(place.row, place.query_id, page.url)
                if cell and kind in (NewsKind.PRICE, NewsKind.CHANGED, NewsKind.LOST):
                    cell.mark(self._words(f"cell.{kind}"), edits)
            elif not ((cell := self._tables.cell_at(place.row, place.query_id)) and cell.entry.url == page.url):
                place, cell = replace(place, question=None if place.row else place.question), None
            mentions.setdefault(place.row, []).append(self._mention(place, cell))
        by_row = ([each for each in own if each.question] or own[-1:] for own in mentions.values())
        return Item(
            kind=kind,
            mentions=[each for own in by_row for each in own if each.subject or each.question][:_MOST_PLACES],
            url=page.url,
            title=clipped(page.title or legible(page.url), _LONGEST_OPEN),
            since=None if isinstance(page, ListedPage) else self._since(page.since),
            edits=edits,
            rows=list(filter(None, mentions)),
        )

    def _mention(self, place: Place, cell: TableCell | None) -> Mention:
        question = place.question and clipped(place.question, _LONGEST_OPEN)
        subject = self._names.get(place.row or 0, place.row_name)
        return Mention(subject, question, cell.entry.number if cell else None, place.row)

    def _since(self, run: str | None) -> str | None:
        return None if run == self._diff.older else run


def _split(items: list[Item]) -> tuple[list[Item], list[Item]]:
    """Those in view and those that are folded. Many changed values must not hide the one price, or the one gap."""
    firsts = {item.kind: at for at, item in reversed(list(enumerate(items))) if item.kind in _NEVER_FOLDED}
    in_view = sorted(sorted(range(len(items)), key=lambda at: at not in firsts.values())[:_OPEN_ITEMS])
    return [items[at] for at in in_view], [item for at, item in enumerate(items) if at not in in_view]
