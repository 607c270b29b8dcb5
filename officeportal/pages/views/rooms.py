"""/rooms/: every room's day, the visitor's bookings and calendar addresses, and how much rooms are used."""

from datetime import timedelta
from functools import partial

from django.utils.translation import gettext as _

from mcp_endpoint.tools import rooms as tools
from mcp_endpoint.tools.room_results import RoomSchedule
from meetingrooms import equipment
from meetingrooms.availability import schedules
from meetingrooms.calendars import feeds
from meetingrooms.models import Room
from meetingrooms.rooms import find_room
from officeportal.company.workcalendar import calendar_days
from officeportal.core.notation import monday_of
from officeportal.pages.context import PageContext, button_view, page_view

_ROOMS_A_PAGE = 25
_WEEK = timedelta(weeks=1)


@page_view("pages/rooms/index.html")
def index(page: PageContext) -> None:
    date, seats, need = page.day(), page.asked("seats"), page.asked("equipment")
    days = schedules.all_rooms_day(page.actor, date)
    fitting = [
        each
        for each in days
        if each.room.capacity >= (int(seats) if seats.isdecimal() else 0)
        and equipment.has_all(each.room.equipment_items, equipment.split(need))
    ]
    room_pager = page.page_of(fitting, _ROOMS_A_PAGE, "rooms")
    shown = [RoomSchedule.of(each).model_dump(mode="json") for each in room_pager]
    page.show(
        calendar_day=calendar_days(date, date)[date],
        rooms=[each.room for each in days],
        equipment=sorted({label for each in days for label in each.room.equipment_labels}),
        # The address may hold its name in the other language.
        needed=equipment.label(need),
        seats=seats if seats.isdecimal() else "",
        room_pager=room_pager,
        schedules=shown,
        notes=list({each["note"] for each in shown}),
        feeds=feeds.feeds_of(page.actor),
    )
    page.show_list(partial(tools.list_bookings, page.actor))


@page_view("pages/rooms/room.html")
def room(page: PageContext) -> None:
    day = schedules.room_day(page.actor, find_room(page.asked("room")), page.day())
    page.show(result=RoomSchedule.of(day))


@page_view("pages/rooms/week.html")
def week(page: PageContext) -> None:
    day, rooms = page.day(), list(Room.objects.filter(is_active=True))
    page.show(rooms=rooms, previous=str(day - _WEEK), next=str(day + _WEEK), is_week=True)
    if code := page.asked("room") or next((each.code for each in rooms), ""):
        monday = monday_of(day)
        page.show(result=tools.query_room_schedule(page.actor, code, monday, monday + timedelta(days=6)))


@page_view("pages/rooms/usage.html")
def usage(page: PageContext) -> None:
    page.show_list(partial(tools.room_usage_report, page.actor, page.month(), by_hour=page.is_hr))


@button_view("pages:rooms")
def create_feed(page: PageContext) -> str:
    code = page.request.POST.get("room", "").replace("\0", "")
    feeds.create_feed(page.actor, find_room(code) if code else None)
    return _("The address is ready, under “Calendar subscriptions”. Copy it into your calendar app.")


@button_view("pages:rooms")
def revoke_feed(page: PageContext, number: int) -> str:
    feeds.revoke_feed(page.actor, number)
    return _("The address no longer works.")
