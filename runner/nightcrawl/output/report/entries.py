"""The evidence behind one cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo

from nightcrawl.cells.values import CellValue
from nightcrawl.output.findings import Finding, Page, State
from nightcrawl.output.report.gaps import Cause, Causes
from nightcrawl.output.report.text import clipped, gist, joined, legible, plain
from nightcrawl.output.words import Words
from nightcrawl.text.changes import Part
from nightcrawl.text.pdf_pages import without_page
from nightcrawl_db.enums import CellStatus, Gap, Reason

_LONGEST_OTHER = 60
_LONGEST_TITLE = 160
_LONGEST_GIST = 200
_LONGEST_QUESTION = 400
_LONGEST_ANSWER = 3000
_OPENING = 2000  # characters of a page, in which its first words are sought


READ, GAP, UNREAD = "read", "gap", "unread"
KINDS = tuple(dict.fromkeys((CellStatus.CITED, CellStatus.PASSAGE, *CellStatus, Gap.NOT_NEEDED, GAP, READ, UNREAD)))
"""What the figures at the top count, in this order. The last two are outside the sheet, as a crawl's pages are."""


@dataclass(frozen=True, slots=True)
class Source:
    """A page: read, unavailable, or only found."""

    url: str
    title: str
    notes: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()  # the passages, the page's first words, or the search's summary
    cause: Cause | None = None


@dataclass(frozen=True, slots=True)
class ShownClaim:
    claim: str | None
    quote: str
    url: str
    is_known: bool  # an address of the model's own making could carry the row's data away, so it is no link
    notes: tuple[str, ...] = ()
    rejection: str | None = None


@dataclass(frozen=True, slots=True)
class Decided:
    """What stands beside a person's value."""

    day: date
    note: str | None
    found: str | None  # the run's own value, or why it has none. None if that is the person's value
    quote: str | None  # the one that they accepted, if the run now rests on another


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    subject: str | None  # the row's name
    question: str
    kind: str
    value: str | None = None
    items: tuple[str, ...] = ()  # of a list
    other: str | None = None  # a value that speaks against it: the second reading's, or the pages' new one
    decided: Decided | None = None
    gist: str | None = None  # of the passage or the quote
    url: str | None = None  # where that is from
    answer: str | None = None
    query: str | None = None
    causes: tuple[Cause, ...] = ()
    accepted: tuple[ShownClaim, ...] = ()
    discarded: tuple[ShownClaim, ...] = ()  # true quotes, of an attempt on which no value rests
    rejected: tuple[ShownClaim, ...] = ()
    read: tuple[Source, ...] = ()
    unread: tuple[Source, ...] = ()
    others: tuple[Source, ...] = ()
    change: str | None = None  # since the run before, in a few words
    edits: tuple[Sequence[Part], ...] = ()
    is_cut: bool = False

    @property
    def has_no_page(self) -> bool:
        return self.kind in (GAP, UNREAD)

    def main(self) -> "Entry":
        """With only what the cell rests on."""
        return replace(
            self,
            query=None,
            read=() if self.accepted else self.read[:1],
            unread=self.unread[:2] if self.has_no_page else (),
            others=(),
            is_cut=True,
        )

    def forms(self) -> Iterator["Entry"]:
        """Itself and then ever shorter forms, for a report that is short of room."""
        if not self.is_cut:
            yield self
        yield (main := self.main())
        best = (claim for claim in self.accepted if claim.url == self.url and self.gist)
        yield replace(
            main,
            items=(),
            answer=None,
            edits=(),
            causes=self.causes[:1],
            accepted=tuple(replace(claim, claim=None, quote=self.gist or "") for claim in best)[:1],
            discarded=(),
            rejected=(),
            read=tuple(replace(source, texts=(self.gist,) if self.gist else ()) for source in main.read),
            unread=main.unread[:1],
        )
        yield Entry(self.number, self.subject, clipped(self.question, _LONGEST_TITLE), self.kind, is_cut=True)


class Entries:
    def __init__(self, words: Words, causes: Causes, zone: tzinfo | None, *, has_rows: bool) -> None:
        self._words, self._causes, self._zone, self._has_rows = words, causes, zone, has_rows

    def kind_of(self, finding: Finding) -> str:
        """The gaps are those that the terminal counts: cells of the sheet."""
        query, cell = finding.query, finding.cell
        if not cell.is_gap:
            return READ if query.text is None else cell.status.value
        if query.text is None or (query.row is None and self._has_rows):
            return cell.status.value if cell.status is Gap.NOT_NEEDED else UNREAD
        return cell.status.value if cell.status is Gap.NOT_NEEDED and not (self._has_rows or finding.is_asked) else GAP

    def of(self, finding: Finding, number: int, *, is_whole: bool = True) -> Entry:
        """A person's decision is laid over the evidence, which stays the run's own."""
        if not (made := finding.correction):
            return self._of_the_run(finding, number, is_whole)
        cell, words = finding.cell, self._words
        own = self._of_the_run(replace(finding, cell=finding.own), number, is_whole)
        found = own.value or (own.causes[0].label if own.causes else words(f"status.{own.kind}"))
        quote = cell.quote and clipped(plain(cell.quote), _LONGEST_ANSWER)
        is_recheck = cell.status is CellStatus.RECHECK
        return replace(
            own,
            kind=cell.status.value,
            value=self._value(finding.value) or (None if quote and not is_recheck else words.value(None)),
            items=_items(finding.value),
            other=words("cell.found", value=clipped(found, _LONGEST_OTHER)) if is_recheck else None,
            decided=Decided(
                day=datetime.fromtimestamp(made.made_at, self._zone).date(),
                note=made.note and clipped(made.note, _LONGEST_ANSWER),
                found=found if cell.value != finding.own.value else None,
                quote=quote if cell.quote != finding.own.quote else None,
            ),
            gist=quote and gist(quote, finding, _LONGEST_GIST),
            url=cell.url,
            answer=None,
            causes=(),
        )

    def _of_the_run(self, finding: Finding, number: int, is_whole: bool) -> Entry:
        query, cell, kind = finding.query, finding.cell, self.kind_of(finding)
        source, is_whole = without_page(cell.url), is_whole or query.text is None
        read = sorted((page for page in finding.pages if page.is_read), key=lambda page: page.outcome.target != source)
        sources = tuple(self._read(finding, page) for page in (read if is_whole else read[:1]))
        accepted, discarded, rejected = self._claims(finding)
        quote = "".join(sources[0].texts) if kind == READ else cell.quote and plain(cell.quote)
        value, second = self._value(finding.value), clipped(self._value(finding.second_value) or "", _LONGEST_OTHER)
        answer = cell.answer and clipped(plain(cell.answer), _LONGEST_ANSWER)
        has_cause = kind not in (CellStatus.CITED, CellStatus.PASSAGE, READ)
        question = title_of(finding.pages[0]) if query.text is None else query.question or query.text
        entry = Entry(
            number=number,
            subject=None,
            question=clipped(question, _LONGEST_QUESTION) or self._words("cell.empty"),
            kind=kind,
            value=value,
            items=_items(finding.value),
            other=self._words("cell.second", value=second) if cell.reason is Reason.OTHER_VALUE else None,
            gist=quote and (clipped(quote, _LONGEST_GIST) if kind == READ else gist(quote, finding, _LONGEST_GIST)),
            url=cell.url,
            answer=answer if value and (answer or "").rstrip(".。") != value.rstrip(".。") else None,
            query=query.text and query.question and clipped(query.text, _LONGEST_QUESTION),
            causes=tuple(self._causes.of_cell(finding)) if has_cause else (),
            accepted=tuple(accepted),
            discarded=tuple(discarded),
            rejected=tuple(rejected),
            read=sources,
            unread=tuple(
                Source(page.outcome.target, title_of(page), cause=cause)
                for page in finding.pages
                if (cause := self._causes.of_page(page))
            ),
            others=tuple(self._other(page) for page in finding.pages if is_whole and page.state is State.DISCOVERED),
        )
        return entry if is_whole else entry.main()

    def _value(self, value: CellValue) -> str | None:
        return None if value is None else clipped(self._words.value(value), _LONGEST_ANSWER)

    def _read(self, finding: Finding, page: Page) -> Source:
        outcome, words, cell = page.outcome, self._words, finding.cell
        notes = {
            "note.stand_in": page.result.alternative,
            "note.by_model": page.result.by_model,
            "note.reused": outcome.reused,
        }
        if finding.query.text is None:
            text = finding.text_of(page)
            opening = plain(text[:_OPENING]).removeprefix(f"{page.title}\n") if text else None
            texts = [clipped(joined(opening), _LONGEST_QUESTION)] if opening else []
            notes["note.pruned"] = text is None
        else:
            passages = () if cell.status is CellStatus.CITED else cell.passages  # its quote says all that is needed
            texts = [plain(passage.text) for passage in passages if passage.url == outcome.target]
            notes["note.no_passage"] = cell.status is CellStatus.NO_PASSAGE
        dates = self._dates(outcome.fetched_at, page.hit.published if page.hit else None)
        said = (*dates, *(words(key) for key in notes if notes[key]))
        return Source(outcome.target, title_of(page), said, tuple(texts))

    def _other(self, page: Page) -> Source:
        summary = page.hit and (page.hit.summary or page.hit.snippet)
        notes = (self._words(f"note.{page.reason}"), *self._dates(None, page.hit.published if page.hit else None))
        return Source(page.outcome.target, title_of(page), notes, (clipped(summary, _LONGEST_GIST),) if summary else ())

    def _claims(self, finding: Finding) -> tuple[list[ShownClaim], list[ShownClaim], list[ShownClaim]]:
        """The accepted, the discarded and the rejected. Of a quote that was given on several steps, the last counts."""
        cell, known = finding.cell, {page.outcome.target for page in finding.pages}
        steps = {(made.url, made.quote): made.step for made in finding.claims}
        final_step = None if cell.value is None else max(steps.values(), default=0)
        accepted, discarded, rejected = (list[ShownClaim]() for _ in range(3))
        own = without_page(cell.url), cell.quote
        for made in sorted(finding.claims, key=lambda made: (made.url, made.quote) != own):
            if made.step == steps[made.url, made.quote]:
                (rejected if made.rejection else accepted if made.step == final_step else discarded).append(
                    ShownClaim(
                        claim=clipped(made.claim, _LONGEST_QUESTION) if made.claim != made.quote else None,
                        quote=clipped(plain(made.quote[:_LONGEST_ANSWER]), _LONGEST_ANSWER),
                        url=cell.url if cell.url and (made.url, made.quote) == own else made.url,
                        is_known=made.url in known or made.fetched_at is not None,
                        notes=tuple(self._dates(made.fetched_at, None)),
                        rejection=made.rejection and self._words(f"reason.{made.rejection}"),
                    )
                )
        return accepted, discarded, rejected

    def _dates(self, fetched_at: float | None, published: date | None) -> list[str]:
        read = None if fetched_at is None else datetime.fromtimestamp(fetched_at, self._zone).date()
        return [self._words(key, day=day) for key, day in (("note.read", read), ("note.published", published)) if day]


def _items(value: CellValue) -> tuple[str, ...]:
    return tuple(clipped(item, _LONGEST_QUESTION) for item in value) if isinstance(value, list) else ()


def title_of(page: Page) -> str:
    title = page.title if page.is_read else page.hit and page.hit.title
    return clipped(title or "", _LONGEST_TITLE) or clipped(legible(page.outcome.target), _LONGEST_TITLE)
