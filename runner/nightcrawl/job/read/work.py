"""Reads `queries`, `search` and `urls`. Whatever names no column is checked in full here."""

import re
from datetime import datetime

from nightcrawl.job import limits
from nightcrawl.job.expand import QueryTemplate, UrlTemplate, Work
from nightcrawl.job.faults import Faults, closest, shown
from nightcrawl.job.read.search import ResolvedSearch, Search
from nightcrawl.job.values.addresses import fill_url, usable_url
from nightcrawl.job.values.operators import check_operators, doubt_about
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import one_line
from nightcrawl.job.yaml.document import Map, Node, Text
from nightcrawl.job.yaml.sections import KEYS, Section, as_text

_LONGEST_ID = 100


def read_work(job: Section, pages: int, now: datetime) -> Work:
    reader = _Reader(job, pages, now)
    for position, node in enumerate(job.items("queries"), 1):
        reader.read_query(str(position), node)
    for position, node in enumerate(job.items("urls"), 1):
        reader.read_url(f"url{position}", node)
    reader.check_labels()
    return reader.work


class _Reader:
    def __init__(self, job: Section, pages: int, now: datetime) -> None:
        self.work = Work()
        self._faults: Faults = job.faults
        self._now = now
        self._ids: dict[str, int] = {}
        self._search = Search(pages).overridden_by(job.section("search"))
        self._resolved = self._resolve(self._search, job.line("search") if "search" in job else 1)
        self._search_names_a_column = bool(self._search.templates)

    def read_query(self, position: str, node: Node) -> None:
        if isinstance(node, Map) and _is_spelt_out(node):
            self._read_spelt_out(position, node)
        elif text := as_text(node, "a query", self._faults):
            if text.plain and text.value.startswith("query:"):
                self._faults.add(text.line, 'a key needs a space after its colon. Write "query: " before the value.')
            self._add_query(position, text, None, self._resolved)

    def _read_spelt_out(self, position: str, node: Map) -> None:
        section = Section(node, "a query", self._faults)
        label = section.value("id", _parse_id) or position
        if label != position:
            if label in self._ids:
                cause = f"the id {shown(label)} is already used on line {self._ids[label]}"
                self._faults.add(section.line("id"), f"{cause}. Give each query its own.")
            self._ids.setdefault(label, section.line("id"))
        resolved = self._resolve(self._search.overridden_by(section), node.line)
        question = section.text("question")
        if (query := section.node("query")) is None:
            if not any(closest(key, ["query"], likeness=0.6) for key in node.entries):
                mend = "Add `query:` to it, with a dash before its first key only. If it is text, put it in quotes."
                self._faults.add(node.line, f"this query has nothing to search for. {mend}")
        elif text := as_text(query, "query", self._faults):
            self._add_query(label, text, self._template(question) if question else None, resolved)

    def _resolve(self, search: Search, line: int) -> ResolvedSearch:
        resolved = search.resolve(self._now)
        try:
            # More sites may come with each row.
            if not search.templates:
                resolved.check_is_satisfiable()
        except ValueError as error:
            self._faults.add(line, str(error))
        return resolved

    def _add_query(self, label: str, typed: Text, question: Template | None, resolved: ResolvedSearch) -> None:
        text, search = one_line(typed.value), resolved.search
        if not text:
            self._faults.add(typed.line, "this query is blank. Type what to search for, or remove it.")
            return
        if doubt := doubt_about(text):
            self._faults.warn(typed.line, doubt)
        if question:
            self.work.has_questions = True
            if len("".join(question.literals)) > limits.QUERY_CHARS:
                cause = f"the question is over {limits.QUERY_CHARS} characters, so it is not sent with the search"
                self._faults.warn(question.line, f"{cause}. Shorten it if the search should see it.")
        if question or search is not self._search or self._search_names_a_column or "{" in text or "}" in text:
            if not (template := self._template(typed)):
                return
            query = QueryTemplate(label, template, question, search)
            if query.templates:
                self.work.query_templates.append(query)
                self._check_query(typed.line, _shortest(template), _without_cells(template), resolved)
                return
            text = template.fill({})
        self._check_query(typed.line, text, text, resolved)
        self.work.queries.append((label, text, question.fill({}) if question else None, search))

    def _check_query(self, line: int, shortest: str, words: str, resolved: ResolvedSearch) -> None:
        for check, text in ((resolved.check_length, shortest), (check_operators, words)):
            try:
                check(text)
            except ValueError as error:
                self._faults.add(line, str(error))

    def read_url(self, label: str, node: Node) -> None:
        if isinstance(node, Map) and "url" in node.entries:
            self._faults.add(node.line, "an item of urls is just the address. Remove `url:` and any other keys.")
            return
        if not (typed := as_text(node, "a URL", self._faults)):
            return
        text = typed.value
        if "{" in text or "}" in text:
            if not (template := self._template(typed)):
                return
            if template.keys:
                self.work.url_templates.append(UrlTemplate(label, template))
                if re.match(r"(?i)(?!https?:)[a-z]+://", text):
                    self._faults.add(typed.line, f"{shown(text)} cannot be fetched. Start it with http:// or https://.")
                return
            text = fill_url(template, {})
        try:
            self.work.urls.append((label, usable_url(text)))
        except ValueError as error:
            self._faults.add(typed.line, str(error))

    def _template(self, text: Text) -> Template | None:
        try:
            return Template.parse(one_line(text.value), text.line)
        except ValueError as error:
            self._faults.add(text.line, str(error))
            return None

    def check_labels(self) -> None:
        """An id such as 2 or url1 must not be the label that another query has by its position."""
        suspects = {label: 0 for label in self._ids if re.fullmatch("(?:url)?[0-9]+", label)}
        if not suspects:
            return
        work = self.work
        for labels in (
            (entry[0] for entry in work.queries),
            (entry[0] for entry in work.urls),
            (template.label for template in work.query_templates),
            (template.label for template in work.url_templates),
        ):
            for label in filter(suspects.__contains__, labels):
                suspects[label] += 1
                if suspects[label] == 2:
                    cause = f"the id {shown(label)} is also another query's label"
                    self._faults.add(self._ids[label], f"{cause}. Use a word as the id.")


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


def _shortest(template: Template) -> str:
    return "x".join(template.literals)


def _without_cells(template: Template) -> str:
    """The template's own words. One that a cell is part of can only be judged for each row."""
    return re.sub(r"[^\s()\"]*\0[^\s()\"]*", "x", "\0".join(template.literals))
