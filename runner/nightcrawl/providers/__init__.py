"""One HTTP request in, one typed reply out. Nothing here retries."""

from nightcrawl.providers.client import Client
from nightcrawl.providers.replies import Balance, Failure, Found, Hit, Page, Reply, Turn, Usage

__all__ = ["Balance", "Client", "Failure", "Found", "Hit", "Page", "Reply", "Turn", "Usage"]
