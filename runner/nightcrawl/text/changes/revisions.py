"""A change as a reader is shown it: whole sentences, as they were and as they are."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from nightcrawl.text.changes.alignment import differences, likeness
from nightcrawl.text.changes.edits import Edit, gathered
from nightcrawl.text.changes.reading import PATTERNS
from nightcrawl.text.changes.words import Words

_STAYS = 0.75


class Part(NamedTuple):
    """Text that both sides have, and then what differs."""

    same: str
    removed: str = ""
    added: str = ""


@dataclass(frozen=True, slots=True)
class Revision:
    """Either side may be empty. "…" marks a cut in a sentence that is too long to give whole."""

    old: str
    new: str
    section: str | None = None  # the heading above it
    is_price: bool = False  # one amount of money became another

    @classmethod
    def around(cls, edit: Edit) -> Self:
        """For an edit whose sentence cannot be given."""
        old, new = ((edit.before + words + edit.after).strip() for words in (edit.removed, edit.added))
        return cls(old, new, edit.section, edit.is_price)

    @property
    def importance(self) -> tuple[bool, bool, int]:
        """Prices come first, then another figure or a "not" in a sentence that stays, and then the longest."""
        old, new = self.old, self.new
        is_sharp = likeness(old, new) >= _STAYS and PATTERNS.decisive.findall(old) != PATTERNS.decisive.findall(new)
        return self.is_price, is_sharp, len(old) + len(new)

    def parts(self) -> list[Part]:
        """With `removed` they read as the old text, and with `added` as the new, but for spaces that double."""
        if not self.old or not self.new:
            return [Part("", self.old, self.new)]
        old, new = Words.spaced(f" {self.old}"), Words.spaced(f" {self.new}")
        parts: list[Part] = []
        at = 0
        for gone, come in gathered(differences(old.keys, new.keys), old, new):
            same, removed, added = map("".join, (new.keys[at : come.start], old.keys[gone], new.keys[come]))
            following = new.keys[come.stop] if come.stop < len(new.keys) else " "
            if all((text or following).startswith(" ") for text in (removed, added)):
                same, removed, added = f"{same} ", removed[1:], added[1:]
            parts.append(Part(same if parts else same.lstrip(), removed, added))
            at = come.stop
        return [*parts, Part("".join(new.keys[at:]))] if parts else [Part(self.new)]
