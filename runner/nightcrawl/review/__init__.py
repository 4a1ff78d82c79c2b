"""The server of `nightcrawl review`. It parses a request, calls `api.review`, and sends the result."""
