"""The cause and the mend, when the account or the service stops a run."""

from nightcrawl.providers import Failure, Reply
from nightcrawl.scheduler.policy.retry import HALTS
from nightcrawl.scheduler.tick import Ending
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Lane, Stop


def account_fault(lane: Lane, reply: Reply, settings: Settings) -> Ending:
    reason = HALTS[reply.content] if isinstance(reply.content, Failure) else None
    if reason is Stop.BAD_KEY:
        is_own_key = lane is Lane.CHAT and (settings.chat_key or not settings.chats_with_deepseek)
        return Ending(
            reason, f"The key was refused (401). Check {'NIGHTCRAWL_CHAT_KEY' if is_own_key else 'DEEPSEEK_API_KEY'}."
        )
    if reason is Stop.NO_BALANCE:
        return Ending(reason, "The account's balance is used up (402). Top it up.")
    model = ", the job's answer.model" if lane is Lane.CHAT else ""
    return Ending(
        reason,
        f"{_where(lane, settings)} does not serve {lane} calls: {_cause(reply)}. {_check(lane, settings, model)}",
    )


def outage(lane: Lane, failure: Reply, seconds: float, settings: Settings) -> Ending:
    is_unreachable = failure.content is Failure.UNREACHABLE
    mend = _check(lane, settings, ", the network") if is_unreachable else "Try again when the service is back."
    what = f"Every {lane} call to {_where(lane, settings)} failed for {seconds:g} s"
    return Ending(Stop.OUTAGE, f"{what}: {_cause(failure)}. {mend}")


def outage_notice(lane: Lane, failure: Reply, seconds: float) -> str:
    return f"{lane.title()} calls are failing: {_cause(failure)}. Probing for up to {seconds:g} s (retry.outage_wait)."


def _cause(reply: Reply) -> str:
    message = (reply.message or "no reason given").rstrip(".")
    return message if reply.status is None or str(reply.status) in message else f"HTTP {reply.status}, {message}"


def _where(lane: Lane, settings: Settings) -> str:
    return (lane is Lane.CHAT and settings.chat_url) or settings.base_url


def _check(lane: Lane, settings: Settings, also: str) -> str:
    variable = "NIGHTCRAWL_CHAT_URL" if lane is Lane.CHAT and settings.chat_url else "DEEPSEEK_BASE_URL"
    return f"Check {variable}{also} and any proxy."
