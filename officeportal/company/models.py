from datetime import date

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords

from officeportal.core.history import Attributed


class Department(Attributed):
    name = models.CharField(_("name"), max_length=100)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children", verbose_name=_("parent department")
    )
    # Stored so that lists and reports show it without a query per level.
    path = models.CharField(_("full name"), max_length=1000, unique=True, editable=False)
    history = HistoricalRecords()

    class Meta:
        ordering = ["path"]
        verbose_name = _("department")
        verbose_name_plural = _("departments")

    def __str__(self) -> str:
        return self.path


class Employee(Attributed):
    code = models.CharField(_("employee ID"), max_length=64)
    name = models.CharField(pgettext_lazy("person", "name"), max_length=100, db_index=True)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        blank=True,
        related_name="employee",
        verbose_name=_("sign-in"),
        help_text=_("Leave it empty to get one named after the employee ID."),
    )
    department = models.ForeignKey(
        Department, models.PROTECT, null=True, blank=True, related_name="employees", verbose_name=_("department")
    )
    manager = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="reports", verbose_name=_("manager")
    )
    hire_date = models.DateField(_("hire date"), null=True, blank=True)
    end_date = models.DateField(_("last day"), null=True, blank=True)
    # The first and last day of each employment before the present one, in order, as ISO dates. A rehire adds one.
    earlier_employment = models.JSONField(_("earlier employment"), default=list, blank=True, editable=False)
    position = models.CharField(_("position"), max_length=100, blank=True)
    staff_type = models.CharField(_("staff type"), max_length=100, blank=True)
    site = models.CharField(_("work site"), max_length=100, blank=True)
    probation_end = models.DateField(_("probation ends on"), null=True, blank=True)
    clock_id = models.CharField(_("clock number"), max_length=64, blank=True)
    prior_years = models.DecimalField(
        _("years worked before joining"),
        max_digits=4,
        decimal_places=2,
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(70)],
    )
    email = models.EmailField(_("email"), blank=True)
    exempt = models.BooleanField(_("exempt from punching"), default=False)
    history = HistoricalRecords()

    class Meta:
        ordering = ["code"]
        verbose_name = _("employee")
        verbose_name_plural = _("employees")
        constraints = [
            models.UniqueConstraint(
                Upper("code"), name="employee_code_unique", violation_error_message=_("This employee ID is taken.")
            ),
            models.UniqueConstraint(
                fields=["clock_id"],
                condition=~models.Q(clock_id=""),
                name="employee_clock_id_unique",
                violation_error_message=_("Someone else has this clock number."),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.code})"

    @property
    def periods(self) -> list[tuple[date, date]]:
        """The first and last day of each employment, in order. An open end is `date.min` or `date.max`."""
        earlier = [(date.fromisoformat(first), date.fromisoformat(last)) for first, last in self.earlier_employment]
        return [*earlier, (self.hire_date or date.min, self.end_date or date.max)]

    def is_employed_between(self, first: date, last: date) -> bool:
        """On any of those days."""
        return any(hired <= last and first <= left for hired, left in self.periods)

    def is_employed_on(self, day: date) -> bool:
        return self.is_employed_between(day, day)

    def has_left_by(self, day: date) -> bool:
        """The day is after a last day, and before any rehire."""
        return self.periods[0][1] < day and not self.is_employed_on(day)

    @property
    def has_left(self) -> bool:
        return self.has_left_by(timezone.localdate())

    @property
    def awaits_rehire(self) -> bool:
        return bool(self.earlier_employment) and self.periods[-1][0] > timezone.localdate()

    @property
    def stays(self) -> bool:
        """No day from today on is after a last day."""
        return not (self.end_date or self.awaits_rehire)

    @property
    def department_path(self) -> str:
        return self.department.path if self.department else ""


class Transfer(Attributed):
    """Someone's transfers form a chain, each from where the one before led. `transfers.py` keeps it so."""

    employee = models.ForeignKey(
        Employee, models.CASCADE, db_index=False, related_name="transfers", verbose_name=_("employee")
    )
    date = models.DateField(_("effective date"))
    origin = models.ForeignKey(
        Department, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("former department")
    )
    destination = models.ForeignKey(
        Department, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("new department")
    )
    history = HistoricalRecords()

    class Meta:
        ordering = ["-date", "-pk"]
        verbose_name = _("transfer")
        verbose_name_plural = _("transfers")
        constraints = [
            models.UniqueConstraint(
                fields=["employee", "date"],
                name="one_transfer_a_day",
                violation_error_message=_("They already have a transfer on that date."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.employee} {self.date}"


class CalendarOverride(models.Model):
    date = models.DateField(_("date"), unique=True)
    is_working = models.BooleanField(_("working day"), help_text=_("Off makes the date a day off for the company."))
    name = models.CharField(_("name"), max_length=100, blank=True)
    history = HistoricalRecords()

    class Meta:
        ordering = ["-date"]
        verbose_name = _("calendar override")
        verbose_name_plural = _("calendar overrides")

    def __str__(self) -> str:
        return f"{self.date} {self.name}".strip()
