"""Which model a run asks."""

from dataclasses import dataclass

from nightcrawl.job import AnswerRules


@dataclass(frozen=True)
class Model:
    rules: AnswerRules
    server: str  # a hash of its address
    weights: str | None = None  # a hash of what the server says of the model's file, if it says anything
