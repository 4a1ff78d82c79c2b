"""What a question must remember beside its latest turn. It is stored with the cell until the cell settles."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

from nightcrawl.cells.answers.judge import Judgement
from nightcrawl.cells.model.request import Purpose
from nightcrawl.cells.model.tools import STEPS_IN_A_PART, Proposed, SubmitAnswer
from nightcrawl.job import AnswerRules
from nightcrawl_db.content.cells import Cell


@dataclass
class Memory:
    free_turns: int = 0  # those that spent no step: refused, or from before this conversation
    refusals: int = 0
    wrote_prose: bool = False
    opened: list[str] = field(default_factory=list)
    limits: str = "{}"  # traits that were guessed, and so hold for this question only
    given: dict[str, int] = field(default_factory=dict)  # characters of each page that the model has had
    giving: dict[str, int] = field(default_factory=dict)  # the same, once it has had the part that it is at
    has_skipped: bool = False  # the model came to no end with something that it was given
    rejected: str | None = None  # why its last answer did not pass
    # A list, as far as it has been found.
    texts: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    claims: list[list[str]] = field(default_factory=list)

    @classmethod
    def of(cls, cell: Cell) -> Self:
        return cls(**json.loads(cell.state or "{}"))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def purpose(self, cell: Cell) -> Purpose:
        return Purpose.SECOND if cell.value is not None else Purpose.PART if self.giving else Purpose.FIRST

    def steps_left(self, cell: Cell, rules: AnswerRules) -> int:
        most = min(rules.max_steps, STEPS_IN_A_PART) if self.giving else rules.max_steps
        return most - (cell.steps - self.free_turns)

    def add_to_list(self, judged: Judgement) -> None:
        if judged.answer:
            self.texts.append(judged.answer.text)
            self.items += json.loads(judged.answer.value)
            self.claims += [[claim.claim, claim.url, claim.quote] for claim in judged.claims]

    def whole_list(self) -> SubmitAnswer:
        return SubmitAnswer(" ".join(dict.fromkeys(self.texts)), tuple(Proposed(*it) for it in self.claims), self.items)
