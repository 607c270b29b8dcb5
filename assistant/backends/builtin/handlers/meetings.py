"""Finding a booking from the words for it, and what can then be done with it."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from assistant.backends.builtin.exchange import Data, Exchange
from assistant.backends.builtin.handlers.people import guests, one_person, scope_text
from assistant.backends.builtin.handlers.periods import clock_text, hours, minutes_of, one_day, one_period
from assistant.backends.builtin.markdown import fill, render, series
from assistant.backends.builtin.parsing.quantities import NOON
from assistant.backends.builtin.parsing.slots import Slots
from assistant.backends.builtin.parsing.times import DateRange, range_arguments

Choice = Callable[[Exchange, list[Data]], list[Data]]


def _listed(exchange: Exchange) -> tuple[Data, list[Data]]:
    """Also those of them that have the room, the time and the people that the words give."""
    slots, (start, end), frame = exchange.slots, hours(exchange), exchange.context.frame
    # In “拒绝李四的邀请” the meeting is on one's own list.
    whose, host = (None, one_person(exchange)) if frame == "absent" else (one_person(exchange), None)
    which = {"employeeId": whose, **range_arguments(one_period(exchange))}
    result = exchange.call("listBookings", **({"bookingId": slots.numbers[0]} if slots.numbers else which))

    def fits(booking: Data) -> bool:
        own_start, own_end = minutes_of(booking["startTime"]), minutes_of(booking["endTime"])
        is_during = frame == "bookings" and start is not None and own_start < (end or start) and start < own_end
        is_then = (start in (None, own_start) or is_during) and slots.half in (None, "am" if own_start < NOON else "pm")
        is_there = not slots.has("room") or slots.names_room(booking)
        ids, subject = (
            {booking["organizerId"], *(each["employeeId"] for each in booking["invitees"])},
            booking["subject"],
        )
        is_with = [any(each.id in ids or (each.name or each.id) in subject for each in some) for some in slots.guests]
        is_from = host in (None, booking["organizerId"]) and (booking["invited"] or not slots.has("invited"))
        return is_then and is_there and is_from and (all(is_with) or frame == "invite")

    return result, list(filter(fits, result["items"]))


def show(exchange: Exchange) -> str:
    slots = exchange.slots
    # “Who is coming?” asks after the meeting just spoken of, and no group's bookings.
    if slots.words.pop("who", None) and not (slots.numbers or slots.describes_booking or slots.people):
        slots.numbers = list(filter(None, [exchange.pointed_at("bookingId")]))
    result, items = exchange.decline() if slots.numbers[1:] else _listed(exchange)
    exchange.show(items, "bookingId")
    span, times = one_period(exchange), "–".join(filter(None, map(clock_text, hours(exchange))))
    scope = [scope_text(exchange), span.text if span else _("from now on"), times, *slots.every("room")]
    scope += [each[0].name or each[0].id for each in slots.guests] + [_("invitations")] * slots.has("invited")
    return exchange.say_of("listBookings", result, items, scope=series(slots.numbers or scope), words=slots.text)


def _changeable(exchange: Exchange, found: list[Data]) -> list[Data]:
    """HR may change any booking, but “my meeting” is not one that they are only invited to."""
    own = [each for each in found if each["canChange"] and (exchange.slots.people or not each["invited"])]
    if found and not own:
        question = _("That is someone else's meeting, so I changed nothing.")
        choices = [_("Decline booking %(bookingId)s") % each for each in found[:4] if each["canDecline"]]
        exchange.decline(render("listBookings", {"question": question, "items": found}), choices)
    return own


def _which(exchange: Exchange, choose: Choice = _changeable, *, is_of_series: bool = False) -> str:
    slots, found = exchange.slots, []
    if not slots.numbers and (slots.has("ordinal") or not slots.describes_booking):
        slots.numbers = list(filter(None, [exchange.pointed_at("bookingId")]))
    if not slots.numbers:
        found, topic = _listed(exchange)[1], "" if slots.has("label") else slots.text.lower()
        words, titled = f"{topic} {slots.aside.lower()}", [each for each in found if each["subject"]]
        named = [each for each in titled if (title := each["subject"].lower()) in words or (topic and topic in title)]
        # "Cancel the interview" must not fall on the only booking there is, if that is about something else.
        found = choose(exchange, named or [each for each in found if not (topic and each["subject"])])
        is_one_series = len({(each["roomId"], each["subject"], each["repeat"] or id(each)) for each in found}) == 1
        found = found[:1] if is_one_series and (is_of_series or set(slots.every("scope")) - {"this"}) else found
        slots.numbers = [each["bookingId"] for each in found] or exchange.decline(_("I found no such booking."))
    if slots.numbers[1:]:
        exchange.ask_which("listBookings", _("Which booking do you mean? Give its number."), found, "bookingId")
    return slots.numbers[0]


def _reason(slots: Slots) -> str | None:
    return slots.reason if slots.every("label") == ["reason"] else slots.aside or None


def cancel(exchange: Exchange) -> str:
    details = {"scope": exchange.one("scope"), "reason": _reason(exchange.slots)}
    exchange.propose("cancelBooking", bookingId=_which(exchange), **details)


def _declinable(exchange: Exchange, found: list[Data]) -> list[Data]:
    invited = [each for each in found if each["canDecline"]]
    return invited or exchange.decline(_("I found no such invitation. A meeting of your own can be cancelled instead."))


def decline(exchange: Exchange) -> str:
    if words := _reason(exchange.slots):
        exchange.preface = fill(_("I left “%(words)s” out of this."), words=words)
    exchange.propose("declineBooking", bookingId=_which(exchange, _declinable), scope=exchange.one("scope"))


def _keep_scope(exchange: Exchange) -> None:
    """For words that point at what the last change was made to."""
    slots = exchange.slots
    if not (slots.numbers or slots.describes_booking or slots.has("scope")) and (scope := exchange.pointed_at("scope")):
        slots.note("scope", scope)


def rejoin(exchange: Exchange) -> str:
    """A declined meeting is on no list, so nothing but its number can find it."""
    slots = exchange.slots
    _keep_scope(exchange)
    if not (slots.numbers or slots.describes_booking):
        slots.numbers = exchange.context.shown.get("declined", [])[:1]
    if len(slots.numbers) != 1:
        exchange.ask("which", _("Which booking do you mean? Give its number."))
    exchange.propose("declineBooking", bookingId=slots.numbers[0], scope=exchange.one("scope"), undo=True)


def _due(exchange: Exchange, found: list[Data]) -> list[Data]:
    """With none open, the tool says why not for the nearest."""
    nearest = sorted(found, key=lambda each: abs(minutes_of(each["startTime"]) - exchange.minute))[:1]
    due = [each for each in found if each["canCheckIn"]] or nearest
    return due or exchange.decline(_("You have no such meeting to check in to today."))


def check_in(exchange: Exchange) -> str:
    if not (exchange.slots.has("it") and exchange.pointed_at("bookingId")) or exchange.slots.describes_booking:
        exchange.slots.dates = [DateRange(exchange.today, exchange.today)]
    exchange.propose("checkInBooking", bookingId=_which(exchange, _due))


def invite(exchange: Exchange) -> str:
    """The tool takes the whole new list."""
    slots, removes = exchange.slots, exchange.slots.has("drop", "uninvite")
    if removes and slots.has("add", "invite", "change", "into"):
        exchange.decline()
    _keep_scope(exchange)
    booking_id = _which(exchange)
    bookings = exchange.call("listBookings", bookingId=booking_id)["items"]
    old = [each["employeeId"] for booking in bookings for each in booking["invitees"]]
    named = old if removes and slots.has("guestlist") and slots.has("all") and not slots.guests else guests(exchange)
    if removes and bookings and (strangers := [each for each in named if each not in old]):
        exchange.decline(fill(_("Not invited to that meeting: %(ids)s. I changed nothing."), ids=series(strangers)))
    kept = [] if slots.has("change", "into") and not slots.has("add") else [each for each in old if each not in named]
    details = {"scope": exchange.one("scope"), "reason": _reason(slots)}
    exchange.propose("updateBooking", bookingId=booking_id, invitees=kept + named * (not removes), **details)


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
    # A day alone ends the series, and no meeting: “延长到4月底”.
    moves_end = any(each.has("extend", "ending") for each in (slots, new)) and new.dates and not new.clocks
    booking_id, day = _which(exchange, is_of_series=bool(moves_end)), one_day(exchange, new)
    start, end = map(clock_text, _new_hours(exchange, booking_id, new))
    changes: Data = {"roomId": exchange.one("room", new), "startTime": start, "endTime": end}
    changes |= {"repeatUntil" if moves_end else "date": day, "private": new.has("private") or None}
    changes |= {"subject": slots.text if exchange.one("label") == "subject" else None}
    is_cleared = slots.has("uncounted") or new.has("uncounted") or exchange.amount("heads", new) == 0
    changes |= {"attendees": 0 if is_cleared else exchange.head_count(new)}
    is_unread = (not day and {each.unit for each in new.amounts} - {"minutes", "heads"}) or new.numbers or new.guests
    if set(changes.values()) <= {None, ""} or is_unread or (new.has("period") and not new.clocks):
        slots.new = None
        if (slots.has("extend") or new.has("extend")) and exchange.amount("weeks", new):
            slots.note("extend")
            exchange.ask("change", _("Until which date shall it repeat?"))
        exchange.ask("change", _("What shall it change to? Give a new day, time or room."))
    changes |= {"skipConflicts": slots.has("skip") or new.has("skip") or None}
    scope = exchange.one("scope") or exchange.one("scope", new)
    exchange.propose("updateBooking", bookingId=booking_id, **changes, scope=scope, reason=_reason(slots))
