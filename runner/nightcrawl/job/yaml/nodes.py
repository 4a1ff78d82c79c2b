"""The tree that a job is read into, and the text and lists that are taken from it, with a fault for each slip."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeAlias, TypeVar

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults, shown
from nightcrawl.job.values.packed import PackedList

T = TypeVar("T")

_BULLET = re.compile("[-–—－•·●]")
_WIDE_LIST = re.compile("[【［][^】］]*[】］]")
_ADDRESSES = ("urls", "crawl")
_NOTHING = frozenset(["", "~", "null", "Null", "NULL"])


class Scalar(NamedTuple):
    line: int
    value: str
    plain: bool = True
    """Typed without quotes."""
    wrapped: bool = False
    """Typed over several lines, with nothing to say that they are meant as one."""


@dataclass(slots=True)
class Items:
    line: int
    packed: "PackedList[Packed]" = field(default_factory=PackedList)

    def append(self, node: "Node") -> None:
        # A bare tuple pickles several times faster than a named one.
        self.packed.append(node[:] if isinstance(node, Scalar) else node)

    def __iter__(self) -> "Iterator[Node]":
        return (Scalar(*item) if isinstance(item, tuple) else item for item in self.packed)


@dataclass(slots=True)
class Map:
    line: int
    flow: bool = False
    """Typed in braces."""
    entries: "dict[str, tuple[int, Node]]" = field(default_factory=dict)
    """Each key's line and value."""


Node: TypeAlias = Scalar | Items | Map
Packed: TypeAlias = tuple[int, str, bool, bool] | Items | Map


def line_of(node: Node | None, *keys: str) -> int | None:
    """That of the last of these keys, each of which is under the one before."""
    line = None
    for key in keys:
        if not isinstance(node, Map) or key not in node.entries:
            return None
        line, node = node.entries[key]
    return line


def is_absent(node: Node | None) -> bool:
    return node is None or (isinstance(node, Scalar) and (not node.value or (node.plain and node.value in _NOTHING)))


def as_list(node: Node | None) -> Iterable[Node]:
    """One value stands for a list of one."""
    if node is None or is_absent(node):
        return ()
    return node if isinstance(node, Items) else (node,)


def as_text(node: Node, name: str, faults: Faults) -> Scalar | None:
    if isinstance(node, Scalar):
        return node
    if isinstance(node, Items):
        fix = "Give one value; if its brackets are part of the text, put it in quotes."
        faults.add(node.line, f"{name} has a list where one value belongs. {fix}")
    elif node.entries:
        key, (_, value) = next(iter(node.entries.items()))
        rest = value.value if isinstance(value, Scalar) else "..."
        if node.flow and not rest:
            cause, example = "a leading brace as the start of a map", f"{{{key}}}"
        else:
            cause, example = f"the colon after {shown(key)} as a key", f"{key}: {rest}"
        faults.add(node.line, f"{name} needs text, but YAML reads {cause}. Put it in quotes, as in {shown(example)}.")
    else:
        faults.add(node.line, f"{name} needs text, but has an empty map. Give a value, or remove it.")
    return None


def parsed(text: Scalar, name: str, parse: Callable[[str], T], faults: Faults) -> T | None:
    try:
        return parse(text.value)
    except ValueError as error:
        faults.add(text.line, f"{name}: {error}")
        return None


class KeyValue:
    """A key of a job and its value, as they were typed."""

    def __init__(self, key: str, line: int, node: Node | None, faults: Faults) -> None:
        self.key, self.line, self.node, self.faults = key, line, node, faults

    def __bool__(self) -> bool:
        return any(True for _ in as_list(self.node))

    def text(self) -> Scalar | None:
        return None if self.node is None or is_absent(self.node) else as_text(self.node, self.key, self.faults)

    def parsed(self, text: Scalar, parse: Callable[[str], T]) -> T | None:
        return parsed(text, self.key, parse, self.faults)

    def items(self) -> Iterator[Node]:
        return filter(self.is_item, as_list(self.node))

    def texts(self) -> tuple[Scalar, ...]:
        items = list(islice(self.items(), limits.LIST_ITEMS + 1))
        if len(items) > limits.LIST_ITEMS:
            self.faults.add(self.line, f"{self.key} passes the limit of {limits.LIST_ITEMS:,} items. Remove some.")
        return tuple(text for node in items if (text := as_text(node, self.key, self.faults)) and text.value)

    def is_item(self, node: Node) -> bool:
        """Whether to read this item of a list. A list that was typed wrongly would pass for a single text."""
        if not isinstance(node, Scalar):
            return True
        if fault := self._list_slip(node):
            self.faults.add(node.line, fault)
            return False
        return bool(node.value or not node.plain)

    def _list_slip(self, item: Scalar) -> str | None:
        key, is_alone = self.key, item is self.node
        is_under_its_key = is_alone and item.line > self.line
        if item.wrapped and (is_alone or key in _ADDRESSES or " - " in item.value):
            fix = 'Start each with "- ", all lined up; for one long text, put it in quotes.'
            message = f"the lines from here run together as one item of {key}. {fix}"
            # Programs that write YAML fold a long value, but they start it beside its key.
            if is_under_its_key or not item.plain or key in _ADDRESSES or " - " in item.value:
                return message
            self.faults.warn(item.line, message)
        elif is_under_its_key and item.plain and _BULLET.match(item.value):
            fix = 'Start an item with "- ": a plain dash and a space. If it is text, put it in quotes.'
            return f"{shown(item.value)} is not an item of a list. {fix}"
        elif is_alone and item.plain and _WIDE_LIST.fullmatch(item.value):
            cause = f"full-width brackets make no list, so {shown(item.value)} would be one item of {key}"
            return f"{cause}. Write a list as [a, b], or put the text in quotes."
        return None
