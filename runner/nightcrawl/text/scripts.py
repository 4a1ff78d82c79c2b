"""The characters of Chinese and of the scripts that are handled like it, each set for use inside `[...]`."""

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002a6df\U0002a700-\U0002b738"
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
HANGUL = "\uac00-\ud7a3"

UNSPACED = HAN + KANA
"""The scripts that put no space between words."""
CJK = UNSPACED + HANGUL
"""The scripts that are matched by pairs of characters. The full-text index depends on this set."""
WIDE_MARKS = "\u3000-\u303f\uff00-\uffef"
"""Their punctuation, and the full-width forms of ASCII."""


def size_of(text: str) -> int:
    """Bytes of UTF-8, since a Chinese character takes three and says about as much as three letters."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def is_chinese(text: str) -> bool:
    """Whether over an eighth of the text's size is Chinese characters."""
    encoded = text.encode(errors="replace")
    # In UTF-8, these bytes begin a Chinese character and occur nowhere else.
    return 24 * (len(encoded) - len(encoded.translate(None, b"\xe4\xe5\xe6\xe7\xe8\xe9"))) > len(encoded)
