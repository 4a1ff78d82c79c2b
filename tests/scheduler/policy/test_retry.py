import pytest

from nightcrawl.job import RetryRules
from nightcrawl.providers import Failure
from nightcrawl.scheduler.policy.retry import GiveUp, PutBack, Retry, Standing, cooldown, verdict
from nightcrawl_db.enums import Gap

RULES = RetryRules(attempts=4, backoff=1, max_wait=10)
EXHAUSTED = GiveUp(Gap.RETRIES_EXHAUSTED)
FRESH = Standing(tries=0, waited=0, run_has_retries=True)


@pytest.mark.parametrize(
    ("failure", "retry_after", "standing", "expected"),
    [
        (Failure.REFUSED, None, FRESH, GiveUp(Gap.REFUSED)),
        (Failure.NOT_RETRIEVED, 1, FRESH, GiveUp(Gap.NOT_RETRIEVED)),
        (Failure.INVALID, None, FRESH, GiveUp(Gap.INVALID)),
        (Failure.BAD_KEY, None, Standing(3, 10, False), PutBack()),
        (Failure.NO_BALANCE, None, FRESH, PutBack()),
        (Failure.NOT_THE_SERVICE, None, FRESH, PutBack()),
        (Failure.UNREACHABLE, None, Standing(3, 10, False), PutBack()),
        (Failure.TEMPORARY, None, FRESH, Retry(1)),
        (Failure.THROTTLED, None, Standing(2, 3, True), Retry(4)),
        (Failure.THROTTLED, 7, FRESH, Retry(7)),
        (Failure.THROTTLED, 0, Standing(1, 1, True), Retry(2)),
        (Failure.THROTTLED, 11, FRESH, EXHAUSTED),
        (Failure.THROTTLED, float("inf"), FRESH, EXHAUSTED),
        (Failure.TEMPORARY, None, Standing(2, 7, True), EXHAUSTED),
        (Failure.TEMPORARY, None, Standing(3, 0, True), EXHAUSTED),
        (Failure.TEMPORARY, None, Standing(0, 0, False), EXHAUSTED),
    ],
)
def test_a_failure_gets_its_verdict(failure, retry_after, standing, expected):
    assert verdict(failure, retry_after, standing, RULES, chance=0) == expected


def test_jitter_lengthens_a_wait_but_never_past_max_wait():
    assert verdict(Failure.TEMPORARY, None, FRESH, RULES, chance=1) == Retry(1.25)
    assert verdict(Failure.TEMPORARY, None, Standing(2, 6, True), RULES, chance=1) == Retry(4)


def test_a_domain_is_not_held_for_a_wait_that_was_not_begun():
    assert [cooldown(Retry(3), 2, RULES), cooldown(EXHAUSTED, 8, RULES), cooldown(EXHAUSTED, 900, RULES)] == [3, 8, 1]
