"""The message that a run sends when it ends, breaks off or cannot start."""

from nightcrawl.output.notify.notifier import Notifier

__all__ = ["Notifier"]
