from ipaddress import IPv4Network, IPv6Network

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from attendance.models.punches import Punch
from attendance.punches.coordinates import Point, from_bd09, from_gcj02
from officeportal.core.addresses import parse_networks
from officeportal.core.history import Attributed


class Site(Attributed):
    """Where a group clocks in. The roster's `site` is only a label on a person."""

    class System(models.TextChoices):
        GCJ02 = "gcj02", _("Amap or Tencent Maps (GCJ-02)")
        BD09 = "bd09", _("Baidu Maps (BD-09)")
        WGS84 = "wgs84", _("GPS, a browser, or a map outside China (WGS-84)")

    name = models.CharField(_("name"), max_length=100, unique=True)
    # As HR typed them, so that a wrong system can be put right without typing them again.
    latitude = models.FloatField(_("latitude"), null=True, blank=True)
    longitude = models.FloatField(_("longitude"), null=True, blank=True)
    system = models.CharField(
        _("coordinates are from"),
        max_length=10,
        choices=System,
        blank=True,
        help_text=_("The same numbers lie hundreds of metres apart on these."),
    )
    radius = models.PositiveIntegerField(
        _("radius (metres)"),
        default=200,
        validators=[MinValueValidator(20), MaxValueValidator(50_000)],
        help_text=_("Indoors, a phone is often 50 to 100 metres off."),
    )
    networks = models.TextField(
        _("networks"),
        blank=True,
        help_text=_("Such as 192.168.1.0/24, 203.0.113.7. Whoever is on one is at the site, and gives no position."),
    )
    history = HistoricalRecords()

    class Meta:
        ordering = ["name"]
        verbose_name = _("clock-in site")
        verbose_name_plural = _("clock-in sites")

    def __str__(self) -> str:
        return self.name

    @property
    def centre(self) -> Point | None:
        """In WGS-84, as a phone gives it."""
        if self.latitude is None or self.longitude is None:
            return None
        typed = Point(self.latitude, self.longitude)
        if self.system == self.System.GCJ02:
            return from_gcj02(typed)
        return from_bd09(typed) if self.system == self.System.BD09 else typed

    @property
    def ip_networks(self) -> list[IPv4Network | IPv6Network]:
        return parse_networks(self.networks)


class PunchPlace(models.Model):
    """Where a punch was made, if its group has sites. It has no history, which would outlive a pruned position."""

    punch = models.OneToOneField(Punch, models.CASCADE, primary_key=True, related_name="place")
    # The one that it was at, or else the nearest, by its name then. Empty if there was none to measure from.
    site = models.CharField(max_length=100, blank=True)
    is_field = models.BooleanField(_("field punch"), default=False)
    # In metres from the site's centre, for a field punch.
    distance = models.PositiveIntegerField(null=True)
    note = models.CharField(max_length=500, blank=True)
    # WGS-84. These three are null if no position was needed, and once it is pruned.
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    accuracy = models.PositiveIntegerField(null=True)

    class Meta:
        verbose_name = _("place of a punch")
        verbose_name_plural = _("places of punches")

    def __str__(self) -> str:
        return str(_("Field punch")) if self.is_field else self.site

    @property
    def point(self) -> Point | None:
        return None if self.latitude is None or self.longitude is None else Point(self.latitude, self.longitude)
