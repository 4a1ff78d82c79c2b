"""Reads `queries` and `search`. Whatever names no column is checked in full here."""

import re
from collections import Counter
from datetime import datetime
from itertools import chain

from nightcrawl.catalog import DEEPSEEK, LIBRARY
from nightcrawl.job import limits
from nightcrawl.job.expand import QueryTemplate, Work
from nightcrawl.job.faults import closest, masked, shown
from nightcrawl.job.format.keys import KEYS
from nightcrawl.job.query import ValueKind, ValueType
from nightcrawl.job.read.search import SearchKeys, check_search
from nightcrawl.job.search import Search, Unsupported
from nightcrawl.job.values.operators import doubt_about
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.job.yaml.document import Map, Text
from nightcrawl.job.yaml.sections import Section, as_list, as_text
from nightcrawl.text.passwords import hide_logins

_LONGEST_ID = 100


class QueryReader:
    """Adds the job's queries to its work, and notes what the rest of the job must know of them."""

    def __init__(self, job: Section, work: Work, pages: int, now: datetime) -> None:
        self._job, self._work, self._faults, self._now = job, work, job.faults, now
        self._shared = job.section("search")
        self._keys = SearchKeys(pages).overridden_by(self._shared, self._shared.values())
        self._search_for = self._keys.resolve(now)
        self._keys_name_a_column = bool(self._keys.templates)
        self.id_lines: dict[str, int] = {}
        self.provider_lines: dict[str, int] = {}
        self.has_questions = self.fetches_results = self.asks_the_web = False

    def read(self) -> None:
        no_keys = Section(None, "a query", self._faults)
        for position, node in enumerate(self._job.items("queries"), 1):
            if isinstance(node, Map) and _is_spelt_out(node):
                self._read_spelt_out(str(position), node)
            elif text := as_text(node, "a query", self._faults):
                if text.plain and text.value.startswith("query:"):
                    self._faults.add(text.line, 'a key needs a space after its colon. Write "query: " before the text.')
                self._add(str(position), text, no_keys, self._keys, None, None)

    def _read_spelt_out(self, position: str, node: Map) -> None:
        section = Section(node, "a query", self._faults)
        label = section.value("id", _parse_id) or position
        if label != position:
            if label in self.id_lines:
                cause = f"the id {shown(label)} is already used {self._faults.where(self.id_lines[label])}"
                self._faults.add(section.line("id"), f"{cause}. Give each query its own.")
            self.id_lines.setdefault(label, section.line("id"))
        settings, question = section.values(), section.text("question")
        value_type = _read_type(section, settings.pop("type", None))
        keys = self._keys.overridden_by(section, settings)
        if value_type and not question:
            self._faults.warn(node.line, "this query has no `question`, so it gets no typed value. Add a question.")
        if (query := section.node("query")) is None:
            if not any(closest(key, ["query"], likeness=0.6) for key in node.entries):
                fix = "Add `query:` to it, with a dash before its first key only. If it is text, put it in quotes."
                self._faults.add(node.line, f"this query has nothing to search for. {fix}")
        elif text := as_text(query, "query", self._faults):
            self._add(label, text, section, keys, self._template(question) if question else None, value_type)

    def _add(
        self, label: str, typed: Text, own: Section, keys: SearchKeys, question: Template | None, kind: ValueType | None
    ) -> None:
        text = one_line(typed.value)
        if not text:
            self._faults.add(typed.line, "this query is blank. Type what to search for, or remove it.")
            return
        if "@" in text and hide_logins(text) != text:
            self._faults.add(typed.line, "this query holds a URL with a user or password. Remove them.")
        if keys.provider == DEEPSEEK and (doubt := doubt_about(text[: limits.QUERY_CHARS])):
            self._faults.warn(typed.line, doubt)
        if keys.provider not in self.provider_lines:
            self.provider_lines[keys.provider] = self._line_of("provider", own) or typed.line
        self.has_questions |= bool(question)
        if keys.provider != LIBRARY:
            self.fetches_results |= bool(keys.pages)
            self.asks_the_web |= bool(question)
        search_for = self._search_for if keys is self._keys else keys.resolve(self._now)
        # Each row has a library of its own pages.
        is_per_row = keys.provider == LIBRARY and self._work.has_pages_of_rows
        if is_per_row or keys is not self._keys or self._keys_name_a_column or "{" in text or "}" in text:
            if not (template := self._template(typed)):
                return
            query = QueryTemplate(label, template, question, keys, kind)
            if is_per_row or query.templates:
                self._work.query_templates.append(query)
                self._check(search_for(_without_cells(template)), typed.line, own, has_samples=bool(keys.templates))
                return
            text = template.fill({})
        text, asked = masked(text), masked(question.fill({})) if question else None
        self._check(search_for(text, question=asked), typed.line, own)
        self._work.queries.append((label, text, asked, keys, kind))

    def _check(self, search: Search, line: int, own: Section, *, has_samples: bool = False) -> None:
        try:
            check_search(search, self._work.check, has_samples=has_samples)
        except Unsupported as error:
            key = {"languages": "lang", "words": "query"}.get(error.key, error.key)
            message = str(error) if key in str(error) else f"{key}: {error}"
            self._faults.add(self._line_of(key, own) or line, message)
        except ValueError as error:
            self._faults.add(line, str(error))

    def _line_of(self, key: str, own: Section) -> int | None:
        return next((section.line(key) for section in (own, self._shared) if key in section), None)

    def _template(self, text: Text) -> Template | None:
        try:
            return Template.parse(one_line(text.value), text.line)
        except ValueError as error:
            self._faults.add(text.line, str(error))
            return None

    def check_labels(self) -> None:
        """An id such as 2 or url1 must not be the label that another item has by its position."""
        suspects = {label for label in self.id_lines if re.fullmatch("(?:url|crawl)?[0-9]+", label)}
        if not suspects:
            return
        work = self._work
        labels = chain(
            (entry[0] for entry in work.queries),
            (entry[0] for entry in work.urls),
            (template.label for template in [*work.templates, *work.crawls]),
        )
        for label, count in Counter(filter(suspects.__contains__, labels)).items():
            if count > 1:
                cause = f"the id {shown(label)} is also another query's label"
                self._faults.add(self.id_lines[label], f"{cause}. Use a word as the id.")


def _read_type(section: Section, kind: str | None) -> ValueType | None:
    faults, items = section.faults, list(as_list(section.node("choices")))
    if "choices" not in section or (section.text("type") and not items):
        return ValueType(ValueKind(kind)) if kind and kind != ValueKind.TEXT else None
    line = section.line("choices")
    if section.text("type"):
        faults.add(line, "this query has both `type` and `choices`. Keep one of the two.")
    elif not 0 < len(items) <= limits.LIST_ITEMS:
        faults.add(line, f"choices has {len(items):,} items. Give up to {limits.LIST_ITEMS:,}, as in [Irish, Swiss].")
    elif isinstance(whole := section.node("choices"), Text) and re.search("[,，、]", whole.value):
        faults.add(line, f"choices: {shown(whole.value)} is one choice. Write a list, as in [Irish, Swiss].")
    choices: dict[str, str] = {}
    for text in filter(None, (as_text(item, "choices", faults) for item in items)):
        if not text.value:
            faults.add(text.line, "choices has an empty item. Fill it in, or remove it.")
        elif column_key(text.value) in choices:
            faults.add(text.line, f"choices has {shown(text.value)} twice, since case does not count. Remove one.")
        choices.setdefault(column_key(text.value), one_line(text.value))
    return ValueType(ValueKind.CHOICE, tuple(choices.values()))


def _is_spelt_out(node: Map) -> bool:
    """Whether the map holds a query's keys, and is not text such as `Acme: pricing` or `{question}` unquoted."""
    if len(node.entries) != 1:
        return bool(node.entries)
    ((key, (_, value)),) = node.entries.items()
    if node.flow and isinstance(value, Text) and value.plain and not value.value:
        return False
    return key in KEYS["a query"] or closest(key, ["query"], likeness=0.8) is not None


def _parse_id(text: str) -> str:
    if len(text) > _LONGEST_ID or "{" in text:
        raise ValueError(f"{shown(text)} cannot label a query. Use up to {_LONGEST_ID} characters, with no column.")
    return one_line(text)


def _without_cells(template: Template) -> str:
    """The template's own words. An operator that a cell is part of can only be judged for each row."""
    marked = "\0".join(template.literals)
    words = re.split(r"([\s()\"]+)", marked)
    return "".join("x" if "\0" in word and re.search("[:：]", word) else word for word in words).replace("\0", "x")
