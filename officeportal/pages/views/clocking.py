"""The clock-in button."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from attendance import wording
from attendance.punches import clocking
from attendance.punches.whereabouts import Whereabouts
from mcp_endpoint.tools import attendance as tools
from officeportal.core.adminbase import actor_of
from officeportal.core.context import arrived_at
from officeportal.core.errors import PortalError, form_refusal
from officeportal.pages.context import PageContext


class _WhereaboutsForm(forms.Form):
    latitude = forms.FloatField(required=False)
    longitude = forms.FloatField(required=False)
    accuracy = forms.FloatField(required=False, min_value=0)
    note = forms.CharField(required=False, max_length=500)


def show_clock(page: PageContext) -> None:
    """The viewer's own day, with the button that punches."""
    page.show(day=tools.list_attendance_days(page.actor).first, may_clock_in=settings.CLOCK_IN_ENABLED)


@require_POST
@login_required
def clock_in(request: HttpRequest) -> HttpResponse:
    """The page first sends no position. Only a refusal that needs one makes it ask the browser."""
    form, is_htmx = _WhereaboutsForm(request.POST), bool(HtmxDetails(request))
    try:
        if not form.is_valid():
            raise form_refusal(form)
        clocked = clocking.clock_in(actor_of(request), None, arrived_at.get(), Whereabouts(**form.cleaned_data))
    except PortalError as refusal:
        if is_htmx:
            context = {"refusal": refusal.message, "needs": refusal.details.get("needs", ()), "note": form["note"].data}
            return render(request, "pages/attendance/clock_refusal.html", context)
        messages.error(request, refusal.message)
    else:
        messages.success(request, _outcome(clocked))
    return HttpResponseClientRefresh() if is_htmx else redirect("pages:attendance")


def _outcome(clocked: clocking.RecordedPunch) -> str:
    message = _("Clocked out at %(time)s.") if clocked.is_out else _("Clocked in at %(time)s.")
    sentences = [message % {"time": f"{timezone.localtime(clocked.punch.time):%H:%M}"}]
    if clocked.repeated:
        sentences.append(_("There is a punch within the last minute, so none is added."))
    elif clocked.place and clocked.place.is_field:
        sentences.append(_("It is a field punch."))
    if clocked.late_minutes and not clocked.is_out:
        sentences.append(_("Minutes late: %(lateMinutes)s.") % {"lateMinutes": clocked.late_minutes})
    return wording.sentences(filter(None, [*sentences, clocked.note]))
