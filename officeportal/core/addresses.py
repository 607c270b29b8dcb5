from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_address

from django.conf import settings


def absolute_url(path: str = "") -> str:
    """An address for a link that leaves the portal, as in a mail or a tool's result."""
    return f"{settings.PUBLIC_URL or settings.LOCAL_URL}{path}"


def is_in_networks(address: str, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    """What is no IP address is in none."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    # A server that listens on IPv6 sees an IPv4 peer as ::ffff:10.0.0.2.
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in networks)
