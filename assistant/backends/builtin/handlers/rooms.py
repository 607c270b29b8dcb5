"""Room schedules, free rooms and usage."""

from datetime import date

from assistant.backends.builtin.exchange import Exchange
from assistant.backends.builtin.handlers.periods import clock_text, hours, month_of, one_day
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
    result = exchange.call("queryRoomSchedule", roomId=room, date=one_day(exchange))
    exchange.show(result["bookings"], "bookingId")
    exchange.context.shown["roomId"] = [result["roomId"]]
    return exchange.say("queryRoomSchedule", result, tells_facts=exchange.slots.has("equipment", "seats", "howmany"))


def show(exchange: Exchange) -> str:
    slots, now, (start, end) = exchange.slots, exchange.prompt.now, hours(exchange)
    if (rooms := slots.every("room"))[_MOST_ROOMS:] or exchange.amount(""):
        exchange.decline()
    if rooms:
        return paragraphs(*(_schedule(exchange, each) for each in rooms))
    if start is None and slots.half:
        start, end = _HALVES[slots.half]
    elif start is None and slots.has("now"):
        # Fixed, so that the next round asks the same.
        slots.fix_clocks(now.hour * 60 + now.minute)
        start, end = hours(exchange)
    return free_rooms(exchange, one_day(exchange), start, end)


def usage(exchange: Exchange) -> str:
    slots, result = exchange.slots, exchange.call("roomUsageReport", month=month_of(exchange))
    rooms = [room for room in result["items"] if room["roomId"] in slots.every("room")] or result["items"]
    rooms = rooms[::-1] if "least" in slots.every("rank") else rooms
    items = [room | {"percent": f"{room['share']:.1%}"} for room in rooms]
    return exchange.say("roomUsageReport", result, items=items, total=len(items))
