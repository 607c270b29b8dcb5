"""The page behind a door sign's code, on the phone of whoever stands there."""

from django.shortcuts import get_object_or_404

from mcp_endpoint.tools.room_results import RoomSchedule
from meetingrooms.models import Room
from meetingrooms.signs import RoomNow
from officeportal.core.notation import key_of
from officeportal.pages import timeline
from officeportal.pages.context import PageContext, page_view


@page_view("pages/rooms/door.html")
def index(page: PageContext, number: int) -> None:
    now = RoomNow.of(page.actor, get_object_or_404(Room, pk=key_of(number)))
    page.show(now=now, result=RoomSchedule.of(now.day), offer=now.free and timeline.offer(now.free, now.minute))
    page.show(arrivals=[each for each in now.day.bookings if each.can_check_in])
