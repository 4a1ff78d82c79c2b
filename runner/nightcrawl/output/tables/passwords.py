"""Takes the passwords of URLs out of what a run stored. A page's own text is left exact."""

import re
from dataclasses import replace

from nightcrawl.job import Layout
from nightcrawl.job.values.text import column_key
from nightcrawl.text.passwords import hide_logins, hide_passwords
from nightcrawl_db.content.findings import StoredQuery
from nightcrawl_db.read.reads import Batch, Outcome

_HOST_COLUMN = re.compile(r"(?:^|://[^/{]*)\{([^{}]+)\}")


def hidden(text: str) -> str:
    return hide_passwords(text) if "@" in text or "=" in text else text


def hidden_or_none(text: str | None) -> str | None:
    return text and hidden(text)


def hide_in_outcome(outcome: Outcome) -> Outcome:
    # An unusable URL is stored as it was typed, which may be without a scheme.
    is_as_typed = outcome.reason == "invalid" and not outcome.attempts
    return outcome._replace(
        target=hidden(hide_logins(outcome.target, is_address=True) if is_as_typed else outcome.target),
        detail=hidden_or_none(outcome.detail),
        final_url=hidden_or_none(outcome.final_url),
    )


def hide_in_query(query: StoredQuery) -> StoredQuery:
    texts = (query.text, query.question, query.invalid, query.found_on)
    text, question, invalid, found_on = safe = tuple(map(hidden_or_none, texts))
    return query if safe == texts else replace(query, text=text, question=question, invalid=invalid, found_on=found_on)


class Passwords:
    def __init__(self, layout: Layout) -> None:
        queries = {query.id for query in layout.queries}
        urls = [text for label, text in layout.templates if label not in queries]
        hosts = {column_key(name) for url in urls for name in _HOST_COLUMN.findall(url)}
        # Only a template shows that a cell such as ann:secret@a.example is an address.
        self._is_address = [column_key(column) in hosts for column in layout.columns]

    def hide_in_cells(self, cells: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            hidden(hide_logins(cell, is_address=True) if is_address else cell)
            for cell, is_address in zip(cells, self._is_address, strict=True)
        )

    def hide_in_batch(self, batch: Batch) -> Batch:
        return replace(
            batch,
            queries=[hide_in_query(query) for query in batch.queries],
            cells={number: self.hide_in_cells(cells) for number, cells in batch.cells.items()},
            outcomes={task_id: hide_in_outcome(outcome) for task_id, outcome in batch.outcomes.items()},
            conclusions={key: each._replace(url=hidden_or_none(each.url)) for key, each in batch.conclusions.items()},
            claims={
                key: [claim._replace(url=hidden(claim.url)) for claim in made] for key, made in batch.claims.items()
            },
        )
