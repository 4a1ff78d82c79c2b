"""Text from the service: its escaping undone, and any key in it masked."""

import re
import string
from collections.abc import Iterable

from nightcrawl.text import storable

_PUNCTUATION = re.escape(string.punctuation)
_ESCAPED = re.compile(rf"[^{_PUNCTUATION}]*+(?:\\[{_PUNCTUATION}][^{_PUNCTUATION}]*+)*+")
_ECHOED_KEY = re.compile(r"[\w-]*\*{3,}[\w-]*", re.ASCII)
_ECHOED_LENGTH = 4
_MASK = "****"
# A local model's key can be a word like "none", which pages are free to use.
_SHORTEST_SECRET = 12


def unescape(text: str) -> str:
    """Undo Fetch's backslash before every ASCII punctuation mark, in storable text.

    The escaping is undocumented and may stop, so text with any bare mark is left as it is.
    """
    if "\\" not in text or not _ESCAPED.fullmatch(text):
        return text
    return text.replace("\\\\", "\0").replace("\\", "").replace("\0", "\\")


class Cleaner:
    def __init__(self, secrets: Iterable[str | None]) -> None:
        self._all = [secret for secret in secrets if secret]
        self._long = [secret for secret in self._all if len(secret) >= _SHORTEST_SECRET]

    def text(self, value: object) -> str | None:
        """A field's text, or None for a field that is missing or holds something else."""
        return self.masked(storable(value)) if isinstance(value, str) else None

    def masked(self, text: str) -> str:
        for secret in self._long:
            text = text.replace(secret, _MASK)
        return text

    def message(self, text: str, *, about_key: bool = False) -> str:
        """One short line, without any key or the end of one that a 401 echoes."""
        text = storable(self.masked(text)[:4000])
        for secret in self._all:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _MASK, text)
            if about_key and len(secret) >= _ECHOED_LENGTH:
                text = text.replace(secret[-_ECHOED_LENGTH:], _MASK)
        line = "".join(char for char in " ".join(text.split()) if char.isprintable())
        return _ECHOED_KEY.sub(_MASK, line[:400])
