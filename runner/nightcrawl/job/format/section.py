"""How a job's keys are declared. Each is one field of a `Section`, annotated with a `Key`.

The reader and the JSON Schema are both made from these fields. A key that is a keyword of Python ends in `_` here.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, partial
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from nightcrawl.job.faults import shown
from nightcrawl.job.values import quantities
from nightcrawl.job.values.template import Template
from nightcrawl.job.yaml.nodes import KeyValue


@dataclass(frozen=True, eq=False)
class Key:
    about: str
    parse: Callable[[str], Any] = str
    """Of one value. It raises a ValueError that is fit to show."""
    schema: Mapping[str, Any] = field(default_factory=lambda: {"type": ["string", "number", "boolean"]})
    """Of one value. An editor's YAML reads 2024 and `no` as a number and a boolean, where a job reads text."""
    _: KW_ONLY
    is_list: bool = False
    is_prose: bool = False
    """Its text may well hold a #."""
    section: "type[Section] | None" = None
    """The keys that it holds, or that an item of it may hold."""
    reader: Callable[[KeyValue], Any] | None = None
    """Takes the place of `parse` for a value that is more than text, or that keeps its line."""

    def read(self, entry: KeyValue) -> Any:
        """None for a value that is absent or at fault, so that the default holds and checking goes on."""
        if self.is_list:
            return tuple(filter(None, (entry.parsed(text, self.parse) for text in entry.texts())))
        text = entry.text()
        return entry.parsed(text, self.parse) if text else None


@dataclass(frozen=True, eq=False, kw_only=True)
class TemplateKey(Key):
    """Its values may name columns. Those stay templates, and are parsed for each row. `parse` gives a list."""

    sample: str = ""
    """Stands for a row's cell, to learn before any row is read whether the provider takes the key at all."""
    is_site: bool = False

    def read(self, entry: KeyValue) -> tuple[str | Template, ...]:
        texts = entry.texts() if self.is_list else filter(None, [entry.text()])
        return tuple(value for text in texts for value in entry.parsed(text, partial(self._read, text.line)) or ())

    def _read(self, line: int, source: str) -> list[str | Template]:
        template = Template.parse(source, line)
        return [template] if template.keys else self.parse(template.fill({}))

    def fill(self, values: tuple[str | Template, ...], cells: Mapping[str, str] | None) -> Iterator[str]:
        for value in values:
            if isinstance(value, str):
                yield value
            else:
                yield from [self.sample] if cells is None else self.parse(value.fill(cells))


def whole(about: str, low: int, high: int) -> Key:
    return Key(about, quantities.whole(low, high), {"type": ["integer"], "minimum": low, "maximum": high})


def number(about: str, low: float, high: float) -> Key:
    return Key(about, quantities.number(low, high), {"type": ["number"], "minimum": low, "maximum": high})


def switch(about: str, section: "type[Section] | None" = None) -> Key:
    return Key(about, quantities.parse_switch, {"type": ["boolean"]}, section=section)


def one_of(about: str, *words: str) -> Key:
    def parse(text: str) -> str:
        if text.lower() not in words:
            raise ValueError(f"{shown(text)} is not known. Use {'one of: ' * (len(words) > 1)}{', '.join(words)}.")
        return text.lower()

    return Key(about, parse, {"enum": list(words)})


def main_key(name: str, about: str, *, is_prose: bool = True) -> tuple[str, Key]:
    return name, Key(about, is_prose=is_prose, reader=KeyValue.text)


def holds(about: str, section: "type[Section]") -> Key:
    return Key(about, schema={}, section=section)


class Section(BaseModel):
    """A map with known keys. Its title is what messages call it. A field without a `Key` cannot be typed in a job."""

    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)

    main: ClassVar[tuple[str, Key] | None] = None
    """The key that it must have, and whose value may stand alone for the whole map."""
    if_missing: ClassVar[str]
    """The fault of a map that lacks that key."""

    @classmethod
    def title(cls) -> str:
        return cls.model_config.get("title") or ""

    @classmethod
    @cache
    def job_keys(cls) -> dict[str, Key]:
        fields = ((name, part) for name, declared in cls.model_fields.items() for part in declared.metadata)
        return {name.removesuffix("_"): key for name, key in filter(None, [cls.main, *fields]) if isinstance(key, Key)}

    @classmethod
    @cache
    def template_keys(cls) -> dict[str, TemplateKey]:
        return {name: key for name, key in cls.job_keys().items() if isinstance(key, TemplateKey)}

    def templates(self, *, of_sites: bool = False) -> list[Template]:
        values = (getattr(self, name) for name, key in self.template_keys().items() if key.is_site or not of_sites)
        return [value for each in values for value in each if isinstance(value, Template)]

    def filled(self, cells: Mapping[str, str] | None, links: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Its values for one row. A cell's link stands for it as a site, and without a row, samples do."""
        values, linked = vars(self).copy(), {**cells, **links} if cells and links else cells
        for name, key in self.template_keys().items():
            if values[name]:
                values[name] = tuple(dict.fromkeys(key.fill(values[name], linked if key.is_site else cells)))
        return values
