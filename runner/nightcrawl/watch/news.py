"""What has changed since the last run that was told. `diff`, the message and the report all show this one structure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from nightcrawl.text.changes import Edit, Revision
from nightcrawl.watch.pages import ChangeKind

Value = str | float | bool | list[str]  # a date is text, such as 2026-03-03


@dataclass(frozen=True, slots=True)
class Place:
    """Where in the job a page is used."""

    row: int | None
    row_name: str | None  # such as the vendor
    query_id: str
    question: str | None  # or else the query; None for a page of `urls` or `crawl`


@dataclass(frozen=True, slots=True)
class ListedPage:
    url: str
    title: str | None
    places: tuple[Place, ...] = ()


@dataclass(frozen=True, slots=True)
class ChangedPage:
    url: str
    title: str | None
    since: str  # the run that holds the earlier copy
    removed: list[str]  # whole lines
    added: list[str]
    pruned: bool  # one of the two texts is gone, so there are no lines and no edits
    change_kind: ChangeKind
    edits: list[Edit]  # the largest first; of a substantive change, only those that are substantive
    came_back: bool  # it was unavailable in between
    places: tuple[Place, ...] = ()
    revisions: Sequence[Revision] = ()  # the sentences that hold the edits, in page order
    shrunk_to: float | None = None  # the share of its length that is left, if that is under half
    same_as: str | None = None  # a run before `since` in which the page had the text that it has now

    @property
    def size(self) -> int:
        return sum(edit.size for edit in self.edits)

    @property
    def prices(self) -> int:
        return sum(edit.is_price for edit in self.edits) if self.change_kind is ChangeKind.SUBSTANTIVE else 0

    def ranking(self) -> list[int]:
        """The places of the revisions, the most important first."""
        return sorted(range(len(self.revisions)), key=lambda at: self.revisions[at].importance, reverse=True)


@dataclass(frozen=True, slots=True)
class LostPage:
    """Not readable now, though it was in the last run that tried it. Or this is its first try."""

    url: str
    title: str | None
    reason: str
    since: str | None  # that run
    places: tuple[Place, ...] = ()


@dataclass(frozen=True, slots=True)
class ChangedValue:
    """A cell of the sheet. `before` is None for its first value, and `after` is None when it became a gap."""

    row: int | None
    row_name: str | None
    query_id: str
    question: str
    before: Value | None
    after: Value | None
    since: str  # the run that gave `before`
    url: str | None  # the page that the value is quoted from
    added: Sequence[str] = ()  # the items of a list
    removed: Sequence[str] = ()
    is_recheck: bool = False
    correction: Value | None = None  # the person's value, which the cell still has
    quote: str | None = None  # for `after`


Item = ChangedValue | ChangedPage | LostPage | ListedPage


class NewsKind(StrEnum):
    RECHECK = "recheck"
    VALUE = "value"
    PRICE = "price"
    EMPTIED = "emptied"  # a cell that had a value
    GAP = "gap"
    LOST = "lost"
    CHANGED = "changed"
    UNREAD = "unread"  # at its first try
    RETURNED = "returned"
    NEW = "new"
    DROPPED = "dropped"
    NOT_COMPARED = "not_compared"
    COSMETIC = "cosmetic"

    @property
    def is_news(self) -> bool:
        """Whether it is worth a message."""
        return self not in (NewsKind.GAP, NewsKind.DROPPED, NewsKind.NOT_COMPARED, NewsKind.COSMETIC)


@dataclass(frozen=True, slots=True)
class Counts:
    """These are whole even when the lists are cut short."""

    values: int = 0
    lost_values: int = 0  # the gaps that had a value
    gaps: int = 0
    prices: int = 0  # edits
    with_prices: int = 0  # the substantive pages that hold those edits
    substantive: int = 0
    cosmetic: int = 0
    unavailable: int = 0
    unread: int = 0  # the unavailable pages that were tried for the first time
    still_unavailable: int = 0  # lost, and told, before this run
    returned: int = 0
    new: int = 0
    dropped: int = 0
    not_compared: int = 0
    read: int = 0

    @property
    def news(self) -> int:
        return self.values + self.lost_values + self.substantive + self.unavailable + self.returned + self.new

    @property
    def has_news(self) -> bool:
        return self.news > 0


@dataclass(frozen=True, slots=True)
class Diff:
    """The fields are those of `diff --json`. Values are in job order, and pages by URL unless it says otherwise."""

    run: str
    older: str | None
    counts: Counts
    values: list[ChangedValue]
    gaps: list[ChangedValue]  # cells that had a value or a page, and have none now
    changed: list[ChangedPage]  # the substantive ones and then the cosmetic ones, each the largest first
    unavailable: list[LostPage]
    returned: list[ListedPage]  # one that came back with a substantive change is in `changed` instead
    new: list[ListedPage]
    dropped: list[ListedPage]
    not_compared: list[ListedPage]  # read in another way than before, so the two texts say little about a change
    unchanged: int
    passages: list[ChangedValue]  # cells without a model whose quote has changed in substance. Their pages are the news
    untold: int  # runs between the two, whose news did not reach everyone and is in this
    is_whole: bool  # the run did all its work, so that no change means no news

    def items(self) -> Iterator[tuple[NewsKind, Item]]:
        """The most important first."""
        substantive = [page for page in self.changed if page.change_kind is ChangeKind.SUBSTANTIVE]
        lists: dict[NewsKind, Sequence[Item]] = {
            NewsKind.RECHECK: [value for value in self.values if value.is_recheck],
            NewsKind.VALUE: [value for value in self.values if not value.is_recheck],
            NewsKind.PRICE: [page for page in substantive if page.prices],
            NewsKind.EMPTIED: [gap for gap in self.gaps if gap.before is not None],
            NewsKind.GAP: [gap for gap in self.gaps if gap.before is None],
            NewsKind.LOST: [page for page in self.unavailable if page.since],
            NewsKind.CHANGED: [page for page in substantive if not page.prices],
            NewsKind.UNREAD: [page for page in self.unavailable if not page.since],
            NewsKind.RETURNED: self.returned,
            NewsKind.NEW: self.new,
            NewsKind.DROPPED: self.dropped,
            NewsKind.NOT_COMPARED: self.not_compared,
            NewsKind.COSMETIC: [page for page in self.changed if page.change_kind is ChangeKind.COSMETIC],
        }
        return ((kind, item) for kind, items in lists.items() for item in items)
