"""What a run has stored of its job. Each text is read once, however often it is asked for."""

from functools import lru_cache

from nightcrawl.job.layout import Layout
from nightcrawl.job.rules import Rules
from nightcrawl_db.runs import Run

_rules = lru_cache(maxsize=16)(Rules.model_validate_json)
_layout = lru_cache(maxsize=16)(Layout.from_json)


def rules_of(run: Run) -> Rules:
    return _rules(run.rules)


def layout_of(run: Run) -> Layout:
    return _layout(run.layout)
