"""Which model a run asks."""

import asyncio
from dataclasses import dataclass
from hashlib import sha256

from nightcrawl.job import AnswerRules
from nightcrawl.providers.client import Client
from nightcrawl.providers.replies import Reply, Weights
from nightcrawl.settings import Settings


@dataclass(frozen=True)
class Model:
    rules: AnswerRules
    server: str  # a hash of its address
    weights: str | None = None  # a hash of what the server says of the model's file, if it says anything


def identify(settings: Settings, rules: AnswerRules | None) -> tuple[str, str | None]:
    """The `server` and the `weights`. Only `only_changed` needs the second, and DeepSeek's names tell enough."""
    server = _hash("sandbox" if settings.sandbox else settings.service("chat", "").url.removesuffix("/v1"))
    if not (rules and rules.only_changed) or settings.chats_with_deepseek:
        return server, None
    weights = asyncio.run(_ask(settings, rules.model)).content
    return server, _hash(weights.description) if isinstance(weights, Weights) else None


async def _ask(settings: Settings, model: str) -> Reply:
    async with Client(settings) as client:
        return await client.weights(model)


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
