"""Reads `urls` and `crawl`. An address that names no column is checked in full here."""

import re
from collections.abc import Iterator
from functools import partial

from nightcrawl.job.crawl import Crawl
from nightcrawl.job.expand import CrawlKeys, UrlTemplate, Work
from nightcrawl.job.faults import Faults, closest, shown
from nightcrawl.job.format.keys import KEYS
from nightcrawl.job.values.addresses import fill_url, is_ordinary_url, parse_glob, usable_url
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import one_line
from nightcrawl.job.yaml.document import Items, Map, Node, Text
from nightcrawl.job.yaml.sections import Section, as_list, as_text, parsed

_USER = re.compile(r"(?i)(?:https?://)?[^/?#]*@")


def read_urls(job: Section, work: Work) -> None:
    work.urls.extend(_typed_urls(job, work))


def _typed_urls(job: Section, work: Work) -> Iterator[tuple[str, str]]:
    listed, position = job.node("urls"), 0
    # The items are taken as they are packed, since making a node of each of a million would take a second.
    for item in listed.packed if isinstance(listed, Items) else as_list(listed):
        if isinstance(item, tuple) and is_ordinary_url(item[1]):
            position += 1
            yield f"url{position}", item[1]
        elif job.is_item("urls", node := item if isinstance(item, Text | Items | Map) else Text(*item)):
            position += 1
            address = _read_url(node, job.faults)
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


def read_crawls(job: Section, work: Work) -> None:
    faults = job.faults
    for position, node in enumerate(job.items("crawl"), 1):
        is_spelt_out = isinstance(node, Map) and (
            len(node.entries) > 1 or any(closest(key, KEYS["a crawl"]) for key in node.entries)
        )
        section = Section(node if is_spelt_out else None, "a crawl", faults)
        defaults = Crawl(**section.values())
        include, exclude = (tuple(_read_globs(section, key)) for key in ("include", "exclude"))
        text = section.text("url") if is_spelt_out else as_text(node, "a crawl", faults)
        if is_spelt_out and not text and not isinstance(section.node("url"), Map):
            fix = "Add `url:` to it, with a dash before its first key only."
            faults.add(node.line, f"this crawl has no page to start from. {fix}")
        if not text or not (start := _read_address(text, faults)):
            continue
        if isinstance(start, str):
            start = Template((start,), (), (), start, text.line)
        crawl = UrlTemplate(f"crawl{position}", start, CrawlKeys(include, exclude, defaults.max_pages, defaults.depth))
        (work.crawl_templates if crawl.templates else work.crawls).append(crawl)


def _read_address(text: Text, faults: Faults) -> Template | str | None:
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
        faults.add(text.line, "this URL holds a user or password, and Nightcrawl never logs in. Remove them.")
    return template


def _read_globs(section: Section, key: str) -> Iterator[Template]:
    for text in section.texts(key):
        glob = parsed(text, key, partial(Template.parse, line=text.line), section.faults)
        if glob and (glob.keys or parsed(text, key, parse_glob, section.faults)):
            yield glob
