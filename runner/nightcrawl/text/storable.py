"""Text is cleaned once, where it arrives."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases, hashing and Parquet refuse."""
    text = text.replace("\0", "\ufffd")
    try:
        text.encode()  # which is ten times as quick as a search
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
