"""How an amount of money is written."""

import re

SIGNS = "$€£¥￥₹₩"
CODES = ("USD", "EUR", "GBP", "CNY", "RMB", "JPY", "CHF", "CAD", "AUD", "HKD", "SGD", "INR")

_CODE = "|".join(CODES)
_UNIT = rf"[€$]|[美欧日港万]?元|(?:{_CODE}|dollars|euros|yuan)\b"
PRICE = re.compile(
    rf"(?:[{SIGNS}]|\b(?:{_CODE})) ?\d[\d.,]*"
    rf"|(?:\d[\d.,]{{0,20}}+|[〇零一二两三四五六七八九十百千万]{{1,20}}+) ?(?:{_UNIT})"
)
_CLUES = (*SIGNS, *CODES, "元", "dollars", "euros", "yuan")


def has_price(text: str) -> bool:
    # The pattern is tried at every character, which is far slower than looking for its words.
    return any(map(text.__contains__, _CLUES)) and PRICE.search(text) is not None
