"""From a body to a page's text and links. All but `pool` runs in the parser processes, and imports nothing heavy."""
