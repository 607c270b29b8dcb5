import zlib
from copy import copy

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter
from simple_history.models import HistoricalRecords

from attendance.models.leave import LeaveType
from attendance.rules.figures import Figures
from attendance.rules.results import Day
from officeportal.company.models import Department, Employee
from officeportal.core.history import Attributed

_DAYS = TypeAdapter(list[Day])
_FIGURES = TypeAdapter(Figures)


class ClosedMonth(Attributed):
    """The row outlives a reopening, so that its history shows every closing and reopening."""

    month = models.DateField(_("month"), unique=True)
    is_closed = models.BooleanField(_("closed"), default=True)
    changed_at = models.DateTimeField(_("closed or reopened at"), default=timezone.now)
    changed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("closed or reopened by")
    )
    # The leave types as they were, which name its leave and make its workbook's columns.
    leave_types_json = models.JSONField(default=list, editable=False)
    history = HistoricalRecords(excluded_fields=["leave_types_json"])

    class Meta:
        ordering = ["-month"]
        verbose_name = _("closed month")
        verbose_name_plural = _("closed months")

    def __str__(self) -> str:
        return f"{self.month:%Y-%m}"

    def keep_leave_types(self) -> None:
        self.leave_types_json = list(LeaveType.objects.values("id", "code", "name_zh", "name_en", "is_active"))

    @property
    def leave_types(self) -> dict[int, LeaveType]:
        """For showing, never for saving."""
        return {fields["id"]: LeaveType(**fields) for fields in self.leave_types_json}


class ClosedSheet(models.Model):
    """One person's results in a closed month."""

    employee = models.ForeignKey(Employee, models.PROTECT, db_index=False, related_name="+")
    month = models.DateField(db_index=True)
    code = models.CharField(max_length=64, default="")
    name = models.CharField(max_length=100, default="")
    department_path = models.CharField(max_length=1000, default="")
    # No foreign key: the department may be deleted.
    department_key = models.BigIntegerField(null=True)
    # The first and last day that counted, and the minutes at which they opened and closed.
    first_day = models.DateField()
    last_day = models.DateField()
    opens = models.IntegerField()
    closes = models.IntegerField()
    # The kind of a cycle of hours that runs on into the next month.
    unsettled_cycle = models.CharField(max_length=10, default="")
    # False if it was closed by version 1, which knew no hours worked, standard days or full attendance.
    has_hours = models.BooleanField(default=True)
    figures_json = models.TextField()
    # Compressed, since plain it would outweigh the punches many times over.
    days_json = models.BinaryField()

    class Meta:
        verbose_name = verbose_name_plural = _("results of a closed month")
        constraints = [models.UniqueConstraint(fields=["employee", "month"], name="one_sheet_a_month")]

    def __str__(self) -> str:
        return f"{self.employee} {self.month:%Y-%m}"

    @classmethod
    def of(cls, employee: Employee, days: list[Day], figures: Figures | None = None) -> "ClosedSheet":
        figures = figures or Figures.of(days)
        return cls(
            employee=employee,
            month=days[0].date.replace(day=1),
            code=employee.code,
            name=employee.name,
            department_path=employee.department_path,
            department_key=employee.department_id,
            first_day=days[0].date,
            last_day=days[-1].date,
            opens=days[0].opens,
            closes=days[-1].closes,
            unsettled_cycle=figures.cycle_carried.kind if figures.cycle_carried else "",
            figures_json=_FIGURES.dump_json(figures, exclude_defaults=True).decode(),
            days_json=zlib.compress(_DAYS.dump_json(days, exclude_defaults=True)),
        )

    def as_then(self, employee: Employee) -> Employee:
        """Its person as the month knew them. For showing, never for saving."""
        if (employee.code, employee.name, employee.department_path) == (self.code, self.name, self.department_path):
            return employee
        then = copy(employee)
        then.code, then.name = self.code, self.name
        then.department = Department(self.department_key, path=self.department_path) if self.department_path else None
        return then

    @property
    def figures(self) -> Figures:
        figures = _FIGURES.validate_json(self.figures_json)
        figures.without_hours = int(not self.has_hours)
        return figures

    @property
    def days(self) -> list[Day]:
        return _DAYS.validate_json(zlib.decompress(self.days_json))
