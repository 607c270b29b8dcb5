"""Gives a grid's days the month and year that they lack, from its titles and its weekdays."""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.core.notation import plain, why_unusual_year
from officeportal.imports.reading.days import MONTH_NAME, DayHeading, WrittenDay, full_year, month_number, written_days

_CHINESE_MONTHS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]
_YEAR = r"(?<![\d.])(?P<year>20\d\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9])(?!\d)"
# Each takes its text away from those that follow.
_MENTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR} ?(?:[-/._]|年度? ?(?:月份?:? ?)?| 月份?:? ?) ?{_MONTH}(?:[-/.]\d\d?(?!\d))?",
        rf"(?<!\d)(?P<year>\d\d) ?年 ?{_MONTH}",
        rf"{_YEAR}(?P<month>1[0-2]|0[1-9])(?:[0-3]\d)?(?!\d)",
        rf"(?<![\d/.-]){_MONTH}[-/.](?P<year>20\d\d)(?!\d)",
        rf"(?P<month>{MONTH_NAME})(?:[-., ]*(?P<year>20\d\d)|[-'](?P<short>\d\d)(?!\d))?",
        rf"(?<![\d.]){_MONTH} ?月",
        rf"(?:月份|month):? ?{_MONTH}",
    )
]
# The day on which the sheet was made says nothing of the days in it.
_MADE_ON = re.compile(
    r"(制表|填表|填报|编制|制[作定]|打印|导出|生成|更新|发布|审[核批]|printed|made|created|updated|issued|exported)"
    r"(?:\D{0,8}?\d{2,4} ?[-/.年月] ?\d\d?(?: ?[-/.月] ?\d{1,4})?)"
)
# With no year and no weekdays, how many months from now the days may start. Further off, it would be a guess.
_NEAR = range(-6, 4)
_WITHIN_A_YEAR = range(-12, 12)
_SHORTEST_MONTH = 28
# From a month's end to the next one's start, the number falls by more than this.
_FALL = 14


class Titles(NamedTuple):
    # Year and month. The year may be 0.
    months: set[tuple[int, int]]
    years: set[int]


def read_titles(lines: Iterable[str]) -> Titles:
    months, years = set(), set()
    for line in lines:
        text = re.sub(
            "(?<![十第周期])(十?[一二]|[三四五六七八九十])(?= ?月)",
            lambda word: str(_CHINESE_MONTHS.index(word[0]) + 1),
            plain(line[:500]).casefold(),
        )
        text = _MADE_ON.sub(" ", text)
        years |= set(map(int, re.findall(r"(?<![\d.])20\d\d(?!\d)", text)))
        for pattern in _MENTIONS:
            for parts in (match.groupdict() for match in pattern.finditer(text)):
                months.add((full_year(parts.get("year") or parts.get("short")), month_number(parts["month"])))
            text = pattern.sub(" ", text)
    return Titles(months, years | {year for year, _month in months if year})


def real_date(day: WrittenDay) -> date | None:
    return date(*day) if day.month and day.day <= monthrange(day.year, day.month)[1] else None


def iso(day: WrittenDay) -> str:
    return f"{day.year}-{day.month:02}-{day.day:02}"


def whole_days(headings: list[DayHeading], titles: Titles, used: list[bool]) -> tuple[list[WrittenDay], bool]:
    """Each with its month and year, and whether those were inferred. One may not exist, as the 31st may not.

    `used` says which of the columns have anything in them.
    """
    days = written_days(headings)
    if all(day.year for day in days):
        _check_dates(headings, days, titles)
        return days, False
    for heading, (before, day) in zip(headings[1:], pairwise(days), strict=True):
        if day.day <= before.day <= day.day + _FALL and day.month in (0, before.month):
            raise PortalError(_("The day “%(text)s” is there twice, or out of order.") % {"text": heading.text})
    if not (titles.months or any(day.month for day in days)):
        raise PortalError(
            _("Its days have no month. Put one in the title or the sheet's name, as in 2026-11, or use whole dates.")
        )
    years = titles.years | {day.year for day in days if day.year}
    fitting = _most_likely(_candidates(headings, days, titles, years), titles, used)
    today = timezone.localdate()
    fitting.sort(key=lambda each: abs(date(each[0].year, each[0].month, 15) - today))
    if rivals := [each for each in fitting[1:] if years or each[0].month != fitting[0][0].month]:
        first, second = sorted((fitting[0][0], rivals[0][0]))
        raise PortalError(
            _(
                "Its days could start on %(first)s or on %(second)s. Give the first and last date in the title, or add "
                "a row of weekdays."
            )
            % {"first": iso(first), "second": iso(second)}
        )
    return fitting[0], not years or (fitting[0][0].month != fitting[0][-1].month and not days[0].month)


def _check_dates(headings: list[DayHeading], days: list[WrittenDay], titles: Titles) -> None:
    for index, (heading, day) in enumerate(zip(headings, days, strict=True)):
        if cause := why_unusual_year(day.year, heading.text):
            raise PortalError(cause)
        if day in days[:index]:
            raise PortalError(_("The day “%(text)s” is there twice, or out of order.") % {"text": heading.text})
        # A spreadsheet gives “1月1日” the year in which it is typed.
        if (named := {year for year, month in titles.months if year and month == day.month}) and day.year not in named:
            raise PortalError(
                _("Its title says %(year)d, but its days have the date %(date)s.")
                % {"year": min(named), "date": iso(day)}
            )
    if _wrong_weekday(headings, days):
        raise _weekday_refusal(headings, days)


def _wrong_weekday(headings: list[DayHeading], days: list[WrittenDay]) -> date | None:
    dates = zip(headings, map(real_date, days), strict=True)
    return next((day for heading, day in dates if day and heading.weekday not in (None, day.weekday())), None)


def _weekday_refusal(headings: list[DayHeading], days: list[WrittenDay]) -> PortalError:
    return PortalError(
        _("Its weekdays do not fit its days: %(date)s has the wrong one. Check the month, the year and the weekdays.")
        % {"date": _wrong_weekday(headings, days)}
    )


def _from_month(days: list[WrittenDay], start: int) -> list[WrittenDay] | None:
    """As they would be if the first were in this month, which is counted from the year 0."""
    whole: list[WrittenDay] = []
    for day in days:
        if whole and (day.month != whole[-1].month if day.month else day.day < whole[-1].day):
            start += 1
        year, month = start // 12, start % 12 + 1
        if day.year not in (0, year) or day.month not in (0, month):
            return None
        whole.append(WrittenDay(year, month, day.day))
    return whole


def _named(days: Iterable[WrittenDay], titles: Titles) -> int:
    """How many of the titles' months these days lie in."""
    return len(titles.months & {(year, day.month) for day in days for year in (0, day.year)})


def _candidates(
    headings: list[DayHeading], days: list[WrittenDay], titles: Titles, years: set[int]
) -> list[list[WrittenDay]]:
    today, has_weekdays = timezone.localdate(), any(heading.weekday is not None for heading in headings)
    starts = {12 * year + month for year in years for month in _WITHIN_A_YEAR} or {
        12 * today.year + today.month - 1 + months for months in (_WITHIN_A_YEAR if has_weekdays else _NEAR)
    }
    candidates = [
        whole
        for start in sorted(starts)
        if (whole := _from_month(days, start))
        and (not years or years & {day.year for day in whole})
        and (any(day.month for day in days) or _named(whole, titles))
    ]
    if not candidates:
        if years:
            raise PortalError(_("Its days do not follow one another. Write them as YYYY-MM-DD."))
        raise PortalError(_("Its days have no year. Put one in the title, as in 2026-11, or use whole dates."))
    if fitting := [whole for whole in candidates if not _wrong_weekday(headings, whole)]:
        return fitting
    raise _weekday_refusal(headings, min(candidates, key=lambda whole: abs(whole[0].year - today.year)))


def _most_likely(candidates: list[list[WrittenDay]], titles: Titles, used: list[bool]) -> list[list[WrittenDay]]:
    """For days that run across a month's end, where the title may name either month."""

    def likelihood(days: list[WrittenDay]) -> tuple[int, int, bool]:
        lengths = Counter(day.month for day in days)
        in_whole_months = (day for day in days if lengths[day.month] >= _SHORTEST_MONTH)
        is_impossible = any(is_used and not real_date(day) for day, is_used in zip(days, used, strict=True))
        real = list(filter(None, map(real_date, days)))
        is_unbroken = bool(real) and (real[-1] - real[0]).days == len(real) - 1
        return _named(days, titles), _named(in_whole_months, titles), len(lengths) > 1 and is_unbroken > is_impossible

    best = max(map(likelihood, candidates))
    return [days for days in candidates if likelihood(days) == best]
