from datetime import date

import pytest

from officeportal.company import workcalendar
from officeportal.company.models import CalendarOverride
from officeportal.core.errors import PortalError

pytestmark = pytest.mark.django_db


def october(flag):
    days = workcalendar.calendar_days(date(2025, 10, 1), date(2025, 10, 12)).values()
    return [day.date.day for day in days if getattr(day, flag)]


def test_it_follows_chinas_swapped_days():
    assert october("is_working") == [9, 10, 11]
    assert october("is_make_up") == [11]
    assert october("is_statutory") == [1, 2, 3, 6]


@pytest.mark.parametrize("year", [2025, 2026])
def test_it_has_thirteen_statutory_days(year):
    days = workcalendar.calendar_days(date(year, 1, 1), date(year, 12, 31)).values()
    assert sum(day.is_statutory for day in days) == 13


def test_it_lets_hr_alone_override_a_day(people):
    workcalendar.save_override(people.hr, CalendarOverride(date=date(2025, 10, 11), is_working=False))
    with pytest.raises(PortalError, match="Only HR"):
        workcalendar.save_override(people.manager, CalendarOverride(date=date(2025, 10, 10), is_working=False))

    assert october("is_working") == [9, 10]


def test_it_warns_of_a_year_that_is_not_published():
    assert workcalendar.calendar_warnings(date(2025, 1, 1), date(2025, 1, 1)) == []
    [warning] = workcalendar.calendar_warnings(date(2090, 1, 1), date(2090, 1, 1))
    assert "2090" in warning


def test_it_follows_another_country(settings):
    settings.HOLIDAY_COUNTRY = "DE"
    assert october("is_working") == [1, 2, 6, 7, 8, 9, 10]


@pytest.mark.parametrize(("country", "rest"), [("HK", [5, 6]), ("PY", [5, 6]), ("SA", [4, 5])])
def test_it_gives_an_office_two_days_off_where_the_law_gives_one(settings, country, rest):
    settings.HOLIDAY_COUNTRY = country

    week = workcalendar.calendar_days(date(2026, 11, 9), date(2026, 11, 15)).values()

    assert [day.date.weekday() for day in week if not day.is_working] == rest
    assert not any(day.is_make_up for day in week)
