"""A job that a program gives as a mapping, as the same tree that a file gives."""

from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from os import PathLike

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults
from nightcrawl.job.values.text import BLANKS
from nightcrawl.job.yaml.nodes import Items, Map, Node, Scalar
from nightcrawl.job.yaml.source import TOO_DEEP
from nightcrawl.text.storable import storable


def read_mapping(job: Mapping[str, object], faults: Faults) -> Node:
    """A mapping has no lines. So its values are numbered, and a fault names the keys that lead to its value."""
    return _Builder(faults).node(job, 0, "", 0)


class _Builder:
    def __init__(self, faults: Faults) -> None:
        self._faults = faults
        self._parents: list[tuple[int, str | int]] = [(0, "")]
        faults.key_path = self._key_path

    def node(self, value: object, parent: int, key: str | int, depth: int) -> Node:
        line = len(self._parents)
        self._parents.append((parent, key))
        if depth > limits.NESTING:
            raise self._faults.fatal(line, TOO_DEEP)
        if line > limits.JOB_VALUES:
            raise self._faults.fatal(None, f"the job passes the limit of {limits.JOB_VALUES:,} values. Split it.")
        if isinstance(value, Mapping):
            nodes = {(name := _clean(str(key))): self.node(item, line, name, depth + 1) for key, item in value.items()}
            return Map(line, entries={name: (node.line, node) for name, node in nodes.items()})
        if isinstance(value, list | tuple):
            items = Items(line)
            for place, item in enumerate(value):
                items.append(self.node(item, line, place, depth + 1))
            return items
        # A bare `answer:` switches answers on, and `answer: null` does not.
        if value is None and (depth, key) == (1, "answer"):
            return Scalar(line, "null")
        return Scalar(line, self._text(value, line), plain=not isinstance(value, str))

    def _text(self, value: object, line: int) -> str:
        # Tables in Python mark an empty cell with NaN, which is not equal to itself.
        if value is None or (isinstance(value, float) and value != value):
            return ""
        if isinstance(value, timedelta):
            return f"{value.total_seconds():f}s"
        if not isinstance(value, str | int | float | Decimal | date | time | PathLike):
            self._faults.add(line, f"a job cannot hold a {type(value).__name__}. Give text, a list or a dict.")
            self._faults.mute(line)
            return ""
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if len(text) > limits.VALUE_CHARS:
            raise self._faults.fatal(line, f"this value passes the limit of {limits.VALUE_CHARS:,} characters. Cut it.")
        return _clean(text)

    def _key_path(self, line: int) -> str:
        path = ""
        while line > 1:
            line, key = self._parents[line]
            path = (f"[{key}]" if isinstance(key, int) else f".{key[:60]}") + path
        return path


def _clean(text: str) -> str:
    return storable(text.replace("\0", "")).strip(BLANKS)
