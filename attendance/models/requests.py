from dataclasses import replace
from datetime import date, datetime, time
from operator import attrgetter
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords

from attendance.models.leave import LeaveType
from attendance.models.validators import plausible_year
from attendance.rules import claims
from attendance.rules.schedule import Schedule
from officeportal.company.models import Employee
from officeportal.core.history import Attributed
from officeportal.core.notation import dates_between

CLAIM_FIELDS = (
    "kind",
    "start_date",
    "start_time",
    "starts_midway",
    "end_date",
    "end_time",
    "ends_midway",
    "compensation",
)


def _joined(day: date, clock: time | None) -> date | datetime:
    return day if clock is None else datetime.combine(day, clock, timezone.get_default_timezone())


class Request(Attributed):
    """Its period is kept as it was asked for, so that a bare date follows a later change of shift."""

    class Kind(models.TextChoices):
        LEAVE = claims.LEAVE, pgettext_lazy("request", "Leave")
        OFFSITE = claims.OFFSITE, _("Off-site work")
        OVERTIME = claims.OVERTIME, _("Overtime")
        CORRECTION = claims.CORRECTION, _("Punch correction")

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("request", "Pending")
        APPROVED = "approved", pgettext_lazy("request", "Approved")
        REJECTED = "rejected", pgettext_lazy("request", "Rejected")
        CANCELLED = "cancelled", pgettext_lazy("request", "Cancelled")

    class Compensation(models.TextChoices):
        PAY = "pay", _("Overtime pay")
        TIME_OFF = "timeOff", _("Time off in lieu")

    LIVE = (Status.PENDING, Status.APPROVED)

    employee = models.ForeignKey(Employee, models.PROTECT, related_name="+", verbose_name=_("employee"))
    kind = models.CharField(_("type"), max_length=10, choices=Kind, default=Kind.LEAVE)
    leave_type = models.ForeignKey(
        LeaveType, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("leave type")
    )
    start_date = models.DateField(_("start date"), validators=[plausible_year])
    start_time = models.TimeField(
        _("start time"), null=True, blank=True, help_text=_("Leave it empty to start with that date's shift.")
    )
    starts_midway = models.BooleanField(_("starts with the second half of the shift"), default=False)
    end_date = models.DateField(_("end date"), blank=True, db_index=True, validators=[plausible_year])
    end_time = models.TimeField(
        _("end time"), null=True, blank=True, help_text=_("Leave it empty to end with that date's shift.")
    )
    ends_midway = models.BooleanField(_("ends with the first half of the shift"), default=False)
    daily = models.BooleanField(
        _("the same time each day"),
        default=False,
        help_text=_("The times, or the half, apply to each scheduled day from the start date to the end date."),
    )
    compensation = models.CharField(_("compensation"), max_length=10, choices=Compensation, blank=True)
    reason = models.CharField(pgettext_lazy("request", "reason"), max_length=500, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING, db_index=True)
    # What a file said, so that the same file again does not undo a later decision.
    imported_status = models.CharField(max_length=10, choices=Status, blank=True, editable=False)
    created_at = models.DateTimeField(_("submitted at"), default=timezone.now, editable=False)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("decided by")
    )
    decided_at = models.DateTimeField(_("decided at"), null=True, blank=True)
    comment = models.CharField(pgettext_lazy("request", "comment"), max_length=500, blank=True)
    # The keys of the employees who hear the result, as its flow named them when it was filed.
    cc = models.JSONField(default=list, blank=True, editable=False)
    history = HistoricalRecords(excluded_fields=["cc"])

    class Meta:
        verbose_name = _("request")
        verbose_name_plural = _("requests")

    def __str__(self) -> str:
        return f"#{self.pk} {self.employee} {self.type_name} {self.start_date}"

    @property
    def start(self) -> date | datetime:
        return _joined(self.start_date, self.start_time)

    @property
    def end(self) -> date | datetime:
        return _joined(self.end_date, self.end_time)

    @property
    def type(self) -> str:
        return self.leave_type.code if self.leave_type else self.kind

    @property
    def type_name(self) -> str:
        return self.leave_type.name if self.leave_type else self.get_kind_display()

    def as_claim(self, schedule: Schedule) -> claims.Claim:
        """From its start to its end, also if it is daily."""
        return claim_of(schedule, self.leave_type, *attrgetter(*CLAIM_FIELDS)(self))

    def as_claims(self, schedule: Schedule, first: date = date.min, last: date = date.max) -> list[claims.Claim]:
        """What the rules count, in order. Of a daily request, only those between these dates."""
        if not self.daily:
            return [self.as_claim(schedule)]
        return daily_claims(schedule, self.leave_type, *attrgetter(*CLAIM_FIELDS)(self), first=first, last=last)


def claim_of(schedule: Schedule, leave_type: LeaveType | None, *values: Any) -> claims.Claim:
    """From the values of CLAIM_FIELDS, which spares a report a model instance for each request."""
    kind, start_date, start_time, starts_midway, end_date, end_time, ends_midway, compensation = values
    start, end = _joined(start_date, start_time), _joined(end_date, end_time)
    return claims.Claim(
        kind,
        claims.span_of(schedule, start, end, starts_midway=starts_midway, ends_midway=ends_midway),
        leave_type=leave_type.pk if leave_type else 0,
        in_halves=leave_type is not None and not leave_type.in_hours,
        as_time_off=compensation == Request.Compensation.TIME_OFF,
    )


def daily_claims(
    schedule: Schedule, leave_type: LeaveType | None, *values: Any, first: date = date.min, last: date = date.max
) -> list[claims.Claim]:
    """One for each scheduled day of a daily request, of those from `first` to `last`."""
    kind, start_date, start_time, starts_midway, end_date, end_time, ends_midway, _compensation = values
    start, end = _joined(max(start_date, first), start_time), _joined(min(end_date, last), end_time)
    if isinstance(start, datetime) and isinstance(end, datetime):
        spans = claims.on_scheduled_days(schedule, kind, claims.each_day(start, end))
    else:
        days = filter(schedule.shift_on, dates_between(start, end))
        spans = [
            claims.span_of(schedule, day, day, starts_midway=starts_midway, ends_midway=ends_midway) for day in days
        ]
    whole = claim_of(schedule, leave_type, *values)
    return [replace(whole, span=span) for span in spans]
