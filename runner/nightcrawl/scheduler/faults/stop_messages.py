"""The cause and the fix, when an account or a provider stops or slows a run."""

from nightcrawl.catalog import visits_sites
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.scheduler.policy.retry import HALTS
from nightcrawl.scheduler.tick import Ending
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Channel, Lane, Stop


def account_fault(channel: Channel, reply: Reply, settings: Settings) -> Ending:
    reason = HALTS[reply.content] if isinstance(reply.content, Failure) else None
    if reply.content in (Failure.BAD_CERTIFICATE, Failure.THIS_MACHINE):
        return Ending(reason, reply.message)
    service = settings.service(*channel)
    if reason is Stop.BAD_KEY:
        return Ending(reason, f"The key was refused by {service.name} ({reply.status}). Check {service.key_variable}.")
    if reason is Stop.NO_BALANCE:
        what = f"The balance or the spending limit with {service.name} is used up"
        return Ending(reason, f"{what} ({cause_of(reply)}). Top it up, or raise the limit.")
    model = ", the job's answer.model" if channel.lane is Lane.CHAT else ""
    fix = f"Check {service.url_variable}{model} and any proxy."
    return Ending(reason, f"{service.url} does not serve {channel.lane} calls: {cause_of(reply)}. {fix}")


def asks_for_more(failure: Reply, outage_wait: float) -> bool:
    return failure.content is Failure.THROTTLED and (failure.retry_after or 0) > outage_wait


def outage(channel: Channel, failure: Reply, seconds: float, settings: Settings) -> Ending:
    if visits_sites(channel.provider):
        what = f"No site could be reached for {seconds:g} s, so this machine, its network or its proxy is at fault"
        return Ending(Stop.OUTAGE, f"{what}: {cause_of(failure)}.")
    service = settings.service(*channel)
    if asks_for_more(failure, seconds):
        what = f"A wait of {failure.retry_after:,.0f} s, more than retry.outage_wait, was asked for by {service.name}"
        return Ending(Stop.OUTAGE, f"{what}: {cause_of(failure)}. Go on after that, or raise the account's limit.")
    fix = "Try again when the service is back."
    if failure.content is Failure.UNREACHABLE:
        fix = f"Check {service.url_variable}, the network and any proxy."
    elif failure.content is Failure.THROTTLED:
        fix = "Go on later, or raise the account's limit."
    what = f"Every {channel.lane} call to {service.url} failed for {seconds:g} s"
    return Ending(Stop.OUTAGE, f"{what}: {cause_of(failure)}. {fix}")


def outage_notice(channel: Channel, failure: Reply, seconds: float, settings: Settings) -> str:
    if visits_sites(channel.provider):
        what = "Sites cannot be reached from this machine"
    else:
        how = "must wait for the limit" if failure.content is Failure.THROTTLED else "are failing"
        what = f"{channel.lane.title()} calls {how} at {settings.service(*channel).name}"
    return f"{what}: {cause_of(failure)}. Trying again for up to {seconds:g} s (retry.outage_wait)."


def pace_notice(channel: Channel, pace: float, settings: Settings) -> str:
    service = settings.service(*channel)
    return (
        f"The {channel.lane} limit at {service.name} seems lower than the setting (429s), so the pace is now about "
        f"{pace:.0f} a second, and will rise again. If this lasts, lower {service.qps_variable}."
    )


def cause_of(reply: Reply) -> str:
    message = (reply.message or "No reason was given").rstrip(".")
    return message if reply.status is None or str(reply.status) in message else f"HTTP {reply.status}, {message}"
