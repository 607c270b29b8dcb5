from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Token(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens", verbose_name=_("user"))
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    read_only = models.BooleanField(_("read-only"), default=False)
    created = models.DateTimeField(_("created"), default=timezone.now)
    expires = models.DateTimeField(_("expires"), null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("access token")
        verbose_name_plural = _("access tokens")

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= timezone.now()


class OutsideIdentity(models.Model):
    """Who a user is in a chat app, or at the company's sign-in provider."""

    class Provider(models.TextChoices):
        OIDC = "oidc", _("Company sign-in")
        DINGTALK = "dingtalk", _("DingTalk")
        FEISHU = "feishu", _("Feishu")
        WECOM = "wecom", _("WeCom")

    class Proof(models.TextChoices):
        # The provider's directory or claim gave the employee ID.
        NUMBER = "number", _("By employee ID")
        # The user linked it while signed in.
        OWNER = "owner", _("By its owner")

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="identities", verbose_name=_("user")
    )
    provider = models.CharField(_("service"), max_length=10, choices=Provider)
    # The issuer, or the bot's ID. A subject means nothing under another.
    realm = models.CharField(max_length=255)
    subject = models.CharField(_("ID there"), max_length=255)
    proof = models.CharField(_("linked"), max_length=10, choices=Proof)
    linked_at = models.DateTimeField(_("linked on"), default=timezone.now)
    # When the provider last gave the employee ID.
    checked_at = models.DateTimeField(default=timezone.now)
    # The row stays, so that the employee ID does not link the two again.
    unlinked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("linked account")
        verbose_name_plural = _("linked accounts")
        default_permissions = ("view",)
        indexes = [models.Index(fields=["subject"], name="identity_subject")]
        constraints = [
            models.UniqueConstraint(
                fields=["provider", "realm", field], condition=models.Q(unlinked_at=None), name=f"one_link_per_{field}"
            )
            for field in ("subject", "user")
        ]

    def __str__(self) -> str:
        return self.get_provider_display()


class LinkCode(models.Model):
    """What a user sends to a bot to show who they are. It works once."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.user_id)


class Exposure(models.Model):
    """A way into an account that someone other than its owner may hold. It ends when the account gains a role."""

    class Way(models.TextChoices):
        # They chose where its password links are mailed.
        ADDRESS = "address"
        # They were handed a link to set its password.
        LINK = "link"
        # They may have set its password, and so may hold whatever was made while signed in.
        PASSWORD = "password"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Empty if it is not known.
    holder = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    holder_id: int | None
    way = models.CharField(max_length=10, choices=Way)
    address = models.EmailField(blank=True)
    # The account's roles when it was last looked at. Any beyond these is a gain.
    roles = models.JSONField(default=list)
    ended = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()
        verbose_name = _("record of shared access")
        verbose_name_plural = _("records of shared access")

    def __str__(self) -> str:
        return f"#{self.pk}"

    def applies_to(self, user: User) -> bool:
        """An address that the account no longer has opens nothing."""
        return self.way != self.Way.ADDRESS or self.address == user.email
