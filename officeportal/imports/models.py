from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from attendance.models import Request
from officeportal.company.models import Employee


class ImportRun(models.Model):
    class Status(models.TextChoices):
        PREVIEW = "preview", _("Waiting for confirmation")
        DONE = "done", _("Imported")

    file_name = models.CharField(_("file"), max_length=255)
    status = models.CharField(_("status"), max_length=10, choices=Status)
    create_missing = models.BooleanField(_("add missing people"), default=False)
    is_roster = models.BooleanField(_("said to be a roster"), default=False)
    # Report.as_json(), with its long lists cut short.
    result = models.JSONField()
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("imported by")
    )
    created_at = models.DateTimeField(pgettext_lazy("import", "time"), default=timezone.now)
    # Only a preview holds its file: in the database, since another process may get the confirmation.
    content = models.BinaryField(default=b"")

    class Meta:
        ordering = ["-created_at"]
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return self.file_name


class ExportAccount(models.Model):
    """An account in DingTalk or WeCom as its latest export gave it, and the employee whom it was found to be."""

    LONGEST_KEY = 200

    source = models.CharField(max_length=10)
    key = models.CharField(max_length=LONGEST_KEY)
    code = models.TextField(blank=True)
    name = models.TextField()
    # None once HR has deleted them, which the next export must not undo.
    employee = models.ForeignKey(Employee, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_link_an_account")]

    def __str__(self) -> str:
        return f"{self.source} {self.key}"


class ImportedExport(models.Model):
    """An export that has been imported. Brought again, it must not replace what a later one has said."""

    digest = models.CharField(max_length=64, unique=True)
    # Earlier releases stored its days of free hours as rest.
    kept_free_days = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.digest


class ExportedApproval(models.Model):
    """The request that an approval in DingTalk, or one day of it, has become. Another may ask for the same time."""

    LONGEST_NUMBER = 100

    number = models.CharField(max_length=LONGEST_NUMBER, blank=True)
    # The person, type and period of the whole approval.
    claim = models.CharField(max_length=200)
    # Those of this day, if it is stored by its days.
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)
    request = models.ForeignKey(Request, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.number
