"""Tell a page's own content from a wall, a shell or an error page.

A cue alone decides nothing: it must outweigh the content around it. See docs/content-check.md.
"""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from nightcrawl.evidence.content.cues import Cue, Strength, may_hold_gate
from nightcrawl.evidence.content.features import Sighting, Survey, is_plain_statement, survey
from nightcrawl.evidence.content.prose import has_prose
from nightcrawl.evidence.content.wording import Kind


class Reason(StrEnum):
    LOGIN_WALL = "login_wall"
    PAYWALL = "paywall"
    BOT_CHECK = "bot_check"
    SOFT_404 = "soft_404"
    ERROR_PAGE = "error_page"
    EMPTY_PAGE = "empty_page"


@dataclass(frozen=True)
class Rejection:
    reason: Reason
    why: str


@dataclass(frozen=True)
class _Family:
    """Kinds of page whose cues add up, and how much content, in UTF-8 bytes, those cues outweigh."""

    kinds: tuple[Kind, ...]
    by_points: tuple[int, ...]  # the last holds for any more points
    notice: int = 0  # added when one cue is a notice


_PLENTY = 2500  # sizes are in UTF-8 bytes
_MORE_THAN_A_NOTICE = 1500
_LONGEST_WALL = 100_000  # characters; also what bounds the work
_MOST_WALL_LINES = 2000
_ANSWER = 40  # about one short sentence
_PROMPT = 28  # what a sentence of instructions to the visitor comes to, once discounted
_BANNER = 300  # more talk of cookies than this is a dialogue or a policy
_READ_A_MINUTE = 1300  # what each minute of a "9 min read" promises
_NOT_FOUND_TITLES = ("404", "not found", "不存在", "找不到")

_STATUS = re.compile(r"\d{3,6}\b")
_PRICE_LIST = re.compile(r"pricing|\bplans\b|价格|價格|定价|套餐|方案")

_TEASER = _Family((Kind.SUBSCRIBE, Kind.REGISTER), (0, 0, 200, 500, 800, 1000), notice=1400)
_FAILURE = _Family((Kind.CHALLENGE, Kind.MISSING, Kind.ERROR, Kind.PLACEHOLDER), (0, 50, 90, 160, 300, 500, 800, 1200))
_LOGIN = _Family((Kind.LOGIN,), (0, 30, 70, 130, 250, 400, 600))
_SHELL = _Family((Kind.SHELL,), (0, 20, 40, 50, 80, 100))

_FINDINGS = {
    Kind.CHALLENGE: (Reason.BOT_CHECK, "A check for robots"),
    Kind.MISSING: (Reason.SOFT_404, "A not-found notice"),
    Kind.SUBSCRIBE: (Reason.PAYWALL, "A demand to pay"),
    Kind.REGISTER: (Reason.LOGIN_WALL, "A demand to log in"),
    Kind.LOGIN: (Reason.LOGIN_WALL, "A demand to log in"),
    Kind.ERROR: (Reason.ERROR_PAGE, "An error notice"),
    Kind.PLACEHOLDER: (Reason.EMPTY_PAGE, "A placeholder"),
    Kind.CONSENT: (Reason.EMPTY_PAGE, "A request for consent"),
    Kind.SHELL: (Reason.EMPTY_PAGE, "A loading or browser notice"),
}


def check_content(title: str, text: str) -> Rejection | None:
    """Say why a page is not content, or None when it is. `text` is unescaped Markdown or plain text."""
    if not text or text.isspace():
        lines = []
    elif len(text) > _LONGEST_WALL:
        return None
    else:
        lines = text.split("\n")
    # A site often fills its not-found page with blurbs of other pages, which the quick test takes for prose.
    name = title[:100].lower()
    doubt = 3 if any(word in name for word in _NOT_FOUND_TITLES) else 1
    if has_prose(lines, _PLENTY * doubt) or len(set(lines)) > _MOST_WALL_LINES:
        return None
    if has_prose(lines, _MORE_THAN_A_NOTICE * doubt) and not may_hold_gate(text):
        return None
    page = survey(title, lines, _PLENTY)
    if page is None or is_plain_statement(title, lines):
        return None
    prevailing = [cue for family in (_TEASER, _FAILURE, _LOGIN, _SHELL) for cue in _prevailing(family, page)]
    if cues := prevailing + _consent_wall(page):
        cue = min(cues, key=_precedence)
        reason, finding = _FINDINGS[cue.kind]
        return Rejection(reason, f'{finding} stands in place of the content: "{cue.quote}"')
    return _emptiness(page)


def _precedence(cue: Cue) -> tuple[int, ...]:
    """Name a page by its surest cue. Any wall may also ask for JavaScript or consent, so those come last."""
    incidental = cue.kind in (Kind.CONSENT, Kind.SHELL)
    vague = cue.strength not in (Strength.NOTICE, Strength.LABEL)
    return cue.strength is Strength.EXCUSE, not cue.is_firm, incidental, vague, cue.kind.value, cue.strength.value


def _prevailing(family: _Family, page: Survey) -> list[Cue]:
    """The family's cues if together they outweigh the page's content, else none."""
    seen = [sighting for sighting in page.sightings if sighting.cue.kind in family.kinds]
    if not seen:
        return []
    points = max(0, min(_points(family, seen, page), len(family.by_points) - 1))
    allowance = family.by_points[points]
    if any(sighting.cue.strength is Strength.NOTICE for sighting in seen):
        allowance += family.notice
    if family is _TEASER and points >= 2 and page.minutes_promised >= 3:
        allowance = max(allowance, min(_PLENTY, page.minutes_promised * _READ_A_MINUTE // 4))
    return [sighting.cue for sighting in seen] if _content_beside(family, seen, page) < allowance else []


def _points(family: _Family, seen: list[Sighting], page: Survey) -> int:
    """The strength of the case against a page. Weak cues are capped, so that no number of them outweighs much."""
    cues = {sighting.cue.quote.lower(): sighting.cue for sighting in seen}.values()
    count = Counter(cue.strength for cue in cues)
    firm = 3 * count[Strength.NOTICE] + 2 * (count[Strength.LABEL] + count[Strength.LOOSE])
    hints = min(count[Strength.HINT], 3)
    if family is _TEASER:
        # Any news page advertises subscriptions, and a price list sells them.
        pressing = hints >= (2 if page.minutes_promised >= 3 else 3) and page.prose >= page.data
        return firm + hints if firm or (pressing and not _PRICE_LIST.search(page.title.lower())) else 0
    if family is _LOGIN and not firm:
        # Many sites keep a login form in the header of every page.
        return min(hints + count[Strength.TRACE], 3) - (0 < hints < 3) - page.explanations
    if len({code[0] for other in page.sightings if (code := _STATUS.match(other.cue.quote))}) > 1:
        return 0  # a list of error codes
    traces = min(count[Strength.TRACE], 3 if firm >= 3 else 2 if page.excuses else 1)
    prominent = any(sighting.prominent and sighting.cue.is_firm for sighting in seen)
    headed = prominent or bool(count[Strength.LABEL] and count[Strength.NOTICE])
    return firm + hints + traces + min(page.excuses, 2) + headed - 2 * page.explanations


def _content_beside(family: _Family, seen: list[Sighting], page: Survey) -> int:
    if family is _TEASER:
        return page.body + page.data // 4
    # A wall leads with its notice. One that follows the prose belongs to a widget or a footer.
    first = next((sighting for sighting in seen if sighting.cue.is_firm), seen[0])
    if not (first.cue.is_firm or page.excuses):
        lists = page.data + page.phrases + page.headlines
    elif first.cue.strength not in (Strength.NOTICE, Strength.LABEL):
        lists = page.data + (page.phrases + page.headlines) // 3
    elif first.cue.kind is Kind.MISSING:
        lists = page.data // 4  # headlines and prices surround any not-found notice
    else:
        lists = page.data + page.phrases // 3  # but a widget's notice also stands beside lists and tables
    return page.body + 2 * max(0, first.after - _ANSWER) + 2 * page.facts + lists


def _consent_wall(page: Survey) -> list[Cue]:
    """A full dialogue strays from its keywords, so it may hold some other prose. A mere banner outweighs nothing."""
    seen = [sighting for sighting in page.sightings if sighting.cue.kind is Kind.CONSENT and sighting.cue.is_firm]
    leads = bool(seen) and seen[0].after < 2 * _ANSWER
    content = page.body + page.data + page.phrases // 2
    return [seen[0].cue] if leads and page.cookie_talk > max(_BANNER // len(seen), 2 * content) else []


def _emptiness(page: Survey) -> Rejection | None:
    """Reject a page that gives no cue but has nothing to read."""
    if not page.first_line:
        return Rejection(Reason.EMPTY_PAGE, "The page has no text.")
    # Menus carry stray slogans and figures, so the longer they are the more it takes to be content.
    least = min(10 + page.navigation // 2, _ANSWER)
    banner_only = page.has_banner and page.cookie_talk <= _BANNER
    answers = page.sentences >= 2 or page.body == page.prose
    said = (page.prose if answers else page.body) + (0 if banner_only else page.cookie_talk)
    if said >= (least if answers else max(least, _PROMPT)) or page.data >= least or page.headlines >= 600:
        return None
    quote = page.first_line[:80]
    if page.navigation >= 3 and page.phrases < min(5 * (page.navigation + page.labels), 400):
        return Rejection(Reason.EMPTY_PAGE, f'The page holds only navigation, from "{quote}" on.')
    # Without a title to compare it with, a lone phrase is most likely the title itself.
    if page.phrases < (_ANSWER // 2 if page.title else _ANSWER) and page.labels < 4:
        return Rejection(Reason.EMPTY_PAGE, f'The page holds little more than "{quote}"')
    return None
