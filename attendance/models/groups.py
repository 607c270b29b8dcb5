from collections.abc import Mapping

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from attendance.models.sites import Site
from attendance.models.validators import plausible_year
from attendance.rules.groups import A_MONDAY, GroupRule, read_day
from attendance.rules.minutes import DAY
from attendance.rules.shifts import ShiftRule
from officeportal.company.models import Employee
from officeportal.core.history import Attributed


class AttendanceGroup(Attributed):
    class Overtime(models.TextChoices):
        APPROVAL = "approval", _("By approval")
        PUNCHES = "punches", _("By punches")

    class Cycle(models.TextChoices):
        MONTH = "month", _("Each month")
        QUARTER = "quarter", _("Each quarter")
        YEAR = "year", _("Each year")

    name = models.CharField(_("name"), max_length=100, unique=True)
    # Shifts stand in it by name, so that its history can be read. Renaming a shift rewrites it.
    pattern = models.TextField(
        _("pattern"),
        blank=True,
        help_text=_(
            "Days in order, parted by |. Each is a shift, rest or free. Leave it empty to schedule by the rota alone. "
            "A change applies to every month that is not closed; to change from a date, move people to another group."
        ),
    )
    pattern_start = models.DateField(
        _("pattern starts on"),
        null=True,
        blank=True,
        validators=[plausible_year],
        help_text=_("The date of its first day. It repeats before that too. Leave it empty to start on a Monday."),
    )
    follows_holidays = models.BooleanField(
        _("rests on holidays"),
        default=False,
        help_text=_("Holiday breaks and company days off are rest, and make-up working days are worked."),
    )
    overtime = models.CharField(
        _("overtime counts"),
        max_length=10,
        choices=Overtime,
        default=Overtime.APPROVAL,
        help_text=_("By punches, time after the shift or on a rest day needs no request."),
    )
    hours_cycle = models.CharField(
        _("hours are totalled"),
        max_length=10,
        choices=Cycle,
        blank=True,
        help_text=_("For the comprehensive working-hours system: overtime is what exceeds the cycle's standard hours."),
    )
    serious_late_minutes = models.PositiveSmallIntegerField(
        _("serious lateness (minutes)"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(DAY)],
        help_text=_("Lateness of more than this also counts as serious."),
    )
    absent_late_minutes = models.PositiveSmallIntegerField(
        _("lateness that is absence (minutes)"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(DAY)],
        help_text=_("Lateness of more than this is half a day absent instead."),
    )
    corrections_per_month = models.PositiveSmallIntegerField(
        _("punch corrections a month"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(999)],
        help_text=_("The most that one person may have, pending or approved. Leave it empty for no limit."),
    )
    correction_days = models.PositiveSmallIntegerField(
        _("days to file a correction"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(999)],
        help_text=_("How many days after a punch it may be corrected. 0 is the same day, and empty is no limit."),
    )
    sites = models.ManyToManyField(
        Site,
        blank=True,
        related_name="groups",
        verbose_name=_("clock-in sites"),
        help_text=_("Its people clock in only at one of these. With none, they clock in anywhere."),
    )
    field_punches = models.BooleanField(
        _("allows field punches"),
        default=False,
        help_text=_("Away from the sites, a punch with a note is stored and counts, and the manager is told."),
    )
    history = HistoricalRecords(m2m_fields=[sites])

    class Meta:
        ordering = ["name"]
        verbose_name = _("attendance group")
        verbose_name_plural = _("attendance groups")

    def __str__(self) -> str:
        return self.name

    @property
    def days(self) -> list[str]:
        return self.pattern.split("|") if self.pattern else []

    def as_rule(self, shifts: Mapping[str, ShiftRule]) -> GroupRule:
        """`shifts` are by name."""
        return GroupRule(
            self.name,
            tuple(shifts[day] if isinstance(day, str) else day for day in map(read_day, self.days)),
            self.pattern_start or A_MONDAY,
            self.follows_holidays,
            self.overtime == self.Overtime.PUNCHES,
            self.hours_cycle,
            self.serious_late_minutes,
            self.absent_late_minutes,
        )


class GroupMembership(Attributed):
    employee = models.ForeignKey(Employee, models.CASCADE, related_name="+", verbose_name=_("employee"))
    group = models.ForeignKey(
        AttendanceGroup,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="memberships",
        verbose_name=_("attendance group"),
        help_text=_("Leave it empty for someone who leaves their group and goes back to their usual shift."),
    )
    start_date = models.DateField(
        _("start date"),
        null=True,
        blank=True,
        validators=[plausible_year],
        help_text=_("Earlier days keep their schedule. Leave it empty for a group that holds from the beginning."),
    )
    history = HistoricalRecords()

    class Meta:
        verbose_name = _("group member")
        verbose_name_plural = _("group members")
        constraints = [
            models.UniqueConstraint(fields=["employee", "start_date"], name="one_group_a_date"),
            models.UniqueConstraint(
                fields=["employee"],
                condition=models.Q(start_date=None),
                name="one_first_group",
                violation_error_message=_("This person already has a group from the beginning. Give a start date."),
            ),
        ]

    def __str__(self) -> str:
        group = self.group or _("no group")
        return f"{self.employee} {group} {self.start_date or ''}".strip()
