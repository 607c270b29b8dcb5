"""Room schedules, free rooms and usage."""

from datetime import date

from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.handlers.periods import clock_text, hours, month_of, one_day, one_period
from assistant.backends.builtin.markdown import paragraphs

_HALVES = {"am": (9 * 60, 12 * 60), "pm": (13 * 60, 18 * 60)}
_MOST_ROOMS = 4


def free_rooms(exchange: Exchange, day: date | None, start: int | None, end: int | None) -> str:
    times = {"startTime": clock_text(start), "endTime": clock_text(end)}
    needs = {"attendees": exchange.head_count(), "equipment": exchange.slots.every("equipment") or None}
    result = exchange.call("findAvailableRooms", date=day, **times, **needs)
    exchange.show(result["items"], "roomId")
    return exchange.say("findAvailableRooms", result, when=f"{result['date']} {'–'.join(filter(None, times.values()))}")


def _schedule(exchange: Exchange, room: str) -> str:
    span = one_period(exchange)
    last = span.last if span and span.last > span.first else None
    result = exchange.call("queryRoomSchedule", roomId=room, date=span and span.first, endDate=last)
    exchange.show([each for day in result.get("days") or [result] for each in day["bookings"]], "bookingId")
    exchange.context.shown["roomId"] = [result["roomId"]]
    tells_facts = exchange.slots.has("equipment", "seats", "howmany")
    return exchange.say("queryRoomSchedule", result, tells_facts=tells_facts, longest=31)


def show(exchange: Exchange) -> str:
    slots, (start, end) = exchange.slots, hours(exchange)
    if (rooms := slots.every("room"))[_MOST_ROOMS:] or exchange.amount(""):
        exchange.decline()
    if rooms:
        return paragraphs(*(_schedule(exchange, each) for each in rooms))
    if start is None and slots.half:
        start, end = _HALVES[slots.half]
    elif start is None and slots.has("now"):
        # Fixed, so that the next round asks the same.
        slots.fix_clocks(exchange.minute)
        start, end = hours(exchange)
    return free_rooms(exchange, one_day(exchange), start, end)


def usage(exchange: Exchange) -> str:
    slots = exchange.slots
    by_hour = slots.has("heat", "hourly", "when") or (slots.has("noshow") and exchange.asker.is_hr) or None
    result = exchange.call("roomUsageReport", month=month_of(exchange), byHour=by_hour)
    rooms = [room for room in result["items"] if slots.names_room(room)] or result["items"]
    rooms = sorted(rooms, key=lambda room: -room["noShows"]) if slots.has("noshow") else rooms
    rooms = rooms[::-1] if "least" in slots.every("rank") else rooms
    items = [room | {"percent": f"{room['share']:.1%}"} for room in rooms]
    return exchange.say("roomUsageReport", result, items=items, total=len(items), counts_no_shows=slots.has("noshow"))
