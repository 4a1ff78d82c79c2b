"""All that a run knows of one URL or query, for `show`."""

from nightcrawl.output.show.data import Shown, describe
from nightcrawl.output.show.paragraphs import tell

__all__ = ["Shown", "describe", "tell"]
