from datetime import timedelta

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from officeportal.company.models import Employee
from officeportal.core.notation import format_moment

SERIAL = r"[A-Z0-9][A-Z0-9._:-]{0,63}"


class Clock(models.Model):
    """A terminal that pushes its punches. HR sets the editable fields, and its own calls set the others."""

    serial = models.CharField(
        _("serial number"),
        max_length=64,
        unique=True,
        validators=[RegexValidator(rf"(?i)\A{SERIAL}\Z", _("Copy it from the clock: letters and digits, no spaces."))],
        error_messages={"unique": _("A clock with this serial number is listed already.")},
    )
    name = models.CharField(_("name"), max_length=100, blank=True, help_text=_("Such as the door that it hangs by."))
    is_approved = models.BooleanField(
        pgettext_lazy("clock", "approved"),
        default=False,
        help_text=_("Compare the serial number with the clock's own. Until it is approved, it keeps its punches."),
    )
    network = models.CharField(
        _("network"),
        max_length=500,
        blank=True,
        help_text=_(
            "The addresses that it may call from, such as 10.0.8.0/24. Left empty, anyone who knows its serial number "
            "and can reach the portal can send punches."
        ),
    )
    silence_minutes = models.PositiveIntegerField(
        _("minutes of silence before HR is told"),
        default=60,
        null=True,
        blank=True,
        validators=[MinValueValidator(10), MaxValueValidator(30 * 24 * 60)],
        help_text=_("Raise it for a clock that is switched off at night. Left empty, HR is never told."),
    )
    # It listed itself, and HR has not touched it. Only such a row may be dropped to make room.
    is_stranger = models.BooleanField(default=False, editable=False)
    heard_at = models.DateTimeField(_("last heard"), null=True, editable=False)
    address = models.CharField(_("heard from"), max_length=64, blank=True, editable=False)
    # The last call from outside its network.
    refused_at = models.DateTimeField(null=True, editable=False)
    refused_address = models.CharField(max_length=64, blank=True, editable=False)
    # When it last had cause to send old punches. Until a while after that, a late one says nothing about its time.
    backlog_at = models.DateTimeField(null=True, editable=False)
    # How far ahead it seemed at its last punch, or behind if negative. 0 is about right.
    minutes_ahead = models.IntegerField(default=0, editable=False)
    # The offset from UTC that it was last given, in minutes.
    zone_minutes = models.IntegerField(null=True, editable=False)
    told_silent_at = models.DateTimeField(null=True, editable=False)
    told_time_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["name", "serial"]
        verbose_name = _("time clock")
        verbose_name_plural = _("time clocks")

    def __str__(self) -> str:
        return f"{self.name} ({self.serial})" if self.name else self.serial

    @property
    def is_silent(self) -> bool:
        if not (self.is_approved and self.heard_at and self.silence_minutes):
            return False
        return timezone.now() - self.heard_at > timedelta(minutes=self.silence_minutes)

    @property
    def is_shut_out(self) -> bool:
        """Its last call came from outside its network."""
        return self.refused_at is not None and (self.heard_at is None or self.heard_at < self.refused_at)


class ClockRecord(models.Model):
    """One line that a clock has sent. It stays, so that a resend adds nothing even after the number changes hands."""

    class Status(models.TextChoices):
        COUNTED = "counted", pgettext_lazy("clock record", "Counted")
        UNKNOWN = "unknown", _("Nobody has this number")
        AMBIGUOUS = "ambiguous", _("The number fits several people")
        NOT_EMPLOYED = "notEmployed", _("Not employed that day")
        CLOSED = "closed", _("Its month is closed")
        FUTURE = "future", _("Its time had not come yet")
        DAMAGED = "damaged", _("Damaged line")
        DISMISSED = "dismissed", pgettext_lazy("clock record", "Dismissed")

    # A change to the roster may let these count.
    WAITING = (Status.UNKNOWN, Status.AMBIGUOUS, Status.NOT_EMPLOYED)

    clock = models.ForeignKey(Clock, models.PROTECT, db_index=False, related_name="+", verbose_name=_("time clock"))
    # Of a damaged line, what can be shown of it.
    number = models.CharField(_("clock number"), max_length=64)
    time = models.DateTimeField(pgettext_lazy("punch", "time"), null=True)
    status = models.CharField(_("status"), max_length=12, choices=Status)
    # Follows from the status. It lets the index leave out the counted records, which are nearly all.
    is_kept_aside = models.BooleanField(editable=False)
    employee = models.ForeignKey(
        Employee, models.SET_NULL, null=True, db_index=False, related_name="+", verbose_name=_("employee")
    )
    received_at = models.DateTimeField(pgettext_lazy("clock record", "received"))

    class Meta:
        verbose_name = _("clock record")
        verbose_name_plural = _("clock records")
        constraints = [
            models.UniqueConstraint(fields=["clock", "time", "number"], name="one_clock_record_a_moment"),
            models.UniqueConstraint(fields=["clock", "number"], condition=models.Q(time=None), name="one_damaged_line"),
        ]
        indexes = [
            models.Index(fields=["status", "number"], condition=models.Q(is_kept_aside=True), name="clock_record_aside")
        ]

    def __str__(self) -> str:
        return f"{self.number} {format_moment(self.time)}" if self.time else self.number


class RangeRequest(models.Model):
    """Asks a clock to send some days' punches again. Its key is the command's ID."""

    clock = models.ForeignKey(Clock, models.CASCADE, related_name="+")
    first = models.DateField()
    last = models.DateField()
    sent_at = models.DateTimeField(null=True)
    times_sent = models.PositiveSmallIntegerField(default=0)
    # The clock's answer, which is negative for a refusal.
    result = models.IntegerField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.first} – {self.last}"
