"""Tell a page's own content from a login page, a bot check or an error page. See docs/content-check.md."""

import re
from itertools import islice
from math import inf

from nightcrawl.text import data
from nightcrawl.text.content.classifier import Classifier, shipped_classifier
from nightcrawl.text.content.cues import Cue, Strength, WallKind, is_impersonal, may_say, read_cue, says
from nightcrawl.text.content.features import (
    is_data,
    is_headed_notice,
    is_teaser,
    survey_features,
    terms_of,
    word_features,
)
from nightcrawl.text.content.pieces import PATTERNS, URL, PieceForm, pieces_of, prose_in
from nightcrawl.text.content.portals import bare_portal
from nightcrawl.text.content.reasons import named_by, reason_for
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl.text.content.survey import PLENTY, survey
from nightcrawl.text.scripts import is_chinese

__all__ = ["Reason", "Rejection", "assess", "check_content"]

_MORE_THAN_A_NOTICE = 1700  # UTF-8 bytes of prose
_MORE_THAN_A_BRIEF_NOTICE = 800  # in Chinese, or beside a block of code
_LONG_BOT_CHECK = range(100, 15_000)  # characters
_LONGEST_WALL = 100_000  # also what bounds the work
_MOST_WALL_LINES = 2000
_OPENING = 5  # sentences
_MOST_PIECES = 150
# The survey is slow. It seldom lifts a score to the threshold from below the first of these, or from below the
# second unless the page has one of the stems in which a site speaks to its visitor.
_CLEARLY_CONTENT, _LIKELY_CONTENT = -2.5, -1.0
_TO_THE_VISITOR = terms_of(data.table("content")["to_the_visitor"])
_SHORT = 350  # characters, which are surveyed quickly
_PDF = re.compile(
    r"(?:[^\n`]{0,150}\n\s*+)?\W{0,10}%PDF-\d\.\d\s*+(?:%|\d+ 0 obj|[\x80-\xff\ufffd]|$)"
)  # a reader may add a title
_NOT_TEXT = re.compile("[\ufffd\x00-\x08\x0e-\x1a]")


def check_content(title: str, text: str) -> Rejection | None:
    """Say why a page is not content, or None when it is. `text` is unescaped Markdown or plain text."""
    margin, rejection = assess(title, text, shipped_classifier())
    return rejection if margin > 0 else None


def assess(title: str, text: str, classifier: Classifier) -> tuple[float, Rejection | None]:
    """How far a page's score is above the threshold, and what to call it if so. Where rules decide, it is infinite."""
    if rejection := _raw_bytes(text):
        return inf, rejection
    if not text or text.isspace():
        text = ""
    elif len(text) > _LONGEST_WALL:
        return -inf, None
    title = title[:300]
    if len(text) in _LONG_BOT_CHECK and (rejection := _long_bot_check(title, text)):
        return inf, rejection
    if is_plainly_content(title, text):
        return -inf, None
    is_english = not in_chinese(text)
    if is_english:
        terms, measures = word_features(title, text)
        score = classifier.english.score(measures, terms)
        floor = _LIKELY_CONTENT if terms.isdisjoint(_TO_THE_VISITOR) else _CLEARLY_CONTENT
        if score < floor and len(text) > _SHORT and not (_says_not_found(title) or may_say("gate_words", text)):
            return -inf, None
    page = survey(title, text)
    if not is_english and (rejection := bare_portal(title, text)):
        # A notice on it says more.
        return inf, named if (named := reason_for(page)).reason is not Reason.EMPTY_PAGE else rejection
    if is_data(page) or (page.is_ample and page.sentences > 1):
        return -inf, None
    surveyed = survey_features(page)
    # The words of a teaser, or of the blurbs under a notice, are an article's.
    if is_english and not (is_teaser(page) or is_headed_notice(page)):
        margin = score + classifier.english.score(surveyed) - classifier.english.threshold
    else:
        margin = classifier.survey.score(surveyed) - classifier.survey.threshold
    return margin if page.first_line else inf, reason_for(page)


def in_chinese(text: str) -> bool:
    return not text.isascii() and is_chinese(URL.sub("", text[:4000]))


def _long_bot_check(title: str, text: str) -> Rejection | None:
    """Find a bot check that explains itself at length: it opens with its notice, and never changes the subject."""
    if not may_say("bot_words", f"{title} {text[:400]}") or (
        says("guides", title) and not _challenge(title, Strength.LABEL)
    ):
        return None
    pieces = list(islice(pieces_of(text), _MOST_PIECES))
    sentences = [piece.text for piece in pieces if piece.form is PieceForm.PROSE]
    names = [title, *(piece.text for piece in pieces[:_OPENING] if piece.is_heading)]
    cues = [cue for name in names if (cue := _challenge(name, Strength.LABEL))]
    cues += [cue for each in names + sentences[:_OPENING] if (cue := _challenge(each, Strength.NOTICE))]
    if not cues or 3 * sum(says("bot_talk", each) for each in sentences) < len(sentences):
        return None
    return named_by(cues) if 4 * sum(not is_impersonal(each) for each in sentences) >= len(sentences) else None


def _challenge(text: str, strength: Strength) -> Cue | None:
    cue = read_cue(text)
    return cue if isinstance(cue, Cue) and cue.kind is WallKind.CHALLENGE and cue.strength is strength else None


def _raw_bytes(text: str) -> Rejection | None:
    start = text[:2000]
    if "%PDF-" in start and _PDF.match(start):
        return Rejection(Reason.UNREADABLE, "The text is the raw bytes of a PDF file.")
    if "\ufffd" in start and len(_NOT_TEXT.findall(start)) * 5 > len(start):
        return Rejection(Reason.UNREADABLE, "The text is the raw bytes of a file, or is in the wrong encoding.")
    return None


def _says_not_found(title: str) -> bool:
    return bool(PATTERNS.not_found_title.search(title.lower()))


def is_plainly_content(title: str, text: str) -> bool:
    lines = text.split("\n")
    notice = _MORE_THAN_A_BRIEF_NOTICE if "\n```" in text or in_chinese(text) else _MORE_THAN_A_NOTICE
    # A site often fills its not-found page with blurbs of other pages, which the quick test takes for prose.
    doubt = 3 if _says_not_found(title) else 1
    prose = prose_in(lines, PLENTY * doubt)
    if prose >= PLENTY * doubt or (prose >= notice * doubt and not may_say("gate_words", text)):
        return True
    return len(lines) > _MOST_WALL_LINES and len(set(lines)) > _MOST_WALL_LINES
