"""The reports that clocks write to a USB stick. Only their people and punches are read."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.utils.translation import gettext as _

from officeportal.company.numbers import unpadded
from officeportal.core.errors import PortalError
from officeportal.core.notation import dates_between, plain
from officeportal.imports.batch import Batch, PunchRow, VendorAccount, Who, who
from officeportal.imports.reading.dates import Dates, is_clock
from officeportal.imports.reading.days import DayHeading, written_days
from officeportal.imports.reading.labels import Period
from officeportal.imports.reading.sheets import DAMAGE, Sheet
from officeportal.imports.reading.tables import BLANKS, Row
from officeportal.imports.reading.timecards import Timecard
from officeportal.imports.reading.values import identifier, unspaced
from officeportal.imports.report import Place

_TIME = re.compile(r"(次日 ?)?(\d\d?:\d\d(?::\d\d)?) ?(\+)?")
_BETWEEN_TIMES = re.compile(r"[\s,;、/|]*|(_x000D_|\s)*")
_ONE_TIME = re.compile(r"(?<!\d)\d\d?:\d\d(?!\d)|^0[.,]")
_NUMBER = re.compile(r"[\w.-]{1,64}")
_NO_DEPARTMENT = re.compile(r"(未设置|未设定|not ?set) ?\d*", re.IGNORECASE)
_LONGEST_PERIOD = timedelta(days=366)
_LAST_SECOND = 59


def read_clock_report(batch: Batch, sheets: list[tuple[Sheet, list[Timecard]]]) -> None:
    reader = _Reader(batch)
    # A list has every punch under its own date, so a card is read only for the days that no list has.
    for sheet, timecards in sorted(sheets, key=lambda each: each[1][0].is_card):
        for timecard in timecards:
            reader.read(sheet, timecard)
    reader.finish()


class _Reader:
    def __init__(self, batch: Batch) -> None:
        self._batch, self._dates = batch, Dates()
        # One sheet has 0011 where another has 11.
        self._people: dict[tuple[str, str], Who] = {}
        self._listed: set[tuple[str, date | None]] = set()
        self._punches: list[PunchRow] = []

    def read(self, sheet: Sheet, timecard: Timecard) -> None:
        place = Place(sheet.name, timecard.row)
        try:
            days = _dates_of(timecard.days, timecard.period) if timecard.days else []
        except PortalError as refusal:
            message = _("The clock's report “%(sheet)s” cannot be read. %(cause)s")
            raise PortalError(message % {"sheet": sheet.name, "cause": refusal.message}) from None
        with self._batch.report.skipping(place):
            if account := _account(place, timecard):
                self._read_days(account, timecard, days)
        self._batch.count_row()

    def _read_days(self, account: VendorAccount, timecard: Timecard, days: list[date | None]) -> None:
        number = unpadded(account.code)
        if timecard.is_card and all((number, day) in self._listed for day in days if day) and any(days):
            return
        person = self._people.setdefault((number, account.name), who(account.code, "clock", account.name))
        self._batch.enrolled.setdefault(person, account)
        if not timecard.is_card:
            self._listed.update((number, day) for day in days if day)
        for row, column, index in timecard.cells:
            day, place = None if index is None else days[index], Place(account.place.sheet, row.number)
            if not (timecard.is_card and (number, day) in self._listed):
                with self._batch.report.skipping(place):
                    self._punches += [PunchRow(place, person, each) for each in self._moments(row, column, day)]

    def _moments(self, row: Row, column: int, day: date | None) -> Iterator[datetime]:
        """Words such as 旷工 are the clock's verdicts."""
        text = plain(row.at(column, "time"))
        if not any(map(str.isdigit, text)) or (day is None and not _TIME.search(text)):
            return
        about = {"cell": row.cell_name(column), "text": text}
        if day is None:
            raise PortalError(_("Cell %(cell)s has “%(text)s” at no day of the report's period.") % about)
        for clock, is_next_day in _clocks(text, about):
            yield self._dates.at(day + timedelta(days=is_next_day), clock)

    def finish(self) -> None:
        # A cell that is a little short of the minute may have been saved as 08:02:59.
        keeps_minutes = all(row.moment.second in (0, _LAST_SECOND) for row in self._punches)
        distinct: dict[tuple[Who, datetime], Place] = {}
        for place, person, moment in self._punches:
            distinct.setdefault((person, moment + timedelta(seconds=keeps_minutes and moment.second > 0)), place)
        for (person, moment), place in distinct.items():
            with self._batch.report.skipping(place):
                self._batch.add_punch(place, person, moment)


def _account(place: Place, timecard: Timecard) -> VendorAccount | None:
    """None for the empty cards that fill a last sheet."""
    values: dict[str, str] = {}
    for label in timecard.labels:
        if (value := unspaced(label.value)) not in BLANKS and values.setdefault(label.field, value) != value:
            raise PortalError(
                _("The times here could be those of “%(first)s” or of “%(second)s”. Give each their own days.")
                % {"first": values[label.field], "second": value}
            )
    number, name = identifier(values.get("clockId") or values.get("employeeId", "")), values.get("name", "")
    if not number and not name and not any(_TIME.search(row.cells[at]) for row, at, _day in timecard.cells):
        return None
    if not _NUMBER.fullmatch(number):
        raise PortalError(_("The number (工号) of “%(name)s” is missing or damaged.") % {"name": name or number or "?"})
    department = values.get("department", "")
    # A clock cuts a long name short, even in the middle of a character.
    name, department = (re.sub(f"[\0-\x1f{DAMAGE}].*", "", each).strip() for each in (name, department))
    return VendorAccount(place, number, name, "" if _NO_DEPARTMENT.fullmatch(department) else department, False)


def _clocks(text: str, about: dict[str, str]) -> list[tuple[str, bool]]:
    """Each time, and whether it is marked as the next day's. They may run together, as in 07:4912:04."""
    clocks = [(match[2], bool(match[1] or match[3])) for match in _TIME.finditer(text)]
    if not _BETWEEN_TIMES.fullmatch(_TIME.sub("", text)):
        # One time, as a spreadsheet has saved it. A number such as 8.50 is more likely a total.
        clocks = [(text.removesuffix("+"), text.endswith("+"))] if _ONE_TIME.search(text) else []
    if clocks and all(is_clock(clock) for clock, _is_next_day in clocks):
        return clocks
    raise PortalError(_("Cell %(cell)s has “%(text)s”, which is not times of day such as 08:02.") % about)


def _dates_of(headings: list[DayHeading], period: Period | None) -> list[date | None]:
    """None for a day that is not in the period, such as the 31st of June."""
    if not period or not timedelta() <= period.last - period.first <= _LONGEST_PERIOD:
        raise PortalError(_("It does not state its period. Put one above the days, as in 2026-03-01 ~ 2026-03-31."))
    written, left = written_days(headings), dates_between(*period)
    has_repeats = len({day.day for day in left}) < len(left)
    if has_repeats and not written[0].month and [day.day for day in written[: len(left)]] != [x.day for x in left]:
        raise PortalError(_("Its days could be in more than one month of its period. Export one month at a time."))
    dates: list[date | None] = []
    for heading, (year, month, number) in zip(headings, written, strict=True):
        fitting = (day for day in left if day.day == number and month in (0, day.month) and year in (0, day.year))
        dates.append(day := next(fitting, None))
        if day:
            left.remove(day)
            if heading.weekday not in (None, day.weekday()):
                raise PortalError(
                    _("Its weekdays do not fit its period: %(date)s has the wrong one.") % {"date": day.isoformat()}
                )
    return dates
