"""Text is cleaned once, where it arrives."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases, hashing and Parquet refuse."""
    text = text.replace("\0", "\ufffd")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
