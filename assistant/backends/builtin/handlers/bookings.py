"""Making, listing, moving and cancelling bookings."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Answer, Data, Exchange
from assistant.backends.builtin.handlers.people import whom
from assistant.backends.builtin.handlers.periods import (
    DAY,
    NOON,
    VAGUE,
    clock_text,
    hours,
    minutes_of,
    office_time,
    one_day,
    overall,
    require_one_time,
    require_plain_times,
)
from assistant.backends.builtin.handlers.rooms import free_rooms, mention_length, named_room, room_title
from assistant.backends.builtin.markdown import LONGEST_LIST, Markdown, fill, listing, paragraphs, sentences, warnings
from assistant.backends.builtin.parsing.details import ParsedMessage, without_details
from assistant.backends.builtin.parsing.text import HAN, NUMBER, find, has, number
from assistant.backends.builtin.parsing.times import Clock, DateRange

_PURPOSE = (
    rf"(?:开个?(?!始)|用[于来]做?|做|搞|办)((?:{HAN}|[a-z]){{2,20}}?)[用吧]?(?=[,;.!Ⓓ ]|$)"
    rf"|(?:^|[,;ⓉⓇⓁ ])((?:(?![订定约帮我要给把开的]){HAN}){{0,8}}(?:面试|评审会?|培训|[周例晨站早月年]会|讨论会?"
    r"|分享会?|复盘会?|汇报|路演|沟通会?|[来拜]访))(?!室)"
    r"|\b(?:for|about|re:?) (?:an? |the |our |my )?(?!me\b"
    r"|us\b)([a-z][a-z\d:&' -]+?)(?= (?:on|at|from|with|in|every|until|please|and)\b| ?[,;.!?ⒹⓉⓈⓇ]|$)"
)
_STEPS = {
    "daily": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "biweekly": relativedelta(weeks=2),
    "monthly": relativedelta(months=1),
}
_ONLY_THE_END = r"延长|缩短|结束|开到|\b(?:extend|shorten|end|finish|until)"
_EARLIER = r"提前|往前|缩短|\b(?:earlier|forward|shorten|up)\b"


def _line(booking: Data) -> Markdown:
    line = fill(
        _("Booking %(bookingId)s: %(room)s, %(date)s %(startTime)s–%(endTime)s"), booking, room=room_title(booking)
    )
    return fill(_("%(booking)s, “%(subject)s”"), booking, booking=line) if booking["subject"] else line


def _subject(request: ParsedMessage) -> str | None:
    match = find(_PURPOSE, without_details(request.words))
    subject = request.note or (match and "".join(filter(None, match.groups())).strip())
    return None if subject in ("会议", "个会", "meeting", "") else subject


def _series_dates(exchange: Exchange) -> None:
    """Sorts the dates of "从1月25日起每周一…到3月29日" into the first meeting and the last day."""
    request = exchange.request
    if request.until:
        return
    spans = list(request.spans)
    every = find(r"(?:每个?|隔|every (?:other )?|each |ly on )Ⓓ", request.words)
    before = len(re.findall("[ⒹⓈ]", request.words[: every.end()])) if every else 0
    weekday = spans.pop(before - 1) if 0 < before <= len(spans) else None
    spans.sort()
    ends = has(r"(?:[到至止]|until|till|through|to|ending)(?: the| end| of| on)* ?[ⒹⓈ]", request.words)
    if spans and (ends or spans[-1].unit != "day"):
        request.until = spans.pop() if ends else spans[-1]
    if len({span.first.weekday() for span in spans}) > 1:
        spans, weekday = [], None
    first = max(spans[-1].first, exchange.today) if spans else weekday.first if weekday else None
    if first and weekday and request.repeat != "monthly":
        first += timedelta((weekday.first.weekday() - first.weekday()) % 7)
    request.spans = [DateRange(first, first)] if first else []
    times = find(rf"({NUMBER}) ?(?:次|场|times|sessions|occurrences)", request.words)
    if first and not request.until and times and number(times[1]) > 1 and request.repeat:
        last = first + _STEPS[request.repeat] * (number(times[1]) - 1)
        request.until = DateRange(last, last)
    elif first and not request.until and request.days and request.days > 1:
        # A week counts as five days, as it does in leave.
        last = first + timedelta(
            (request.days if request.repeat == "daily" and request.days % 5 else request.days / 5 * 7) - 1
        )
        request.until = DateRange(last, last)
    request.words = re.sub("[ⒹⓈ]", " ", request.words)


def _start_and_end(exchange: Exchange, day: date) -> tuple[int, int]:
    request = exchange.request
    require_one_time(exchange, request)
    start, end = hours(request, request.half)
    if start is None:
        exchange.ask("time", fill(_("From what time to what time on %(date)s?"), date=day))
    if end is None:
        exchange.ask("end", fill(_("From %(time)s until when, or for how long?"), time=clock_text(start)))
    if not start < end <= DAY:
        request.clocks = []
        exchange.ask("time", _("The end must come after the start, on the same day. From what time to what time?"))
    return start, end


def _booked(exchange: Exchange, template: str, result: Data) -> str:
    exchange.show([result], "bookingId")
    count = len(result["occurrences"])
    repeats = (
        fill(_("Meetings: %(count)s, the last on %(date)s."), count=count, date=result["occurrences"][-1]["date"])
        if count > 1
        else ""
    )
    skipped = [fill("%(date)s %(reason)s", each) for each in result["skipped"]]
    return paragraphs(
        sentences(fill(template, booking=_line(result)), repeats),
        listing(_("Skipped:"), skipped) if skipped else "",
        *warnings(result),
    )


def book(exchange: Exchange) -> str:
    request = exchange.request
    require_plain_times(exchange, request)
    if request.repeat and (
        has("每|隔|天天|every|each|until|through|repeat|recurring", request.words)
        or len(request.spans) > 1
        or request.until
    ):
        _series_dates(exchange)
    else:
        # "The weekly meeting" may be its name only.
        request.repeat = None
    now = exchange.prompt.now
    if not (request.spans or request.clocks) and has(r"现在|马上|\b(?:now|right away)\b", request.words):
        request.spans, request.clocks = (
            [DateRange(exchange.today, exchange.today)],
            [Clock(now.hour * 60 + now.minute, True)],
        )
    if not request.spans and request.clocks and not request.repeat and office_time(request.clocks[0]) > now.hour * 60:
        request.spans = [DateRange(exchange.today, exchange.today)]
    if has(rf"[ⒹⓈ] ?(?:{VAGUE}) ?[ⒹⓈ][^;]*$", request.words):
        request.spans = []
    day = one_day(exchange, request) or exchange.ask(
        "date", _("On which day?") if request.clocks else _("On which day, and from what time to what time?")
    )
    start, end = _start_and_end(exchange, day)
    room = named_room(exchange, request, day) or exchange.ask(
        "room",
        paragraphs(free_rooms(exchange, day, start, end), _("Which room shall I book?") if request.shown else ""),
    )
    if request.repeat and not request.until:
        exchange.ask("until", _("Until which date shall it repeat?"))
    request.names = [name for name in request.names if name.certainty == "whole" and exchange.prompt.asker.is_hr]
    result = exchange.call(
        "bookMeetingRoom",
        roomId=room,
        date=day,
        startTime=clock_text(start),
        endTime=clock_text(end),
        subject=_subject(request),
        attendees=request.attendees,
        organizerId=whom(exchange).person,
        private=request.private or None,
        repeat=request.repeat,
        repeatUntil=request.until.last if request.until and request.repeat else None,
        skipConflicts=(request.skip_conflicts and bool(request.repeat)) or None,
    )
    return _booked(
        exchange,
        _("Booked. %(booking)s.") if result["changed"] else _("You had already booked this. %(booking)s."),
        result,
    )


def _listed(exchange: Exchange, person: str | None) -> Data:
    span = overall(exchange.request)
    return exchange.call("listBookings", employeeId=person, startDate=span and span.first, endDate=span and span.last)


def show(exchange: Exchange) -> str:
    numbers = exchange.request.numbers
    result = (
        exchange.call("listBookings", bookingId=numbers[0]) if numbers else _listed(exchange, whom(exchange).person)
    )
    exchange.show(result["items"][:LONGEST_LIST], "bookingId")
    if not result["items"]:
        return _("I found no such booking.")
    return listing(
        fill(_("Bookings found: %(total)s."), result), [_line(each) for each in result["items"]], result["total"]
    )


def _fits(booking: Data, request: ParsedMessage) -> bool:
    start = minutes_of(booking["startTime"])
    return (
        (not request.rooms or booking["roomId"].upper() in request.rooms)
        and (not request.clocks or start == hours(request, request.half)[0])
        and (not request.half or (start < NOON) == (request.half == "am"))
    )


def _described(exchange: Exchange) -> list[Data]:
    request = exchange.request
    request.names = [name for name in request.names if name.certainty == "whole"]
    found = [each for each in _listed(exchange, whom(exchange).person)["items"] if _fits(each, request)]
    words = f"{request.words} {request.note or ''}".lower()
    named = [
        each for each in found if (each["subject"] and each["subject"].lower() in words) or mention_length(each, words)
    ]
    # "Cancel the interview" must not fall on the only booking there is, if that is about something else.
    topic = find(r"面试|评审|培训|[周例晨]会|\b(?:interview|review|training|stand-?up)", words)
    return named or [each for each in found if not (topic and each["subject"]) or topic[0] in each["subject"].lower()]


def _which(exchange: Exchange) -> str:
    request = exchange.request
    is_described = request.spans or request.clocks or request.rooms or request.half or request.must_choose
    if not request.numbers and (request.ordinal or not is_described) and (booking := exchange.pointed_at("bookingId")):
        request.numbers = [booking["bookingId"]]
    if not request.numbers:
        found = _described(exchange)
        if not found:
            raise Answer(_("I found no such booking."))
        is_one_series = (
            request.scope in ("series", "following")
            and len({(each["roomId"], each["subject"], each["repeat"]) for each in found}) == 1
        )
        if request.must_choose or (len(found) > 1 and not (is_one_series and found[0]["repeat"])):
            exchange.show(found[:LONGEST_LIST], "bookingId")
            exchange.ask(
                "which", listing(_("Which booking do you mean? Give its number."), [_line(each) for each in found])
            )
        request.numbers = [found[0]["bookingId"]]
    if len(request.numbers) > 1:
        request.numbers = []
        exchange.ask("which", _("I can do one at a time. Which number first?"))
    return request.numbers[0]


def cancel(exchange: Exchange) -> str:
    result = exchange.call("cancelBooking", bookingId=_which(exchange), scope=exchange.request.scope)
    if not result["bookings"]:
        return _("That booking was already cancelled.")
    return listing(_("Cancelled:"), [_line(each) for each in result["bookings"]])


def _new_hours(exchange: Exchange, booking_id: str, change: ParsedMessage) -> tuple[int | None, int | None]:
    require_one_time(exchange, change)
    start, end = hours(change, change.half)
    if end is not None or (start is None and not change.minutes):
        return start, end
    if start is not None and has(_ONLY_THE_END, change.words):
        return None, start
    # A new start alone, or "half an hour later", keeps the meeting's length.
    old = next(iter(exchange.call("listBookings", bookingId=booking_id)["items"]), None)
    if old is None:
        change.clocks, change.minutes = [], None
        exchange.ask("time", _("From what time to what time?"))
    old_start, old_end = minutes_of(old["startTime"]), minutes_of(old["endTime"])
    shift = (
        start - old_start if start is not None else (change.minutes or 0) * (-1 if has(_EARLIER, change.words) else 1)
    )
    if start is None and has(r"[成为到至]Ⓛ|to Ⓛ", change.words):
        return None, old_start + (change.minutes or 0)
    return None if has(_ONLY_THE_END, change.words) else old_start + shift, old_end + shift


def move(exchange: Exchange) -> str:
    booking_id, change = _which(exchange), exchange.request.change or ParsedMessage()
    require_plain_times(exchange, change)
    day = one_day(exchange, change)
    start, end = _new_hours(exchange, booking_id, change)
    is_named = not (day or start or end or change.note or change.attendees or change.private)
    arguments = {
        "roomId": named_room(exchange, change, day) if change.rooms or is_named else None,
        "date": day,
        "startTime": start and clock_text(start),
        "endTime": end and clock_text(end),
        "subject": change.note,
        "attendees": change.attendees,
        "private": change.private or None,
    }
    if not any(arguments.values()) or (change.half and not change.clocks):
        exchange.ask("change", _("What shall it change to? Give a new day, time or room."))
    return _booked(
        exchange,
        _("Changed. %(booking)s."),
        exchange.call("updateBooking", bookingId=booking_id, **arguments, scope=exchange.request.scope),
    )
