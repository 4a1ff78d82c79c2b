"""The numbers of a list's items, as a page or a document shows them."""

import re
from string import ascii_lowercase

from selectolax.lexbor import LexborNode

_WHOLE_NUMBER = re.compile(r"\s*+([+-]?\d{1,9})", re.ASCII)
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*(lower|upper)-(alpha|latin|roman)")
_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix", 5: "v"}
_ROMAN |= {4: "iv", 1: "i"}
_CHINESE = ("", *"一二三四五六七八九")


def whole_number(attribute: str | None, default: int) -> int:
    return int(found[1]) if (found := _WHOLE_NUMBER.match(attribute or "")) else default


def numeral(number: int, kind: str) -> str:
    """`kind` is how the first item is numbered: 1, a, A, i, I or 一."""
    written = ""
    if kind in ("a", "A"):
        while number > 0:
            number, letter = divmod(number - 1, 26)
            written = ascii_lowercase[letter] + written
    elif kind in ("i", "I") and 0 < number < 4000:
        for worth, letters in _ROMAN.items():
            times, number = divmod(number, worth)
            written += letters * times
    elif kind == "一" and 0 < number < 100:
        tens, ones = divmod(number, 10)
        written = (_CHINESE[tens].replace("一", "") + "十" if tens else "") + _CHINESE[ones]
    return (written.upper() if kind.isupper() else written) or str(number)


def item_numbers(items: LexborNode) -> dict[int, str]:
    """The numbers of an HTML list's items, by `mem_id`. A list with bullets has none."""
    if items.tag != "ol":
        return {}
    attributes, own = items.attributes, [item for item in items.iter() if item.tag == "li"]
    kind = attributes.get("type") or "1"
    if style := _LIST_STYLE.search(attributes.get("style") or ""):
        kind = "i" if style[2] == "roman" else "a"
        kind = kind.upper() if style[1] == "upper" else kind
    step = -1 if "reversed" in attributes else 1
    number = whole_number(attributes.get("start"), len(own) if step < 0 else 1) - step
    numbers = {}
    for item in own:
        number = whole_number(item.attrs.get("value"), number + step)
        numbers[item.mem_id] = numeral(number, item.attrs.get("type") or kind)
    return numbers
