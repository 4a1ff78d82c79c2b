"""Text from a provider, made fit to store and with any key in it masked."""

import re
from collections.abc import Iterable

from nightcrawl.text.storable import storable

_ECHOED_KEY = re.compile(r"[\w-]*\*{3,}[\w-]*", re.ASCII)
_ECHOED_LENGTH = 4
_MASK = "****"
# A local model's key can be a word like "none", which pages are free to use.
_SHORTEST_SECRET = 12


class Cleaner:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._all = list(secrets)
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
        return _ECHOED_KEY.sub(_MASK, line[:500])
