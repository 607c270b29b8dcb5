"""Making a booking, once or as a series."""

from datetime import date, timedelta

from dateutil.rrule import DAILY, MONTHLY, WEEKLY, rrule, weekday
from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers.people import guests, one_person
from assistant.backends.builtin.handlers.periods import clock_text, hours, one_day
from assistant.backends.builtin.handlers.rooms import free_rooms
from assistant.backends.builtin.markdown import fill, paragraphs
from assistant.backends.builtin.parsing.quantities import DAY, TimeOfDay
from assistant.backends.builtin.parsing.times import WEEKDAYS, DateRange

_FREQUENCIES: Data = {"daily": DAILY, "weekly": WEEKLY, "biweekly": WEEKLY}


def _repeat(exchange: Exchange) -> str | None:
    slots = exchange.slots
    repeat = exchange.one("repeat") or ("weekly" if slots.each else None)
    # "The weekly meeting" may be its name only.
    is_once = [each.unit for each in slots.dates] == ["day"] and not (slots.each or slots.until or slots.has("since"))
    if slots.text and is_once and not exchange.amount("times"):
        return None
    return "monthlyByWeekday" if repeat and slots.has("nth") else repeat


def _series(exchange: Exchange, repeat: str, days: list[int]) -> tuple[date | None, date | None]:
    """The first meeting and the last day, from "从1月25日起每周一…到3月29日"."""
    slots, frequency = exchange.slots, _FREQUENCIES.get(repeat, MONTHLY)
    span, each = next(iter(slots.dates), None), next((each.first for each in slots.each), None)
    # Beside “every Tuesday”, a Thursday that begins nothing may be one more weekday.
    is_astray = span and span.unit == "day" and not slots.has("since") and days not in ([], [span.first.weekday()])
    if slots.dates[1:] or (is_astray if frequency == WEEKLY else slots.each[1:] or days[1:]):
        exchange.ask("date", _("On which days shall it repeat? Say for example “every Tuesday and Thursday”."))
    if (start := span.first if span else exchange.today if days[1:] else each) is None:
        return None, None
    has_begun = bool(each and slots.clocks) and slots.clocks[0].in_office_hours() < exchange.minute
    start = max(start, exchange.today + timedelta(has_begun))
    model = each or start
    on: Data = {"byweekday": days} if days and frequency == WEEKLY else {}
    if frequency == MONTHLY:
        nth = weekday(model.weekday(), (model.day + 6) // 7)
        on = {"byweekday": nth} if slots.has("nth") else {"bymonthday": model.day}
    first, times, weeks = rrule(frequency, start, **on)[0].date(), exchange.amount("times"), exchange.amount("weeks")
    is_whole_span = span and span.unit != "day" and (span.unit == "other" or not slots.has("since"))
    if ending := slots.until or (span if is_whole_span else None):
        return first, ending.last
    if times and times >= 1:
        return first, rrule(frequency, first, 1 + (repeat == "biweekly"), count=int(times), **on)[-1].date()
    return first, first + timedelta(weeks=weeks, days=-1) if weeks else None


def _start_and_end(exchange: Exchange, day: date) -> tuple[int, int]:
    start, end = hours(exchange)
    if start is None:
        exchange.ask("start", fill(_("From what time to what time on %(date)s?"), date=day))
    if end is None:
        exchange.ask("end", fill(_("From %(time)s until when, or for how long?"), time=clock_text(start)))
    if not start < end <= DAY:
        exchange.ask("time", _("The end must come after the start, on the same day. From what time to what time?"))
    exchange.slots.fix_clocks(start, end)
    return start, end


def _room(exchange: Exchange, day: date, start: int, end: int) -> str:
    slots = exchange.slots
    if (slots.has("ordinal") or not slots.has("room", "place")) and (room := exchange.pointed_at("roomId")):
        slots.words["room"] = [room]
    if len(slots.every("room")) != 1:
        free, rooms = free_rooms(exchange, day, start, end), exchange.context.shown["roomId"]
        exchange.ask("room", paragraphs(free, _("Which room shall I book?") if rooms else ""), rooms[:4])
    return slots.every("room")[0]


def book(exchange: Exchange) -> str:
    slots, repeat, now = exchange.slots, _repeat(exchange), exchange.minute
    if {each.unit for each in slots.amounts} - {"minutes", "heads", *("times", "weeks") * bool(repeat)}:
        exchange.decline()
    if slots.words.pop("now", None) and not slots.dates:
        slots.clocks = [TimeOfDay(now, True), *slots.clocks]
    if not (slots.dates or slots.until or repeat) and slots.clocks and slots.clocks[0].in_office_hours() >= now:
        slots.dates = [DateRange(exchange.today, exchange.today)]
    days = sorted({day.weekday() for each in slots.each for day in rrule(DAILY, each.first, until=each.last)})
    day, last = _series(exchange, repeat, days) if repeat else (one_day(exchange), None)
    if day is None:
        exchange.ask("day", _("On which day?") if slots.clocks else _("On which day, and from what time to what time?"))
    start, end = _start_and_end(exchange, day)
    meeting: Data = {"roomId": _room(exchange, day, start, end), "date": day}
    if (repeat or slots.has("recurring")) and not last:
        exchange.ask("until", _("Until which date shall it repeat?"))
    organizer = one_person(exchange)
    invitees = [exchange.asker.employee_id] * bool(organizer and slots.has("joint")) + guests(exchange)
    meeting |= {"startTime": clock_text(start), "endTime": clock_text(end), "subject": slots.reason}
    meeting |= {"attendees": exchange.head_count(), "private": slots.has("private") or None}
    meeting |= {"organizerId": organizer, "invitees": invitees or None}
    meeting |= {"weekdays": [WEEKDAYS[each] for each in days] if days[1:] else None}
    skips = bool(repeat and slots.has("skip")) or None
    exchange.propose("bookMeetingRoom", **meeting, repeat=repeat, repeatUntil=last, skipConflicts=skips)
