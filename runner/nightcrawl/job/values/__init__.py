"""Single values as people type them."""
