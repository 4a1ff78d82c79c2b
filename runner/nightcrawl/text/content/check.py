"""Tell a page's own content from a login page, a bot check or an error page. See docs/content-check.md."""

import re
from math import inf

from nightcrawl.text.content import rules
from nightcrawl.text.content.classifier import Model, measure_survey, read_text, shipped_model
from nightcrawl.text.content.cues import may_hold_gate, may_name_bots
from nightcrawl.text.content.features import PLENTY, survey
from nightcrawl.text.content.prose import is_chinese, prose_in
from nightcrawl.text.content.rejection import Reason, Rejection

__all__ = ["Reason", "Rejection", "assess", "check_content"]

_MORE_THAN_A_NOTICE = 1700  # UTF-8 bytes of prose
_MORE_THAN_A_BRIEF_NOTICE = 800  # in Chinese, or beside a block of code
_LONG_BOT_CHECK = range(200, 15_000)  # characters
_LONGEST_WALL = 100_000  # also what bounds the work
_MOST_WALL_LINES = 2000
# The rules are slow. They seldom lift a score to the threshold from below the first of these, or from below the
# second unless the page has one of the stems in which a site speaks to its visitor.
_CLEARLY_CONTENT, _LIKELY_CONTENT = -3.5, -1.0
_TO_THE_VISITOR = frozenset(
    {"your", "youre", "youve", "pleas", "sorry", "oops", "javas", "404", "page", "site", "websi"}
)
_SHORT = 350  # characters, which the rules read quickly
_NOT_FOUND = ("404", "not found", "不存在", "找不到")
_PDF = re.compile(
    r"(?:[^\n`]{0,150}\n\s*+)?\W{0,10}%PDF-\d\.\d\s*+(?:%|\d+ 0 obj|[\x80-\xff\ufffd]|$)"
)  # a reader may add a title
_NOT_TEXT = re.compile("[\ufffd\x00-\x08\x0e-\x1a]")


def check_content(title: str, text: str) -> Rejection | None:
    """Say why a page is not content, or None when it is. `text` is unescaped Markdown or plain text."""
    model = shipped_model()
    score, rejection = assess(title, text, model)
    return rejection if score > model.threshold else None


def assess(title: str, text: str, model: Model) -> tuple[float, Rejection | None]:
    """A page's score, and what to call it if that is too high. The score is infinite where rules alone decide."""
    if rejection := _raw_bytes(text):
        return inf, rejection
    if not text or text.isspace():
        text = ""
    elif len(text) > _LONGEST_WALL:
        return -inf, None
    title, lines = title[:300], text.split("\n")
    if (
        len(text) in _LONG_BOT_CHECK
        and may_name_bots(title, text)
        and (rejection := rules.long_bot_check(title, lines))
    ):
        return inf, rejection
    chinese = is_chinese(text)
    notice = _MORE_THAN_A_BRIEF_NOTICE if chinese or "\n```" in text else _MORE_THAN_A_NOTICE
    if _is_plainly_content(title, text, lines, notice):
        return -inf, None
    if chinese:  # the classifier has too few Chinese pages to learn from
        rejection = rules.verdict(survey(title, lines), lines)
        return inf if rejection else -inf, rejection
    features = read_text(title, text)
    score = model.score(features)
    floor = _LIKELY_CONTENT if features.terms.isdisjoint(_TO_THE_VISITOR) else _CLEARLY_CONTENT
    if score < floor and len(text) > _SHORT and not (_says_not_found(title) or may_hold_gate(text)):
        return -inf, None
    page = survey(title, lines)
    verdict = rules.verdict(page, lines)
    if verdict and rules.is_sure(page):
        return inf, verdict
    if not verdict and rules.is_data(page):
        return -inf, None
    score += model.score(measure_survey(page, verdict, lines))
    return score, verdict or rules.best_guess(page)


def _raw_bytes(text: str) -> Rejection | None:
    start = text[:2000]
    if "%PDF-" in start and _PDF.match(start):
        return Rejection(Reason.UNREADABLE, "The text is the raw bytes of a PDF file.")
    if "\ufffd" in start and len(_NOT_TEXT.findall(start)) * 5 > len(start):
        return Rejection(Reason.UNREADABLE, "The text is the raw bytes of a file, or is in the wrong encoding.")
    return None


def _says_not_found(title: str) -> bool:
    return any(map(title.lower().__contains__, _NOT_FOUND))


def _is_plainly_content(title: str, text: str, lines: list[str], notice: int) -> bool:
    # A site often fills its not-found page with blurbs of other pages, which the quick test takes for prose.
    doubt = 3 if _says_not_found(title) else 1
    prose = prose_in(lines, PLENTY * doubt)
    if prose >= PLENTY * doubt or (prose >= notice * doubt and not may_hold_gate(text)):
        return True
    return len(lines) > _MOST_WALL_LINES and len(set(lines)) > _MOST_WALL_LINES
