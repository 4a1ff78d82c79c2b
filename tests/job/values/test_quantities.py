"""Durations, costs and deadlines, which the command line reads too."""

import time
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from nightcrawl.job import deadline_instant, parse_cost, parse_duration

BERLIN = ZoneInfo("Europe/Berlin")
DEADLINES = [
    ("90m", "2030-01-10T23:00+01:00", "2030-01-11T00:30+01:00"),
    ("06:30", "2030-01-10T23:00+01:00", "2030-01-11T06:30+01:00"),
    ("6:30", "2030-01-10T06:29+01:00", "2030-01-10T06:30+01:00"),
    ("06:30", "2030-01-10T06:30+01:00", "2030-01-11T06:30+01:00"),
    ("12:15 am", "2030-01-10T23:00+01:00", "2030-01-11T00:15+01:00"),
    ("06:30", "2030-03-30T23:00+01:00", "2030-03-31T06:30+02:00"),
    ("02:30", "2030-03-30T23:00+01:00", "2030-03-31T03:30+02:00"),
    ("4h", "2030-03-30T23:00+01:00", "2030-03-31T04:00+02:00"),
    ("02:30", "2030-10-26T23:00+02:00", "2030-10-27T02:30+02:00"),
    ("02:30", "2030-10-27T02:45+02:00", "2030-10-27T02:30+01:00"),
    ("2030-07-01 06:30", "2030-01-10T23:00+01:00", "2030-07-01T06:30+02:00"),
    ("2030/7/1 6:30", "2030-01-10T23:00+01:00", "2030-07-01T06:30+02:00"),
    ("2030-07-01T06:30-5:00", "2030-01-10T23:00+01:00", "2030-07-01T06:30-05:00"),
    ("2030-07-01T06:30:00Z", "2030-01-10T23:00+01:00", "2030-07-01T06:30+00:00"),
]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("50ms", 0.05), ("1h30m", 5400), ("1.5 hours", 5400), ("1d 2h", 93_600), ("0", 0), ("９０分钟", 5400)],
)
def test_a_duration_is_read_in_seconds(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "90", "-5s", "1h30", "soon", "infs", "nan", "1 month", "9999999d"])
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(ValueError, match=r"Write|Add"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("0.1125", "0.1125", None),
        ("50 cny", "50", "CNY"),
        ("$5", "5", "USD"),
        ("50元", "50", "CNY"),
        ("5EUR", "5", "EUR"),
    ],
)
def test_a_cost_is_exact_and_keeps_its_currency(text, amount, currency):
    assert parse_cost(text) == (Decimal(amount), currency)


@pytest.mark.parametrize("text", ["", "-1", "1,000", "nan", "inf", "1e99", "$5 CNY", "five"])
def test_what_is_not_surely_a_cost_is_refused(text):
    with pytest.raises(ValueError, match="Write"):
        parse_cost(text)


@pytest.mark.parametrize(("rule", "now", "expected"), DEADLINES)
def test_a_deadline_is_right_across_midnight_and_daylight_saving(rule, now, expected):
    now = datetime.fromisoformat(now).astimezone(BERLIN)
    assert deadline_instant(rule, now, BERLIN) == datetime.fromisoformat(expected)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the machine's zone cannot be changed here")
def test_without_a_zone_the_machines_own_rules_hold():
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
            time.tzset()
            found = [deadline_instant(rule, datetime.fromisoformat(now), None) for rule, now, _ in DEADLINES]
    finally:
        time.tzset()
    assert found == [datetime.fromisoformat(expected) for _, _, expected in DEADLINES]


@pytest.mark.parametrize(
    ("rule", "clue"),
    [
        ("2020-01-01T00:00", "past"),
        ("0s", "no time"),
        ("90", "no unit"),
        ("24:30", "real time"),
        ("2031-01-01", "06:30"),
    ],
)
def test_a_deadline_that_is_past_or_unclear_is_refused(rule, clue):
    with pytest.raises(ValueError, match=clue):
        deadline_instant(rule, datetime(2030, 1, 1, tzinfo=BERLIN), BERLIN)
