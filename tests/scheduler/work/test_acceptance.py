import pytest

from nightcrawl.job import FetchRules
from nightcrawl.scheduler.work.acceptance import Accepted, judge_copy
from nightcrawl_db.content import texts
from nightcrawl_db.enums import Gap, Source
from nightcrawl_db.queue.tasks import Copy
from stage import WALL
from website import PROSE

pytestmark = pytest.mark.on("sqlite")
URL, SIGN_IN = "https://a.example/docs", "https://sso.example/login"


@pytest.mark.parametrize(
    ("rules", "body", "final_url", "expected"),
    [
        ({}, PROSE, None, Accepted.PASSED),
        ({}, WALL, None, Gap.LOGIN_WALL),
        ({"check_content": False}, WALL, None, Accepted.CHECK_IS_OFF),
        ({"trust": ["a.example"]}, WALL, None, Accepted.TRUSTED),
        ({"trust": ["a.example"]}, WALL, SIGN_IN, Gap.LOGIN_WALL),
        ({"trust": ["sso.example"]}, WALL, SIGN_IN, Accepted.TRUSTED),
        ({"trust": ["a.example"], "reject": ["grain pier"]}, PROSE, None, Gap.ERROR_PAGE),
    ],
)
def test_a_stored_copy_is_judged_by_reject_then_by_trust_in_its_last_address(night, rules, body, final_url, expected):
    with night.store() as store, store.database.writing() as tx:
        (text_id,) = texts.store(tx, [texts.Text.of(body)]).values()
        copy = Copy("", text_id, Source.DIRECT, 0, doubtful=body == WALL, final_url=final_url)
        verdict = judge_copy(tx, FetchRules(**rules), URL, copy)
    assert (verdict if isinstance(verdict, Accepted) else verdict.reason) is expected
