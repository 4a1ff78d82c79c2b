"""A passage, shortened to a line of a table."""

import re

from nightcrawl.text.passages.query import QueryWord, read_query
from nightcrawl.text.passages.select import condense
from nightcrawl.text.terms import stemmed_each

_CLAUSE = re.compile(r".+?(?:[，；。！？\n]|[,;.!?]\s|\Z)", re.DOTALL)


def shortened(passage: str, query: str, limit: int, *, question: str | None = None, name: str | None = None) -> str:
    """At most `limit` characters, with the clause that has the question's rarest word. A "yes" or "no" stands there."""
    best, wanted = condense(passage, query, limit, question=question, name=name), read_query(query, question, name)
    clauses: list[str] = _CLAUSE.findall(passage)
    stems = stemmed_each(clauses)

    def has(at: int, word: QueryWord) -> bool:
        return any(form in stems[at] for form in word.forms)

    holders = {word: found for word in wanted.words if (found := [at for at in range(len(clauses)) if has(at, word)])}
    if not holders:
        return best
    rarest = max(holders, key=lambda it: (not it.opens_query, it.weight, it.is_capitalised, -len(holders[it])))
    at = max(holders[rarest], key=lambda at: sum(word.weight for word in holders if has(at, word)))
    if clauses[at].strip() in best:
        return best
    if len(clauses[at]) > limit:
        # Its "not" stands before the word.
        word = clauses[at].lower().find(rarest.forms[0].strip().removesuffix("i"))
        start = max(0, min(word - limit * 2 // 3, len(clauses[at]) - limit))
        return clauses[at][start : start + limit].strip()
    kept = clauses[at]
    for step in (-1, 1):
        other = at + step
        while 0 <= other < len(clauses) and len(kept) + len(clauses[other]) <= limit:
            kept, other = clauses[other] + kept if step < 0 else kept + clauses[other], other + step
    return kept.strip()
