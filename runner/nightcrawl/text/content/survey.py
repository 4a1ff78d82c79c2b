"""Sorts a page's pieces into content and cues, and notes where each stands."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from nightcrawl.text import data
from nightcrawl.text.content.cues import (
    INCIDENTAL,
    Cue,
    Remark,
    Strength,
    WallKind,
    count_menu_entries,
    is_impersonal,
    may_say,
    read_cue,
    says,
)
from nightcrawl.text.content.pieces import PATTERNS, Piece, PieceForm, pieces_of
from nightcrawl.text.scripts import size_of
from nightcrawl.text.terms import index_terms

_TITLE_BREAK = re.compile(r"\s[-–—|·•・:/]{1,2}\s|[|｜_]|(?<![ -ÿ])[-–—]|[-–—](?![ -ÿ])")
_NO_SUBJECT = frozenset(index_terms(data.table("content")["no_subject"]))
PLENTY = 2500  # this much prose, in UTF-8 bytes, is content whatever stands beside it
_TERSE = 100  # what a sentence says beyond this is content, unless it is a notice
_LEAD = 400  # no rule but a teaser's accepts a first cue after this much prose, and no blurb runs so long
_MENU = 4  # this many labels or links in a row are a menu
_SHORT_TITLE = 10  # a shorter one may as well be an entry of the menu


class _Place(Enum):
    """How far down the page a piece stands."""

    HEAD = auto()
    TEXT = auto()  # below the title, or anywhere when the title is a cue
    NOTICE = auto()  # beside a firm cue
    FOOT = auto()  # parted from that cue by a menu
    SIDEBAR = auto()  # under a heading such as "Most read"


_SURROUNDINGS = (_Place.FOOT, _Place.SIDEBAR)


@dataclass(frozen=True, slots=True)
class Sighting:
    cue: Cue
    after: int  # the body that comes before it
    prominent: bool  # in the title or a heading


@dataclass
class Survey:
    """Sizes count only pieces that are neither cues, asides nor the title over again."""

    title: str
    text: str
    about_cookies: bool  # if so, talk of cookies is the content
    sightings: list[Sighting] = field(default_factory=list)
    prose: int = 0
    body: int = 0  # the prose, less what a wall or its surroundings would also say
    facts: int = 0  # the part of the body that gives a figure or speaks of the title's subject
    data: int = 0
    phrases: int = 0
    headlines: int = 0  # the text of long links
    cookie_talk: int = 0
    labels: int = 0  # this and the rest are counts of pieces
    items: int = 0  # of lists, links aside
    sentences: int = 0
    navigation: int = 0
    explanations: int = 0
    excuses: int = 0
    minutes_promised: int = 0
    first_line: str = ""
    is_guide: bool = False  # by its title: a question or a manual

    _own: list[tuple[Piece, bool]] = field(
        default_factory=list
    )  # pieces but menus and asides, and whether each is firm
    _subject: set[str] = field(default_factory=set)
    _place: _Place = _Place.HEAD
    _suspect: bool = False  # a firm cue has been seen
    _entries: int = 0  # labels and links in a row
    _run: int = 0  # prose in a row

    @property
    def has_banner(self) -> bool:
        return any(sighting.cue.kind is WallKind.CONSENT for sighting in self.sightings)

    @property
    def is_ample(self) -> bool:
        return self.prose + self.data // 2 >= PLENTY

    @property
    def opens_with_data(self) -> bool:
        return any(piece.is_literal or piece.text.startswith(("{", "[{")) for piece, _ in self._own[:1])

    @property
    def is_plain_statement(self) -> bool:
        """Whether the page, menus aside, is an answer: two or three impersonal sentences, the first no notice."""
        if len(self._own) not in (2, 3) or self._own[0][1]:
            return False
        is_named_a_wall = any(each.prominent and each.cue.is_firm for each in self.sightings)
        are_impersonal = all(piece.form is PieceForm.PROSE and is_impersonal(piece.text) for piece, _ in self._own)
        return are_impersonal and (not is_named_a_wall or says("discussion", self._own[0][0].text))

    @cached_property
    def repeated_notice(self) -> str | None:
        """A portal's ticker is often all that is left of it: one notice, once for each turn of the carousel."""
        if self.sentences > 3 or self.data:
            return None
        repeated = [piece.text for piece, _ in self._own[:20] if piece.size > 15 and self.text.count(piece.text) >= 3]
        is_all = sum(map(size_of, repeated)) >= 0.7 * (self.prose + self.phrases)
        return repeated[0] if repeated and is_all else None

    def add_title(self) -> None:
        for position, part in enumerate(filter(None, map(str.strip, _TITLE_BREAK.split(self.title)))):
            cue = read_cue(part, names_page=True)
            exact = isinstance(cue, Cue) and cue.is_exact
            if not exact and says("guides", part):
                self.is_guide = True
                self.explanations += 1
            elif isinstance(cue, Cue):
                self._sight(cue, prominent=True)
                if cue.is_firm:
                    self._place = _Place.TEXT
                    continue
            if position == 0:  # the later parts name the site
                self._subject = {
                    term for term in index_terms(part) if len(term) > 2 or not term.isascii()
                } - _NO_SUBJECT

    def add(self, piece: Piece) -> None:
        self.first_line = self.first_line or piece.text
        settled = self.prose >= _LEAD and not self._suspect
        # Deep in the prose or in a menu, only the end of a teaser can still matter.
        is_deep = settled or (piece.form is PieceForm.LINK and self._entries >= 2 * _MENU)
        unread = piece.is_literal or (is_deep and not may_say("gate_words", piece.text))
        reading = None if unread else read_cue(piece.text, names_page=piece.is_heading)
        if isinstance(reading, Cue) and not self._suspect and self._introduces_a_quotation():
            reading = Remark.MENTION
        if reading not in (Remark.MENU, Remark.ASIDE) and not (piece.is_heading and piece.text in self.title):
            self._own.append((piece, isinstance(reading, Cue) and reading.is_firm))
        self._run = self._run + piece.size if piece.form is PieceForm.PROSE and reading is None else 0
        if self._run > _LEAD:
            self._place = _Place.TEXT
        if piece.form is PieceForm.LINK:
            self._add_link(piece, reading)
        elif isinstance(reading, Cue) and reading.strength is not Strength.TRACE:
            self._add_cue(piece, reading)
        elif isinstance(reading, Remark):
            self._add_remark(piece, reading)
        elif (
            piece.size < 400
            and piece.text.replace(" ", "") in self.title.replace(" ", "")
            and not piece.text.endswith((".", "。"))
        ):
            self._add_echo(piece)
        else:
            if reading and self._place is not _Place.SIDEBAR:
                self._sight(reading)
            self._add_content(piece, settled)

    def _introduces_a_quotation(self) -> bool:
        """Whether the last piece is like "I get this:"."""
        return any(piece.text.endswith((":", "：")) and says("discussion", piece.text) for piece, _ in self._own[-1:])

    def _sight(self, cue: Cue, *, prominent: bool = False) -> None:
        self.sightings.append(Sighting(cue, self.body, prominent))
        self._suspect |= cue.is_firm

    def _add_entry(self) -> None:
        self._entries += 1
        if self._entries >= _MENU and self._place is _Place.NOTICE:
            self._place = _Place.FOOT

    def _add_echo(self, piece: Piece) -> None:
        """The title over again, below a menu, is where the page's own text begins."""
        if self.navigation and self.title.startswith(piece.text) and piece.size >= _SHORT_TITLE:
            if self._place is _Place.HEAD and self.prose + self.phrases < _TERSE:  # only the header's slogans
                self.prose = self.body = self.facts = self.phrases = self.sentences = 0
            self._place = _Place.TEXT

    def _add_link(self, piece: Piece, reading: Cue | Remark | None) -> None:
        self.navigation += 1
        self._add_entry()
        if reading is Remark.EXCUSE:
            self.excuses += 1
        elif isinstance(reading, Cue) and reading.strength is not Strength.TRACE:
            # A link named "404" or "Access denied" leads to such a page; it does not make this page one.
            if reading.strength is Strength.HINT or reading.kind in (
                WallKind.SUBSCRIBE,
                WallKind.REGISTER,
                WallKind.LOGIN,
            ):
                self._sight(reading)
        elif piece.size > 30:
            self.headlines += min(piece.size, _TERSE)

    def _add_cue(self, piece: Piece, cue: Cue) -> None:
        self._sight(cue, prominent=piece.is_heading)
        self.excuses += cue.excused
        if cue.is_firm and cue.kind not in INCIDENTAL:
            self._place, self._entries = _Place.NOTICE, 0
        if piece.form is PieceForm.DATA and not cue.is_firm:
            self.data += piece.size
        elif cue.strength is not Strength.NOTICE and piece.form is PieceForm.PROSE:
            self.prose += piece.size // 2
            self.body += piece.size if self._count_shared(piece.text) > 1 else max(0, piece.size - _TERSE)

    def _add_remark(self, piece: Piece, remark: Remark) -> None:
        if remark is Remark.MENTION:
            self.explanations += self._place not in _SURROUNDINGS
            self.prose += piece.size
            self.body += piece.size
        elif remark is Remark.EXCUSE:
            self.excuses += 1
            self._sight(Cue(WallKind.ERROR, Strength.EXCUSE, piece.text[:80]))
            if self._place is _Place.HEAD and self.body < _TERSE // 2:
                self._place, self._entries = _Place.NOTICE, 0
            size = piece.size if self._count_shared(piece.text) else max(0, piece.size - _TERSE)
            self.prose += size
            self.body += size
        elif remark is not Remark.ASIDE:
            self.navigation += 1
            self._add_entry()
            if remark is Remark.SIDEBAR and (self._place is not _Place.HEAD or self.navigation > _MENU):
                self._place = _Place.SIDEBAR

    def _add_content(self, piece: Piece, settled: bool) -> None:
        lower = piece.text.lower()
        self.items += piece.is_item
        size = piece.size // 4 if self._place in _SURROUNDINGS else piece.size
        if promise := PATTERNS.reading_time.fullmatch(lower):
            self.minutes_promised = self.minutes_promised or int(promise[1])
        if piece.form is not PieceForm.DATA and not self.about_cookies and PATTERNS.cookie_talk.search(lower):
            self.cookie_talk += piece.size
            if PATTERNS.cookie_banner.search(lower):
                self._sight(Cue(WallKind.CONSENT, Strength.HINT, piece.text[:80]))
        elif piece.form is PieceForm.PROSE:
            self.prose += size
            self.sentences += self._place not in _SURROUNDINGS
            self._entries = 0
            if settled:
                self.body += size
            else:
                self._weigh(piece.text, size)
        elif piece.form is PieceForm.DATA:
            self.data += size
        elif piece.form is PieceForm.PHRASE and not settled and (entries := count_menu_entries(piece.text)) >= 3:
            self.navigation += entries
        elif piece.form is PieceForm.PHRASE:
            self.phrases += size // 4 if piece.is_heading else size
        elif not piece.is_heading:
            self.labels += 1
            self._add_entry()

    def _weigh(self, sentence: str, size: int) -> None:
        """A wall talks to its visitor about the visit. Content talks about something else, and gives particulars."""
        if self._place in _SURROUNDINGS:
            self.body += size // 3 if says("shop_talk", sentence) else size
        elif says("discussion", sentence):
            self.explanations += 1
            self.body += size
        else:
            shared = self._count_shared(sentence)
            figure = PATTERNS.figure.search(sentence)
            if says("shop_talk", sentence) and not self.is_guide:
                self.body += size if figure or shared else size // 3
            else:
                self.body += size
                self.facts += size if figure or shared > 1 or self.is_guide else 0

    def _count_shared(self, sentence: str) -> int:
        """The words that a sentence has in common with the title. A single one may be only the site's name."""
        return len(self._subject.intersection(index_terms(sentence[:400]))) if self._subject else 0


def survey(title: str, text: str) -> Survey:
    """Take stock of a page, as far as the point where it has shown ample content."""
    title = " ".join(title.split())
    page = Survey(title, text, about_cookies=bool(PATTERNS.cookie_policy_title.match(title.lower())))
    page.add_title()
    for piece in pieces_of(text):
        page.add(piece)
        if page.is_ample:
            break
    return page
