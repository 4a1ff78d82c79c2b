"""The message that a run sends when it ends."""
