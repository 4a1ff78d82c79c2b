"""Whether two copies of a page differ in substance, and in which words.

Hiding a real change is the worse fault. So each rule names one kind of noise, and what no rule names is substantive.
"""

from nightcrawl.text.changes.comparison import (
    Changes,
    Ignores,
    changed_lines,
    cosmetic_changes,
    is_substantive,
    substantive_changes,
)
from nightcrawl.text.changes.edits import Edit
from nightcrawl.text.changes.revisions import Part, Revision

__all__ = [
    "Changes",
    "Edit",
    "Ignores",
    "Part",
    "Revision",
    "changed_lines",
    "cosmetic_changes",
    "is_substantive",
    "substantive_changes",
]
