"""Tells a page's own text from a login page, a bot check or an error page."""
