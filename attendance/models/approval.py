from django.conf import settings
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords

from attendance.models.leave import LeaveType
from attendance.models.requests import Request
from officeportal.company.models import Department, Employee
from officeportal.core.history import Attributed
from officeportal.core.text import dotted


class ApprovalFlow(Attributed):
    """Who decides a kind of request. It names people by key, so that a new employee ID changes nothing."""

    HR = "hr"
    MANAGER = "manager"

    kind = models.CharField(_("type"), max_length=10, choices=Request.Kind, default=Request.Kind.LEAVE)
    # Empty for all leave.
    leave_type = models.ForeignKey(
        LeaveType, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("leave type")
    )
    over_days = models.DecimalField(
        _("longer than (days)"),
        max_digits=5,
        decimal_places=2,
        default=0,
        validators=[MinValueValidator(0)],
        help_text=_("0 is for any length. Overtime counts 8 hours as a day."),
    )
    department = models.ForeignKey(
        Department,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("department"),
        help_text=_("With those below it. Leave it empty for the whole company."),
    )
    # Each is "hr", "manager", "manager2" and so on, or an employee's key.
    steps = models.JSONField(_("approvers"), default=list)
    cc = models.JSONField(_("told of the result"), default=list, blank=True)
    history = HistoricalRecords()

    class Meta:
        ordering = ["kind", "leave_type", "department", "over_days"]
        verbose_name = _("approval flow")
        verbose_name_plural = _("approval flows")
        constraints = [
            models.UniqueConstraint(
                "kind",
                Coalesce("leave_type", 0, output_field=models.BigIntegerField()),
                Coalesce("department", 0, output_field=models.BigIntegerField()),
                "over_days",
                name="one_flow_a_case",
                violation_error_message=_("There is already a flow for this type, length and department."),
            )
        ]

    def __str__(self) -> str:
        length = self.over_days and _("over %(days)g days") % {"days": self.over_days}
        return dotted(self.type_name, length, self.department)

    @property
    def type_name(self) -> str:
        return self.leave_type.name if self.leave_type else self.get_kind_display()


class ApprovalStep(models.Model):
    """A request that took no flow has none until it is decided: its one step follows the manager of the day."""

    request = models.ForeignKey(Request, models.CASCADE, db_index=False, related_name="stored_steps")
    # From 1.
    number = models.PositiveSmallIntegerField()
    # Empty for HR.
    approver = models.ForeignKey(Employee, models.PROTECT, null=True, related_name="+")
    # A flow's approver may see the request for good. The single step gives no such right.
    from_flow = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Request.Status, default=Request.Status.PENDING)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # Decided by someone above the approver, or by HR.
    in_place = models.BooleanField(default=False)
    decided_at = models.DateTimeField(null=True)
    comment = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["number"]
        default_permissions = ()
        verbose_name = _("approval step")
        verbose_name_plural = _("approval steps")
        constraints = [models.UniqueConstraint(fields=["request", "number"], name="one_step_a_number")]

    def __str__(self) -> str:
        return f"#{self.request_id} {self.number}"


class Withdrawal(models.Model):
    """A request was cancelled, or shortened. The decisions before it stay as they were."""

    request = models.ForeignKey(Request, models.CASCADE, related_name="withdrawals")
    # Empty for all of it.
    from_date = models.DateField(null=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    comment = models.CharField(pgettext_lazy("request", "comment"), max_length=500, blank=True)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        verbose_name = _("withdrawal")
        verbose_name_plural = _("withdrawals")

    def __str__(self) -> str:
        return f"#{self.request_id} {self.from_date or ''}".strip()
