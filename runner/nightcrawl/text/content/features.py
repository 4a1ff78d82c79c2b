"""What the regression sees of a page: its words, its sizes, and which groups of known wordings it has."""

import re
from collections import Counter
from itertools import pairwise
from math import log1p
from string import ascii_uppercase

from nightcrawl.text.content.cues import INCIDENTAL, Strength, WallKind
from nightcrawl.text.content.pieces import PATTERNS, URL
from nightcrawl.text.content.survey import Sighting, Survey
from nightcrawl.text.markdown import IMAGE, LINK_TARGET
from nightcrawl.text.terms import stemmed

_READ = 30_000  # characters
_HEAD = 700
_HEAD_OF_PROSE = 500  # read as well, since a long menu can fill the head
_MARKUP = {"![": IMAGE, "](": LINK_TARGET, "<": re.compile(r"</?[a-z]++[^<>]*+>"), "://": URL}
_RUN_TOGETHER = re.compile(r"[A-Z](?<=[a-z].)")  # words, where a capture lost the space: "HelpPrivacy"
_NUMBER = re.compile(r"[0-9](?<= .)(?!(?<=4)0[34] |(?<=5)0[023] )[0-9]*")  # but for the common statuses
_STATUSES = frozenset({"403", "404", "500", "502", "503"})
_STATUS = re.compile(r"\d{3,6}\b")
_ENDS = (".", "!", "?", ":", ";", ",", "。", '."', ".)", ".*", ".**", ".”")
_CAPITALS = ascii_uppercase.encode()

# Sizes of content, in bytes.
_LABEL, _SHORT_ANSWER, _TEASER = 15, 20, 1800
_BESIDE_A_SHELL, _BESIDE_A_NOTICE, _BESIDE_A_KNOWN_WORDING = 100, 400, 1000

_TEASERS = (WallKind.SUBSCRIBE, WallKind.REGISTER)
_FAMILIES = dict.fromkeys(WallKind, "failure") | dict.fromkeys(_TEASERS, "teaser")
_FAMILIES |= {WallKind.LOGIN: "login", WallKind.SHELL: "shell", WallKind.CONSENT: "consent"}


def word_features(title: str, text: str) -> tuple[set[str], dict[str, float]]:
    """The features that are cheap to find: stems and pairs of stems, and some sizes."""
    text = text[:_READ]
    for mark, markup in _MARKUP.items():
        if mark in text:
            text = markup.sub(" ", text)
    lines = dict.fromkeys(map(str.strip, text.split("\n")))
    lines.pop("", None)
    place = prose = entries = 0
    later = []
    for line in lines:
        if _is_prose(line):
            later.append(line[max(0, _HEAD - place) : max(0, _HEAD_OF_PROSE - prose)])
            prose += len(line)
        else:
            entries += line[0] != "|"
        place += len(line) + 1
    terms = terms_of(" ".join([title, " ".join(lines)[:_HEAD], *later]))
    return terms, {
        "bias": 3.0,
        "code or tables": log1p(text.count("\n```") + text.count("\n|") / 2),
        "tiny": place < 80,
        "prose": log1p(prose / 100),
        "much prose": log1p(max(0, prose - 1000) / 500),
        "share of prose": 2 * prose / (place + 1),
        "entries": log1p(entries / 3),
        "several statuses": 2 * (len(terms & _STATUSES) > 1),
    }


def terms_of(text: str) -> set[str]:
    words = (
        _RUN_TOGETHER.sub(lambda capital: f" {capital[0]}", text.replace("'", "").replace("’", ""))
        .encode("ascii", "replace")
        .decode()
    )
    stems = _NUMBER.sub("0", stemmed(words)).split()
    return {*stems, *map(" ".join, pairwise(stems))}


def _is_prose(line: str) -> bool:
    if len(line) < 20 or line[0] == "|" or not (line.endswith(_ENDS) or ". " in line or "。" in line):
        return False
    start = line[:150].encode(errors="replace")
    capitals = len(start) - len(start.translate(None, _CAPITALS))
    return capitals < 0.13 * len(start) + 1  # a menu on one line is full of them


def survey_features(page: Survey) -> dict[str, float]:
    """A value is positive for a sign of a wall, and negative for a sign of content. No weight is negative."""
    return _wordings(page) | _emptiness(page) | {name: -value for name, value in _content(page).items()}


def _wordings(page: Survey) -> dict[str, float]:
    """Each group of wordings that the page has. It counts for less, the more content stands beside it."""
    cues = {each.cue.quote.lower(): each.cue for each in page.sightings}.values()
    has_exact = any(cue.is_exact and cue.kind is not WallKind.CONSENT for cue in cues)
    belief, content = _belief(page), page.body + 2 * page.facts + page.data + page.phrases / 3
    beside_content = belief * _left(content, _BESIDE_A_NOTICE)
    teaser = _left(page.body + page.data, _TEASER) if is_teaser(page) else beside_content * _left(page.data, _LABEL)
    by_family = {
        "failure": beside_content,
        "login": beside_content,
        "teaser": teaser,
        "shell": belief * _left(content, _BESIDE_A_SHELL),
        "consent": page.cookie_talk / (page.cookie_talk + 2 * content + _BESIDE_A_NOTICE),
    }
    groups = Counter((_FAMILIES[cue.kind], cue.strength.name.lower()) for cue in cues)
    found = {" ".join(group): 2 * min(count, 3) ** 0.7 * by_family[group[0]] for group, count in groups.items()}
    return found | {
        "a firm notice": 2 * bool(_walls(page)) * beside_content,
        "a firm notice, however much content": bool(_walls(page)) * belief,
        "a known wording": 2 * has_exact * belief * _left(page.body + page.data, _BESIDE_A_KNOWN_WORDING),
        "a teaser": 3 * is_teaser(page) * teaser,
        "a notice under a title that agrees": 2 * is_headed_notice(page) * belief,
        "excuses": 2 * min(page.excuses, 2) * beside_content,
        "excuses, however much content": min(page.excuses, 2) * belief * _left(page.facts, _BESIDE_A_NOTICE),
    }


def _emptiness(page: Survey) -> dict[str, float]:
    said, navigation = _said(page), log1p(min(page.navigation, 20))
    return {
        "a repeated notice": 2 * bool(page.repeated_notice),
        "nothing to read": 3 * _left(said + 3 * page.labels, _LABEL),
        "little to read": 2 * _left(said, 4 * _LABEL),
        "only navigation": navigation * _left(said, 2 * _LABEL),
        "navigation and no prose": navigation * _left(page.body + page.data, _LABEL),
        "navigation": log1p(page.navigation / 2) / 2,
    }


def _content(page: Survey) -> dict[str, float]:
    is_titled = bool(page.title) and not (_walls(page) and _belief(page) > 0.5)
    has_text = max(page.body + page.data, page.phrases / 2 - page.navigation) >= _SHORT_ANSWER
    return {
        "no reason for doubt": 2,
        "body": log1p(page.body / 50),
        "data": log1p(page.data / 50),
        "explanations": min(page.explanations, 2) * bool(page.body or page.sightings),
        "facts under a title": 2 * (is_titled and page.facts > 0),
        "text under a title": 2 * (is_titled and has_text),
        "a list under a title": 4 * (is_titled and page.items >= max(3, page.navigation / 4)),
        "no cue and no menu": 2 * (not page.sightings and page.navigation < 2 and _said(page) >= _SHORT_ANSWER),
        "a plain statement": 2 * page.is_plain_statement,
    }


def _walls(page: Survey) -> list[Sighting]:
    return [each for each in page.sightings if each.cue.is_firm and each.cue.kind not in INCIDENTAL]


def _belief(page: Survey) -> float:
    """From 1 down: how far the page's notices are its own, and not a widget's or an example."""
    first = _walls(page) or [each for each in page.sightings if each.cue.is_exact and each.cue.kind is WallKind.SHELL]
    prose_before = max(0, first[0].after - 2 * _SHORT_ANSWER) if first else 0
    lists_codes = len({code[0] for each in page.sightings if (code := _STATUS.match(each.cue.quote))}) > 1
    doubt = 2 * page.explanations + 4 * lists_codes + 4 * page.is_plain_statement
    return _left(prose_before, 4 * _SHORT_ANSWER) / (1 + doubt)


def _said(page: Survey) -> float:
    """How much there is to read. One sentence to the visitor is a prompt, but two may be an answer."""
    prose = page.prose if page.sentences > 1 else page.body
    prose += (0 if page.has_banner else page.cookie_talk) + _BESIDE_A_NOTICE * page.is_plain_statement
    return prose + page.data + page.phrases / 4 + page.headlines / 15


def is_headed_notice(page: Survey) -> bool:
    """Whether a notice stands under a title or a heading that agrees with it."""
    firm = [each for each in page.sightings if each.cue.is_firm and _FAMILIES[each.cue.kind] == "failure"]
    has_notice = any(not each.prominent and each.cue.strength is Strength.NOTICE for each in firm)
    return has_notice and not page.is_guide and any(each.prominent for each in firm)


def is_data(page: Survey) -> bool:
    """Whether the page is a price list, a table or JSON, which have no prose to go by."""
    cues = [each.cue for each in page.sightings if each.cue.kind is not WallKind.CONSENT]
    if PATTERNS.price_list_title.search(page.title.lower()):
        return page.data > 0 and not any(cue.is_firm for cue in cues)
    return not cues and page.opens_with_data and page.data > 0


def is_teaser(page: Survey) -> bool:
    """Whether the page demands payment or a login. Any news page advertises those, so a mere hint is not enough."""
    demands = [each.cue for each in page.sightings if each.cue.kind in _TEASERS]
    return any(cue.is_firm for cue in demands) or (len(demands) > 1 and page.minutes_promised >= 3)


def _left(content: float, usual: float) -> float:
    """What is left of a sign of a wall beside so much content: all with none, and half with the `usual` amount."""
    return 1 / (1 + (content / usual) ** 2)
