"""A list that holds a million small values in a few megabytes.

As a plain list, a sheet of a million short rows would take a quarter of a gigabyte until the run has stored it.
"""

import hashlib
import pickle
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Generic, TypeVar

T = TypeVar("T")

_BATCH = 500


class PackedList(Generic[T]):
    """Append-only, and kept as compressed batches. The pickles never leave this process."""

    __slots__ = ("_batches", "_tail")

    def __init__(self, values: Iterable[T] = ()) -> None:
        self._batches: list[bytes] = []
        self._tail: list[T] = []
        self.extend(values)

    def append(self, value: T) -> None:
        self._tail.append(value)
        if len(self._tail) == _BATCH:
            self.extend(())

    def extend(self, values: Iterable[T]) -> None:
        values = iter(values)
        while True:
            self._tail += islice(values, _BATCH - len(self._tail))
            if len(self._tail) < _BATCH:
                return
            self._batches.append(zlib.compress(pickle.dumps(self._tail, pickle.HIGHEST_PROTOCOL), 1))
            self._tail = []

    def __len__(self) -> int:
        return len(self._batches) * _BATCH + len(self._tail)

    def __iter__(self) -> Iterator[T]:
        return self.from_place(0)

    def batches(self, first: int = 0) -> Iterator[list[T]]:
        return chain((pickle.loads(zlib.decompress(batch)) for batch in self._batches[first:]), [self._tail])

    def digest(self) -> str:
        """Lists that have the same one are equal. It unpacks nothing."""
        digest = hashlib.sha256(pickle.dumps(self._tail))
        for batch in self._batches:
            digest.update(batch)
        return digest.hexdigest()

    def first(self, count: int) -> "PackedList[T]":
        return PackedList(islice(self, count))

    def from_place(self, start: int) -> Iterator[T]:
        """The values from this place on. The batches before it are not unpacked."""
        first = min(start // _BATCH, len(self._batches))
        return islice(chain.from_iterable(self.batches(first)), start - first * _BATCH, None)
