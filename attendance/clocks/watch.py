"""The job that looks after the clocks."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.clocks import notices
from attendance.clocks.counting import count_waiting
from attendance.models import Clock
from officeportal.company import access
from officeportal.core.jobs.models import JobSchedule
from officeportal.core.jobs.registry import job

_EVERY = timedelta(minutes=15)


@job("watch-clocks", _("Watch the time clocks"), next_run=lambda now: now + _EVERY)
def watch_clocks() -> None:
    # After the portal itself was down, every clock looks silent until it has called again.
    if JobSchedule.objects.filter(name=watch_clocks.name, succeeded_at__gt=timezone.now() - 2 * _EVERY).exists():
        _report_silence()
    # On PostgreSQL, a record and its person may be stored at the same moment, and neither see the other.
    count_waiting(access.operator())


def _report_silence() -> None:
    clocks = list(Clock.objects.filter(is_approved=True))
    silent = [clock for clock in clocks if clock.is_silent]
    untold = [
        each for each in silent if not (each.told_silent_at and each.heard_at and each.told_silent_at > each.heard_at)
    ]
    if untold:
        with transaction.atomic():
            notices.tell_silent(untold)
            Clock.objects.filter(pk__in=[each.pk for each in untold]).update(told_silent_at=timezone.now())
    elif not silent and (told := Clock.objects.exclude(told_silent_at=None)).exists():
        with transaction.atomic():
            notices.end_silence()
            told.update(told_silent_at=None)
