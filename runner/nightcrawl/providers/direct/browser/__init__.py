"""Runs a page's scripts in the machine's own Chromium. The extra `browser` is imported by the first such page."""
