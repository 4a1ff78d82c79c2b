"""`doctor --live`: one real call to each provider that is set up. Each is a trial run, so it is booked and capped."""

import platform
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from textwrap import fill
from typing import Any

from nightcrawl.api.account import explain, providers_set_up
from nightcrawl.api.observer import RunObserver
from nightcrawl.api.run import run_job
from nightcrawl.catalog import DEEPSEEK, DIRECT, LIBRARY
from nightcrawl.errors import SettingsError
from nightcrawl.job import load_job
from nightcrawl.money import format_money
from nightcrawl.plan import make_plan
from nightcrawl.providers.assumptions import differences
from nightcrawl.providers.client import Exchange, recording
from nightcrawl.providers.replies import Failure
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where, load_settings

_QUERY, _COUNT = "example domain", 10
_PAGE = "https://example.com/"
_AS_A_TRIAL = Flags(first=2)
# A first call may be refused, free, for a parameter that the next one leaves out.
_MOST_MODEL_CALLS = 3
_ONE_SMALL_CALL = {"max_steps": 1, "max_tokens": 2000, "page_chars": 1000, "verify": False, "read_chars": 0}


@dataclass(frozen=True)
class LiveReport:
    text: str
    """It holds no key, no balance and no text of a page."""
    is_sound: bool


@dataclass(frozen=True)
class _Probe:
    uses: tuple[tuple[str, str], ...]
    job: dict[str, Any]


class _Quiet(RunObserver):
    def say(self, notice: str) -> None:
        """The report says what matters."""

    def warn(self, warning: str) -> None:
        """The statement has said it."""


class LiveCheck:
    """`model` is a model to try as well. The settings name none."""

    def __init__(self, where: Where, model: str | None = None, page: str = _PAGE) -> None:
        self._where, self._settings, self._model = where, load_settings(where), model
        self._probes = list(self._choose(page))
        if not self._probes:
            raise SettingsError("No provider is set up. Set DEEPSEEK_API_KEY or another key, or add --model NAME.")
        jobs = [load_job(probe.job, self._settings.currency) for probe in self._probes]
        self._settings.require({use for job in jobs for use in job.providers})
        plans = [make_plan(job, self._settings, _AS_A_TRIAL) for job in jobs]
        names = ", ".join(self._name(*use) for probe in self._probes for use in probe.uses)
        cost = format_money(sum((plan.cost.worst for plan in plans[1:]), plans[0].cost.worst), self._settings.currency)
        warnings = dict.fromkeys(warning for plan in plans for warning in plan.warnings)
        self.statement = "\n".join([f"One real call to each of: {names}. This will cost at most {cost}.", *warnings])

    def _choose(self, page: str) -> Iterator[_Probe]:
        providers = providers_set_up(self._settings)
        for provider in providers:
            search = {"provider": provider, "count": _COUNT}
            yield _Probe(
                (("search", provider),), _job(provider, 1, queries=[_QUERY], search=search, fetch={"pages": 0})
            )
        # A model needs a page to be asked about.
        reader = DEEPSEEK if DEEPSEEK in providers else DIRECT
        reading = {"urls": [page], "fetch": {"provider": reader, "check_content": False}}
        uses = (("fetch", DEEPSEEK),) if reader == DEEPSEEK else ()
        if self._model:
            asking = {
                "queries": [{"query": _QUERY, "question": "What is this domain for?", "provider": LIBRARY}],
                "answer": {"model": self._model, **_ONE_SMALL_CALL},
            }
            # Read directly, the page may take a call for robots.txt and one for a redirect.
            yield _Probe((*uses, ("chat", "")), _job("model", 3 + _MOST_MODEL_CALLS, **reading, **asking))
        elif uses:
            yield _Probe(uses, _job("fetch", 1, **reading))

    def _name(self, lane: str, provider: str) -> str:
        return f"the model {self._model}" if lane == "chat" else f"{self._settings.service(lane, provider).name} {lane}"

    def run(self) -> LiveReport:
        lines = [f"Nightcrawl {version('nightcrawl')}, Python {platform.python_version()}, {platform.system()}"]
        is_sound = True
        for probe in self._probes:
            with recording() as exchanges:
                status = run_job(probe.job, self._where, _AS_A_TRIAL, _Quiet()).status
            for lane, provider in probe.uses:
                exchange = next((each for each in reversed(exchanges) if each.lane == lane), None)
                if exchange:
                    verdict, remarks = self._judge(exchange)
                else:
                    verdict, remarks = (
                        "NOT CHECKED",
                        [status.detail or f"No call was made: {status.reason or 'no page'}."],
                    )
                is_sound &= verdict == "ok"
                lines.append(f"{self._name(lane, provider)}: {verdict}")
                lines += [fill(remark, 80, initial_indent="  - ", subsequent_indent="    ") for remark in remarks]
        if self._settings.chat_url and not self._model:
            lines.append("The model server was not called. To try it, add --model NAME.")
        return LiveReport("\n".join(lines), is_sound)

    def _judge(self, exchange: Exchange) -> tuple[str, list[str]]:
        found, reply = differences(exchange, _COUNT, self._settings), exchange.reply
        remarks = [difference.text for difference in found]
        if not isinstance(reply.content, Failure):
            return "DIFFERS" if any(difference.matters for difference in found) else "ok", remarks
        return "FAILED", [explain(reply, self._settings.service(exchange.lane, exchange.provider)), *remarks]


def _job(name: str, calls: int, **keys: object) -> dict[str, Any]:
    once = {"budget": {"calls": calls}, "retry": {"attempts": 1, "outage_wait": "1s"}, "deadline": "5m"}
    return {"name": f"doctor-{name}", **once, **keys}
