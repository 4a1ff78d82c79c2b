"""Says why a page is not content, once the regression has judged it so."""

from nightcrawl.text.content.cues import INCIDENTAL, Cue, Strength, WallKind
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl.text.content.survey import Survey
from nightcrawl.text.scripts import size_of

_FINDINGS = {
    WallKind.CHALLENGE: (Reason.BOT_CHECK, "A check for robots"),
    WallKind.MISSING: (Reason.SOFT_404, "A not-found notice"),
    WallKind.SUBSCRIBE: (Reason.PAYWALL, "A demand to pay"),
    WallKind.REGISTER: (Reason.LOGIN_WALL, "A demand to log in"),
    WallKind.LOGIN: (Reason.LOGIN_WALL, "A demand to log in"),
    WallKind.ERROR: (Reason.ERROR_PAGE, "An error notice"),
    WallKind.PLACEHOLDER: (Reason.EMPTY_PAGE, "A placeholder"),
    WallKind.APP: (Reason.EMPTY_PAGE, "A prompt to get an app"),
    WallKind.CONSENT: (Reason.EMPTY_PAGE, "A request for consent"),
    WallKind.SHELL: (Reason.EMPTY_PAGE, "A loading or browser notice"),
}
_LONG_MENU = 10  # entries


def reason_for(page: Survey) -> Rejection:
    cues = [sighting.cue for sighting in page.sightings if _counts(sighting.cue, page)]
    if page.repeated_notice and not any(cue.is_firm for cue in cues):
        return Rejection(Reason.EMPTY_PAGE, f'The page only repeats "{page.repeated_notice[:80]}"')
    if cues:
        return named_by(cues)
    quote = page.first_line[:80]
    if not quote:
        why = "The page has no text."
    elif page.prose > size_of(quote):
        why = f'The page reads like a menu or a notice, from "{quote}" on.'
    elif page.navigation >= 3:
        why = f'The page holds only navigation, from "{quote}" on.'
    else:
        why = f'The page holds little more than "{quote}"'
    return Rejection(Reason.EMPTY_PAGE, why)


def named_by(cues: list[Cue]) -> Rejection:
    cue = min(cues, key=_precedence)
    reason, finding = _FINDINGS[cue.kind]
    return Rejection(reason, f'{finding} stands in place of the content: "{cue.quote}"')


def _counts(cue: Cue, page: Survey) -> bool:
    """Stray cues are common in menus and cookie banners."""
    if cue.kind is WallKind.CONSENT:
        return page.cookie_talk > max(page.body, 100)
    like_it = {each.cue.quote for each in page.sightings if each.cue.kind is cue.kind}
    is_among_labels = (
        page.navigation >= _LONG_MENU or page.labels >= _LONG_MENU or not (page.prose or page.navigation < 3)
    )
    return cue.is_firm or page.excuses > 0 or len(like_it) > 1 or not is_among_labels


def _precedence(cue: Cue) -> tuple[int, ...]:
    """Name a page by its surest cue."""
    weaknesses = (
        cue.strength is Strength.EXCUSE,
        not cue.is_firm,
        cue.kind in INCIDENTAL,
        cue.strength is Strength.TRACE,
    )
    return *weaknesses, not cue.is_exact, cue.kind.value, cue.strength.value
