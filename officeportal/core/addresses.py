import re
from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from django.conf import settings
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.core.notation import plain


def absolute_url(path: str = "") -> str:
    """An address for a link that leaves the portal, as in a mail or a tool's result."""
    return f"{settings.PUBLIC_URL or settings.LOCAL_URL}{path}"


def parse_networks(text: str) -> list[IPv4Network | IPv6Network]:
    networks = []
    for each in re.findall(r"[^\s,;、]+", plain(text)):
        try:
            networks.append(ip_network(each, strict=False))
        except ValueError:
            message = _("“%(text)s” is not an address or a network. Write it as 10.0.8.15 or 10.0.8.0/24.")
            raise PortalError(message % {"text": each[:60]}) from None
    return networks


def format_networks(networks: Iterable[IPv4Network | IPv6Network]) -> str:
    return ", ".join(str(each.network_address if each.num_addresses == 1 else each) for each in dict.fromkeys(networks))


def is_in_networks(address: str, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    """What is no IP address is in none."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    # A server that listens on IPv6 sees an IPv4 peer as ::ffff:10.0.0.2.
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in networks)


def is_own_path(address: str) -> bool:
    """Whether a redirect to it stays on the portal."""
    return address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
