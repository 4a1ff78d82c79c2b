"""What a failed call means for its task. No I/O and no clock, so a table tests it."""

from dataclasses import dataclass

from nightcrawl.job import RetryRules
from nightcrawl.providers.replies import Failure
from nightcrawl_db.enums import Gap, Stop

HALTS = {
    Failure.BAD_KEY: Stop.BAD_KEY,
    Failure.NO_BALANCE: Stop.NO_BALANCE,
    Failure.NOT_THE_SERVICE: Stop.BAD_BASE_URL,
    Failure.BAD_CERTIFICATE: Stop.BAD_BASE_URL,
    Failure.THIS_MACHINE: Stop.THIS_MACHINE,
}
"""Faults of the account, or of this machine. They stop the run, and say nothing about the task."""

_FINAL = {
    Failure.REFUSED: Gap.REFUSED,
    Failure.GATEWAY_REFUSED: Gap.REFUSED,
    Failure.NOT_RETRIEVED: Gap.NOT_RETRIEVED,
    Failure.INVALID: Gap.INVALID,
    Failure.PRIVATE_ADDRESS: Gap.PRIVATE_ADDRESS,
    Failure.DISALLOWED: Gap.DISALLOWED,
    Failure.NOT_FOUND: Gap.NOT_FOUND,
    Failure.UNREADABLE: Gap.UNREADABLE,
}
_JITTER = 0.25


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a task stood when its call was sent."""

    tries: int
    waited: float
    run_has_retries: bool


@dataclass(frozen=True, slots=True)
class GiveUp:
    reason: Gap


@dataclass(frozen=True, slots=True)
class Retry:
    wait: float


@dataclass(frozen=True, slots=True)
class PutBack:
    """The call spends no attempt."""


def verdict(
    failure: Failure, retry_after: float | None, standing: Standing, rules: RetryRules, chance: float
) -> GiveUp | Retry | PutBack:
    """`chance` is a random number from 0 to 1."""
    if failure in HALTS or failure is Failure.UNREACHABLE:
        return PutBack()
    if failure in _FINAL:
        return GiveUp(_FINAL[failure])
    backoff = rules.backoff * 2.0 ** min(standing.tries, 64)
    least, allowed = max(backoff, retry_after or 0), rules.max_wait - standing.waited
    if standing.tries + 1 >= rules.attempts or least > allowed or not standing.run_has_retries:
        return GiveUp(Gap.RETRIES_EXHAUSTED)
    return Retry(min(least + backoff * _JITTER * chance, allowed))


def cooldown(decided: GiveUp | Retry | PutBack, retry_after: float | None, rules: RetryRules) -> float:
    """How long a domain is left alone after a 429. A wait past `max_wait` holds only the site that asks for it."""
    if isinstance(decided, Retry):
        return decided.wait
    return retry_after if retry_after and retry_after <= rules.max_wait else min(rules.backoff, rules.max_wait)
