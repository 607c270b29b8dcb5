"""What a clock is told to do when it polls: send some days again, or take a new time zone."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.clocks import protocol
from attendance.models import Clock, RangeRequest
from officeportal.company import access
from officeportal.core.errors import PortalError

# The command or its answer may be lost on the way.
_PATIENCE, _MOST_SENDINGS = timedelta(minutes=10), 3


@transaction.atomic
def ask_again(actor: User, clocks: Sequence[Clock], first: date, last: date) -> None:
    access.require_hr(actor)
    if last < first:
        raise PortalError(_("The last day is before the first."))
    if unapproved := [clock for clock in clocks if not clock.is_approved]:
        raise PortalError(_("%(clock)s is not approved.") % {"clock": unapproved[0]})
    for clock in clocks:
        RangeRequest.objects.get_or_create(clock=clock, first=first, last=last, times_sent=0)


def progress_of(request: RangeRequest) -> str:
    if request.result is not None:
        return _("answered") if request.result >= 0 else _("refused, with code %(code)d") % {"code": request.result}
    if request.sent_at is None:
        return _("waits for the clock to call")
    is_given_up = request.times_sent >= _MOST_SENDINGS and timezone.now() - request.sent_at > _PATIENCE
    return _("never answered") if is_given_up else _("sent, not answered yet")


def _due(clock: Clock) -> QuerySet[RangeRequest]:
    unanswered = RangeRequest.objects.filter(clock=clock, result=None, times_sent__lt=_MOST_SENDINGS)
    return unanswered.exclude(sent_at__gt=timezone.now() - _PATIENCE).order_by("pk")


def _has_old_zone(clock: Clock) -> bool:
    """As when summer time begins."""
    return clock.zone_minutes not in (None, protocol.zone_minutes())


def has_commands(clock: Clock) -> bool:
    return _has_old_zone(clock) or _due(clock).exists()


@transaction.atomic
def take_commands(clock: Clock) -> list[str]:
    now, due = timezone.now(), list(_due(clock))
    Clock.objects.filter(pk=clock.pk).update(backlog_at=now, zone_minutes=protocol.zone_minutes())
    RangeRequest.objects.filter(pk__in=[each.pk for each in due]).update(sent_at=now, times_sent=F("times_sent") + 1)
    ranges = [protocol.range_command(each.pk, each.first, each.last) for each in due]
    return [protocol.REREAD_OPTIONS, *ranges] if _has_old_zone(clock) else ranges


def note_results(clock: Clock, body: bytes) -> None:
    results = protocol.read_results(body)
    for request in RangeRequest.objects.filter(clock=clock, result=None, times_sent__gt=0):
        if request.pk in results:
            RangeRequest.objects.filter(pk=request.pk).update(result=results[request.pk])
