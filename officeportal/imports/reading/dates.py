"""Dates and times as spreadsheets and people write them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache

from dateutil import parser
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.core import notation
from officeportal.core.errors import PortalError

_ISO_MOMENT = re.compile(r"20\d\d-\d\d-\d\d \d\d:\d\d(:\d\d)?", re.ASCII)
_WEEKDAY = re.compile(r",? ?\(?((星期|周)[一二三四五六日天]|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?)\)?,?", re.I)
_YEAR_FIRST = re.compile(r"(\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?!\d)(?: ?[日号])?|\d{8})[,T ]*(.*)", re.I)
_UNORDERED = re.compile(r"(\d\d?) ?([-/.年]) ?(\d\d?) ?[-/.月] ?(\d{4}|\d\d?)(?!\d)[日号]?[,T ]*(.*)", re.I)
_MONTH_NAME = re.compile(
    r"((?:\d{1,4}(?:st|nd|rd|th)?[-/. ]*[a-z]{3,9}[-/., ]*|[a-z]{3,9}[-/. ]*\d\d?(?:st|nd|rd|th)?[-/., ]+)\d{2,4})"
    r"(?![\d:]),? ?(?:at )?(.*)",
    re.I,
)
_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_DAY_FRACTION = re.compile(r"0[.,]\d{3,}|0[.,]\d?5")
_EXCEL_EPOCH = datetime(1899, 12, 30)
# Where year, month and day stand.
_ORDERS = ((0, 1, 2), (2, 1, 0), (2, 0, 1))
_Order = tuple[int, int, int]


class Dates:
    """Reads one table's dates. Whether 03/04/2025 is in March follows from the others, which `all_dates` gives."""

    def __init__(self, all_dates: Callable[[], Iterable[str]] = tuple) -> None:
        self._all_dates = all_dates
        self._zone = timezone.get_current_timezone()
        self._latest_year = timezone.localdate().year + 3
        self._day = lru_cache(maxsize=None)(self._read_day)

    def day(self, text: str) -> date:
        value = self.day_or_moment(text)
        return value.date() if isinstance(value, datetime) else value

    def moment(self, text: str) -> datetime:
        value = self.day_or_moment(text)
        if not isinstance(value, datetime):
            raise PortalError(_("“%(text)s” has no time of day. Write it as YYYY-MM-DD HH:MM.") % {"text": text})
        return value

    def day_or_moment(self, text: str) -> date | datetime:
        if _ISO_MOMENT.fullmatch(text):
            with suppress(ValueError):
                return datetime.fromisoformat(text).replace(tzinfo=self._zone)
        day, clock = _parts(text)
        return self.at(self._day(day), clock) if clock else self._day(day)

    def at(self, day: date, clock: str) -> datetime:
        """A time of day on a date. 次日 and 24:00 run into the next day."""
        if found := _clock(clock):
            return datetime.combine(day + timedelta(days=found[0]), found[1], self._zone)
        if re.search(r"(Z|[+-]\d\d:?\d\d)$", clock := re.sub(" ?(UTC|GMT)$", "Z", clock), re.I):
            return notation.parse_moment(f"{day} {clock}") + _rounding(clock)
        raise PortalError(_("“%(text)s” is not a time of day. Write it as HH:MM.") % {"text": clock})

    def _read_day(self, text: str) -> date:
        if match := _UNORDERED.fullmatch(text):
            return self._unordered_day(match)
        if _MONTH_NAME.fullmatch(text):
            with suppress(ValueError, OverflowError):
                text = parser.parse(text, default=datetime.min, dayfirst=not text[:4].isdigit()).date().isoformat()
        return notation.parse_date(text)

    def _unordered_day(self, match: re.Match[str]) -> date:
        readings = self._readings(match)
        days = {readings[order] for order in readings.keys() & self._orders} or set(readings.values())
        if not days:
            raise PortalError(_("“%(text)s” does not exist in the calendar.") % {"text": match[0]})
        if len(days) > 1:
            raise PortalError(
                _(
                    "“%(text)s” is ambiguous: the order of day and month is not clear, so it could be %(first)s or "
                    "%(second)s. Write dates as YYYY-MM-DD."
                )
                % {"text": match[0], "first": sorted(days)[-2], "second": max(days)}
            )
        return days.pop()

    def _readings(self, match: re.Match[str]) -> dict[_Order, date]:
        numbers, readings = match.group(1, 3, 4), {}
        for order in _ORDERS[:1] if match[2] == "年" else _ORDERS:
            year, month, day = (int(numbers[place]) for place in order)
            if len(numbers[order[0]]) == 2:
                year += 2000 if 2000 + year <= self._latest_year else 1900
            if notation.FIRST_YEAR <= year <= notation.LAST_YEAR:
                with suppress(ValueError):
                    readings[order] = date(year, month, day)
        return readings

    @cached_property
    def _orders(self) -> set[_Order]:
        """The orders in which every date of the table can be read."""
        orders = set(_ORDERS)
        for day in {_parts(text)[0] for text in self._all_dates()}:
            if (match := _UNORDERED.fullmatch(day)) and (readings := self._readings(match)):
                orders &= readings.keys()
        return orders


def is_clock(text: str) -> bool:
    return _clock(text) is not None


@lru_cache(maxsize=100_000)
def _clock(text: str) -> tuple[int, time] | None:
    """Days to add, and the time of day."""
    # Spreadsheets give a bare time the date on which their calendar starts.
    text = re.sub(r"^1899.12.3[01][ T]", "", notation.plain(text))
    if _DAY_FRACTION.fullmatch(text):
        moment = _from_serial(text)
        return (moment - _EXCEL_EPOCH).days, moment.time()
    next_day, text = text.startswith("次日"), text.removeprefix("次日").strip()
    text = re.sub(r"^(\d\d?)[.h](\d\d)\b", r"\1:\2", re.sub(r"(?i)([ap])\.m\.", r"\1m", text))
    text = re.sub(r"^(\d\d)(\d\d)(\d\d)?$", lambda digits: ":".join(filter(None, digits.groups())), text)
    text = re.sub(r"^(.*\d) ?(上午|下午)$", r"\2\1", text)
    try:
        moment = datetime.combine(_EXCEL_EPOCH, notation.parse_time(text)) + _rounding(text)
    except PortalError:
        return None
    return (next_day or text.startswith("24")) + (moment - _EXCEL_EPOCH).days, moment.time()


def _rounding(clock: str) -> timedelta:
    """What takes a time whose fraction was dropped to the nearest second."""
    return timedelta(seconds=bool(re.search(r":\d\d:\d\d[.,][5-9]", clock)))


def _from_serial(text: str) -> datetime:
    return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))


def _parts(text: str) -> tuple[str, str]:
    """The date and the time of day, which may be empty."""
    text = _WEEKDAY.sub(" ", notation.plain(text)).strip()
    if serial := _SERIAL.fullmatch(text):
        moment = _from_serial(text)
        return moment.date().isoformat(), moment.time().isoformat() if serial[1] and moment.time() != time() else ""
    for pattern in (_YEAR_FIRST, _UNORDERED, _MONTH_NAME):
        if match := pattern.fullmatch(text):
            clock = match.groups()[-1]
            return text[: len(text) - len(clock)].rstrip(",Tt ").removesuffix(" at"), clock
    return text, ""
