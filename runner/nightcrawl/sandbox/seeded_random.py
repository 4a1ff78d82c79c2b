"""Chance that depends on content alone: not on call order, the process or `PYTHONHASHSEED`."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

_Option = TypeVar("_Option")


def digest(seed: str) -> bytes:
    """64 bytes that stand for the seed."""
    return blake2b(seed.encode(errors="surrogatepass")).digest()


class SeededRandom:
    """The choices that a seed makes. Seeding `random.Random` would cost more than writing a whole page."""

    def __init__(self, seed: str) -> None:
        self._digest = digest(seed)
        self._left = int.from_bytes(self._digest)

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`."""
        if self._left < limit << 16:
            self._digest = blake2b(self._digest).digest()
            self._left = int.from_bytes(self._digest)
        self._left, roll = divmod(self._left, limit)
        return roll

    def percent(self, percent: int) -> bool:
        """True that many times in a hundred."""
        return self.below(100) < percent

    def pick(self, options: Sequence[_Option]) -> _Option:
        """One of the options."""
        return options[self.below(len(options))]
