"""Text with a sheet's columns in it. A placeholder is a column's name and nothing more."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from nightcrawl.job import limits
from nightcrawl.job.faults import masked, shown
from nightcrawl.job.values.text import column_key

_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|[{}])")


@dataclass(frozen=True, slots=True)
class Template:
    literals: tuple[str, ...]
    """The text around the placeholders: one more than there are of them."""
    keys: tuple[str, ...]
    names: tuple[str, ...]
    source: str
    line: int = field(repr=False)

    @classmethod
    def parse(cls, source: str, line: int) -> Self:
        literals, names = [""], []
        for place, part in enumerate(_BRACES.split(source)):
            if place % 2 == 0:
                literals[-1] += part
            elif part in ("{{", "}}"):
                literals[-1] += part[0]
            elif column_key(part[1:-1]):
                names.append(part[1:-1].strip())
                literals.append("")
            else:
                fix = "Write a column as {name}, and a brace that is part of the text as {{ or }}."
                raise ValueError(f"{shown(source)} has a brace that holds no column's name. {fix}")
        if len(names) > limits.PLACEHOLDERS:
            raise ValueError(f"{shown(source)} passes the limit of {limits.PLACEHOLDERS} columns. Name fewer.")
        return cls(tuple(literals), tuple(map(column_key, names)), tuple(names), source, line)

    @property
    def masked_source(self) -> str:
        """Without passwords. Each placeholder is set aside meanwhile, so that none is cut in two."""
        parts = _BRACES.split(self.source)
        marked = "".join(f"\0{place}\0" if place % 2 else part for place, part in enumerate(parts))
        return re.sub("\0([0-9]+)\0", lambda mark: parts[int(mark[1])], masked(marked))

    def fill(self, cells: Mapping[str, str]) -> str:
        text = self.literals[0]
        for place, key in enumerate(self.keys, 1):
            text += cells[key] + self.literals[place]
        return text
