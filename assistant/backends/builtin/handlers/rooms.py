"""Room schedules, free rooms and usage, and working out which room is meant."""

import re
from datetime import date, timedelta

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers.periods import clock_text, hours, month_of, one_day, overall
from assistant.backends.builtin.markdown import LONGEST_LIST, Markdown, escape, fill, listing, paragraphs, series
from assistant.backends.builtin.parsing.details import ParsedMessage, without_details
from assistant.backends.builtin.parsing.names import names_in
from assistant.backends.builtin.parsing.text import has, without
from assistant.backends.builtin.parsing.vocabulary import BOOK

_ANY_ROOM = (
    r"哪[个间些里儿]|[一个间]会议室|找|推荐|有.{0,8}的(?:会议室|房间)|有没有空?会议室|有空?会议室|空闲?的?会议室"
    r"|会议室列表|所有|随便"
    r"|\b(?:which|any|a|some|what|all|free|available) (?:\w+ ){0,2}rooms?\b|\brooms\b"
)
_HALVES = {"am": (9 * 60, 12 * 60), "pm": (13 * 60, 18 * 60)}


def room_title(room: Data) -> str:
    return str(room["roomId"] if room["roomName"] in ("", room["roomId"]) else f"{room['roomId']} {room['roomName']}")


def _slots(slots: list[Data]) -> Markdown:
    return series(f"{slot['startTime']}–{slot['endTime']}" for slot in slots)


def mention_length(room: Data, words: str) -> int:
    """How much of the text names this room: its ID, its name, or its name without "会议室" or "room"."""
    names = (
        room["roomId"],
        room["roomName"],
        without(r"会议[室厅]$|[厅室]$|\b(?:the|meeting|conference|room)\b", room["roomName"]).strip(),
    )
    found = [
        name
        for name in names
        if (len(name) > 1 or name.isdigit())
        and re.search(rf"(?<![a-z\d]){re.escape(name)}(?![a-z\d])", words, re.IGNORECASE)
    ]
    return max(map(len, found), default=0)


def named_room(exchange: Exchange, request: ParsedMessage, day: date | None) -> str | None:
    """A room's code as typed or, if the words may hold a room's name, the ID of the room of that name."""
    if len(request.rooms) > 1:
        request.rooms = []
        exchange.ask("room", _("I take one room at a time. Which one?"))
    if (
        not request.rooms
        and (request.ordinal or not has(_ANY_ROOM, request.words))
        and (room := exchange.pointed_at("roomId"))
    ):
        request.rooms = [room["roomId"]] if request.ordinal or "bookingId" not in room else []
    words = " ".join(
        [
            without_details(request.words.rpartition(";")[2] if exchange.request.shown else request.words),
            *request.numbers,
        ]
    )
    spare = without(BOOK, words)
    may_be_named = has(r"\d|[大小]会议室|[^议][厅室]|\w room", spare) or any(
        names_in(part, []) for part in without("我|my|I", spare).split(",")
    )
    if not request.rooms and may_be_named and (exchange.request.shown or not has(_ANY_ROOM, words)):
        rooms = exchange.call("findAvailableRooms", date=day or exchange.today + timedelta(1), limit=500)["items"]
        best = max(rooms, key=lambda room: mention_length(room, words), default=None)
        request.rooms = [best["roomId"]] if best and mention_length(best, words) else []
    return next(iter(request.rooms), None)


def free_rooms(exchange: Exchange, day: date | None, start: int | None, end: int | None) -> str:
    request = exchange.request
    times = {"startTime": clock_text(start) if start else None, "endTime": clock_text(end) if end else None}
    result = exchange.call(
        "findAvailableRooms", date=day, **times, attendees=request.attendees, equipment=request.equipment or None
    )
    exchange.show(result["items"][:LONGEST_LIST], "roomId")
    when = f"{result['date']} {'–'.join(filter(None, times.values()))}".strip()
    if not result["items"]:
        return fill(_("No room that fits is free on %(when)s."), when=when)
    lines = [
        fill(
            _("%(room)s: %(facts)s"),
            room=room_title(room),
            facts=series(
                [
                    fill(_("%(capacity)s seats"), room),
                    *room["equipmentLabels"],
                    "" if end else fill(_("free %(slots)s"), slots=_slots(room["freeSlots"])),
                ]
            ),
        )
        for room in result["items"]
    ]
    return listing(fill(_("Rooms free on %(when)s:"), when=when), lines, result["total"])


def _meeting(booking: Data) -> Markdown:
    about = series([booking["subject"], booking["organizer"]]) or _("Taken")
    return fill(_("%(startTime)s–%(endTime)s %(about)s (booking %(bookingId)s)"), booking, about=about)


def _schedule(exchange: Exchange, room: str, day: date | None) -> str:
    result = exchange.call("queryRoomSchedule", roomId=room, date=day)
    exchange.show(result["bookings"], "bookingId")
    lines = [_meeting(each) for each in result["bookings"]]
    lines += [fill("%(startTime)s–%(endTime)s %(reason)s", each) for each in result["closures"]]
    heading = _("%(room)s on %(date)s:") if lines else _("%(room)s has no bookings on %(date)s.")
    free = (
        fill(_("Free: %(slots)s."), slots=_slots(result["freeSlots"]))
        if result["freeSlots"]
        else escape(result["note"]) or _("No free time is left.")
    )
    facts = fill(
        _("It has %(facts)s."), facts=series([fill(_("%(capacity)s seats"), result), *result["equipmentLabels"]])
    )
    wants_facts = exchange.request.equipment or has(
        r"[几少]个?人|容[纳量]|设备|多大|\b(?:seats?|capacity|equipment|how (?:many|big))\b", exchange.request.words
    )
    return paragraphs(
        listing(fill(heading, result, room=room_title(result)), lines), free, facts if wants_facts else ""
    )


def show(exchange: Exchange) -> str:
    request = exchange.request
    span = overall(request)
    if span and span.unit == "month" and span.first <= exchange.today:
        return usage(exchange)
    if room := named_room(exchange, request, span and max(span.first, exchange.today)):
        return _schedule(exchange, room, one_day(exchange, request))
    start, end = hours(request)
    if start is None and request.half:
        start, end = _HALVES[request.half]
    elif start is None and has(r"现在|马上|这会|目前|\bnow\b", request.words):
        start = exchange.prompt.now.hour * 60 + exchange.prompt.now.minute
        end = start + request.minutes if request.minutes else None
    return free_rooms(exchange, one_day(exchange, request), start, end)


def usage(exchange: Exchange) -> str:
    result = exchange.call("roomUsageReport", month=month_of(exchange))
    rooms = [room for room in result["items"] if room["roomId"].upper() in exchange.request.rooms] or result["items"]
    lines = [
        fill(
            _("%(room)s: %(hours)s hours, %(percent)s of opening hours"),
            room,
            room=room_title(room),
            percent=f"{room['share']:.1%}",
        )
        for room in rooms
    ]
    return listing(fill(_("Room usage in %(month)s:"), result), lines)
