"""Which of a query's results to fetch. Pure."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nightcrawl_db.content.findings import Result
from nightcrawl_db.enums import TaskState
from nightcrawl_db.queue.tasks import Task


class Choice(NamedTuple):
    result: Result
    alternative: bool
    tier: int  # 0 for the page that would cover the query, else 2 and up: 1 is for what comes between


def choose(results: Sequence[Result], pages: Mapping[int, Task], wanted: int, stand_ins: int) -> list[Choice]:
    """The best-ranked results, and one more for each that is unavailable, as far as the stand-ins go.

    The choice depends on the pages' outcomes alone, never on the order in which they came.
    """
    candidates = [result for result in results if not (result.filtered or result.by_model)]
    is_covered = any(pages[result.page_id].state is TaskState.RECEIVED for result in candidates)
    choices: list[Choice] = []
    standing = 0  # the choices that are not known to be unavailable
    for place, result in enumerate(candidates[: wanted + stand_ins]):
        if standing == wanted:
            break
        tier = 1 + max(standing, 1) if standing or is_covered else 0
        choices.append(Choice(result, place >= wanted, tier))
        standing += pages[result.page_id].state not in (TaskState.UNAVAILABLE, TaskState.SITEMAP)
    return choices
