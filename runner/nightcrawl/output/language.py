"""Which language a run's message and report are in."""

import re

from nightcrawl.job import Layout
from nightcrawl_db.runs import Run

_HAN = re.compile("[\u4e00-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")
_ENGLISH_WORD = re.compile(r"\{[^{}]*\}|([a-zA-Z]{2,})")


def is_chinese(run: Run) -> bool:
    """By the job's own words: its queries and questions, or else its name."""
    queries = Layout.from_json(run.layout).queries
    text = " ".join(f"{query.query} {query.question or ''}" for query in queries) or run.job
    return len(_HAN.findall(text)) > 2 * sum(map(bool, _ENGLISH_WORD.findall(text))) and not _KANA.search(text)
