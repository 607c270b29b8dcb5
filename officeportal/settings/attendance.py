"""Clocking in."""

from ipaddress import IPv4Network, IPv6Network, ip_network

from django.utils.translation import gettext_lazy as _

from officeportal.settings.environment import retention_hint, setting, whole_number


def _clock_in(text: str) -> tuple[bool, list[IPv4Network | IPv6Network]]:
    if text.lower() in ("on", "off"):
        return text.lower() == "on", []
    if not (networks := [ip_network(each, strict=False) for each in text.replace(",", " ").split()]):
        raise ValueError(text)
    return True, networks


CLOCK_IN_ENABLED, CLOCK_IN_NETWORKS = setting(
    "CLOCK_IN", _clock_in("on"), _clock_in, _("Use on, off, or networks such as 10.0.0.0/8,192.168.1.0/24.")
)
POSITION_DAYS = setting("POSITION_DAYS", 90, whole_number, retention_hint)
