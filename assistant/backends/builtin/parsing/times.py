"""Date phrases in Chinese and English. Which date one means is settled later, when its sentence is understood."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta, weekday

from assistant.backends.builtin.parsing.text import PATTERNS, number, pattern
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR, last_of_month, monday_of

Unit = Literal["day", "week", "month", "year", "festival", "other"]
Parts = dict[str, str]


class Lean(Enum):
    """Which Friday, 25th or March is meant when nothing says: bookings look ahead, and records back."""

    AHEAD = 1
    BACK = -1
    # Back, but for the next two months: requests and leaving dates lie on both sides of today.
    AROUND = -2


class DateRange(NamedTuple):
    first: date
    last: date
    unit: Unit = "day"

    @property
    def text(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} – {self.last}"


def range_arguments(span: DateRange | None) -> dict[str, date]:
    return {"startDate": span.first, "endDate": span.last} if span else {}


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def _step(word: str | None) -> int:
    word = (word or "").lower()
    return int(PATTERNS["steps"].get(word, word.count("下") - word.count("上")))


def _weekday_index(name: str) -> int:
    names = [*WEEKDAYS, *"一二三四五六日1234567"]
    return names.index(name[:3].lower().replace("天", "日")) % 7


def _day(day: date) -> DateRange:
    return DateRange(day, day)


def _week(day: date) -> DateRange:
    monday = monday_of(day)
    return DateRange(monday, monday + timedelta(6), "week")


def months_from(first: date, count: int) -> DateRange:
    return DateRange(first, last_of_month(first + relativedelta(months=count - 1)), "month" if count == 1 else "other")


@dataclass
class DateReader:
    """Reads one kind of phrase per method. An impossible date is a ValueError."""

    today: date
    lean: Lean
    # What the last question was about.
    anchor: DateRange | None = None
    # The first end of a range whose last end is being read.
    start: date | None = None

    def _nearest(self, candidates: list[date], slack: int) -> date:
        """The first one in the direction of the lean, or one up to `slack` days against it."""
        if start := self.start:
            return min(candidates, key=lambda day: (day < start - timedelta(slack), day))
        away = {day: (day - self.today).days * (1 if self.lean is Lean.AHEAD else -1) for day in candidates}
        return min(candidates, key=lambda day: (away[day] < -slack, away[day]))

    def _year(self, parts: Parts) -> int | None:
        if text := parts.get("year"):
            year = number(text) + (2000 if number(text) < 100 else 0)
            if not FIRST_YEAR <= year <= LAST_YEAR:
                raise ValueError(text)
            return year
        return self.today.year + _step(parts["years"]) if parts.get("years") else None

    def _month(self, month: int, parts: Parts) -> date:
        if year := self._year(parts):
            return date(year, month, 1)
        if self.start:
            return date(self.start.year + (month < self.start.month), month, 1)
        if self.anchor:
            # The same year, except that January follows December.
            gap = month - self.anchor.first.month
            first = date(self.anchor.first.year + (gap <= -10) - (gap >= 10 and self.anchor.unit != "year"), month, 1)
            if first <= self.today or self.lean is Lean.AHEAD:
                return first
        firsts = [date(self.today.year + offset, month, 1) for offset in (-1, 0, 1)]
        return self._nearest(firsts, 0 if self.lean is Lean.BACK else 62)

    def dated(self, parts: Parts) -> DateRange:
        """A day or a month, whose year or month may be left out."""
        day, name = number(parts.get("day", "1")), parts.get("month", "").lower()
        anchor = None if self.start else self.anchor
        if name:
            month = _MONTHS.index(name[:3]) + 1 if name[:3] in _MONTHS else number(name)
            first = self._month(month, parts)
        elif "step" in parts or "day" not in parts:
            first = self.today + relativedelta(months=_step(parts.get("step")), day=1)
        elif anchor and (self.lean is not Lean.AHEAD or anchor.first.month != self.today.month):
            first = anchor.first.replace(day=1)
        else:
            months = [(self.start or self.today) + relativedelta(months=offset, day=day) for offset in (-1, 0, 1)]
            first = self._nearest(months, 0).replace(day=1)
        if "end" in parts:
            return _day(last_of_month(first))
        return _day(first.replace(day=day)) if "day" in parts else months_from(first, 1)

    def nth_weekday(self, parts: Parts) -> DateRange:
        first = self.dated(parts).first
        wanted = weekday(_weekday_index(parts["weekday"]), number(parts["nth"]))
        days = [first + relativedelta(months=offset, weekday=wanted) for offset in (0, 1)]
        return _day(days[days[0] < self.today and not parts.keys() & {"month", "step"}])

    def near(self, parts: Parts) -> DateRange:
        offset = next(int(days) for days, words in PATTERNS["near"].items() if pattern(words).fullmatch(parts["word"]))
        first = self.today + timedelta(offset)
        return DateRange(first, first + timedelta(1), "other") if "pair" in parts else _day(first)

    def weekday(self, parts: Parts) -> DateRange:
        index, step = _weekday_index(parts["weekday"]), parts.get("step", "").lower()
        if not (step or self.start) and self.anchor and self.anchor.unit in ("week", "day"):
            day = _week(self.anchor.first).first + timedelta(index)
            if (day >= self.today) == (self.lean is Lean.AHEAD):
                return _day(day)
        day = _week(self.start or self.today).first + timedelta(index)
        if step in ("", "coming", "this coming", "this past") or (step == "this" and self.lean is Lean.AHEAD):
            return _day(self._nearest([day + timedelta(weeks=offset) for offset in (-1, 0, 1)], 0))
        return _day(_week(self.today).first + timedelta(index + 7 * _step(step)))

    def week(self, parts: Parts) -> DateRange:
        week = _week(self.today + timedelta(weeks=_step(parts.get("step"))))
        return DateRange(week.last - timedelta(1), week.last, "other") if "end" in parts else week

    def quarter(self, parts: Parts) -> DateRange:
        if "nth" in parts:
            return months_from(self._month(number(parts["nth"]) * 3 - 2, parts), 3)
        this = date(self.today.year, (self.today.month - 1) // 3 * 3 + 1, 1)
        return months_from(this + relativedelta(months=3 * _step(parts["step"])), 3)

    def half_year(self, parts: Parts) -> DateRange:
        return months_from(self._month(1 if parts["half"].lower() in ("上", "first", "1") else 7, parts), 6)

    def year(self, parts: Parts) -> DateRange:
        year = self._year(parts) or self.today.year
        return _day(date(year, 12, 31)) if "end" in parts else DateRange(date(year, 1, 1), date(year, 12, 31), "year")

    def away(self, parts: Parts) -> DateRange:
        """Three days ago, in two weeks."""
        days = number(parts["count"]) * (1 if parts["unit"].lower() in ("天", "day") else 7)
        return _day(self.today + timedelta(-days if "ago" in parts else days))

    def counted(self, parts: Parts) -> DateRange:
        """The last seven days, or six months. Today is one of them, as is this month."""
        count, unit = parts.get("count", "1"), parts["unit"].lower()
        amount, sign = 0.5 if count.lower() in ("半", "half") else number(count), 1 if "ahead" in parts else -1
        if (months := int(amount * {"月": 1, "month": 1, "年": 12, "year": 12}.get(unit, 0))) > 1:
            return months_from(self.today + relativedelta(months=min(0, sign * (months - 1)), day=1), months)
        days = int(amount * {"天": 1, "日": 1, "day": 1, "月": 30, "month": 30}.get(unit, 7))
        first, last = sorted((self.today, self.today + timedelta(sign * (days - 1))))
        return DateRange(first, last, "other")

    def festival(self, parts: Parts) -> DateRange:
        first, last = next(days for name, days in PATTERNS["festivals"].items() if pattern(name).match(parts["name"]))
        is_over = self.lean is Lean.AHEAD and date(self.today.year, *last) < self.today
        year = self._year(parts) or self.today.year + is_over
        return DateRange(date(year, *first), date(year, *last), "festival")


class DatePhrase(NamedTuple):
    # The method of DateReader that reads it.
    form: str
    parts: Parts

    def read(self, reader: DateReader) -> DateRange:
        span: DateRange = getattr(reader, self.form)(self.parts)
        return span


def date_phrases(text: str, start: int) -> Iterator[tuple[int, DatePhrase]]:
    """Each phrase that begins here, with its end."""
    for form, sources in PATTERNS["dates"].items():
        for match in filter(None, (pattern(source).match(text, start) for source in sources)):
            parts = {name.rstrip("_"): value for name, value in match.groupdict().items() if value is not None}
            yield match.end(), DatePhrase(form, parts)
