"""What the model's part of a job will cost, in units of money, before any page is known."""

from collections import Counter
from math import ceil

from nightcrawl.catalog import is_local
from nightcrawl.cells.model.tools import MOST_CALLS, STEPS_IN_A_PART
from nightcrawl.job import AnswerRules, Query
from nightcrawl.money import Prices
from nightcrawl.scheduler.policy.page_finding import most_pages

_PROMPT_TOKENS = 2000  # the instructions, the tools and the leads
_REPLY_TOKENS = 1000
_USUAL_PAGE = 20_000  # characters
_USUAL_QUOTES, _LONGEST_QUOTES = 500, 20_000  # tokens of a second reading
_SHARE_READ_ON = 1 / 3  # of the questions, which the passages do not answer


class ModelCost:
    def __init__(self, rules: AnswerRules, prices: Prices, context: int | None) -> None:
        self._rules, self._prices, self._context = rules, prices, context
        self.questions = self._pages = self._chars = 0
        self._sharing: Counter[int | None] = Counter()  # questions to the pages of `urls` and `crawl`, by row
        self._listed: Counter[int | None] = Counter()  # those pages

    def add(self, query: Query) -> None:
        if query.search is None:
            self._listed[query.row] += most_pages(query.crawl) if query.crawl else 1
        elif query.question:
            self.questions += 1
            self._pages += query.pages
            self._chars += len(query.question) + len(query.value_type.to_json() if query.value_type else "")
            self._sharing[query.row] += is_local(query.search.provider)

    def usual(self) -> int:
        """At three characters a token. The pages that a row's questions share are paid for twice, and then cached."""
        rules, turn, questions = self._rules, self._prices.per_turn, self.questions
        reply, sharing = min(_REPLY_TOKENS, rules.max_tokens), +self._sharing if rules.read_chars else Counter()
        cost = questions * turn(_USUAL_QUOTES, 0, reply // 2) if rules.verify else 0
        for row, count in sharing.items():
            pages = self._listed.total() if row is None else self._listed[row] or self._listed[None]
            tokens = _PROMPT_TOKENS + min(rules.read_chars, pages * _USUAL_PAGE) // 3
            cost += turn(count * tokens, max(count - 2, 0) * tokens, count * reply)
        if others := questions - sharing.total():
            opening = self._openings(3) // questions
            whole = min(rules.read_chars, self._pages * _USUAL_PAGE // questions) // 3
            cost += others * min(2, rules.max_steps) * turn(opening, 0, reply)
            cost += ceil(others * _SHARE_READ_ON * turn(whole, 0, reply)) if whole else 0
        return cost

    def worst_searching(self, dearest_call: int) -> int:
        """Every step taken, with every tool call and the longest reply, at a token a character and nothing cached."""
        rules, steps, questions = self._rules, self._rules.max_steps, self.questions
        growth = questions * (rules.max_tokens + MOST_CALLS * rules.page_chars)
        read = steps * self._openings(1) + growth * steps * (steps - 1) // 2
        turns = self._prices.per_turn(read, 0, questions * steps * rules.max_tokens)
        return turns + questions * (steps - 1) * MOST_CALLS * dearest_call

    def worst_reading(self) -> int:
        """All of `read_chars` in each of those steps or in parts, and the longest second reading."""
        rules, turn = self._rules, self._prices.per_turn
        parts = ceil(rules.read_chars / (self._context / 2 if self._context else rules.read_chars or 1))
        cost = turn(rules.max_steps * rules.read_chars, 0, 0)
        cost += parts * STEPS_IN_A_PART * turn(_PROMPT_TOKENS + rules.max_tokens, 0, rules.max_tokens)
        return self.questions * (cost + rules.verify * turn(_LONGEST_QUOTES, 0, rules.max_tokens))

    def _openings(self, chars_a_token: int) -> int:
        """The tokens of every question's first turn."""
        chars = (
            self._pages * self._rules.page_chars + self._chars + self.questions * len(self._rules.instructions or "")
        )
        return self.questions * _PROMPT_TOKENS + chars // chars_a_token
