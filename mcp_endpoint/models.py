from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from simple_history.models import HistoricalRecords


class ToolCall(models.Model):
    class Outcome(models.TextChoices):
        OK = "ok", pgettext_lazy("tool call", "Done")
        PREVIEWED = "previewed", pgettext_lazy("tool call", "Previewed")
        REFUSED = "refused", pgettext_lazy("tool call", "Refused")
        FORBIDDEN = "forbidden", pgettext_lazy("tool call", "Not allowed")
        FAILED = "failed", pgettext_lazy("tool call", "Failed")

    time = models.DateTimeField(_("time"), db_index=True)
    # Text, not a key: the log outlives a user, and writing it locks no other table.
    username = models.CharField(_("username"), max_length=150)
    client = models.CharField(_("client"), max_length=300)
    address = models.CharField(_("IP address"), max_length=64, blank=True)
    tool = models.CharField(_("tool"), max_length=300)
    arguments = models.TextField(_("arguments"))
    is_preview = models.BooleanField(pgettext_lazy("tool call", "preview"), default=False, db_default=False)
    outcome = models.CharField(_("outcome"), max_length=10, choices=Outcome)
    cause = models.TextField(_("cause"), blank=True)
    milliseconds = models.PositiveIntegerField(_("time taken (ms)"))
    trace_id = models.CharField(_("trace ID"), max_length=32, blank=True)

    class Meta:
        ordering = ["-time"]
        verbose_name = _("tool call")
        verbose_name_plural = _("call log")

    def __str__(self) -> str:
        return f"{self.username}: {self.tool}"


class ToolSwitch(models.Model):
    """A tool with no row is on."""

    name = models.CharField(_("tool"), max_length=100, primary_key=True)
    enabled = models.BooleanField(_("switched on"), default=True)
    history = HistoricalRecords()

    class Meta:
        ordering = ["name"]
        verbose_name = _("tool")
        verbose_name_plural = _("tools")

    def __str__(self) -> str:
        return self.name
