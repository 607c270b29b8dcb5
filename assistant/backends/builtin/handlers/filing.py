"""Punches, and filing requests for leave, off-site work, overtime and corrections."""

from datetime import date, datetime, time, timedelta

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers.calendar import last_working_day, read
from assistant.backends.builtin.handlers.people import ask_for_whom, department_to_change, one_person, whom
from assistant.backends.builtin.handlers.periods import ask_for_dates, hours, minutes_of, one_day
from assistant.backends.builtin.parsing.quantities import DAY, NOON
from assistant.backends.builtin.parsing.times import DateRange


def punch(exchange: Exchange) -> str:
    exchange.propose("clockIn", employeeId=one_person(exchange))


def _moment(day: date, minutes: int) -> str:
    return f"{datetime.combine(day, time()) + timedelta(minutes=minutes):%Y-%m-%d %H:%M}"


def correct(exchange: Exchange) -> str:
    slots = exchange.slots
    day = one_day(exchange) or (exchange.today if slots.has("period") else exchange.ask("date", _("For which day?")))
    if len(slots.clocks) != 1:
        exchange.ask("time", _("What time should the punch have? I correct one punch at a time."))
    period = {"in": "am", "out": "pm"}.get(next(iter(slots.every("direction")), ""))
    slots.fix_clocks(minutes := (slots.clocks[0].during(period) if period else slots.clocks[0]).in_office_hours())
    details = {"start": _moment(day, minutes), "reason": slots.reason, "employeeId": one_person(exchange)}
    exchange.propose("submitRequest", type="correction", **details)


def _timed(exchange: Exchange, kind: str, first: date, last: date) -> Data:
    slots, is_overtime = exchange.slots, kind == "overtime"
    is_daily = first < last and slots.every("repeat") == ["daily"]
    # Overtime on a weekday from "8点到10点" cannot be the morning, which is working time.
    if is_overtime and first.weekday() < 5 and all(5 * 60 <= each.minutes < NOON for each in slots.clocks):
        slots.clocks[:1] = [each.during("pm") for each in slots.clocks[:1]]
    # “A day” of overtime is their usual hours, if they have one shift. On a working day those hours count for nothing.
    is_whole = not slots.clocks and (slots.has("whole") or exchange.amount("days") == (last - first).days + 1)
    if is_overtime and is_whole and not read(exchange, DateRange(first, last))["workDays"]:
        shifts = exchange.call("getAttendanceRules", employeeId=next(iter(whom(exchange).people), None))["shifts"]
        slots.fix_clocks(*(minutes_of(each["hours"][cut:]) for each in shifts * (len(shifts) == 1) for cut in (0, -5)))
        slots.note("start")
        slots.words["repeat"], is_daily = ["daily"], first < last
    start, end = hours(exchange) if slots.has("start") else (None, None)
    if start is None:
        exchange.ask("time", _("From what time to what time?"))
    if end is None:
        exchange.ask("end", _("Until what time?"))
    if first < last and not is_daily:
        end = slots.clocks[-1].minutes if is_overtime else slots.clocks[-1].in_office_hours()
    elif end <= start and (is_overtime or is_daily):
        end = slots.clocks[-1].minutes + DAY
    slots.fix_clocks(start, end)
    return {"start": _moment(first, start), "end": _moment(last, end), "daily": is_daily or None}


def _whole_days(exchange: Exchange, kind: str, first: date, last: date) -> Data:
    slots, weeks, half = exchange.slots, exchange.amount("weeks") or 0, exchange.slots.half
    days, is_daily = exchange.amount("days") or 5 * weeks, first < last and slots.every("repeat") == ["daily"]
    if exchange.amount("minutes"):
        exchange.ask("start", _("From what time?"))
    if (days % 1 and days > 1) or (slots.has("period") and not (half and (is_daily or (first == last and days < 1)))):
        question = _("Give the start and the end with their times, such as “Monday 13:00 to Tuesday 18:00”.")
        exchange.ask("start", question)
    if days == 0.5 and not half:
        exchange.ask("half", _("The morning or the afternoon?"))
    if first == last and days > 1:
        is_unbroken = kind in ("maternity", "paternity", "offsite") or days > 60
        unbroken_end = first + timedelta((7 * weeks or days) - 1)
        last = unbroken_end if is_unbroken else last_working_day(exchange, first, int(days))
    elif (last - first).days + 1 < days or (first < last and days == 1):
        slots.amounts = []
        ask_for_dates(exchange)
    daily = bool(is_daily and half) or None
    return {"start": first, "end": last if last > first else None, "half": half, "daily": daily}


def _period(exchange: Exchange, kind: str) -> Data:
    slots = exchange.slots
    if not (slots.dates or slots.until) and slots.half == "pm":
        slots.dates = [DateRange(exchange.today, exchange.today)]
    if len(slots.dates) != 1 or slots.each or set(slots.every("repeat")) - {"daily"}:
        ask_for_dates(exchange)
    first, last, unit = slots.dates[0]._replace(last=slots.until.last) if slots.until else slots.dates[0]
    # A week is its five days, but “three days next week” could be any.
    is_week = unit == "week" and kind != "overtime" and exchange.amount("days") in (None, 5) and not slots.until
    is_open = first == last and slots.has("since") and not (slots.amounts or slots.clocks)
    if is_open or not (unit in ("day", "other") or is_week):
        ask_for_dates(exchange)
    period = _timed if slots.clocks or kind == "overtime" else _whole_days
    return period(exchange, kind, first, last - timedelta(2 * is_week))


def submit(exchange: Exchange) -> str:
    slots, who, asker = exchange.slots, whom(exchange), exchange.asker
    # “加班，调休” is overtime for time off.
    if set(slots.every("type")) == {"overtime", "inLieu"}:
        slots.words |= {"type": ["overtime"], "compensation": ["timeOff"]}
    question = _("Which kind of leave: annual, sick, personal, time off in lieu, or another?")
    choices = [_("Annual leave"), _("Sick leave"), _("Personal leave")]
    kind = exchange.one("type") or exchange.ask("kind", question, choices)
    if kind == "correction":
        correct(exchange)
    department = department_to_change(exchange)
    if who.is_group and not department:
        ask_for_whom(exchange)
    people = [asker.employee_id] * bool(who.people and slots.has("joint")) + who.people
    one: Data = {"employeeId": next(iter(people), None), "department": department or None}
    whose = {"employeeIds": people} if people[1:] else one
    details = {"reason": slots.reason, "compensation": exchange.one("compensation") if kind == "overtime" else None}
    exchange.propose("submitRequest", type=kind, **_period(exchange, kind), **details, **whose)
