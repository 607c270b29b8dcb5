import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from officeportal.accounts.models import OutsideIdentity
from officeportal.notifications.models import Notification


class BotStatus(models.Model):
    """Which process holds a bot's connection, and how that is doing."""

    name = models.CharField(_("bot"), max_length=10, choices=OutsideIdentity.Provider, primary_key=True)
    worker = models.CharField(max_length=300, blank=True)
    lease_until = models.DateTimeField(default=timezone.now)
    # Empty while there is no connection.
    connected_at = models.DateTimeField(null=True)
    # The last ChannelFault. It is worded when it is shown, in the reader's language.
    fault_kind = models.CharField(max_length=20, blank=True)
    fault_detail = models.CharField(max_length=500, blank=True)
    fault_at = models.DateTimeField(null=True)
    quota_spent_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name"]
        verbose_name = _("bot")
        verbose_name_plural = _("bots")
        default_permissions = ("view",)

    def __str__(self) -> str:
        return self.get_name_display()


class BotChat(models.Model):
    """Where a person talks to a bot, and the conversation that their next message there goes on with."""

    identity = models.ForeignKey(OutsideIdentity, models.CASCADE, related_name="+")
    # Empty in private.
    group = models.CharField(max_length=255, blank=True)
    conversation = models.ForeignKey("assistant.Conversation", models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=10, blank=True)
    # The proposal that the last answer showed. A yes confirms no other.
    shown_action = models.UUIDField(null=True)
    answered_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["identity", "group"], name="one_chat_per_place")]

    def __str__(self) -> str:
        return f"#{self.pk}"


class BotReceipt(models.Model):
    """That a message came, so that it is acted on once however often it is delivered."""

    # A digest of the bot and the message's ID.
    key = models.CharField(max_length=64, primary_key=True)
    turn = models.ForeignKey("assistant.Turn", models.SET_NULL, null=True, related_name="+")
    is_answered = models.BooleanField(default=False)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class BotDelivery(models.Model):
    """A notification on its way to a chat app. The row stays, since its buttons name it."""

    # Not a counter, which would start again after a restore and give an old button a new meaning.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    notification = models.ForeignKey(Notification, models.CASCADE, related_name="+")
    identity = models.ForeignKey(OutsideIdentity, models.CASCADE, related_name="+")
    # Empty once it is sent or given up.
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.id)
