"""A job file as a tree of text with line numbers."""
