"""Whether a job takes a page's stored text for the page: by its `reject`, its `trust` and the content check."""

from dataclasses import dataclass
from enum import Enum, auto

from nightcrawl.job import FetchRules
from nightcrawl.text.content.check import Rejection, check_content
from nightcrawl_db.content import texts
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap
from nightcrawl_db.queue.tasks import Copy


class Accepted(Enum):
    PASSED = auto()
    TRUSTED = auto()
    CHECK_IS_OFF = auto()  # it failed the content check, which the job does not apply


@dataclass(frozen=True, slots=True)
class Rejected:
    reason: Gap
    why: str


def judge_copy(
    tx: Transaction, rules: FetchRules, url: str, copy: Copy, text: str | None = None, failed: Rejection | None = None
) -> Accepted | Rejected:
    """`url` is the page's own address. Give `text`, and how it `failed` the content check, only to save that work."""

    def body() -> str:
        return text or texts.body(tx, copy.text_id) or ""

    if rules.reject and (rule := rules.rejects(copy.title, body())):
        return Rejected(Gap.ERROR_PAGE, f"The page holds {rule!r}, which fetch.reject lists.")
    # Trust in a site does not reach the other sites that it redirects to, such as one to sign in.
    if rules.trusts(copy.final_url or url):
        return Accepted.TRUSTED
    if not copy.doubtful:
        return Accepted.PASSED
    if not rules.check_content:
        return Accepted.CHECK_IS_OFF
    failed = failed or check_content(copy.title or "", body())
    return Rejected(Gap(failed.reason), failed.why) if failed else Accepted.PASSED
