"""Making, listing, moving and cancelling bookings."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta, weekday
from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers.people import one_person, scope_text
from assistant.backends.builtin.handlers.periods import clock_text, hours, minutes_of, one_day, one_period
from assistant.backends.builtin.handlers.rooms import free_rooms
from assistant.backends.builtin.markdown import fill, paragraphs, series
from assistant.backends.builtin.parsing.quantities import DAY, NOON, TimeOfDay
from assistant.backends.builtin.parsing.slots import Slots
from assistant.backends.builtin.parsing.times import DateRange, range_arguments

_STEPS: Data = {"daily": {"days": 1}, "weekly": {"weeks": 1}, "biweekly": {"weeks": 2}, "monthly": {"months": 1}}


def _repeat(exchange: Exchange) -> str | None:
    slots = exchange.slots
    repeat = exchange.one("repeat") or ("weekly" if slots.each else None)
    # "The weekly meeting" may be its name only.
    is_once = [each.unit for each in slots.dates] == ["day"] and not (slots.each or slots.until or slots.has("since"))
    if slots.text and is_once and not exchange.amount("times"):
        return None
    return "monthlyByWeekday" if repeat and slots.has("nth") else repeat


def _series(exchange: Exchange, repeat: str) -> tuple[date | None, date | None]:
    """The first meeting and the last day, from "从1月25日起每周一…到3月29日"."""
    slots = exchange.slots
    if slots.each[1:] or slots.dates[1:] or any(each.first < each.last for each in slots.each):
        exchange.ask("date", _("A series has one day of the week. On which day is its first meeting?"))
    span, each = next(iter(slots.dates), None), next((each.first for each in slots.each), None)
    ending = slots.until or (
        span if span and span.unit != "day" and (span.unit == "other" or not slots.has("since")) else None
    )
    if (first := max(span.first, exchange.today) if span else each) is None:
        return None, None
    if each and repeat.startswith("monthly"):
        nth: Data = (
            {"weekday": weekday(each.weekday(), (each.day + 6) // 7), "day": 1}
            if slots.has("nth")
            else {"day": each.day}
        )
        first = next(day for months in (0, 1) if (day := first + relativedelta(months=months, **nth)) >= first)
    elif each:
        first += timedelta((each.weekday() - first.weekday()) % 7)
    if not ending and (times := exchange.amount("times")) and repeat in _STEPS:
        return first, first + relativedelta(**_STEPS[repeat]) * (int(times) - 1)
    weeks = exchange.amount("weeks")
    return first, ending.last if ending else first + timedelta(weeks=weeks, days=-1) if weeks else None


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
    slots, repeat, now = exchange.slots, _repeat(exchange), exchange.prompt.now.hour * 60 + exchange.prompt.now.minute
    if {each.unit for each in slots.amounts} - {"minutes", "heads", *("times", "weeks") * bool(repeat)}:
        exchange.decline()
    if slots.words.pop("now", None) and not slots.dates:
        slots.clocks = [TimeOfDay(now, True), *slots.clocks]
    if not (slots.dates or slots.until or repeat) and slots.clocks and slots.clocks[0].in_office_hours() >= now:
        slots.dates = [DateRange(exchange.today, exchange.today)]
    day, last = _series(exchange, repeat) if repeat else (one_day(exchange), None)
    if day is None:
        exchange.ask("day", _("On which day?") if slots.clocks else _("On which day, and from what time to what time?"))
    start, end = _start_and_end(exchange, day)
    meeting = {
        "roomId": _room(exchange, day, start, end),
        "date": day,
        "startTime": clock_text(start),
        "endTime": clock_text(end),
    }
    if (repeat or slots.has("recurring")) and not last:
        exchange.ask("until", _("Until which date shall it repeat?"))
    meeting |= {"subject": slots.reason, "attendees": exchange.head_count()}
    meeting |= {"organizerId": one_person(exchange), "private": slots.has("private") or None}
    skips = bool(repeat and slots.has("skip")) or None
    exchange.propose("bookMeetingRoom", **meeting, repeat=repeat, repeatUntil=last, skipConflicts=skips)


def _listed(exchange: Exchange) -> tuple[Data, list[Data]]:
    """Also those of them that have the room and the time that the words give."""
    slots, (start, end), is_listing = exchange.slots, hours(exchange), exchange.context.frame == "bookings"
    which = {"employeeId": one_person(exchange), **range_arguments(one_period(exchange))}
    result = exchange.call("listBookings", **({"bookingId": slots.numbers[0]} if slots.numbers else which))

    def fits(booking: Data) -> bool:
        own_start, own_end = minutes_of(booking["startTime"]), minutes_of(booking["endTime"])
        is_then = start is None or own_start == start or (is_listing and own_start < (end or start) and start < own_end)
        is_there = booking["roomId"] in (slots.every("room") or [booking["roomId"]])
        return is_then and is_there and slots.half in (None, "am" if own_start < NOON else "pm")

    return result, list(filter(fits, result["items"]))


def show(exchange: Exchange) -> str:
    slots = exchange.slots
    result, items = exchange.decline() if slots.numbers[1:] else _listed(exchange)
    exchange.show(items, "bookingId")
    span, times = one_period(exchange), "–".join(filter(None, map(clock_text, hours(exchange))))
    scope = [scope_text(exchange), span.text if span else _("from now on"), times, *slots.every("room")]
    return exchange.say_of("listBookings", result, items, scope=series(slots.numbers or scope), words=slots.text)


def _which(exchange: Exchange) -> str:
    slots, found = exchange.slots, []
    is_described = slots.dates or slots.clocks or slots.text or slots.has("room", "period")
    if not slots.numbers and (slots.has("ordinal") or not is_described):
        slots.numbers = list(filter(None, [exchange.pointed_at("bookingId")]))
    if not slots.numbers:
        found, topic = _listed(exchange)[1], "" if slots.has("label") else slots.text.lower()
        subjects = {each["bookingId"]: each["subject"].lower() for each in found if each["subject"]}
        named = [
            key
            for key, subject in subjects.items()
            if subject in f"{topic} {slots.aside.lower()}" or (topic and topic in subject)
        ]
        # "Cancel the interview" must not fall on the only booking there is, if that is about something else.
        found = [each for each in found if (each["bookingId"] in named if named else not (topic and each["subject"]))]
        is_one_series = len({(each["roomId"], each["subject"], each["repeat"] or id(each)) for each in found}) == 1
        found = found[:1] if is_one_series and set(slots.every("scope")) - {"this"} else found
        slots.numbers = [each["bookingId"] for each in found] or exchange.decline(_("I found no such booking."))
    if slots.numbers[1:]:
        exchange.ask_which("listBookings", _("Which booking do you mean? Give its number."), found, "bookingId")
    return slots.numbers[0]


def cancel(exchange: Exchange) -> str:
    exchange.propose("cancelBooking", bookingId=_which(exchange), scope=exchange.one("scope"))


def _new_hours(exchange: Exchange, booking_id: str, new: Slots) -> tuple[int | None, int | None]:
    """A new start alone, or "half an hour later", keeps the length, and “8点” keeps the evening."""
    length, moves_end = round(exchange.amount("minutes", new) or 0), exchange.slots.has("extend") or new.has("extend")
    if not new.clocks and not length:
        return None, None
    start, end = hours(exchange, new)
    is_certain = any(each.certain for each in new.clocks) and (end or moves_end)
    old = None if is_certain else next(iter(exchange.call("listBookings", bookingId=booking_id)["items"]), None)
    if old is None:
        return (None, start) if end is None and moves_end else (start, end)
    old_start, old_end = minutes_of(old["startTime"]), minutes_of(old["endTime"])
    if len(new.clocks) == 1 and moves_end:
        return None, new.clocks[0].after(old_start)
    if new.clocks:
        start = new.clocks[0].in_place_of(old_start)
        return start, new.clocks[-1].after(start) if new.clocks[1:] else start + (length or old_end - old_start)
    if (direction := exchange.one("shift_by") or exchange.one("shift_by", new)) is None or new.has("into"):
        return None, old_start + length
    shift = -length if direction == "earlier" else length
    return None if moves_end else old_start + shift, old_end + shift


def move(exchange: Exchange) -> str:
    slots = exchange.slots
    new = slots.new = slots.new or Slots()
    booking_id, day = _which(exchange), one_day(exchange, new)
    start, end = map(clock_text, _new_hours(exchange, booking_id, new))
    changes: Data = {"roomId": exchange.one("room", new), "date": day, "startTime": start, "endTime": end}
    changes |= {"subject": slots.text if slots.has("label") else None, "private": new.has("private") or None}
    changes |= {"attendees": exchange.head_count(new)}
    is_unread = (not day and {each.unit for each in new.amounts} - {"minutes", "heads"}) or new.numbers
    if not any(changes.values()) or is_unread or (new.has("period") and not new.clocks):
        slots.new = None
        exchange.ask("change", _("What shall it change to? Give a new day, time or room."))
    exchange.propose(
        "updateBooking", bookingId=booking_id, **changes, scope=exchange.one("scope") or exchange.one("scope", new)
    )
