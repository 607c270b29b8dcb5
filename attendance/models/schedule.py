from typing import Self

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from attendance.models.validators import plausible_year
from attendance.rules.groups import NoShift
from attendance.rules.shifts import ShiftRule
from officeportal.company.models import Employee
from officeportal.core.history import Attributed


class Shift(Attributed):
    name = models.CharField(_("name"), max_length=100, unique=True)
    hours = models.CharField(
        _("working hours"),
        max_length=60,
        help_text=_(
            "Up to three spans: 09:00-18:00, 09:00-12:00,13:00-18:00 or 19:30-07:30. A change applies to every month "
            "that is not closed; to change from a date, add another shift and assign it."
        ),
    )
    every_span = models.BooleanField(
        _("punch for every span"),
        default=False,
        help_text=_("Each span has its own clock-in and clock-out, so two spans take four punches."),
    )
    grace_minutes = models.PositiveSmallIntegerField(
        _("grace (minutes)"),
        default=0,
        validators=[MaxValueValidator(240)],
        help_text=_("Arriving within this is not late."),
    )
    flex_minutes = models.PositiveSmallIntegerField(
        _("flexible hours (minutes)"),
        default=0,
        validators=[MaxValueValidator(240)],
        help_text=_("People may arrive this much earlier or later, and then leave as much earlier or later."),
    )
    check_next_to_leave = models.BooleanField(
        _("check punches next to leave"),
        default=True,
        help_text=_("When off, an end of the shift that leave or off-site work covers needs no punch."),
    )
    history = HistoricalRecords()

    class Meta:
        ordering = ["name"]
        verbose_name = _("shift")
        verbose_name_plural = _("shifts")

    def __str__(self) -> str:
        return self.as_rule().title

    def as_rule(self) -> ShiftRule:
        return ShiftRule(
            self.name, self.hours, self.grace_minutes, self.flex_minutes, self.check_next_to_leave, self.every_span
        )


class ShiftAssignment(models.Model):
    employee = models.ForeignKey(Employee, models.CASCADE, related_name="+", verbose_name=_("employee"))
    shift = models.ForeignKey(Shift, models.PROTECT, related_name="+", verbose_name=_("shift"))
    start_date = models.DateField(
        _("start date"),
        null=True,
        blank=True,
        validators=[plausible_year],
        help_text=_("Earlier days keep their shift. Leave it empty for a shift that holds from the beginning."),
    )
    history = HistoricalRecords()

    class Meta:
        verbose_name = _("usual shift")
        verbose_name_plural = _("usual shifts")
        constraints = [
            models.UniqueConstraint(fields=["employee", "start_date"], name="one_usual_shift_a_date"),
            models.UniqueConstraint(
                fields=["employee"],
                condition=models.Q(start_date=None),
                name="one_first_usual_shift",
                violation_error_message=_("This person already has a shift from the beginning. Give a start date."),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.employee} {self.shift} {self.start_date or ''}".strip()


class RotaEntry(models.Model):
    employee = models.ForeignKey(Employee, models.CASCADE, db_index=False, related_name="+", verbose_name=_("employee"))
    date = models.DateField(_("date"), db_index=True, validators=[plausible_year])
    shift = models.ForeignKey(
        Shift,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("shift"),
        help_text=_("Leave it empty for a rest day."),
    )
    is_free = models.BooleanField(
        _("free hours"), default=False, help_text=_("With no shift: the day is worked at any hours, or not at all.")
    )
    # A later export may replace it, which it may not do to what HR has set.
    is_exported = models.BooleanField(default=False, editable=False)
    history = HistoricalRecords(excluded_fields=["is_exported"])

    class Meta:
        verbose_name = _("rota entry")
        verbose_name_plural = _("rota entries")
        constraints = [models.UniqueConstraint(fields=["employee", "date"], name="one_rota_entry_a_date")]

    def __str__(self) -> str:
        return f"{self.employee} {self.date}"

    @property
    def plan(self) -> Shift | NoShift | None:
        return NoShift.FREE if self.is_free else self.shift

    def planned(self, plan: Shift | NoShift | None) -> Self:
        self.shift, self.is_free = plan if isinstance(plan, Shift) else None, plan is NoShift.FREE
        return self


class Policy(models.Model):
    """The company's one row of attendance settings."""

    default_shift = models.ForeignKey(
        Shift,
        models.PROTECT,
        related_name="+",
        verbose_name=_("default shift"),
        help_text=_("For everyone without a usual shift of their own, in every month that is not closed."),
    )
    attendance_start = models.DateField(
        _("attendance starts on"),
        null=True,
        blank=True,
        validators=[plausible_year],
        help_text=_("Earlier days count for nothing."),
    )
    overtime_minimum = models.PositiveSmallIntegerField(
        _("daily overtime minimum (minutes)"),
        default=0,
        validators=[MaxValueValidator(480)],
        help_text=_("A day with less overtime than this has none."),
    )
    overtime_step = models.PositiveSmallIntegerField(
        _("overtime step (minutes)"),
        default=0,
        validators=[MaxValueValidator(480)],
        help_text=_("A day's overtime is rounded down to a multiple of this. 0 keeps every minute."),
    )
    history = HistoricalRecords()

    class Meta:
        verbose_name = verbose_name_plural = _("attendance policy")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.get()
