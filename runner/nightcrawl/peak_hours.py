"""DeepSeek's dearer hours: parts of Monday to Friday, except on Chinese public holidays."""

from collections.abc import Container
from datetime import UTC, date, datetime, timedelta
from functools import cache

_PEAK_HOURS = (1, 2, 3, 6, 7, 8, 9)  # UTC. The date is then the same in Beijing
_NEW_YEAR_MAY_BEGIN = timedelta(days=3)  # before 1 January, by the next year's announcement


def is_peak(at: float) -> bool | None:
    """None if it depends on the holidays of a year that the library does not have. China announces them yearly."""
    moment = datetime.fromtimestamp(at, UTC)
    if moment.hour not in _PEAK_HOURS or moment.weekday() >= 5:
        return False
    holidays, last_year = _holidays()
    return None if (moment + _NEW_YEAR_MAY_BEGIN).year > last_year else moment.date() not in holidays


@cache
def _holidays() -> tuple[Container[date], int]:
    from holidays import country_holidays
    from holidays.countries.china import ChinaStaticHolidays

    return country_holidays("CN"), max(ChinaStaticHolidays.special_public_holidays)
