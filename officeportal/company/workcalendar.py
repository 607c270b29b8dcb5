"""Company working days: the country's calendar with its make-up days, then the admin's overrides."""

from calendar import SATURDAY, SUNDAY
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from itertools import groupby

import holidays
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from officeportal.company import access
from officeportal.company.models import CalendarOverride
from officeportal.company.signals import calendar_changing
from officeportal.core.errors import validate
from officeportal.core.notation import dates_between

# No run of days off reaches further from its holiday.
_LONGEST_BREAK = timedelta(days=40)


@dataclass(frozen=True, slots=True)
class CalendarDay:
    date: date
    is_working: bool
    # The holiday itself, not an observed or swapped day off.
    is_statutory: bool = False
    # A working day that would usually be a weekend.
    is_make_up: bool = False
    name: str = ""
    # In the run of days off around a public holiday, or a day off that the company has set.
    is_holiday_break: bool = False


@lru_cache(maxsize=64)
def _country_year(country: str, year: int, language: str) -> dict[date, CalendarDay]:
    # A swap may cross New Year, so the years on either side are loaded too.
    years = (year - 1, year, year + 1)
    days_off = holidays.country_holidays(country, years=years, language=language)
    # Where the law rests on Sunday alone, as in Hong Kong, offices still work Monday to Friday.
    if days_off.weekend == {SUNDAY}:
        days_off.weekend = {SATURDAY, SUNDAY}
    unobserved = holidays.country_holidays(country, years=year, observed=False, language=language)
    swapped_prefix = days_off.tr(getattr(days_off, "substituted_label", "")).partition("%s")[0]
    days = {}
    for day in dates_between(date(year, 1, 1), date(year, 12, 31)):
        working = days_off.is_working_day(day)
        statutory = any(not (swapped_prefix and name.startswith(swapped_prefix)) for name in unobserved.get_list(day))
        days[day] = CalendarDay(day, working, statutory, working and days_off.is_weekend(day), days_off.get(day, ""))
    return days


def _national_year(year: int) -> dict[date, CalendarDay]:
    language = "zh_CN" if (get_language() or "").startswith("zh") else "en_US"
    return _country_year(settings.HOLIDAY_COUNTRY, year, language)


def calendar_days(first: date, last: date) -> dict[date, CalendarDay]:
    """Every date from `first` to `last`, in order, with one query."""
    earliest, latest = first - _LONGEST_BREAK, last + _LONGEST_BREAK
    years = {year: _national_year(year) for year in range(earliest.year, latest.year + 1)}
    days = {day: years[day.year][day] for day in dates_between(earliest, latest)}
    for override in CalendarOverride.objects.filter(date__range=(earliest, latest)):
        national, working = days[override.date], override.is_working
        make_up = working and (national.is_make_up or not national.is_working)
        days[override.date] = CalendarDay(
            override.date, working, national.is_statutory, make_up, override.name or national.name, not working
        )
    for run in [list(run) for working, run in groupby(days.values(), lambda day: day.is_working) if not working]:
        if any(years[day.date.year][day.date].name for day in run):
            days.update((day.date, replace(day, is_holiday_break=True)) for day in run)
    return {day: days[day] for day in dates_between(first, last)}


def calendar_warnings(first: date, last: date) -> list[str]:
    """China announces each year's make-up days late in the year before; until then its calendar is a guess."""
    if settings.HOLIDAY_COUNTRY != "CN":
        return []
    return [
        _(
            "The make-up working days of %(year)d are not known yet, so working days around its holidays may be "
            "wrong. Upgrade the “holidays” package, or enter them as calendar overrides in the admin."
        )
        % {"year": year}
        for year in range(first.year, last.year + 1)
        if not any(day.is_make_up for day in calendar_days(date(year, 1, 1), date(year, 12, 31)).values())
    ]


@transaction.atomic
def save_override(actor: User, override: CalendarOverride) -> None:
    access.require_hr(actor)
    validate(override)
    former_dates = CalendarOverride.objects.filter(pk=override.pk).values_list("date", flat=True)
    calendar_changing.send(CalendarOverride, dates={override.date, *former_dates})
    override.save()


@transaction.atomic
def delete_override(actor: User, override: CalendarOverride) -> None:
    access.require_hr(actor)
    calendar_changing.send(CalendarOverride, dates={override.date})
    override.delete()
