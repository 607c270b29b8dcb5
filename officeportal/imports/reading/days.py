"""The days that head a grid's columns: “1”, “1 周日”, “11月1日”, “1-Nov”, “11/1” or a whole date."""

import re
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.core.notation import plain
from officeportal.imports.reading.dates import Dates

MONTH_NAME = (
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec"
_ENGLISH_WEEKDAY = r"(?<![a-z])(mo|tu|we|th|fr|sa|su)(?:n|es?|d|ur?s?|i|t|dnes|tur)?(?:day)?(?![a-z])\.?"
_WEEKDAY = re.compile(rf"\(?(?:(?:星期|礼拜|周)?([一二三四五六天]|(?<!\d)日)|(?<!\d){_ENGLISH_WEEKDAY})\)?")
_SUNDAY = 6
_DAY = r"(?P<day>\d\d?) ?(?:日|号|st|nd|rd|th)?"
_SPELLINGS = [
    # What follows is a remark, such as a holiday's name.
    re.compile(spelling + r"(?:[ t]0?0:00(?::00)?(?:\.0+)?)?(?:[ (]\D*)?")
    for spelling in (
        rf"(?P<year>\d{{4}}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?{_DAY}",
        r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?:(?P<year>\d\d)年)?(?P<month>\d\d?) ?月 ?{_DAY}",
        rf"{_DAY}[-/. ]*(?P<month>{MONTH_NAME})\.?(?:[-/, ]+(?P<year>\d{{4}}|\d\d))?",
        rf"(?P<month>{MONTH_NAME})[-/. ]*{_DAY}(?:[-/, ]+(?P<year>\d{{4}}|\d\d))?",
        rf"{_DAY}(?:[.,]00?)?",
    )
]
_UNORDERED = re.compile(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}|\d\d?))?(?:[ (]\D*)?")
_SERIAL = re.compile(r"[45]\d{4}")
_LONGEST = 40


class WrittenDay(NamedTuple):
    """0 stands for what the heading does not say."""

    year: int
    month: int
    day: int


class DayHeading(NamedTuple):
    text: str
    # By the order of the parts, where that is open: "mdy", "dmy" or "ymd".
    readings: dict[str, WrittenDay]
    weekday: int | None

    @property
    def has_month(self) -> bool:
        return all(day.month for day in self.readings.values())


def full_year(text: str | None) -> int:
    return int(text) + (2000 if len(text) < 3 else 0) if text else 0


def month_number(text: str) -> int:
    return int(text) if text.isdecimal() else _MONTHS.index(text[:3]) // 3 + 1


def _weekday(match: re.Match[str]) -> int:
    if match[1]:
        return min("一二三四五六日天".index(match[1]), _SUNDAY)
    return ["mo", "tu", "we", "th", "fr", "sa", "su"].index(match[2])


def weekday_of(cell: str) -> int | None:
    match = _WEEKDAY.fullmatch(plain(cell[:_LONGEST]).casefold())
    return _weekday(match) if match else None


def day_headings(cells: list[str]) -> dict[int, DayHeading]:
    """By column."""
    headings = {index: heading for index, cell in enumerate(cells) if (heading := _heading(cell))}
    # Then it is the 日 of “1 日”, and no Sunday.
    if all("日" in heading.text and heading.weekday == _SUNDAY for heading in headings.values()):
        return {index: heading._replace(weekday=None) for index, heading in headings.items()}
    return headings


def _heading(cell: str) -> DayHeading | None:
    if not 0 < len(cell) <= _LONGEST:
        return None
    text, weekday = plain(cell).casefold().lstrip("'"), None
    if match := _WEEKDAY.match(text) or next((m for m in _WEEKDAY.finditer(text) if m.end() == len(text)), None):
        text, weekday = text.replace(match[0], "").strip(" ,"), _weekday(match)
    readings = {order: day for order, day in _readings(text).items() if 1 <= day.day <= 31 and day.month <= 12}
    return DayHeading(plain(cell), readings, weekday) if readings else None


def _written(year: str | None, month: str | None, day: str) -> WrittenDay:
    return WrittenDay(full_year(year), month_number(month or "0"), int(day))


def _readings(text: str) -> dict[str, WrittenDay]:
    if _SERIAL.fullmatch(text):
        text = Dates().day(text).isoformat()
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(text):
            parts = match.groupdict()
            return dict.fromkeys(("mdy", "dmy", "ymd"), _written(parts.get("year"), parts.get("month"), parts["day"]))
    if not (match := _UNORDERED.fullmatch(text)):
        return {}
    first, second, third = match.groups()
    readings = {"mdy": _written(third, first, second), "dmy": _written(third, second, first)}
    return readings | ({"ymd": _written(first, second, third)} if third else {})


def written_days(headings: list[DayHeading]) -> list[WrittenDay]:
    """Whether 11/2 is in November follows from its neighbours: it is the day that counts up."""

    def stretch(days: tuple[WrittenDay, ...]) -> int:
        places = [(day.year * 12 + day.month) * 31 + day.day for day in days]
        steps = [later - earlier for earlier, later in pairwise(places)]
        return sum(abs(step) if days[0].year else step % (12 * 31) for step in steps)

    orders = set.intersection(*(set(heading.readings) for heading in headings))
    best = sorted({tuple(heading.readings[order] for heading in headings) for order in orders}, key=stretch)
    if not best or (best[1:] and stretch(best[0]) == stretch(best[1])):
        raise PortalError(
            _("The order of day and month in “%(text)s” is not clear. Write the days as YYYY-MM-DD.")
            % {"text": headings[0].text}
        )
    return list(best[0])
