"""The order of a new run's queries, so that a job too big for one night is gone through in turn.

A query's turn is the number of the last run that reached it, and then its place in the job. The number is carried
from run to run, until one finishes.
"""

from math import inf

from nightcrawl.job import Query
from nightcrawl.text.operators import without
from nightcrawl_db.content import findings
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.runs import Run

_PLACE_BITS = 32


def is_unreached(turn: int) -> bool:
    """Whether no query can come before this one but by its place in the job."""
    return turn >> _PLACE_BITS == 0


class QueryOrder:
    def __init__(self, tx: Transaction, previous: Run | None) -> None:
        self._last_reached: dict[int, int] = {}
        self.late_turn = inf
        """From this turn on, queries were reached more lately than some query that needs a search."""
        if previous is None or previous.state is RunState.FINISHED:
            return
        for text, question, target, turn, reached in findings.reach(tx, previous.id):
            number = previous.number if reached else turn >> _PLACE_BITS
            subject = _subject(text, question, target)
            self._last_reached[subject] = min(number, self._last_reached.get(subject, number))
            if text is not None:
                self.late_turn = min(self.late_turn, (number + 1) << _PLACE_BITS)

    def turn(self, query: Query, target: str | None, place: int) -> int:
        if not self._last_reached:
            return place
        return self._last_reached.get(_subject(query.text, query.question, target), 0) << _PLACE_BITS | place


def _subject(text: str | None, question: str | None, target: str | None) -> int:
    """Rows can differ in their operators alone, and a date such as `after: 7d` is another one each night."""
    return hash((text, question, target and without(target, lambda operator: operator.name in ("after", "before"))))
