"""Unicode normalisation whose cost follows the length of the text."""

import re
import unicodedata
from typing import Literal

# Nothing combines with an ASCII or Han character that follows it, so a piece ends before one if it can.
_PIECE = re.compile(r"(?s).{1,128}[^\x00-\x7f\u3400-\u9fff]{0,128}")


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize` in pieces, since it sorts a pile of accents on one letter in quadratic time."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize(form, piece) for piece in _PIECE.findall(text)])
