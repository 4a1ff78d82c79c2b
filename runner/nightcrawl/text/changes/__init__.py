"""Whether two copies of a page differ in substance, and in which words.

Hiding a real change is the worse fault. So each rule names one kind of noise, and what no rule names is substantive.
"""

from nightcrawl.text.changes.comparison import (
    Ignores,
    changed_lines,
    cosmetic_edits,
    is_substantive,
    substantive_edits,
)
from nightcrawl.text.changes.edits import Edit

__all__ = ["Edit", "Ignores", "changed_lines", "cosmetic_edits", "is_substantive", "substantive_edits"]
