"""The hash that says whether a job still asks for the same work as a stopped run.

Every byte of what is hashed is a stored format: a change makes users' stopped runs start again, and pay again.
So it is spelt out here, and a key that is added to jobs adds to it only when it is not at its default.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from nightcrawl.job.expand import QueryTemplate, UrlTemplate, Work
from nightcrawl.job.query import ValueType
from nightcrawl.job.read.search import SearchKeys
from nightcrawl.job.rules import AnswerRules, Rules
from nightcrawl.job.sheets.sheet import Sheet
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key

_joined = "\0".join


def fingerprint(work: Work, sheet: Sheet, rules: Rules) -> str:
    digest, records = hashlib.sha256(), _records(work, sheet, rules)
    while batch := "".join(islice(records, 1000)):
        digest.update(batch.encode())
    return digest.hexdigest()


def _record(*parts: str) -> str:
    # No part holds NUL, so the marks cannot be mistaken for text.
    return f"{len(parts)}\0{_joined(parts)}\0"


def _records(work: Work, sheet: Sheet, rules: Rules) -> Iterator[str]:
    fetch = rules.fetch
    readers = _added(provider=fetch.provider != "deepseek" and fetch.provider, pdfs=fetch.pdfs)
    yield _record(f"({fetch.stand_ins}, {fetch.check_content}, {rules.reuse}{readers})", _answer(rules.answer))
    addresses = map(_address, [*work.url_templates, *work.crawls, *work.crawl_templates])
    yield _record(_list(map(_query, work.query_templates)), _list(addresses), *map(column_key, sheet.columns))
    last, described = None, ""
    for label, text, question, keys, value_type in work.queries:
        if keys is not last:
            last, described = keys, _search(keys)
        yield _record(label, text, question or "", described + _value_type(value_type))
    for label, url in work.urls:
        yield f"2\0{label}\0{url}\0"
    for _, cells, surplus in sheet:
        yield f"{len(cells) + len(surplus)}\0{_joined(cells + surplus)}\0"
    for links in sheet.links.values():
        yield _record("links", *chain.from_iterable(links.items()))


def _answer(answer: AnswerRules | None) -> str:
    if answer is None:
        return ""
    parts = {
        "model": answer.model,
        "max_steps": answer.max_steps,
        "max_tokens": answer.max_tokens,
        "concurrency": answer.concurrency,
        "page_chars": answer.page_chars,
    }
    return json.dumps(parts, ensure_ascii=False, separators=(",", ":")) + _added(instructions=answer.instructions)


def _query(query: QueryTemplate) -> str:
    return (
        f"QueryTemplate(label={query.label!r}, text={_text(query.text)}, question={_text(query.question)}, "
        f"search={_search(query.keys)}{_value_type(query.value_type)})"
    )


def _address(address: UrlTemplate) -> str:
    bounds = ""
    if crawl := address.crawl:
        globs = f"include={_tuple(crawl.include)}, exclude={_tuple(crawl.exclude)}"
        bounds = f", {globs}, max_pages={crawl.max_pages}, depth={crawl.depth}"
    return f"UrlTemplate(label={address.label!r}, text={_text(address.text)}{bounds})"


def _search(keys: SearchKeys) -> str:
    terms = ", ".join(f"{key!r}: {_tuple(values)}" for key, values in keys.terms.items())
    return (
        f"Search(pages={keys.pages}, count={keys.count}, need_content={keys.need_content}, "
        f"min_score={keys.min_score}, min_authority={keys.min_authority}, terms={{{terms}}}"
        f"{_added(provider=keys.provider != 'deepseek' and keys.provider)})"
    )


def _value_type(value_type: ValueType | None) -> str:
    return _added(type=value_type.kind.value, choices=value_type.choices) if value_type else ""


def _text(text: str | Template | None) -> str:
    return f"Template(literals={text.literals!r}, keys={text.keys!r})" if isinstance(text, Template) else repr(text)


def _tuple(texts: tuple[str | Template, ...]) -> str:
    return f"({', '.join(map(_text, texts))}{',' if len(texts) == 1 else ''})"


def _list(parts: Iterable[str]) -> str:
    return f"[{', '.join(parts)}]"


def _added(**keys: str | tuple[str, ...] | bool | None) -> str:
    return "".join(f", {key}={value!r}" for key, value in keys.items() if value)
