from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from officeportal.company.models import Employee


class MonthConfirmation(models.Model):
    """Someone was asked to confirm a month, and their latest answer. Whether that still stands is derived."""

    employee = models.ForeignKey(Employee, models.CASCADE, db_index=False, related_name="+")
    month = models.DateField(db_index=True)
    asked_at = models.DateTimeField(default=timezone.now)
    # Empty until they answer.
    agrees = models.BooleanField(null=True)
    answered_at = models.DateTimeField(null=True)
    comment = models.CharField(max_length=500, blank=True)
    # What they answered to: `Figures.amounts()`.
    amounts = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()
        verbose_name = _("confirmation of a month")
        verbose_name_plural = _("confirmations of a month")
        constraints = [models.UniqueConstraint(fields=["employee", "month"], name="one_confirmation_a_month")]

    def __str__(self) -> str:
        return f"{self.employee} {self.month:%Y-%m}"


class Reminder(models.Model):
    """The last day on which someone was reminded of one subject of one month."""

    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    about = models.CharField(max_length=20)
    month = models.DateField()
    sent_on = models.DateField()

    class Meta:
        default_permissions = ()
        verbose_name = _("reminder")
        verbose_name_plural = _("reminders")
        constraints = [models.UniqueConstraint(fields=["month", "about", "recipient"], name="one_reminder_a_subject")]

    def __str__(self) -> str:
        return f"{self.about} {self.month:%Y-%m}"
