"""What HR should know about the clocks: now, and before closing a month."""

from collections.abc import Iterator
from datetime import date

from django.db.models import Count, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.clocks import notices
from attendance.clocks.counting import Status, dated, kept_aside
from attendance.models import Clock, ClockRecord
from officeportal.core.notation import last_of_month
from officeportal.core.text import name_some

_MOST_NAMED = 5


def clock_warnings() -> Iterator[str]:
    clocks = list(Clock.objects.all())
    if strangers := [clock for clock in clocks if clock.is_stranger]:
        yield _("New time clocks wait for approval: %(clocks)s.") % {"clocks": name_some(strangers, _MOST_NAMED)}
    for clock in clocks:
        if clock.is_approved:
            yield from troubles_of(clock)


def troubles_of(clock: Clock) -> Iterator[str]:
    if clock.is_shut_out:
        yield notices.shut_out(clock)
    elif clock.is_silent:
        yield notices.silence(clock)
    if clock.minutes_ahead:
        yield notices.wrong_time(clock)


def aside_warning(records: QuerySet[ClockRecord] | None = None) -> str:
    """How many are kept aside, by cause. Empty if none is."""
    counts = dict((kept_aside() if records is None else records).values_list("status").annotate(Count("pk")))
    causes = [f"{status.label} × {counts[status]}" for status in Status if status in counts]
    message = _("Records from time clocks are kept aside, and count in no figure: %(causes)s.")
    return message % {"causes": ", ".join(causes)} if causes else ""


def month_end_warnings(month: date) -> Iterator[str]:
    last = last_of_month(month)
    if warning := aside_warning(dated(kept_aside(), month, last)):
        yield warning
    for clock in Clock.objects.filter(is_approved=True):
        if clock.heard_at and clock.is_silent and timezone.localdate(clock.heard_at) <= last:
            yield " ".join([notices.silence(clock), _("It may still hold punches of this month.")])
