from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords

from attendance.models.validators import plausible_year
from officeportal.company.models import Employee
from officeportal.core.history import Attributed
from officeportal.core.notation import format_moment


class Punch(Attributed):
    class Source(models.TextChoices):
        CLOCK = "clock", _("Time clock")
        IMPORT = "import", _("Imported file")
        DINGTALK = "dingtalk", _("DingTalk")
        WECOM = "wecom", _("WeCom")
        PORTAL = "portal", _("Clocked in the portal")
        ADMIN = "admin", _("Entered by HR")

    employee = models.ForeignKey(Employee, models.PROTECT, db_index=False, related_name="+", verbose_name=_("employee"))
    time = models.DateTimeField(pgettext_lazy("punch", "time"), db_index=True, validators=[plausible_year])
    source = models.CharField(_("source"), max_length=10, choices=Source, default=Source.ADMIN, editable=False)
    history = HistoricalRecords()

    class Meta:
        verbose_name = _("punch")
        verbose_name_plural = _("punches")
        constraints = [models.UniqueConstraint(fields=["employee", "time"], name="one_punch_a_moment")]

    def __str__(self) -> str:
        return f"{self.employee} {format_moment(self.time)}"
