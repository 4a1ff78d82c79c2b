"""Reads the word lists and patterns in this folder. Each file says what its lists are for."""

import re
import tomllib
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent

_CONTINUATION = re.compile(r"\n +")
_PART = re.compile(r"<([A-Z_]+)>")


def table(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


def rows(name: str) -> list[list[str]]:
    """The words on each line of a plain file, comments aside."""
    lines = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def alternatives(block: str, parts: dict[str, str] | None = None) -> str:
    """A regular expression in which each line is an alternative.

    An indented line continues the one above, and `<NAME>` stands for that entry of `parts`.
    """
    joined = "|".join(_CONTINUATION.sub("", block).strip("\n").split("\n"))
    return f"(?:{_PART.sub(lambda name: alternatives((parts or {})[name[1]], parts), joined)})"
