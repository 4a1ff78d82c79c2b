"""Numbers in English words: "thirty", "one hundred and twenty-five", "half a million", "two-thirds"."""

import re
from collections.abc import Iterator
from decimal import Decimal

from nightcrawl.text import data
from nightcrawl.text.values.written import Written

_WORDS = data.table("numbers")["english"]
_UNITS = {word: n for n, word in enumerate(_WORDS["units"].split())}
_TENS = {word: 10 * n for n, word in enumerate(_WORDS["tens"].split(), 2)}
SCALES: dict[str, int] = _WORDS["scales"]
ORDINALS = {word: n for n, word in enumerate(_WORDS["ordinals"].split(), 1)} | {"thirtieth": 30}
_PARTS = {"half": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if 3 <= n <= 10}

_DIGIT, _SCALE, _TEN = "|".join(list(_UNITS)[:10]), "|".join(SCALES), "|".join(_TENS)
_BELOW_100 = rf"(?:(?:{_TEN})(?:[ -](?:{_DIGIT})\b)?|{'|'.join(_UNITS)})\b"
_SCALED = rf"(?:[ -](?:{_SCALE})\b){{1,3}}"
_AND_A_PART = r"[ -]and[ -](?:a|one)[ -](?:half|quarter)\b"
_NUMBER = re.compile(
    rf"""(?<![a-z])(?:
      (?P<vague>(?:few|several|many|some|couple(?:\ of)?|(?:tens|hundreds|thousands)\ of){_SCALED})
    | (?P<ordinal>(?:{_TEN})[ -](?:{"|".join(w for w in list(ORDINALS)[:9] if w != "second")})\b|twenty-second(?=\ of))
    | (?P<share>(?:(?P<parts>{_DIGIT}|a)[ -](?P<part>{"|".join(_PARTS)})s?\b(?![ -]party)|half\b)
        (?:(?:[ -]of)?(?:[ -]a)?(?P<of>{_SCALED}))?)
    | (?P<whole>(?:(?:minus|negative)\ )?(?:{_BELOW_100}|a(?={_SCALED}))
        (?:{_SCALED},?(?:[ -]and)?[ -]{_BELOW_100}){{0,8}}
        (?:\ point(?:\ (?:{_DIGIT})\b){{1,9}}|{_AND_A_PART})?(?:{_SCALED})?)
        (?P<more>(?:\ [a-z]{{1,10}})?{_AND_A_PART}
          | (?:\ and)?\ (?:{"|".join(ORDINALS)})\b(?<!second)(?<!first)(?![ -]party))?
        (?:(?:\ (?:to|or)\ |-to-|–)(?P<upper>{_BELOW_100})(?P<shared>{_SCALED}))?
    | (?P<times>twice)\b
    )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_WORD = re.compile("[a-z]+")


def read(text: str) -> Iterator[Written]:
    for match in _NUMBER.finditer(text):
        yield Written(*match.span(), _values(match))


def scale_of(words: str | None) -> int:
    """The product of words such as "hundred thousand"."""
    product = 1
    for word in _WORD.findall((words or "").lower()):
        product *= SCALES[word]
    return product


def _values(match: re.Match[str]) -> tuple[Decimal, ...]:
    if match["times"]:
        return (Decimal(2),)
    if match["share"]:
        parts, part = (match["parts"] or "a").lower(), (match["part"] or "half").lower()
        if parts == "a" and part != "half" and not match["of"]:
            return ()  # "a quarter" is often three months, and "a third" an ordinal
        return (Decimal(_UNITS.get(parts, 1)) / _PARTS[part] * scale_of(match["of"]),)
    if not match["whole"] or match["more"]:
        return ()
    number = _whole(_WORD.findall(match["whole"].lower()))
    if not match["upper"]:
        return (number,)
    upper, scale = _whole(_WORD.findall(match["upper"].lower())), scale_of(match["shared"])
    return (number * scale if number < upper else number, upper * scale)


def _whole(words: list[str]) -> Decimal:
    total, group, place = Decimal(0), Decimal(0), None
    for word in words:
        if word == "point":
            place = Decimal(1)
        elif word in ("half", "quarter"):
            group += Decimal(1) / _PARTS[word] - 1  # its "a" or "one" has been counted
        elif word in SCALES and SCALES[word] < 1000:
            group *= SCALES[word]
        elif word in SCALES:
            scale = SCALES[word]
            total, group = total + group * scale if total > scale else (total + group) * scale, Decimal(0)
        elif place is not None:
            place /= 10
            group += _UNITS[word] * place
        else:
            group += 1 if word == "a" else _UNITS.get(word) or _TENS.get(word, 0)
    return -(total + group) if words[0] in ("minus", "negative") else total + group
