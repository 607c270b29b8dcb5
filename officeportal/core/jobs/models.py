from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Job(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("job", "Waiting")
        RUNNING = "running", pgettext_lazy("job", "Running")
        RETRYING = "retrying", pgettext_lazy("job", "Will be tried again")
        FAILED = "failed", pgettext_lazy("job", "Failed")
        DONE = "done", pgettext_lazy("job", "Done")

    QUEUED = (Status.WAITING, Status.RETRYING)
    IN_TROUBLE = (Status.RETRYING, Status.FAILED)

    name = models.CharField(max_length=100)
    # IDs only: what is stored here is in every backup.
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=20)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    # When it is next to run. While it runs, when its worker's lease ends.
    due_at = models.DateTimeField(default=timezone.now)
    worker = models.CharField(max_length=300, blank=True)
    cause = models.TextField(_("cause"), blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "queue", "due_at"], name="job_next")]
        verbose_name = _("job")
        verbose_name_plural = _("jobs")

    def __str__(self) -> str:
        return f"#{self.pk}"


class JobSchedule(models.Model):
    """When a scheduled job is next due. The process whose UPDATE moves `due_at` on is the one that queues it."""

    name = models.CharField(max_length=100, primary_key=True)
    due_at = models.DateTimeField()
    succeeded_at = models.DateTimeField(null=True)
    result = models.TextField(blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
