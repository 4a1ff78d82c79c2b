"""Reads the keys that say how a job runs."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from nightcrawl.catalog import DEEPSEEK, DIRECT
from nightcrawl.evidence.urls import registrable_domain
from nightcrawl.job.faults import shown
from nightcrawl.job.rules import AnswerRules, Budget, FetchRules, Output, RetryRules, Rules, WatchRules
from nightcrawl.job.values.deadlines import parse_deadline, parse_timezone
from nightcrawl.job.values.patterns import parse_pattern
from nightcrawl.job.values.quantities import (
    number,
    one_of,
    parse_cost,
    parse_duration,
    parse_share,
    parse_switch,
    whole,
)
from nightcrawl.job.values.terms import parse_site
from nightcrawl.job.yaml.document import Map, Text
from nightcrawl.job.yaml.sections import Section, as_text, is_absent, parsed
from nightcrawl.text import storable

parse_pages = whole(0, 50)
_parse_rate = number(0.0001, 1_000_000)
_parse_cap = whole(0, 2_000_000_000)

_FETCH = {
    "pages": parse_pages,
    "stand_ins": whole(0, 50),
    "check_content": parse_switch,
    "domain_qps": _parse_rate,
    "provider": one_of(DEEPSEEK, DIRECT),
    "pdfs": one_of(DIRECT),
}
_RETRY = {
    "attempts": whole(1, 10_000),
    "backoff": parse_duration,
    "max_wait": parse_duration,
    "outage_wait": parse_duration,
}
_ANSWER: dict[str, Callable[[str], object]] = {
    "model": str,
    "max_steps": whole(1, 100),
    "max_tokens": whole(1, 1_000_000),
    "concurrency": whole(1, 2_500),
    "page_chars": whole(1, 1_000_000),
    "only_changed": parse_switch,
    "instructions": str,
}
_JOB = {"min_coverage": parse_share, "deadline": parse_deadline, "timezone": parse_timezone}


def read_rules(job: Section, outputs: tuple[Output, ...], sheet: Path | None, currency: str, *, crawls: bool) -> Rules:
    fetch, watch = job.section("fetch"), job.section("watch")
    return Rules(
        fetch=FetchRules(
            **fetch.values(_FETCH),
            domains=_read_domains(fetch),
            trust=fetch.each("trust", _parse_trusted),
            reject=fetch.each("reject", parse_pattern),
        ),
        watch=WatchRules(
            **watch.values({"notify": one_of("always", "changes")}), ignore=watch.each("ignore", parse_pattern)
        ),
        crawls=crawls,
        retry=RetryRules(**job.section("retry").values(_RETRY)),
        budget=_read_budget(job.section("budget"), currency),
        reuse=job.value("reuse", parse_duration) or None,
        outputs=outputs,
        sheet=storable(str(sheet)) if sheet else None,
        answer=_read_answer(job),
        **job.values(_JOB),
    )


def _parse_trusted(text: str) -> str:
    if "{" in text:
        raise ValueError(f"{shown(text)} names a column, but this key holds for the whole job. Type each site.")
    query = text.partition("#")[0].partition("?")[2]
    return parse_site(text) + (f"?{query}" if query else "")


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
        rate = parsed(text, key, _parse_rate, faults) if text else None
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
            mend = f"Write the cap in {currency}, or set NIGHTCRAWL_CURRENCY={typed}."
            raise ValueError(f"{shown(text)} is in {typed}, but prices are set in {currency}. {mend}")
        return cost, typed

    cost, typed = budget.value("cost", parse) or (None, None)
    return Budget(cost=cost, currency=typed, **budget.values({"calls": _parse_cap, "retries": _parse_cap}))


def _read_answer(job: Section) -> AnswerRules | None:
    node = job.node("answer")
    if node is None:
        return None
    if isinstance(node, Text) and node.value:
        return AnswerRules() if job.value("answer", parse_switch) else None
    return AnswerRules(**job.section("answer").values(_ANSWER))
