"""Reads `urls` and `crawl`. An address that names no column is checked in full here."""

import re
from collections.abc import Iterator

from nightcrawl.job.crawl import Crawl
from nightcrawl.job.expand import UrlTemplate, Work
from nightcrawl.job.faults import Faults, shown
from nightcrawl.job.read.sections import read_item
from nightcrawl.job.values.addresses import fill_url, is_ordinary_url, usable_url
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import one_line
from nightcrawl.job.yaml.nodes import Items, KeyValue, Map, Node, Scalar, as_list, as_text

_USER = re.compile(r"(?i)(?:https?://)?[^/?#]*@")


def read_urls(urls: KeyValue, work: Work) -> None:
    work.urls.extend(_typed_urls(urls, work))


def _typed_urls(urls: KeyValue, work: Work) -> Iterator[tuple[str, str]]:
    position = 0
    # The items are taken as they are packed, since making a node of each of a million would take a second.
    for item in urls.node.packed if isinstance(urls.node, Items) else as_list(urls.node):
        if isinstance(item, tuple) and is_ordinary_url(item[1]):
            position += 1
            yield f"url{position}", item[1]
        elif urls.is_item(node := item if isinstance(item, Scalar | Items | Map) else Scalar(*item)):
            position += 1
            address = _read_url(node, urls.faults)
            if isinstance(address, Template):
                work.url_templates.append(UrlTemplate(f"url{position}", address))
            elif address:
                yield f"url{position}", address


def _read_url(node: Node, faults: Faults) -> Template | str | None:
    if isinstance(node, Map) and "url" in node.entries:
        fix = "Remove `url:` and any other keys."
        if "question" in node.entries:
            fix += " To ask about these pages, add a query with `provider: library`."
        faults.add(node.line, f"an item of urls is just the address. {fix}")
        return None
    text = as_text(node, "a URL", faults)
    return _read_address(text, faults) if text else None


def read_crawls(crawls: KeyValue, work: Work) -> None:
    defaults = Crawl()
    for position, node in enumerate(crawls.items(), 1):
        text, keys = read_item(defaults, node, crawls.faults)
        if text and (start := _read_address(text, crawls.faults)):
            template = Template((start,), (), (), start, text.line) if isinstance(start, str) else start
            crawl = UrlTemplate(f"crawl{position}", template, keys)
            (work.crawl_templates if crawl.templates else work.crawls).append(crawl)


def _read_address(text: Scalar, faults: Faults) -> Template | str | None:
    try:
        if "{" not in text.value and "}" not in text.value:
            return usable_url(text.value)
        template = Template.parse(one_line(text.value), text.line)
        if not template.keys:
            return usable_url(fill_url(template, {}))
    except ValueError as error:
        faults.add(text.line, str(error))
        return None
    if re.match(r"(?i)(?!https?:)[a-z]+://", text.value):
        faults.add(text.line, f"{shown(text.value)} cannot be fetched. Start it with http:// or https://.")
    elif template.literals[0] and _USER.match("x".join(template.literals)):
        faults.add(text.line, "this URL holds a user or password. Remove them. To log in, set NIGHTCRAWL_SITE_HEADERS.")
    return template
