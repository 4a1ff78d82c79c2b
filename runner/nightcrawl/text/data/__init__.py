"""Reads the word lists and patterns in this folder. Each file says what its lists are for."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent

_CONTINUATION = re.compile(r"\n +")
_PART = re.compile(r"(?<!\?P)<([A-Z_]+)>")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def rows(name: str) -> list[list[str]]:
    """The words on each line of a plain file, comments aside."""
    lines = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


class Patterns:
    """The regular expressions of one file, as attributes. Each is compiled on first use, and put inside `frame`.

    In the file, each line of a pattern is an alternative, and an indented line continues the one above. `<NAME>`
    stands for the entry of that name, or for one of `parts`. A table is one pattern, with a named group for each key.
    """

    def __init__(self, name: str, frame: str = "{}", **parts: str) -> None:
        self._name, self._frame, self._parts = name, frame, parts

    def __getattr__(self, key: str) -> re.Pattern[str]:
        if key.startswith("_"):
            raise AttributeError(key)
        entry = table(self._name)[key]
        if not isinstance(entry, str):
            # The group comes last, so that `re` can skip an alternative by its first character.
            entry = "\n".join(f"{self._source(block)}(?P<{group}>)" for group, block in entry.items())
        pattern = re.compile(self._frame.replace("{}", self._source(entry)))
        setattr(self, key, pattern)
        return pattern

    def _source(self, block: str) -> str:
        joined = _CONTINUATION.sub("", block).strip("\n").replace("\n", "|")
        return f"(?:{_PART.sub(self._part, joined)})"

    def _part(self, name: re.Match[str]) -> str:
        return self._source(self._parts.get(name[1]) or table(self._name)[name[1]])
