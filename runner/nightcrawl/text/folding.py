"""Removes the differences that a reader does not mean, at a cost that follows the length of the text."""

import re
import unicodedata
from functools import cache
from typing import Literal

from nightcrawl.text import data

# Nothing combines with an ASCII or Han character that follows it, so a piece ends before one if it can.
_PIECE = re.compile(r"(?s).{1,128}[^\x00-\x7f\u3400-\u9fff]{0,128}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # with +, a search does not skip to the next of them
_KANA_VOICING = "\u3099\u309a"
_IN_PARTS = re.compile(f"[\u1100-\u11ff{_KANA_VOICING}]")
# Unicode does not take these letters apart, but people type them without their strokes.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_LOOK_ALIKE = re.compile("[\u2e80-\u2fd5\uf900-\ufad9]")
# Unicode gives the character for the other radicals.
_RADICALS = dict(
    zip(
        "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲⺒",
        "民虎西见角贝车長长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀巳",
        strict=True,
    )
)
_MOST_REMEMBERED = 100_000


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize` in pieces, since it sorts a pile of accents on one letter in quadratic time."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize(form, piece) for piece in _PIECE.findall(text)])


def without_look_alikes(text: str) -> str:
    """Chinese characters for the radicals that look the same. Fonts draw both with one shape, so PDFs mix them up."""
    return _LOOK_ALIKE.sub(lambda found: _RADICALS.get(found[0]) or unicodedata.normalize("NFKC", found[0]), text)


def fold(text: str) -> str:
    """Remove differences of case, width and accent, and write traditional Chinese as simplified."""
    return _NOT_ASCII.sub(_fold_run, text).lower() if not text.isascii() else text.lower()


def _fold_run(run: re.Match[str]) -> str:
    folded = run[0].translate(_FOLDED)
    # Kana and Hangul may come in parts.
    return normalize("NFC", folded) if _IN_PARTS.search(folded) else folded


class _Folded(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        character = chr(code)
        # Taken apart, Acme™ would be the one word "acmetm".
        spelt = " " if character in "™℠" else unicodedata.normalize("NFKD", character).casefold()
        kept = "".join(_plain(part) for part in unicodedata.normalize("NFKD", spelt))
        self[code] = folded = unicodedata.normalize("NFC", kept)
        return folded


def _plain(character: str) -> str:
    if character == "\u200b":
        return " "
    if unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") and character not in _KANA_VOICING:
        return ""
    if "\u3400" <= character <= "\u9fff":
        return character.translate(simplified())
    return _PLAIN_LETTERS.get(character, character)


@cache
def simplified() -> dict[int, str]:
    """A table for `str.translate`, from traditional Chinese characters to simplified ones."""
    return {ord(pair[0]): pair[1] for pairs in data.rows("traditional") for pair in pairs}


_FOLDED = _Folded()
