"""/rooms/: every room's day, the visitor's bookings and calendar addresses, and how much rooms are used."""

from django.utils.translation import gettext as _

from mcp_endpoint.tools.room_results import Schedule
from meetingrooms import equipment
from meetingrooms.availability import schedules
from meetingrooms.calendars import feeds
from meetingrooms.rooms import find_room
from officeportal.company.workcalendar import calendar_days
from officeportal.pages.context import Screen, button, page

_ROOMS_A_PAGE = 25


@page("pages/rooms/index.html")
def index(screen: Screen) -> None:
    date, seats, need = screen.day(), screen.asked("seats"), screen.asked("equipment")
    days = schedules.all_rooms_day(screen.actor, date)
    fitting = [
        each
        for each in days
        if each.room.capacity >= (int(seats) if seats.isdecimal() else 0)
        and equipment.has_all(each.room.equipment_items, equipment.split(need))
    ]
    room_pager = screen.page_of(fitting, _ROOMS_A_PAGE, "rooms")
    shown = [Schedule.of(each).model_dump(mode="json") for each in room_pager]
    screen.show(
        calendar_day=calendar_days(date, date)[date],
        rooms=[each.room for each in days],
        equipment=sorted({label for each in days for label in each.room.equipment_labels}),
        room_pager=room_pager,
        schedules=shown,
        notes=list({each["note"] for each in shown}),
        feeds=feeds.feeds_of(screen.actor),
    )
    screen.show_list("listBookings")


@page("pages/rooms/room.html")
def room(screen: Screen) -> None:
    day = schedules.room_day(screen.actor, find_room(screen.asked("room")), screen.day())
    screen.show(result=Schedule.of(day).model_dump(mode="json"))


@page("pages/rooms/usage.html")
def usage(screen: Screen) -> None:
    screen.show_list("roomUsageReport", month=screen.month())


@button("pages:rooms")
def create_feed(screen: Screen) -> str:
    code = screen.request.POST.get("room", "").replace("\0", "")
    feeds.create_feed(screen.actor, find_room(code) if code else None)
    return _("The address is ready, under “Calendar subscriptions”. Copy it into your calendar app.")


@button("pages:rooms")
def revoke_feed(screen: Screen, number: int) -> str:
    feeds.revoke_feed(screen.actor, number)
    return _("The address no longer works.")
