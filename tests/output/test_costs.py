import json
from dataclasses import asdict
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from rich.cells import cell_len
from sqlalchemy import update

from nightcrawl.output.costs import format_costs, read_costs
from nightcrawl.output.status import read_status
from nightcrawl.sandbox import Reply, failure, found, page, prose
from nightcrawl_db import runs
from nightcrawl_db.queue.workers import Machine
from nightcrawl_db.schema import calls

MIDNIGHT = datetime(2026, 3, 2, tzinfo=UTC).timestamp()


@pytest.fixture
def database(night):
    with night.store() as store:
        yield store.database


@pytest.fixture
def spend(night, sandbox):
    """Runs a job that is billed for so many pages."""
    sandbox.fetch = lambda call: page(prose(call.target))
    return lambda pages, **job: night.run(urls=[f"https://s{n}.example/" for n in range(pages)], **job)


def costs(database, currency="USD", since=None):
    with database.reading() as tx:
        return read_costs(tx, currency, since)


def move(database, call_ids, to):
    database.write(lambda tx: tx.run(update(calls).where(calls.c.id.in_(call_ids)).values(started_at=to)))


def test_the_totals_of_one_run_are_those_of_its_status(night, sandbox, database):
    first = {"https://lost.example/": failure(404), "https://garbled.example/": Reply(b"{")}
    sandbox.search = lambda call: found(*first)
    sandbox.fetch = lambda call: first[call.target] if call.attempt == 1 else page(prose("a"))
    night.run(queries=["q"], retry={"backoff": "1ms"})
    with database.reading() as tx:
        status = read_status(tx, runs.named(tx, "job"), Machine(database))
    spent = costs(database)
    assert (spent.calls, spent.cost) == (status.calls, status.cost)
    assert (spent.calls.billed, spent.calls.free, spent.calls.unknown, spent.calls.retries) == (2, 1, 1, 1)
    assert "USD 0.0015 (at most USD 0.00225)" in format_costs(spent)
    assert json.loads(json.dumps(asdict(spent), default=str))["cost"]["by_kind"]["search"]["billed"] == "0.00075"


def test_the_breakdown_is_by_utc_day_and_job(spend, database):
    spend(3)
    spend(1)
    spend(2, name="供应商")
    move(database, [1], MIDNIGHT - 0.25)
    move(database, [2, 3, 4, 5, 6], MIDNIGHT)
    spent = costs(database)
    assert [(day.day, day.job, day.billed_calls, day.billed) for day in spent.breakdown] == [
        ("2026-03-01", "job", 1, Decimal("0.00075")),
        ("2026-03-02", "job", 3, Decimal("0.00225")),
        ("2026-03-02", "供应商", 2, Decimal("0.0015")),
    ]
    table = [line for line in format_costs(spent).splitlines() if line.startswith(("Day", "2026"))]
    assert len(table) == 4 and len({cell_len(line) for line in table}) == 1


def test_since_cuts_at_the_call_and_not_at_the_run(spend, database):
    spend(3)
    move(database, [1], MIDNIGHT - 1)
    move(database, [2, 3], MIDNIGHT)
    assert costs(database, since=MIDNIGHT).calls.billed == 2
    assert "since 2026-03-02 00:00 UTC" in format_costs(costs(database, since=MIDNIGHT))
    assert costs(database, since=-1e15).calls.billed == 3


def test_other_currencies_are_listed_apart(spend, database):
    spend(1)
    spend(2)
    database.write(lambda tx: runs.change(tx, 2, currency="CNY"))
    spent = costs(database)
    assert (spent.cost.currency, spent.cost.billed, spent.calls.billed) == ("USD", Decimal("0.00075"), 3)
    assert [(cost.currency, cost.billed) for cost in spent.other_currencies] == [("CNY", Decimal("0.0015"))]
    said = format_costs(spent)
    assert "USD 0.00075" in said and "CNY 0.0015" in said and "0.00225" not in said
    in_euros = costs(database, "EUR")
    assert (in_euros.cost.currency, in_euros.cost.billed, len(in_euros.other_currencies)) == ("EUR", 0, 2)


def test_the_only_currency_present_is_the_total_whatever_is_set(spend, database):
    spend(1)
    spent = costs(database, "CNY")
    assert (spent.cost.currency, spent.cost.billed, spent.other_currencies) == ("USD", Decimal("0.00075"), ())


def test_an_empty_ledger_says_so(database):
    spent = costs(database, "CNY")
    assert (spent.calls.total, spent.cost.currency, spent.cost.at_most, spent.breakdown) == (0, "CNY", 0, ())
    assert format_costs(spent) == "No calls are recorded."
