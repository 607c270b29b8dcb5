import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

import assistant.bots.models  # noqa: F401

TITLE_LENGTH = 100


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user"))
    title = models.CharField(max_length=TITLE_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["-updated_at"]
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.id)


class Turn(models.Model):
    """One run of the loop, from a message or a button to an answer."""

    class Status(models.TextChoices):
        RUNNING = "running", pgettext_lazy("turn", "Running")
        ANSWERED = "answered", pgettext_lazy("turn", "Answered")
        WAITING = "waiting", pgettext_lazy("turn", "Asked for confirmation")
        STOPPED = "stopped", pgettext_lazy("turn", "Stopped")
        FAILED = "failed", pgettext_lazy("turn", "Model failed")
        TIMED_OUT = "timed_out", pgettext_lazy("turn", "Model timed out")
        INTERRUPTED = "interrupted", pgettext_lazy("turn", "Interrupted")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns")
    status = models.CharField(pgettext_lazy("turn", "outcome"), max_length=12, choices=Status, default=Status.RUNNING)
    language = models.CharField(max_length=10)
    message = models.TextField(blank=True)
    # A list of `assistant.agent.messages.Entry`.
    entries = models.JSONField(default=list)
    response = models.TextField(blank=True)
    error = models.TextField(blank=True)

    model = models.CharField(pgettext_lazy("language model", "model"), max_length=200)
    requests = models.PositiveIntegerField(_("model requests"), default=0)
    prompt_tokens = models.PositiveBigIntegerField(_("input tokens"), default=0)
    completion_tokens = models.PositiveBigIntegerField(_("output tokens"), default=0)
    trace_id = models.CharField(_("trace ID"), max_length=32)
    started_at = models.DateTimeField(pgettext_lazy("turn", "started"), default=timezone.now, db_index=True)

    # The process that runs the turn, and its last sign of life. Once the turn is over, that is when it ended.
    worker = models.CharField(max_length=300)
    alive_at = models.DateTimeField(default=timezone.now)
    # How other processes reach a running turn.
    stop_requested = models.BooleanField(default=False)
    forms = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]
        verbose_name = _("assistant usage")
        verbose_name_plural = _("assistant usage")
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint(
                fields=["conversation"], condition=models.Q(status="running"), name="one_running_turn"
            )
        ]

    def __str__(self) -> str:
        return self.trace_id


class PendingAction(models.Model):
    """Calls that wait for the person. One conditional UPDATE of `status` claims them."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    turn = models.OneToOneField(Turn, models.CASCADE, related_name="action")
    status = models.CharField(max_length=10, default="pending")
    summary = models.TextField()
    # A list of `assistant.agent.messages.RequestedCall`.
    calls = models.JSONField()
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.id)
