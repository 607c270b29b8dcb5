from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords

from attendance.models.validators import plausible_year
from officeportal.company.models import Employee
from officeportal.core.history import Attributed


class Excuse(Attributed):
    """Nothing is held against this person on this day."""

    employee = models.ForeignKey(Employee, models.CASCADE, db_index=False, related_name="+", verbose_name=_("employee"))
    date = models.DateField(_("date"), db_index=True, validators=[plausible_year])
    reason = models.CharField(pgettext_lazy("request", "reason"), max_length=500)
    # Their name as it was then, which the day shows. The history has their sign-in.
    excused_by = models.CharField(_("excused by"), max_length=150, editable=False)
    history = HistoricalRecords()

    class Meta:
        verbose_name = _("excused day")
        verbose_name_plural = _("excused days")
        constraints = [models.UniqueConstraint(fields=["employee", "date"], name="one_excuse_a_date")]

    def __str__(self) -> str:
        return f"{self.employee} {self.date}"
