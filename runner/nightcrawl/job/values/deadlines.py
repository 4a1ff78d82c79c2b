"""When a run must stop, and in which time zone its clock is read."""

import re
from datetime import UTC, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from nightcrawl.job.faults import closest, shown
from nightcrawl.job.values.quantities import half_width, looks_like_duration, parse_duration

_CLOCK = re.compile(r"([0-9]{1,2})(?::([0-9]{2})(?::([0-9]{2}))?)? *(AM|PM)?")
_TIMESTAMP = re.compile(r"[0-9]{4}-?[0-9]{2}-?[0-9]{2}[T ].+")
_FORMS = "Write a duration (90m), a clock time (06:30) or a timestamp (2030-01-31T06:30+08:00)."


def deadline_instant(rule: str, now: datetime, zone: tzinfo | None) -> datetime:
    """The instant, in UTC, that `rule` names when it is read at `now`. No zone means the machine's."""
    now = now.astimezone(UTC)
    deadline = _parse(rule)
    if isinstance(deadline, timedelta):
        return now + deadline
    if isinstance(deadline, time):
        today = now.astimezone(zone).date()
        days = (datetime.combine(today + timedelta(days=ahead), deadline) for ahead in range(3))
        return next(instant for day in days for instant in _instants(day, zone) if instant > now)
    instant = deadline.astimezone(UTC) if deadline.tzinfo else _instants(deadline, zone)[0]
    if instant <= now:
        raise ValueError(f"The deadline {shown(rule)} is in the past. Give a later one, or a duration such as 90m.")
    return instant


def parse_deadline(rule: str) -> str:
    """The rule as it was typed, once its form is known to be good."""
    _parse(rule)
    return rule


def _parse(rule: str) -> timedelta | time | datetime:
    typed = half_width(rule).upper()
    if looks_like_duration(rule) or typed.isdigit():
        if seconds := parse_duration(rule):
            return timedelta(seconds=seconds)
        raise ValueError(f"{shown(rule)} leaves no time to run. Give a longer time, or no deadline.")
    try:
        if clock := _CLOCK.fullmatch(typed):
            return _clock_time(clock)
        # Spreadsheets and people leave out the zeros, as in 2030/1/2 6:30.
        typed = re.sub(r"(?<=[-T ])(?=[0-9][-T :])", "0", typed.replace("/", "-"))
        if _TIMESTAMP.fullmatch(typed):
            stamp = datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", typed.replace("UTC", "Z")))
            # Outside these years, converting between zones overflows on some platforms.
            if 1971 <= stamp.year < 3000:
                return stamp
    except ValueError:
        raise ValueError(f"{shown(rule)} is not a real time. {_FORMS}") from None
    raise ValueError(f"{shown(rule)} is not a deadline. {_FORMS}")


def _clock_time(clock: re.Match[str]) -> time:
    hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
    if clock[4] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if clock[4] == "PM" else 0)
    return time(0) if (hour, minute, second) == (24, 0, 0) else time(hour, minute, second)


def _instants(wall: datetime, zone: tzinfo | None) -> list[datetime]:
    """When the zone's clocks show `wall`: twice as they go back, and for a time they skip, just after the jump."""
    readings = sorted({datetime.fromtimestamp(wall.replace(tzinfo=zone, fold=n).timestamp(), UTC) for n in (0, 1)})
    return [instant for instant in readings if instant.astimezone(zone).replace(tzinfo=None) == wall] or readings[-1:]


def parse_timezone(text: str) -> str:
    try:
        return ZoneInfo(text).key
    except (KeyError, ValueError, OSError):
        match = closest(text.replace(" ", "_"), available_timezones(), likeness=0.8)
    if match and match.lower() == text.replace(" ", "_").lower():
        return match
    # Etc/GMT+8 is eight hours behind UTC, so it is no fix for GMT+8.
    fix = f"Did you mean {match}?" if match and "GMT" not in match else "Name a place, such as Asia/Shanghai, or UTC."
    raise ValueError(f"{shown(text)} is not a known time zone. {fix}")
