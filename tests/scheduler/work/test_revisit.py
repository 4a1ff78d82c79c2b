"""An edit to fetch.trust or fetch.reject judges the stored pages again, free."""

import pytest

from nightcrawl.sandbox import page
from stage import WALL, plain_fetch

URLS = ["https://wall.example/", "https://fine.example/"]


@pytest.fixture(autouse=True)
def _a_wall(sandbox):
    sandbox.fetch = lambda call: page(WALL) if "wall" in call.target else plain_fetch(call)


def verdicts(night, **keys):
    status = night.run(urls=URLS, **keys)
    return status.run, status.direct_urls.covered, [row["reason"] for row in night.rows()]


def test_each_edit_changes_the_verdicts_of_the_same_run(night):
    assert verdicts(night) == ("job@1", 1, ["login_wall", None])
    assert verdicts(night, fetch={"trust": ["wall.example"]}) == ("job@1", 2, [None, None])
    assert verdicts(night, fetch={"reject": ["/./"]}) == ("job@1", 0, ["error_page", "error_page"])
    assert verdicts(night) == ("job@1", 1, ["login_wall", None])
    assert night.sandbox.bill == 2


@pytest.mark.on("sqlite")
@pytest.mark.parametrize("fetch", [{"trust": ["wall.example"]}, {"check_content": False}])
def test_another_job_that_trusts_a_page_reuses_the_text_that_was_turned_down(night, fetch):
    night.run("strict", urls=URLS)
    assert verdicts(night, fetch=fetch, reuse="1d") == ("job@1", 2, [None, None])
    assert night.sandbox.bill == 2
