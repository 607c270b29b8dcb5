"""HR's writes to the sites at which groups clock in."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance.models import Site
from attendance.punches.coordinates import Point, point_of, require_on_earth
from officeportal.company import access
from officeportal.core.addresses import format_networks, parse_networks
from officeportal.core.errors import PortalError, validate
from officeportal.core.notation import plain
from officeportal.core.text import name_some

# No office lies this far north, but western China does with its coordinates swapped.
_ARCTIC = 73


@transaction.atomic
def save_site(actor: User, site: Site) -> None:
    """Punches that are stored stay as they were judged."""
    access.require_hr(actor)
    site.name, site.networks = plain(site.name), _as_stored(site.networks)
    if Site.objects.filter(name__iexact=site.name).exclude(pk=site.pk).exists():
        raise PortalError(_("There is already a site called “%(name)s”.") % {"name": site.name}, "conflict")
    if point := point_of(site.latitude, site.longitude):
        _check_position(point, site.system)
    elif not site.networks:
        raise PortalError(_("Give the site a position, networks, or both."))
    validate(site)
    site.save_as(actor)


@transaction.atomic
def delete_site(actor: User, site: Site) -> None:
    """A group that lost its last site could clock in anywhere."""
    access.require_hr(actor)
    if groups := list(site.groups.all()):
        message = _("“%(site)s” is used by %(groups)s. Take it out of those groups first.")
        raise PortalError(message % {"site": site, "groups": name_some(groups)}, "conflict")
    site.delete_as(actor)


def pasted_pair(first: float, second: float, system: str) -> Point:
    """Chinese maps put the longitude first, and others the latitude. A pair that looks swapped is turned round."""
    usual = Point(first, second) if system == Site.System.WGS84 else Point(second, first)
    return usual.swapped if _is_swapped(usual, system) else usual


def _is_swapped(point: Point, system: str) -> bool:
    if system != Site.System.WGS84 and point.swapped.is_near_china:
        return True
    return (abs(point.latitude) > 90 and point.swapped.is_on_earth) or (
        point.latitude >= _ARCTIC and point.swapped.is_near_china
    )


def _check_position(point: Point, system: str) -> None:
    if _is_swapped(point, system):
        message = _("The latitude and the longitude look swapped. Did you mean latitude %(north)s, longitude %(east)s?")
        raise PortalError(message % {"north": point.longitude, "east": point.latitude})
    require_on_earth(point)
    if not system:
        raise PortalError(_("Say where the coordinates are from. Maps differ by hundreds of metres."))
    if system != Site.System.WGS84 and not point.is_near_china:
        raise PortalError(_("That position is not in China. Check the numbers, or choose WGS-84 for a site abroad."))


def _as_stored(text: str) -> str:
    networks = parse_networks(text)
    if everywhere := [each for each in networks if not each.prefixlen]:
        message = _("%(network)s is every address, so anyone would be at the site.")
        raise PortalError(message % {"network": everywhere[0]})
    return format_networks(networks)
