"""Finds the passages of a page that match a query."""
