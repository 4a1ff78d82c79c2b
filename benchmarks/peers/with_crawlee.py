"""A crawl with Crawlee's Playwright crawler: the text of every page under URL, into FOLDER/feed.jsonl.

    python with_crawlee.py FOLDER URL CHROMIUM TABS [FLAG ...]

It has its stored queue, as many tabs as Nightcrawl and Nightcrawl's own HTML-to-text call. It is told which element to
wait for, which is quicker than any rule that does not know the site.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from crawlee import ConcurrencySettings
from crawlee.configuration import Configuration
from crawlee.crawlers import PlaywrightCrawler

from nightcrawl.providers.direct.parsing.extract import read_html

ON_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


async def main(folder, url, program, tabs, *flags):
    launch = {"executable_path": program, "chromium_sandbox": os.geteuid() != 0, "args": [ON_LOOPBACK, *flags]}
    crawler = PlaywrightCrawler(
        configuration=Configuration(storage_dir=str(folder / "storage"), log_level="ERROR"),
        concurrency_settings=ConcurrencySettings(*[int(tabs)] * 2, desired_concurrency=int(tabs)),
        browser_launch_options=launch,
        fingerprint_generator=None,
    )
    with (folder / "feed.jsonl").open("w") as feed:

        @crawler.router.default_handler
        async def read(context):
            await context.page.wait_for_selector("main", state="attached")
            text = read_html(await context.page.content(), None)[1]
            print(json.dumps({"url": context.request.url, "content": text}), file=feed)
            await context.enqueue_links(strategy="same-origin")

        await crawler.run([url])


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))
