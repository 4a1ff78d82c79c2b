"""What this process's own calls tell of its providers. The fault may be its alone: its key, its proxy, its network."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from nightcrawl.catalog import visits_sites
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.scheduler.policy.rate_limits import FAILURES_THAT_MAKE_AN_OUTAGE, LONGEST_PROBE_GAP
from nightcrawl.scheduler.policy.retry import HALTS
from nightcrawl.scheduler.prepare import Outcome
from nightcrawl_db.enums import Channel, Lane


class Severance(NamedTuple):
    """The first and the latest of a row of calls that could not connect, by the monotonic clock."""

    first: float
    latest: float

    @property
    def seconds(self) -> float:
        return self.latest - self.first

    @property
    def next_probe(self) -> float:
        return self.latest + min(self.seconds / 4, LONGEST_PROBE_GAP)


class Health:
    def __init__(self) -> None:
        self.halt: tuple[Channel, Reply] | None = None
        self.last_failure: dict[Channel, Reply] = {}
        self.answered_at: dict[Channel, float] = {}
        self.severed: dict[Channel, Severance] = {}
        self._answering: set[str] = set()
        # A gateway's refusal may be of one URL or of every call. It is kept here until other calls tell which.
        self._undecided: defaultdict[Channel, list[Outcome]] = defaultdict(list)

    @property
    def undecided(self) -> list[Outcome]:
        return [outcome for outcomes in self._undecided.values() for outcome in outcomes]

    def note(self, outcome: Outcome, reply: Reply, now: float) -> list[Outcome]:
        """Gives the outcomes that can be settled now."""
        channel, content = outcome.call.channel, reply.content
        severance = self.severed.pop(channel, None)
        if visits_sites(channel.provider) and content not in (Failure.UNREACHABLE, Failure.THIS_MACHINE):
            return [outcome]  # a site speaks for itself alone
        if not isinstance(content, Failure):
            self.answered_at[channel] = now
            self._answering.add(channel.provider)
            return [outcome, *self._decide(channel, is_general=False)]
        self.last_failure[channel] = reply
        if content is Failure.UNREACHABLE:
            self.severed[channel] = Severance(severance.first if severance else now, now)
        elif content is Failure.GATEWAY_REFUSED or (
            content is Failure.NOT_THE_SERVICE and reply.status in (403, 404, 407)
        ):
            refused = self._undecided[channel]
            refused.append(outcome)
            # Once the provider has answered, several refusals for one domain say no more than one does.
            count = len({each.call.source for each in refused}) if channel.provider in self._answering else len(refused)
            is_general = channel.lane is Lane.CHAT or count >= FAILURES_THAT_MAKE_AN_OUTAGE
            return self._decide(channel, is_general=True) if is_general else []
        elif content in HALTS:
            self.halt = self.halt or (channel, reply)
        return [outcome]

    def decide(self) -> list[Outcome]:
        """No more calls will tell, so go by whether the provider has answered this process at all."""
        return [
            outcome
            for channel in list(self._undecided)
            for outcome in self._decide(channel, is_general=channel.provider not in self._answering)
        ]

    def put_back(self) -> list[Outcome]:
        """The worker is stopping, so these are tried again when the run goes on."""
        outcomes = [_as(outcome, Failure.NOT_THE_SERVICE) for outcome in self.undecided]
        self._undecided.clear()
        return outcomes

    def _decide(self, channel: Channel, *, is_general: bool) -> list[Outcome]:
        failure = Failure.NOT_THE_SERVICE if is_general else Failure.GATEWAY_REFUSED
        outcomes = [_as(outcome, failure) for outcome in self._undecided.pop(channel, [])]
        if is_general and outcomes[0].reply:
            self.halt = self.halt or (channel, outcomes[0].reply)
        return outcomes


def _as(outcome: Outcome, failure: Failure) -> Outcome:
    return replace(outcome, reply=outcome.reply and replace(outcome.reply, content=failure))
