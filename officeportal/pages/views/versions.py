"""Tells the chat which of the bookings and requests on its cards have changed since."""

import re
from collections.abc import Iterator

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from mcp_endpoint.tools.requests import list_requests
from mcp_endpoint.tools.room_results import RoomBooking
from meetingrooms.bookings.visibility import Viewer, with_organizers
from meetingrooms.models import Booking
from officeportal.core.adminbase import actor_of
from officeportal.pages.templatetags.versions import versions

_VERSION = re.compile("(booking|request)-([0-9]{1,17})-[0-9]{1,10}")
MOST_VERSIONS = 100


def _current(actor: User, booking_ids: list[str], request_ids: list[str]) -> Iterator[str]:
    """Made only of what the actor may see, so that guessing a version tells them nothing more."""
    viewer = Viewer(actor)
    for booking in with_organizers(Booking.objects.select_related("room")).filter(
        pk__in=booking_ids, cancelled_at=None
    ):
        yield from versions("booking", RoomBooking.of(viewer.see(booking)).model_dump(mode="json"))
    if request_ids:
        for request in list_requests(actor, request_ids=request_ids, everyone=True, limit=MOST_VERSIONS).items:
            yield from versions("request", request.model_dump(mode="json"))


@never_cache
@login_required
def changed(request: HttpRequest) -> JsonResponse:
    shown = [match for each in request.GET.getlist("v")[:MOST_VERSIONS] if (match := _VERSION.fullmatch(each))]
    booking_ids, request_ids = ([each[2] for each in shown if each[1] == kind] for kind in ("booking", "request"))
    current = set(_current(actor_of(request), booking_ids, request_ids))
    return JsonResponse({"changed": [each[0] for each in shown if each[0] not in current]})
