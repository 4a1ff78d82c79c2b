"""Reads the keys that say how a job runs."""

from decimal import Decimal
from pathlib import Path

from nightcrawl.job.faults import shown
from nightcrawl.job.format.keys import RATE
from nightcrawl.job.rules import AnswerRules, Budget, FetchRules, Output, RetryRules, Rules, WatchRules
from nightcrawl.job.values.quantities import (
    parse_cost,
    parse_switch,
)
from nightcrawl.job.values.terms import parse_site
from nightcrawl.job.yaml.document import Map, Text
from nightcrawl.job.yaml.sections import Section, as_text, is_absent, parsed
from nightcrawl.text.storable import storable
from nightcrawl.text.urls import registrable_domain


def read_rules(job: Section, outputs: tuple[Output, ...], sheet: Path | None, currency: str, *, crawls: bool) -> Rules:
    fetch, own = job.section("fetch"), job.values()
    return Rules(
        fetch=FetchRules(**fetch.values(), domains=_read_domains(fetch)),
        retry=RetryRules(**job.section("retry").values()),
        budget=_read_budget(job.section("budget"), currency),
        watch=WatchRules(**job.section("watch").values()),
        answer=_read_answer(job),
        reuse=own.pop("reuse", None) or None,
        outputs=outputs,
        crawls=crawls,
        sheet=storable(str(sheet)) if sheet else None,
        **own,
    )


def _read_domains(fetch: Section) -> dict[str, float]:
    node, faults = fetch.node("domains"), fetch.faults
    if node is None or is_absent(node):
        return {}
    if not isinstance(node, Map):
        faults.add(node.line, "domains needs a rate for each domain. Write it as domains: {example.com: 0.5}.")
        return {}
    rates: dict[str, float] = {}
    for key, (line, value) in node.entries.items():
        site = parsed(Text(line, key), "domains", parse_site, faults)
        text = as_text(value, key, faults)
        rate = parsed(text, key, RATE.parse, faults) if text and RATE.parse else None
        if site is None or rate is None:
            continue
        domain = registrable_domain(site.partition("/")[0].strip("[]"))
        if key.isascii() and key.lower() != domain:
            faults.warn(line, f"a rate holds for a whole domain, so {shown(key)} sets it for {domain}. Write that.")
        if domain in rates:
            faults.warn(line, f"{domain} has two rates, and the lower one holds. Keep one of them.")
        rates[domain] = min(rate, rates.get(domain, rate))
    return rates


def _read_budget(budget: Section, currency: str) -> Budget:
    def parse(text: str) -> tuple[Decimal, str | None]:
        cost, typed = parse_cost(text)
        if typed and typed != currency.upper():
            fix = f"Write the cap in {currency}, or set NIGHTCRAWL_CURRENCY={typed}."
            raise ValueError(f"{shown(text)} is in {typed}, but prices are set in {currency}. {fix}")
        return cost, typed

    cost, typed = budget.value("cost", parse) or (None, None)
    return Budget(cost=cost, currency=typed, **budget.values())


def _read_answer(job: Section) -> AnswerRules | None:
    node = job.node("answer")
    if node is None:
        return None
    if isinstance(node, Text) and node.value:
        return AnswerRules() if job.value("answer", parse_switch) else None
    return AnswerRules(**job.section("answer").values())
