"""A crawl in Scrapy: the text of every page under URL, into FOLDER/feed.jsonl.

    python with_scrapy_crawl.py FOLDER URL same|plain

`same` makes the text with Nightcrawl's own call. `plain` gives the whole page to html-to-markdown, which is less work:
it prunes nothing. Like the other peer, it keeps JOBDIR and a feed, and switches off what it has no use for.
"""

import sys
from pathlib import Path

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor

CONCURRENCY = 32


class Crawl(Spider):
    name = "crawl"

    def parse(self, response):
        yield {"url": response.url, "content": self.to_text(response.text)}
        links = self.links.extract_links(response)
        yield from response.follow_all(link for link in links if link.url.startswith(self.start_urls[0]))


def converter(name):
    if name == "same":
        from nightcrawl.providers.direct.parsing.extract import read_html

        return lambda html: read_html(html, None)[1]
    from html_to_markdown import convert

    return lambda html: convert(html).content


def main(folder, url, conversion):
    unused = ("COOKIES", "HTTPPROXY", "REFERER", "REMOTE_CONTROL", "TELNETCONSOLE")
    settings = {
        "JOBDIR": str(folder / "jobdir"),
        "FEEDS": {folder / "feed.jsonl": {"format": "jsonlines"}},
        "CONCURRENT_REQUESTS": CONCURRENCY,
        "CONCURRENT_REQUESTS_PER_DOMAIN": CONCURRENCY,
        "CONCURRENT_ITEMS": 1,
        "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
        "DOWNLOAD_DELAY": 0,
        "ROBOTSTXT_OBEY": True,
        "LOG_LEVEL": "ERROR",
    }
    process = AsyncCrawlerProcess(settings | {f"{name}_ENABLED": False for name in unused})
    process.crawl(Crawl, start_urls=[url], links=LinkExtractor(), to_text=converter(conversion))
    process.start()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
