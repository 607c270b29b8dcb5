from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.models.requests import Request


class Attachment(models.Model):
    """Kept in the database, so that it is stored with its request or not at all, and every backup holds it."""

    request = models.ForeignKey(Request, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=200)
    # From the file's own bytes, never from its sender.
    content_type = models.CharField(max_length=50)
    size = models.PositiveIntegerField()
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    added_at = models.DateTimeField(default=timezone.now)
    # Last, so that SQLite reads the other columns without it. Lists defer it.
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        verbose_name = _("attachment")
        verbose_name_plural = _("attachments")

    def __str__(self) -> str:
        return self.name
