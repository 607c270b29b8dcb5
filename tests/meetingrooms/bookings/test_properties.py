"""Random bookings, moves and cancellations, against a model that knows only sets of minutes."""

from itertools import combinations

from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from meetingrooms.spans import clock_text
from officeportal.core.errors import PortalError
from tests.meetingrooms.helpers import MONDAYS, close, ids, schedule
from tests.support.people import call
from tests.support.rooms import add_room

BUFFERS = {"A301": 0, "BUF": 15}
DAYS = MONDAYS[:2]
OPEN = set(range(8 * 60, 22 * 60))
CLOSED = {("A301", DAYS[1]): set(range(11 * 60, 11 * 60 + 30))}

places = st.tuples(
    st.sampled_from(list(BUFFERS)),
    st.sampled_from(DAYS),
    st.integers(31, 46).map(lambda quarter: quarter * 15),
    st.sampled_from([1, 15, 16, 45, 60, 120]),
)
steps = st.lists(
    st.tuples(st.sampled_from(["book", "series", "move", "cancel"]), places, st.integers(0, 99)),
    min_size=10,
    max_size=20,
)


def minutes(slot):
    start, end = (int(text[:2]) * 60 + int(text[3:]) for text in (slot["startTime"], slot["endTime"]))
    return set(range(start, end))


def free_minutes(model, room, day, without=None):
    free = OPEN - CLOSED.get((room, day), set())
    for booking_id, (*where, start, length) in model.items():
        if where == [room, day] and booking_id != without:
            free -= set(range(start - BUFFERS[room], start + length + BUFFERS[room]))
    return free


def attempt(user, tool, place, **more):
    room, day, start, length = place
    try:
        times = {"startTime": clock_text(start), "endTime": clock_text(start + length)}
        return ids(call(user, tool, roomId=room, date=day, **times, **more))
    except PortalError:
        return []


def take_step(user, model, number, action, place, pick):
    room, day, start, length = place
    chosen = sorted(model)[pick % len(model)] if model and action in ("move", "cancel") else None
    if action == "cancel" and chosen:
        call(user, "cancelBooking", bookingId=chosen)
        del model[chosen]
        return
    days = DAYS[DAYS.index(day) :] if action == "series" else [day]
    fits = all(set(range(start, start + length)) <= free_minutes(model, room, each, chosen) for each in days)
    if chosen:
        done = attempt(user, "updateBooking", place, bookingId=chosen)
    else:
        repeat = {"repeat": "weekly", "repeatUntil": DAYS[-1]} if action == "series" else {}
        done = attempt(user, "bookMeetingRoom", place, subject=f"No. {number}", **repeat)
    assert len(done) == (len(days) if fits else 0)
    model.update({booking_id: (room, each, start, length) for booking_id, each in zip(done, days, strict=False)})


def check_day(user, model, room, day):
    shown = schedule(user, day, room)
    taken = {each["bookingId"]: minutes(each) for each in shown["bookings"]}
    assert not any(one & other for one, other in combinations(taken.values(), 2))
    assert taken == {
        key: set(range(start, start + length)) for key, (*where, start, length) in model.items() if where == [room, day]
    }
    assert set().union(*map(minutes, shown["freeSlots"])) == free_minutes(model, room, day)


def test_it_never_overlaps_and_its_free_slots_are_exactly_what_can_be_booked(people, rooms):
    add_room("BUF", buffer_minutes=BUFFERS["BUF"])
    close(rooms["A301"], f"{DAYS[1]} 11:00", f"{DAYS[1]} 11:30")

    @settings(max_examples=25)
    @given(steps)
    def run(steps):
        model = {}
        with transaction.atomic():
            for number, (action, place, pick) in enumerate(steps):
                take_step(people.zhang, model, number, action, place, pick)
                check_day(people.li, model, *place[:2])
            for room in BUFFERS:
                for day in DAYS:
                    check_day(people.li, model, room, day)
            transaction.set_rollback(True)

    run()
