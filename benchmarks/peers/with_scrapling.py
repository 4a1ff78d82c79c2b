"""A crawl with Scrapling: the text of every page under URL, into FOLDER/feed.jsonl.

    python with_scrapling.py FOLDER URL

Its own converter is slow, so it is given html-to-markdown, which is written in Rust. It obeys robots.txt, keeps no
queue on disk, and does not imitate a browser.
"""

import json
import logging
import sys
from pathlib import Path

from html_to_markdown import convert
from scrapling.fetchers import FetcherSession
from scrapling.spiders import CrawlRule, CrawlSpider, LinkExtractor


def main(folder, url):
    class Crawl(CrawlSpider):
        name = "crawl"
        start_urls = (url,)
        concurrent_requests = 32
        robots_txt_obey = True
        logging_level = logging.ERROR

        def configure_sessions(self, manager):
            manager.add("plain", FetcherSession(stealthy_headers=False))

        def rules(self):
            return [CrawlRule(LinkExtractor(allow=f"^{url}"))]

        async def parse(self, response):
            print(json.dumps({"url": response.url, "content": convert(response.body.decode()).content}), file=feed)
            async for request in super().parse(response):
                yield request

    with (folder / "feed.jsonl").open("w") as feed:
        Crawl().start()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
