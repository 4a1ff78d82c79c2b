"""Pages read from their own sites. The parser processes import this package, so it imports nothing itself."""
