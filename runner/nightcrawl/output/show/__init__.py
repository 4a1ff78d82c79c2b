"""The whole story of one URL or query, for `show`."""

from nightcrawl.output.show.paragraphs import tell

__all__ = ["tell"]
