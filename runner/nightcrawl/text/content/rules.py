"""The rules: a cue alone decides nothing, and must outweigh the content around it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from nightcrawl.text.content.cues import (
    Cue,
    Remark,
    Strength,
    asks,
    is_announcement,
    is_impersonal,
    read_cue,
    talks_of_bots,
)
from nightcrawl.text.content.features import PLENTY, Sighting, Survey, is_plain_statement
from nightcrawl.text.content.prose import Form, pieces_of, sentences_of, size_of
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl.text.content.wording import Kind


@dataclass(frozen=True)
class _Family:
    """Kinds of page whose cues add up, and how much content, in UTF-8 bytes, those cues outweigh."""

    kinds: tuple[Kind, ...]
    by_points: tuple[int, ...]  # the last holds for any more points
    notice: int = 0  # added when one cue is a notice


_OPENING = 5  # sentences
_MOST_PIECES = 150
_ANSWER = 40  # about one short sentence; sizes are in UTF-8 bytes
_PROMPT = 28  # what a sentence of instructions to the visitor comes to, once discounted
_BANNER = 300  # more talk of cookies than this is a dialogue or a policy
_READ_A_MINUTE = 1300  # what each minute of a "9 min read" promises

_STATUS = re.compile(r"\d{3,6}\b")
_PRICE_LIST = re.compile(r"pricing|\b(?:plans|prices|rates|fees)\b|价格|價格|定价|套餐|方案")

_TEASER = _Family((Kind.SUBSCRIBE, Kind.REGISTER), (0, 0, 200, 500, 800, 1000), notice=1400)
_FAILURE = _Family(
    (Kind.CHALLENGE, Kind.MISSING, Kind.ERROR, Kind.PLACEHOLDER, Kind.APP), (0, 50, 90, 160, 300, 500, 800, 1200)
)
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
    Kind.APP: (Reason.EMPTY_PAGE, "A prompt to get an app"),
    Kind.CONSENT: (Reason.EMPTY_PAGE, "A request for consent"),
    Kind.SHELL: (Reason.EMPTY_PAGE, "A loading or browser notice"),
}


def verdict(page: Survey, lines: list[str]) -> Rejection | None:
    """What the rules alone make of a page."""
    if page.is_ample:
        return None
    prevailing = [cue for family in (_TEASER, _FAILURE, _LOGIN, _SHELL) for cue in _prevailing(family, page)]
    cues = prevailing + _consent_wall(page)
    rejection = None if any(cue.is_firm for cue in cues) else _repeated_notice(page, lines)
    rejection = rejection or (_name_by(cues) if cues else _emptiness(page))
    return None if rejection and is_plain_statement(page.title, lines) else rejection


def is_sure(page: Survey) -> bool:
    """Whether a rejection needs no second opinion: a blank page, a teaser, or a notice under a title that agrees."""
    if not (page.prose or page.phrases or page.data or page.labels or page.headlines):
        return True
    if any(cue.is_firm or page.minutes_promised for cue in _prevailing(_TEASER, page)):
        return True  # its words are an article's, so the classifier would pass it
    cues = _prevailing(_FAILURE, page)
    seen = [sighting for sighting in page.sightings if sighting.cue in cues and sighting.cue.is_firm]
    has_notice = any(not sighting.prominent and sighting.cue.strength is Strength.NOTICE for sighting in seen)
    return has_notice and not page.is_guide and any(sighting.prominent for sighting in seen)


def is_data(page: Survey) -> bool:
    """Whether the page is a price list, a table or JSON, which have no prose for the classifier to go by."""
    cues = [sighting.cue for sighting in page.sightings if sighting.cue.kind is not Kind.CONSENT]
    if _PRICE_LIST.search(page.title.lower()):
        return page.data > 0 and not any(cue.is_firm for cue in cues)
    return not cues and page.first_line.startswith(("|", '{"', '{ "', "[{", "[ {"))


def best_guess(page: Survey) -> Rejection:
    """Name a page that only the classifier rejects. Stray cues are common in menus and cookie banners."""
    cues = [
        cue
        for cue in (sighting.cue for sighting in page.sightings)
        if (page.cookie_talk > max(page.body, 100) if cue.kind is Kind.CONSENT else cue.is_firm or page.navigation < 10)
    ]
    if cues:
        return _name_by(cues)
    return Rejection(Reason.EMPTY_PAGE, f'The page reads like a menu or a notice, from "{page.first_line[:80]}" on.')


def _name_by(cues: list[Cue]) -> Rejection:
    cue = min(cues, key=_precedence)
    reason, finding = _FINDINGS[cue.kind]
    return Rejection(reason, f'{finding} stands in place of the content: "{cue.quote}"')


def _repeated_notice(page: Survey, lines: list[str]) -> Rejection | None:
    """A portal's ticker is often all that is left of it: one notice, once for each turn of the carousel."""
    if page.sentences > 3 or page.data:
        return None
    counts = Counter(sentence for line in lines for sentence in sentences_of(line.strip()) if len(sentence) > 5)
    repeated = [sentence for sentence, count in counts.items() if count >= 3]
    is_all = sum(map(size_of, repeated)) >= 0.7 * (page.prose + page.phrases)
    if repeated and is_all and (any(map(is_announcement, repeated)) or repeated[0] in map(str.strip, lines)):
        return Rejection(Reason.EMPTY_PAGE, f'The page only repeats "{" ".join(repeated[0][:80].split())}"')
    return None


def long_bot_check(title: str, lines: list[str]) -> Rejection | None:
    """Find a bot check that explains itself at length: it opens with its notice, and never changes the subject."""
    if asks(title) and not _is_challenge(read_cue(title), Strength.LABEL):
        return None
    pieces = list(islice(pieces_of(lines), _MOST_PIECES))
    sentences = [piece.text for piece in pieces if piece.form is Form.PROSE]
    names = [title, *(piece.text for piece in pieces[:_OPENING] if piece.heading)]
    cues = [cue for name in names if (cue := _is_challenge(read_cue(name, names_page=True), Strength.LABEL))]
    cues += [cue for text in names + sentences[:_OPENING] if (cue := _is_challenge(read_cue(text), Strength.NOTICE))]
    if not cues or 3 * sum(map(talks_of_bots, sentences)) < len(sentences):
        return None
    return _name_by(cues) if 4 * sum(not is_impersonal(text) for text in sentences) >= len(sentences) else None


def _is_challenge(cue: Cue | Remark | None, strength: Strength) -> Cue | None:
    return cue if isinstance(cue, Cue) and cue.kind is Kind.CHALLENGE and cue.strength is strength else None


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
        allowance = max(allowance, min(PLENTY, page.minutes_promised * _READ_A_MINUTE // 4))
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
    is_lone = not page.title and page.phrases <= size_of(page.first_line)
    if (is_lone or page.phrases < (_ANSWER // 2 if page.title else _ANSWER)) and page.labels < 4:
        return Rejection(Reason.EMPTY_PAGE, f'The page holds little more than "{quote}"')
    return None
