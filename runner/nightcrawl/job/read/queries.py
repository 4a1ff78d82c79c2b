"""Reads `queries`. Whatever names no column is checked in full here."""

import re
from collections import Counter
from datetime import UTC, datetime
from itertools import chain

from nightcrawl.catalog import DEEPSEEK, LIBRARY
from nightcrawl.job import limits
from nightcrawl.job.expand import QueryTemplate, Work
from nightcrawl.job.faults import Faults, closest, masked, shown
from nightcrawl.job.format.keys import JobKeys, QueryKeys
from nightcrawl.job.layout import Layout
from nightcrawl.job.read.search import check_possible, partial_search
from nightcrawl.job.read.sections import read_item
from nightcrawl.job.search import Search, Unsupported
from nightcrawl.job.values.operators import doubt_about
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.job.yaml.nodes import Map, Node, Scalar, as_list, line_of
from nightcrawl.text.passwords import hide_logins


class QueryReader:
    """Adds the job's queries to its work, and notes what the rest of the job must know of them."""

    def __init__(self, job: JobKeys, root: Node, work: Work, faults: Faults) -> None:
        self._queries, self._root, self._work, self._faults = job.queries, root, work, faults
        self._now = datetime.now(UTC).astimezone(job.zone)
        self._shared = QueryKeys(**vars(job.search), pages=job.fetch.pages)
        self._search_for = partial_search(self._shared, self._now)
        self._shared_name_a_column = bool(self._shared.templates())
        self._id_lines: dict[str, int] = {}
        self._column_lines: dict[str, int] = {}
        self.provider_lines: dict[str, int] = {}
        self.has_questions = self.fetches_results = self.asks_the_web = False

    def read(self) -> None:
        for position, node in enumerate(self._queries.items(), 1):
            text, keys = read_item(self._shared, node, self._faults)
            if isinstance(node, Map):
                self._check_keys(keys, node)
                keys = self._with_found_pages(keys, node) if keys.from_ else keys
            elif text and text.plain and text.value.startswith("query:"):
                self._faults.add(text.line, 'a key needs a space after its colon. Write "query: " before the text.')
            if text:
                self._add(keys.id or str(position), text, keys, node)
        self._check_labels()

    def _check_keys(self, keys: QueryKeys, node: Map) -> None:
        faults, id_line = self._faults, line_of(node, "id")
        if keys.id in self._id_lines:
            cause = f"the id {shown(keys.id)} is already used {faults.where(self._id_lines[keys.id])}"
            faults.add(id_line, f"{cause}. Give each query its own.")
        elif keys.id and id_line:
            self._id_lines[keys.id] = id_line
        if keys.type and keys.choices:
            faults.add(line_of(node, "choices"), "this query has both `type` and `choices`. Keep one of the two.")
        elif "choices" in node.entries and not (keys.type or list(as_list(node.entries["choices"][1]))):
            faults.add(line_of(node, "choices"), "choices has 0 items. Give some, as in [Irish, Swiss].")
        if not keys.question and keys.value_type:
            faults.warn(node.line, "this query has no `question`, so it gets no typed value. Add a question.")

    def _with_found_pages(self, keys: QueryKeys, node: Map) -> QueryKeys:
        """A query with `from` searches the library, whichever provider the job has."""
        from nightcrawl.text.link_ranking import kind_of

        line, crawls = line_of(node, "from"), self._work.crawls + self._work.crawl_templates
        kinds = {entry: kind_of(entry).names for each in crawls if each.crawl for entry in each.crawl.find}
        for entry in keys.from_:
            if kind_of(entry).names not in kinds.values():
                fix = f"Use one of: {', '.join(kinds)}, or add it" if kinds else "Add a crawl, and add it"
                self._faults.add(line, f"from: {shown(entry)} is in no crawl's `find`. {fix} to `find`.")
        if "provider" in node.entries and keys.provider != LIBRARY:
            self._faults.add(
                line, f"a query with `from` reads only those pages, not {keys.provider}'s. Remove one key."
            )
        wanted = {kind_of(entry).names for entry in keys.from_}
        spelt = tuple(entry for entry, names in kinds.items() if names in wanted)
        return keys.model_copy(update={"from_": spelt, "provider": LIBRARY})

    def _add(self, label: str, typed: Scalar, keys: QueryKeys, node: Node) -> None:
        text, is_own = one_line(typed.value), keys is not self._shared
        if not text:
            self._faults.add(typed.line, "this query is blank. Type what to search for, or remove it.")
            return
        if "@" in text and hide_logins(text) != text:
            self._faults.add(typed.line, "this query holds a URL with a user or password. Remove them.")
        if keys.provider == DEEPSEEK and (doubt := doubt_about(text[: limits.QUERY_CHARS])):
            self._faults.warn(typed.line, doubt)
        if keys.provider not in self.provider_lines:
            self.provider_lines[keys.provider] = self._line_of("provider", node) or typed.line
        self.has_questions |= bool(keys.question)
        if keys.provider != LIBRARY:
            self.fetches_results |= bool(keys.pages)
            self.asks_the_web |= bool(keys.question)
        search_for = partial_search(keys, self._now) if is_own else self._search_for
        # Each row has a library of its own pages.
        is_per_row = keys.provider == LIBRARY and self._work.has_pages_of_rows
        if is_per_row or is_own or self._shared_name_a_column or "{" in text or "}" in text:
            try:
                query = QueryTemplate(label, Template.parse(text, typed.line), keys)
            except ValueError as error:
                self._faults.add(typed.line, str(error))
                return
            if is_per_row or query.templates:
                self._work.query_templates.append(query)
                self._column_lines[label] = line_of(node, "column") or typed.line
                self._check(
                    search_for(_without_cells(query.text)), typed.line, node, has_samples=bool(keys.templates())
                )
                return
            text = query.text.fill({})
        if keys.column:
            cause = "this query is about no row, so it can fill no column"
            self._faults.add(line_of(node, "column"), f'{cause}. Name a row in it, as in "{{vendor}} prices".')
        text = masked(text)
        self._check(search_for(text, question=keys.question_for({})), typed.line, node)
        self._work.queries.append((label, text, keys))

    def _check(self, search: Search, line: int, node: Node, *, has_samples: bool = False) -> None:
        try:
            check_possible(search, self._work.check, has_samples=has_samples)
        except Unsupported as error:
            key = {"languages": "lang", "words": "query"}.get(error.key, error.key)
            message = str(error) if key in str(error) else f"{key}: {error}"
            self._faults.add(self._line_of(key, node) or line, message)
        except ValueError as error:
            self._faults.add(line, str(error))

    def _line_of(self, key: str, query: Node) -> int | None:
        return line_of(query, key) or line_of(self._root, "search", key)

    def _check_labels(self) -> None:
        """An id such as 2 or url1 must not be the label that another item has by its position."""
        suspects = {label for label in self._id_lines if re.fullmatch("(?:url|crawl)?[0-9]+", label)}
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
                self._faults.add(self._id_lines[label], f"{cause}. Use a word as the id.")

    def check_columns(self, layout: Layout) -> None:
        """The table `sheet` must not have two columns of one name."""
        lines = {query.label: query.text.line for query in self._work.query_templates}
        for label, other in layout.clashes():
            clash = f"gives the sheet a column with the same name as {other}"
            if line := self._id_lines.get(label):
                fix = "Give the query another id, or rename the other one."
                self._faults.add(line, f"the id {shown(label)} {clash}. {fix}")
            else:
                cause = f"query {label} has no id, so its position {clash}"
                self._faults.add(lines.get(label, self._queries.line), f"{cause}. Give it an id, as in id: price.")
        self._check_columns_to_fill(layout)

    def _check_columns_to_fill(self, layout: Layout) -> None:
        inputs = set(map(column_key, layout.columns))
        read = self._work.columns | {column_key(layout.columns[place]) for place in layout.key}
        fillers = {column_key(query.id): query.id for query in layout.queries if not query.column}
        for query in layout.queries:
            if not query.column:
                continue
            line, key, column = self._column_lines[query.id], column_key(query.column), shown(query.column)
            if key in read:
                self._faults.add(line, f"column: the job reads {column}, so it cannot also fill it. Name another.")
            elif (other := fillers.setdefault(key, query.id)) != query.id:
                self._faults.add(line, f"column: {column} is also filled by the query {shown(other)}. Name another.")
            elif key not in inputs and (match := closest(query.column, layout.columns, likeness=0.8)):
                self._faults.warn(line, f"column: the rows have no {column}, so it is added. Did you mean {match}?")


def _without_cells(template: Template) -> str:
    """The template's own words. An operator that a cell is part of can only be judged for each row."""
    marked = "\0".join(template.literals)
    words = re.split(r"([\s()\"]+)", marked)
    return "".join("x" if "\0" in word and re.search("[:：]", word) else word for word in words).replace("\0", "x")
