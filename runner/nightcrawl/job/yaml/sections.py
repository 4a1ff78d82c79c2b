"""Reads typed values out of the job's tree, booking a fault for each that is unknown or unusable."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults, closest, shown
from nightcrawl.job.format.keys import JOB, KEYS
from nightcrawl.job.yaml.document import Items, Map, Node, Text

T = TypeVar("T")

_SETTING = re.compile(r"(?i)(?:deepseek_|nightcrawl_).*|api_?key|token|base_url|db|database|currency")
_BULLET = re.compile("[-–—－•·●]")
_WIDE_LIST = re.compile("[【［][^】］]*[】］]")
_ADDRESSES = ("urls", "crawl")
_NOTHING = frozenset(["", "~", "null", "Null", "NULL"])


def is_absent(node: Node | None) -> bool:
    return node is None or (isinstance(node, Text) and (not node.value or (node.plain and node.value in _NOTHING)))


def as_list(node: Node | None) -> Iterable[Node]:
    """One value stands for a list of one."""
    if node is None or is_absent(node):
        return ()
    return node if isinstance(node, Items) else (node,)


def as_text(node: Node, name: str, faults: Faults) -> Text | None:
    if isinstance(node, Text):
        return node
    if isinstance(node, Items):
        fix = "Give one value; if its brackets are part of the text, put it in quotes."
        faults.add(node.line, f"{name} has a list where one value belongs. {fix}")
    elif node.entries:
        key, (_, value) = next(iter(node.entries.items()))
        rest = value.value if isinstance(value, Text) else "..."
        if node.flow and not rest:
            cause, example = "a leading brace as the start of a map", f"{{{key}}}"
        else:
            cause, example = f"the colon after {shown(key)} as a key", f"{key}: {rest}"
        faults.add(node.line, f"{name} needs text, but YAML reads {cause}. Put it in quotes, as in {shown(example)}.")
    else:
        faults.add(node.line, f"{name} needs text, but has an empty map. Give a value, or remove it.")
    return None


def parsed(text: Text, name: str, parse: Callable[[str], T], faults: Faults) -> T | None:
    try:
        return parse(text.value)
    except ValueError as error:
        faults.add(text.line, f"{name}: {error}")
        return None


class Section:
    """A map with known keys. A value that is absent or at fault reads as None, so that checking goes on."""

    def __init__(self, node: Node | None, name: str, faults: Faults) -> None:
        self.faults, self._keys = faults, KEYS[name]
        self._entries = node.entries if isinstance(node, Map) else {}
        if node is not None and not isinstance(node, Map) and not is_absent(node):
            self._book_shape(node, name)
        for key, (line, _) in self._entries.items():
            if key not in KEYS[name]:
                faults.add(line, f"{shown(key)} is not a key of {name}. {_fix_for(key, name)}")

    def _book_shape(self, node: Text | Items, name: str) -> None:
        example = "queries: [your query]" if name == JOB else f"{name}: {{{next(iter(KEYS[name]))}: ...}}"
        if isinstance(node, Items) and name != JOB:
            self.faults.add(node.line, f"{name} holds keys, not a list. Remove the dashes, or write {example}.")
        else:
            fix = f'Write each with a plain ":" and a space after it, as in {example}.'
            self.faults.add(node.line, f"{name} must be made of keys and their values. {fix}")

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def line(self, key: str) -> int:
        return self._entries[key][0]

    def node(self, key: str) -> Node | None:
        return self._entries[key][1] if key in self._entries else None

    def section(self, key: str) -> "Section":
        return Section(self.node(key), key, self.faults)

    def text(self, key: str) -> Text | None:
        node = self.node(key)
        return None if node is None or is_absent(node) else as_text(node, key, self.faults)

    def items(self, key: str) -> Iterator[Node]:
        return (node for node in as_list(self.node(key)) if self.is_item(key, node))

    def is_item(self, key: str, node: Node) -> bool:
        """Whether to read this item of a list. A list that was typed wrongly would pass for a single text."""
        if not isinstance(node, Text):
            return True
        if fault := self._list_slip(key, node, is_alone=node is self.node(key)):
            self.faults.add(node.line, fault)
            return False
        return bool(node.value or not node.plain)

    def _list_slip(self, key: str, item: Text, is_alone: bool) -> str | None:
        is_under_its_key = is_alone and item.line > self.line(key)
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

    def texts(self, key: str) -> Iterator[Text]:
        for count, node in enumerate(self.items(key), 1):
            if count > limits.LIST_ITEMS:
                self.faults.add(self.line(key), f"{key} passes the limit of {limits.LIST_ITEMS:,} items. Remove some.")
                return
            if (text := as_text(node, key, self.faults)) and text.value:
                yield text

    def value(self, key: str, parse: Callable[[str], T]) -> T | None:
        text = self.text(key)
        return parsed(text, key, parse, self.faults) if text else None

    def values(self) -> dict[str, Any]:
        """Those that the table of keys can parse, and that are present and good. The others keep their defaults."""
        values = {}
        for name in self._entries:
            if (key := self._keys.get(name)) and key.parse:
                if key.is_list:
                    items = (parsed(text, name, key.parse, self.faults) for text in self.texts(name))
                    values[name] = tuple(filter(None, items))
                elif (value := self.value(name, key.parse)) is not None:
                    values[name] = value
        return values


def _fix_for(key: str, section: str) -> str:
    if key == "notify":
        return "When to send a message goes under `watch:`. Where to send it is the setting NIGHTCRAWL_NOTIFY."
    if key == "key":
        return "A row's key goes under `rows:`, beside `file`. An API key goes in the environment or an --env-file."
    if _SETTING.fullmatch(key):
        return "A job file cannot change the account's settings; put it in the environment or an --env-file."
    if re.match(r"\w+[:：=]", key):
        return 'Put a plain ":" and a space between the key and its value.'
    match = closest(key, KEYS[section], likeness=0.6)
    home = next((name for name, keys in KEYS.items() if key in keys), None)
    if section == "a query" and key in ("search", "fetch"):
        return "Put `pages` and the keys of `search` straight under `query`, lined up with it."
    if home == JOB:
        return "Move it to the start of its line."
    if home and not (match and match.startswith(key[:4])):
        return f"It belongs in {home}." if " " in home else f"Move it under `{home}:`, indented."
    return f"Did you mean {match}?" if match else f"Remove it, or use one of: {', '.join(KEYS[section])}."
