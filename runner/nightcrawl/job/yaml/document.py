"""Reads a job file into a tree of text with line numbers.

The tree is built from parser events, since YAML's own typing would turn 22:30 into 1350 and keep only the last of
two equal keys.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults, shown
from nightcrawl.job.format.keys import KEYS
from nightcrawl.job.values.text import BLANKS
from nightcrawl.job.yaml.nodes import Items, Map, Node, Packed, Scalar
from nightcrawl.job.yaml.source import NOT_TEXT, TOO_DEEP, JobFile
from nightcrawl.text.storable import storable

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Word and Chinese keyboards do not always pair them the right way round.
_CURLY_QUOTED = re.compile('[“”„][^“”"]*[“”"]|‘[^’]*’')
_QUOTE_IT = "Put the whole text in quotes."
# After these keys, # and & can only be YAML's own. Any other key holds prose, or is a column of a row.
_TERSE = {name for keys in KEYS.values() for name in keys} - {
    name for keys in KEYS.values() for name, key in keys.items() if key.is_prose
}


def read_document(file: Path | bytes, faults: Faults) -> Node:
    source = JobFile(file, faults)
    builder = _Builder(source, faults)
    try:
        return builder.document()
    except yaml.MarkedYAMLError as error:
        raise faults.fatal(*source.explain(error, builder.open_bracket, builder.long_quote)) from None
    except yaml.YAMLError:
        raise faults.fatal(None, NOT_TEXT) from None


class _Builder:
    def __init__(self, source: JobFile, faults: Faults) -> None:
        self._next: Callable[[], Any] = _Parser(source.data).get_event
        self._cut = source.comments_like_text()
        self._faults = faults
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._unused_anchors: dict[str, int] = {}
        self._values = self._aliased = 0
        self._keys: list[str] = []
        self.open_bracket: int | None = None
        self.long_quote: tuple[int, int] | None = None

    def document(self) -> Node:
        root: Node = Scalar(1, "")
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(self._next(), 0)
                if isinstance(root, Scalar) and not root.value:
                    root = node
                elif not isinstance(node, Scalar) or node.value:
                    line = event.start_mark.line + 1 if event.start_mark else node.line
                    self._faults.add(line, "--- starts a second job. Remove it, or give each job its own file.")
        for anchor, line in self._unused_anchors.items():
            cause = f"YAML reads &{anchor} as a label, and would leave it out of the text"
            self._faults.add(line, f"{cause}. To keep it, put the whole text in quotes. If it is a label, remove it.")
        return root

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        before = self._values
        self._values += 1
        if self._values > limits.JOB_VALUES:
            raise self._faults.fatal(line, f"the file passes the limit of {limits.JOB_VALUES:,} values. Use a sheet.")
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = self._text(event, line)
        elif isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line)
        else:
            node = self._collection(event, line, depth + 1)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:str"):
            self._faults.add(line, f"YAML reads text that starts with ! as a tag, which jobs do not use. {_QUOTE_IT}")
            self._faults.mute(line)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - before)
            if isinstance(node, Scalar) and node.plain and self._is_in_prose():
                self._unused_anchors[event.anchor] = line
        return node

    def _text(self, event: Any, line: int) -> Scalar:
        value, plain, last_line = event.value, not event.style, event.end_mark.line + 1
        if len(value) > limits.VALUE_CHARS:
            cause = f"this value passes the limit of {limits.VALUE_CHARS:,} characters"
            raise self._faults.fatal(line, f"{cause}. If it is a list, start each item with a dash and a space.")
        # Long text weighs more, or aliases could repeat it without bound.
        self._values += len(value) // 200
        value = storable(value.replace("\0", "")).strip(BLANKS)
        if last_line != line and event.style in ("'", '"'):
            self.long_quote = (line, last_line)
        if plain and not value.isascii() and _CURLY_QUOTED.fullmatch(value):
            value, plain = value[1:-1].strip(BLANKS), False
            self._faults.warn(line, 'curly quotes were read as plain ones. Type " to be rid of this warning.')
        column, comment = self._cut.get(last_line, (None, ""))
        # `bug #42` may be text or a comment, and a wrong guess would be paid for.
        if plain and column == event.end_mark.column and self._is_in_prose():
            cause = f"# starts a comment, so {shown(comment)} would be left out"
            fix = "To keep it, put the whole text in quotes. If it is a comment, type a space after the #."
            self._faults.add(last_line, f"{cause}{f' of {shown(value)}' if value else ''}. {fix}")
        return Scalar(line, value, plain, last_line != line and (plain or (event.style == "|" and "\n" in value)))

    def _is_in_prose(self) -> bool:
        keys = self._keys
        is_cell = len(keys) == 2 and keys[0] == "rows" and keys[1] not in KEYS["rows"]
        return is_cell or not _TERSE.intersection(keys[-1:] if "domains" not in keys else keys)

    def _alias(self, anchor: str, line: int) -> Node:
        if anchor not in self._anchors:
            self._faults.add(line, f"YAML reads *{anchor} as an alias, but no &{anchor} ends before it. {_QUOTE_IT}")
            self._faults.mute(line)
            return Scalar(line, anchor)
        node, weight = self._anchors[anchor]
        self._unused_anchors.pop(anchor, None)
        self._values += weight
        self._aliased += weight
        if self._aliased > limits.ALIASED_VALUES:
            cause = f"aliases repeat more than the limit of {limits.ALIASED_VALUES:,} values"
            raise self._faults.fatal(line, f"{cause}. Use `rows` and templates to repeat things.")
        return node

    def _collection(self, event: Any, line: int, depth: int) -> Items | Map:
        if depth > limits.NESTING:
            raise self._faults.fatal(line, TOO_DEEP)
        outer = self.open_bracket
        if event.flow_style and outer is None:
            self.open_bracket = line
        is_list = isinstance(event, yaml.SequenceStartEvent)
        node = self._items(line, depth) if is_list else self._map(Map(line, bool(event.flow_style)), depth)
        self.open_bracket = outer
        return node

    def _items(self, line: int, depth: int) -> Items:
        items = Items(line)
        items.packed.extend(self._each_item(line, depth))
        return items

    def _each_item(self, line: int, depth: int) -> Iterator[Packed]:
        before = None
        for _ in range(limits.QUERIES + 1):
            event = self._next()
            # A list may hold a million URLs, and ordinary text on one line needs none of the checks.
            if (
                type(event) is yaml.ScalarEvent
                and len(value := event.value) < 200
                and value.isascii()
                and value.isprintable()
                and not (event.tag or event.anchor or (self.open_bracket and not event.style))
                and (at := event.start_mark.line + 1) == event.end_mark.line + 1  # type: ignore[union-attr]
                and at not in self._cut
            ):
                self._values += 1
                yield at, value.strip(), not event.style, False
            elif isinstance(event, yaml.SequenceEndEvent):
                return
            else:
                item = self._node(event, depth)
                if self.open_bracket and isinstance(item, Scalar) and item.plain:
                    is_joined = before and before.end_mark.index + 1 == event.start_mark.index
                    self._check_commas(item, before.value if before and is_joined else "")
                    before = event if isinstance(event, yaml.ScalarEvent) else None
                yield item[:] if isinstance(item, Scalar) else item
        raise self._faults.fatal(line, f"this list passes the limit of {limits.QUERIES:,} items. Split the job.")

    def _check_commas(self, item: Scalar, joined_to: str) -> None:
        """Between brackets, every plain comma ends an item, unless it is in plain quotes, and no other comma does."""
        if item.value.startswith("“") and "”" not in item.value:
            self._faults.add(item.line, f'curly quotes do not hold {shown(item.value)} together. Type " instead.')
        elif re.search("[，、；]", item.value) and self._keys[-1:] not in (["sites"], ["exclude_sites"], ["lang"]):
            cause = f"full-width commas do not divide a list, so {shown(item.value)} would be one item"
            self._faults.add(item.line, f'{cause}. Type "," between items, or put the text in quotes.')
        elif joined_to[-1:].isdigit() and re.match("[0-9]{3}(?![0-9])", item.value):
            cause = f"the comma would divide {shown(f'{joined_to},{item.value}')} into two items"
            self._faults.add(item.line, f"{cause}. For one, put it in quotes. For two, type a space after the comma.")

    def _map(self, node: Map, depth: int) -> Map:
        merged: dict[str, tuple[int, Node]] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            key = self._node(event, depth)
            self._keys.append(key.value if isinstance(key, Scalar) else "")
            value = self._node(after := self._next(), depth)
            self._keys.pop()
            if not isinstance(key, Scalar):
                self._faults.add(key.line, f"YAML reads text that starts with a brace or bracket as data. {_QUOTE_IT}")
                self._faults.mute(key.line)
            elif node.entries and after.end_mark.index == event.end_mark.index:
                cause = f"between braces a comma ends a value, so {shown(key.value)} would be left out"
                self._faults.add(key.line, f"{cause}. Put quotes around a value that holds a comma.")
            elif key.value == "<<" and key.plain:
                self._merge(key.line, value, merged)
            elif key.value in node.entries:
                first = node.entries[key.value][0]
                self._faults.add(key.line, f"{shown(key.value)} repeats the key on line {first}. Merge the two.")
            else:
                node.entries[key.value] = (key.line, value)
            if len(node.entries) > limits.KEYS_IN_A_MAP:
                cause = f"this map passes the limit of {limits.KEYS_IN_A_MAP:,} keys"
                raise self._faults.fatal(node.line, f"{cause}. If it is a list, start each item with a dash.")
        if merged:
            node.entries = merged | node.entries
        return node

    def _merge(self, line: int, value: Node, merged: dict[str, tuple[int, Node]]) -> None:
        for part in value if isinstance(value, Items) else [value]:
            if isinstance(part, Map):
                for key, entry in part.entries.items():
                    merged.setdefault(key, entry)
            else:
                self._faults.add(
                    line, "<< merges keys, but was given none. Give it an alias of a map, as in <<: *name."
                )
