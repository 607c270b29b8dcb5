from django.conf import settings
from django.db import models
from django.utils import timezone

# In an address, it names the notification that led there.
PARAMETER = "notification"


class Notification(models.Model):
    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=50)
    # By language code, since a person may not have chosen one yet, or may choose again. The first line is a title.
    texts = models.JSONField()
    # The page of the thing that it is about.
    path = models.CharField(max_length=300, db_index=True)
    # The UID of the calendar event that its mail carries, if any.
    event = models.CharField(max_length=100, blank=True)
    # What its recipient is asked to approve or reject: its `number`, and what else its kind's decider needs.
    decision = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["recipient"], condition=models.Q(is_read=False), name="notification_unread")]
        default_permissions = ()

    def __str__(self) -> str:
        return f"#{self.pk}"

    def text_in(self, language: str | None) -> str:
        return str(self.texts.get(language) or self.texts[settings.LANGUAGE_CODE])

    @property
    def link(self) -> str:
        """Its path, such that opening it marks it as read."""
        return f"{self.path}{'&' if '?' in self.path else '?'}{PARAMETER}={self.pk}"


class Preference(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    # Empty until they have used the portal's pages.
    language = models.CharField(max_length=10, blank=True)
    # Those that are not to come by mail, so that a kind added later does.
    muted_kinds = models.JSONField(default=list)
    # The same, for the chat apps.
    muted_bot_kinds = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.user_id)
