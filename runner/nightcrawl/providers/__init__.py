"""One HTTP request in, one typed reply out. Nothing here retries.

Only the replies are exported, since the processes that parse pages import this package and must stay small.
"""

from nightcrawl.providers.replies import Balance, Failure, FetchedPage, Hit, Hits, Reply, Turn, Usage

__all__ = ["Balance", "Failure", "FetchedPage", "Hit", "Hits", "Reply", "Turn", "Usage"]
