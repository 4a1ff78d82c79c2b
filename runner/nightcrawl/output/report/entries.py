"""The evidence behind one cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo

from nightcrawl.output.findings import Finding, Page, State
from nightcrawl.output.report.gaps import Cause, Causes
from nightcrawl.output.report.text import clipped, gist, joined, legible, plain
from nightcrawl.output.words import Words
from nightcrawl.text.changes import Part
from nightcrawl.text.passages.select import OMISSION
from nightcrawl.text.pdf_pages import without_page
from nightcrawl_db.enums import CellStatus, Gap

MOST_WHOLE = 2_000

_LONGEST_TITLE = 160
_LONGEST_GIST = 200
_LONGEST_QUESTION = 400
_LONGEST_ANSWER = 3000
_OPENING = 2000  # characters of a page, in which its first words are sought


READ, GAP = "read", "gap"
KINDS = tuple(dict.fromkeys((CellStatus.CITED, CellStatus.PASSAGE, READ, *CellStatus, Gap.NOT_NEEDED, GAP)))
"""The statuses that the figures at the top count, in this order. READ is for a page of `urls` or `crawl`."""


@dataclass(frozen=True, slots=True)
class Source:
    """A page: read, unavailable, or only found."""

    url: str
    title: str
    notes: tuple[str, ...] = ()
    text: str | None = None  # the passage, the page's first words, or the search's summary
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
class Entry:
    number: int
    subject: str | None  # the row's name
    question: str
    kind: str
    value: str | None = None
    gist: str | None = None  # of the passage or the quote
    url: str | None = None  # where that is from
    answer: str | None = None
    query: str | None = None
    causes: tuple[Cause, ...] = ()
    accepted: tuple[ShownClaim, ...] = ()
    rejected: tuple[ShownClaim, ...] = ()
    read: tuple[Source, ...] = ()
    unread: tuple[Source, ...] = ()
    others: tuple[Source, ...] = ()
    change: str | None = None  # since the run before, in a few words
    edits: tuple[Sequence[Part], ...] = ()
    is_cut: bool = False

    def main(self) -> "Entry":
        """With only what the cell rests on."""
        return replace(
            self,
            query=None,
            read=() if self.accepted else self.read[:1],
            unread=self.unread[:2] if self.kind == GAP else (),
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
            answer=None,
            edits=(),
            causes=self.causes[:1],
            accepted=tuple(replace(claim, claim=None, quote=self.gist or "") for claim in best)[:1],
            rejected=(),
            read=tuple(replace(source, text=self.gist) for source in main.read),
            unread=main.unread[:1],
        )
        yield Entry(self.number, self.subject, clipped(self.question, _LONGEST_TITLE), self.kind, is_cut=True)


def kind_of(finding: Finding) -> str:
    if finding.cell.is_gap and finding.cell.status is not Gap.NOT_NEEDED:
        return GAP
    return READ if finding.query.text is None else finding.cell.status.value


class Entries:
    def __init__(self, words: Words, causes: Causes, zone: tzinfo | None, queries: int) -> None:
        self._words, self._causes, self._zone = words, causes, zone
        # Whole entries would not fit the file, so the other pages are not even read.
        self._is_large = queries > MOST_WHOLE

    def of(self, finding: Finding, number: int) -> Entry:
        query, cell, kind = finding.query, finding.cell, kind_of(finding)
        read = sorted(
            (page for page in finding.pages if page.is_read), key=lambda p: p.outcome.target != without_page(cell.url)
        )
        sources = tuple(self._read(finding, page) for page in (read[:1] if self._is_large else read))
        claims = self._claims(finding)
        quote = sources[0].text if kind == READ else cell.quote and plain(cell.quote)
        value = None if cell.value is None else clipped(plain(self._words.value(finding.value)), _LONGEST_ANSWER)
        answer = cell.answer and clipped(plain(cell.answer), _LONGEST_ANSWER)
        has_cause = kind not in (CellStatus.CITED, CellStatus.PASSAGE, READ)
        question = _title(finding.pages[0]) if query.text is None else query.question or query.text
        entry = Entry(
            number=number,
            subject=None,
            question=clipped(question, _LONGEST_QUESTION) or self._words("cell.empty"),
            kind=kind,
            value=value,
            gist=quote and (clipped(quote, _LONGEST_GIST) if kind == READ else gist(quote, finding, _LONGEST_GIST)),
            url=cell.url,
            answer=answer if value and (answer or "").rstrip(".。") != value.rstrip(".。") else None,
            query=query.text and query.question and clipped(query.text, _LONGEST_QUESTION),
            causes=tuple(self._causes.of_cell(finding)) if has_cause else (),
            accepted=tuple(claim for claim in claims if not claim.rejection),
            rejected=tuple(claim for claim in claims if claim.rejection),
            read=sources,
            unread=tuple(
                Source(page.outcome.target, _title(page), cause=cause)
                for page in finding.pages
                if (cause := self._causes.of_page(page))
            ),
            others=tuple(self._other(page) for page in finding.pages if page.state is State.DISCOVERED),
        )
        return entry.main() if self._is_large and query.text is not None else entry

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
            passage = opening and clipped(joined(opening), _LONGEST_QUESTION)
            notes["note.pruned"] = text is None
        else:
            # A value has its quotes.
            found = [plain(it.text) for it in cell.passages if it.url == outcome.target and cell.value is None]
            passage = OMISSION.join(found) or None
            notes["note.no_passage"] = cell.status is CellStatus.NO_PASSAGE
        dates = self._dates(outcome.fetched_at, page.hit.published if page.hit else None)
        return Source(outcome.target, _title(page), (*dates, *(words(key) for key in notes if notes[key])), passage)

    def _other(self, page: Page) -> Source:
        summary = page.hit and (page.hit.summary or page.hit.snippet)
        notes = (self._words(f"note.{page.reason}"), *self._dates(None, page.hit.published if page.hit else None))
        return Source(page.outcome.target, _title(page), notes, clipped(summary or "", _LONGEST_GIST))

    def _claims(self, finding: Finding) -> list[ShownClaim]:
        """A quote that the model gave on several steps counts once. The cell's own comes first."""
        cell, known = finding.cell, {page.outcome.target for page in finding.pages}
        last_step = max((made.step for made in finding.claims), default=0)
        latest = {(made.url, made.quote): made for made in finding.claims}
        claims = []
        for made in sorted(
            latest.values(), key=lambda made: (made.url, made.quote) != (without_page(cell.url), cell.quote)
        ):
            is_withdrawn = cell.value is not None and made.step < last_step and not made.rejection
            claims.append(
                ShownClaim(
                    claim=clipped(made.claim, _LONGEST_QUESTION) if made.claim != made.quote else None,
                    quote=clipped(plain(made.quote[:_LONGEST_ANSWER]), _LONGEST_ANSWER),
                    url=made.url,
                    is_known=made.url in known or made.fetched_at is not None,
                    notes=(*self._dates(made.fetched_at, None), *[self._words("note.withdrawn")] * is_withdrawn),
                    rejection=made.rejection and self._words(f"reason.{made.rejection}"),
                )
            )
        return claims

    def _dates(self, fetched_at: float | None, published: date | None) -> list[str]:
        read = None if fetched_at is None else datetime.fromtimestamp(fetched_at, self._zone).date()
        return [self._words(key, day=day) for key, day in (("note.read", read), ("note.published", published)) if day]


def _title(page: Page) -> str:
    title = page.title if page.is_read else page.hit and page.hit.title
    return clipped(title or "", _LONGEST_TITLE) or clipped(legible(page.outcome.target), _LONGEST_TITLE)
