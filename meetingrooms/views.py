import segno
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from meetingrooms import signs
from meetingrooms.availability import schedules
from meetingrooms.calendars import feeds, ics
from officeportal.core.addresses import absolute_url
from officeportal.core.adminbase import actor_of
from officeportal.core.context import session_or_token
from officeportal.core.errors import PortalError


def _calendar_response(content: bytes, filename: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{filename}"', "Cache-Control": "private, no-store"}
    return HttpResponse(content, content_type="text/calendar; charset=utf-8", headers=headers)


@require_safe
@session_or_token
def booking_ics(request: HttpRequest, booking_id: int) -> HttpResponse:
    try:
        booking = schedules.find_booking(booking_id)
    except PortalError as error:
        raise Http404(error.message) from error
    content = ics.booking_file(actor_of(request), booking, whole_series=request.GET.get("scope") == "series")
    return _calendar_response(content, f"booking-{booking.pk}.ics")


@require_safe
def room_feed(request: HttpRequest, secret: str) -> HttpResponse:
    if not (feed := feeds.find_feed(secret)):
        raise Http404
    return _calendar_response(ics.feed_file(feed), "rooms.ics")


@require_safe
@never_cache
def room_sign(request: HttpRequest, secret: str) -> HttpResponse:
    """It shows the same whoever is signed in on the tablet. Its code holds no secret, and leads to a sign-in."""
    if not (sign := signs.find_sign(secret)):
        return render(request, "meetingrooms/sign.html", status=404)
    code = segno.make_qr(absolute_url(reverse("pages:door", args=[sign.room_id])))
    context = {"now": signs.RoomNow.of(None, sign.room), "code": code.svg_data_uri(light="#fff", omitsize=True)}
    with translation.override(sign.language):
        return render(request, "meetingrooms/sign.html", context)
