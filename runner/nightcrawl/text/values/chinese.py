"""Numbers in Chinese numerals, alone or with figures: 三十, 一万五, 1.5万, 百分之三十, 壹佰."""

import re
from collections.abc import Iterator
from decimal import Decimal

from nightcrawl.text import data
from nightcrawl.text.values.figures import plain
from nightcrawl.text.values.written import Written

_WORDS = data.table("numbers")["chinese"]
_DIGITS = {character: n for n, spellings in enumerate(_WORDS["digits"].split()) for character in spellings}
_UNITS = {character: 10 ** int(n) for n, spellings in _WORDS["units"].items() for character in spellings}
_DIGIT = f"[{''.join(_DIGITS)}]"
# 千克 and 百分点 are units of measure.
_UNIT = f"(?!千[克米瓦卡兆字焦赫伏帕]|百分|万分|千分)[{''.join(_UNITS)}]"
_FIGURES = r"[0-9]+(?:[.,][0-9]+)*"
_WHOLE = rf"(?:{_DIGIT}|{_FIGURES}(?:\ ?(?=[多余餘]?{_UNIT}))?|[多余餘]?{_UNIT}|[廿卅])++"
_AMOUNT = rf"{_WHOLE}(?:[点點]{_DIGIT}++(?![十分刻])(?:{_UNIT})*)?"
_NUMBER = re.compile(
    rf"""(?P<per>[百千万萬]分之)?(?P<before>[负負数數几幾]|上(?=[百千万萬亿億])|零下|星期|礼拜|[周週](?=[一二三四五六](?![天次个])))?
    (?P<amount>{_AMOUNT})
    (?:分之(?P<parts>{_AMOUNT})
      | \ ?[-–—~～至到]\ ?(?P<upper>{_AMOUNT})
      | (?P<half>[个個]半|[年天倍]半|小[时時]半)
      | (?P<vague>[几幾](?:{_UNIT})*|[点點](?:{_WHOLE}[分刻]|半)|[块塊](?:{_DIGIT}|[0-9])(?![0-9]))
    )?
    | (?P<alone>半)(?=[年天]|[个個]?(?:月|小[时時]))""",
    re.VERBOSE,
)
_PIECE = re.compile(rf"{_FIGURES}|[^ 多余餘]")
_MEASURE = re.compile(rf" ?(?:[A-Za-z%]|{'|'.join(_WORDS['measures'].split())})")
_ENDS_A_WORD = frozenset(_WORDS["word_starts"])
_NOT_NUMBERS = _WORDS["not_numbers"].split()
_LONGEST = 40


def read(text: str) -> Iterator[Written]:
    if text.isascii():
        return
    for match in _NUMBER.finditer(text):
        amounts = "".join(match[name] or "" for name in ("per", "amount", "parts", "upper", "half", "vague", "alone"))
        is_negative = match["before"] in ("负", "負", "零下")
        # Plain figures are another reader's.
        if is_negative or not amounts.isascii():
            sign = -1 if is_negative else 1
            yield Written(*match.span(), tuple(sign * value for value in _values(match) if value is not None))


def number(numerals: str) -> Decimal | None:
    """None for what is no one number, such as 三四 (three or four)."""
    if len(numerals) > _LONGEST:
        return None
    whole, _, rest = numerals.replace("點", "点").replace("廿", "二十").replace("卅", "三十").partition("点")
    decimals = "".join(str(_DIGITS[character]) for character in rest if character in _DIGITS)
    if len(whole) > 2 and all(character in _DIGITS for character in whole):
        value: Decimal | None = Decimal("".join(str(_DIGITS[character]) for character in whole))
    else:
        value = _by_units(_PIECE.findall(whole))
    if value is None:
        return None
    return (value + Decimal(f"0.{decimals}0")) * _scale(rest)


def _values(match: re.Match[str]) -> tuple[Decimal | None, ...]:
    if match["alone"]:
        return (Decimal("0.5"),)
    amount, upper = match["amount"], match["upper"]
    is_vague = match["before"] not in (None, "负", "負", "零下") and not amount[0].isdigit()
    if is_vague or match["vague"] or amount in _NOT_NUMBERS or (value := number(amount)) is None:
        return ()
    if match["parts"]:
        parts = number(match["parts"])
        return (parts / value,) if parts is not None and value else ()
    if match["half"]:
        return (value + Decimal("0.5"),)
    if upper:
        # In 3到5万 the scale belongs to both.
        stem = upper.rstrip("".join(_UNITS).replace("十", "") + " ")
        shares_scale = value < (number(stem) or 0)
        return value * _scale(upper[len(stem) :]) if shares_scale else value, number(upper)
    if len(amount) == 1 and not (match["per"] or match["before"] or _is_counted(match)):
        return ()
    return (value,)


def _is_counted(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    return _MEASURE.match(text, end) is not None and text[max(start - 1, 0) : start] not in _ENDS_A_WORD


def _scale(numerals: str) -> int:
    product = 1
    for character in numerals:
        product *= _UNITS.get(character, 1)
    return product


def _by_units(pieces: list[str]) -> Decimal | None:
    terms: list[Decimal] = []
    pending, unit, last = None, 1, ""
    for last in pieces:
        if last in _UNITS:
            unit = _UNITS[last]
            # A unit multiplies all that is smaller before it: 三千五百万.
            smaller = [] if pending is None else [pending]
            while terms and terms[-1] < unit:
                smaller.append(terms.pop())
            terms.append(sum(smaller, Decimal(0)) * unit if any(smaller) else Decimal(unit))
            pending = None
        elif pending:
            return None
        else:
            unit = 1 if pending == 0 else unit
            pending = Decimal(_DIGITS[last]) if last in _DIGITS else plain(last)
            if pending is None:
                return None
    # 一万五 is 15,000, and 一万零五 is 10,005.
    if pending and unit > 10 and len(last) == 1:
        pending *= unit // 10
    return sum(terms, pending or Decimal(0))
